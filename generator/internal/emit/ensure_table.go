package emit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
)

// layoutItem names the entry of a map's or list's items.
const layoutItem = marker.Each

// distinctLayouts leaves out what has nothing to say, merges equal layouts, and names those that top reaches.
func distinctLayouts(top *layout, all []*layout) []*layout {
	pruneLayouts(all)
	class := classifyLayouts(all)
	first := map[int]*layout{}
	taken := map[string]bool{}
	var distinct []*layout
	var visit func(l *layout)
	visit = func(l *layout) {
		for i := range l.entries {
			entry := &l.entries[i]
			if entry.of == nil {
				continue
			}
			of, seen := first[class[entry.of]]
			if !seen {
				of, first[class[entry.of]] = entry.of, entry.of
				of.name = of.word
				for n := 1; taken[of.name]; n++ {
					if of.name = of.word + " in " + of.root; n > 1 {
						of.name += " " + strconv.Itoa(n)
					}
				}
				taken[of.name], distinct = true, append(distinct, of)
				visit(of)
			}
			entry.of = of
		}
	}
	visit(top)
	slices.SortFunc(distinct, func(a, b *layout) int { return cmp.Compare(a.name, b.name) })
	return distinct
}

// plain reports whether the entry is as Ensure takes one to be that the table lacks.
func (p layoutEntry) plain() bool {
	return p.of == nil && p.keys == nil && (len(p.traits) == 0 || slices.Equal(p.traits, []string{"zzIsList"}))
}

// pruneLayouts drops plain entries, and the layouts that have only such.
func pruneLayouts(all []*layout) {
	useful := map[*layout]bool{}
	for count := -1; count != len(useful); {
		count = len(useful)
		for _, l := range slices.Backward(all) {
			for _, entry := range l.entries {
				if !useful[entry.of] {
					entry.of = nil
				}
				if !entry.plain() || entry.name != layoutItem && l.entries[0].name == layoutItem {
					useful[l] = true
				}
			}
		}
	}
	for _, l := range all {
		for i := range l.entries {
			if !useful[l.entries[i].of] {
				l.entries[i].of = nil
			}
		}
		if len(l.entries) < 2 || l.entries[0].name != layoutItem { // beside named ones, a plain entry is an exception
			l.entries = slices.DeleteFunc(l.entries, layoutEntry.plain)
		}
	}
	// A collection of structs names the structs' layout directly.
	for _, l := range all {
		for i, entry := range l.entries {
			if of := entry.of; of != nil && len(of.entries) == 1 && of.entries[0].name == layoutItem && of.entries[0].traits == nil {
				l.entries[i].of = of.entries[0].of
			}
		}
	}
}

// classifyLayouts numbers layouts so that those of one type that describe the same get the same number.
func classifyLayouts(all []*layout) map[*layout]int {
	class := map[*layout]int{}
	for count := 0; ; {
		numbers, next := map[string]int{}, map[*layout]int{}
		for _, l := range all {
			var text strings.Builder
			text.WriteString(l.word)
			for _, entry := range l.entries {
				fmt.Fprintf(&text, " %q %q %q %t %d", entry.name, entry.traits, entry.keys, entry.of != nil, class[entry.of])
			}
			if numbers[text.String()] == 0 {
				numbers[text.String()] = len(numbers) + 1
			}
			next[l] = numbers[text.String()]
		}
		if len(numbers) == count {
			return next
		}
		class, count = next, len(numbers)
	}
}

// leadingTo returns the layouts that have an entry with a trait, at any depth.
func leadingTo(trait string, all []*layout) map[*layout]bool {
	leads := map[*layout]bool{}
	for count := -1; count != len(leads); {
		count = len(leads)
		for _, l := range all {
			if slices.ContainsFunc(l.entries, func(e layoutEntry) bool { return leads[e.of] || slices.Contains(e.traits, trait) }) {
				leads[l] = true
			}
		}
	}
	return leads
}

func layoutTable(layouts []*layout) code {
	var rows []code
	frozen, kept := leadingTo("zzIsFrozen", layouts), leadingTo("zzIsKept", layouts)
	for _, l := range layouts {
		var holds []string
		if frozen[l] {
			holds = append(holds, "zzIsFrozen")
		}
		if kept[l] {
			holds = append(holds, "zzIsKept")
		}
		var entries []code
		for _, entry := range l.entries {
			entries = append(entries, entry.literal(expr("at: $", jen.Lit(entry.name))))
		}
		body := onePerLine(entries...)
		if len(entries) == 1 {
			body = jen.Values(entries...)
		}
		rows = append(rows, jen.Values(jen.Lit(l.name), jen.Id(cmp.Or(strings.Join(holds, " | "), "0")), expr("[]zzLayoutEntry$", body)))
	}
	return jen.Id("zzLayoutTable").Add(onePerLine(rows...))
}

func (p layoutEntry) literal(fields ...code) code {
	if p.traits != nil {
		traits := jen.Id("is:")
		for i, trait := range p.traits {
			if i > 0 {
				traits.Op("|")
			}
			traits.Id(trait)
		}
		fields = append(fields, traits)
	}
	if p.keys != nil {
		var keys []code
		for _, key := range p.keys {
			keys = append(keys, jen.Lit(key))
		}
		fields = append(fields, expr("keys: []string").Values(keys...))
	}
	if p.of != nil {
		fields = append(fields, expr("of: $", jen.Lit(p.of.name)))
	}
	return jen.Values(fields...)
}
