package emit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
)

// layoutItem names the place of a map's or list's items.
const layoutItem = "[*]"

// distinctLayouts leaves out what has nothing to say, merges equal layouts, and names those that top reaches.
func distinctLayouts(top *layout, all []*layout) []*layout {
	pruneLayouts(all)
	class := classifyLayouts(all)
	first := map[int]*layout{}
	taken := map[string]bool{}
	var distinct []*layout
	var visit func(l *layout)
	visit = func(l *layout) {
		for i := range l.places {
			place := &l.places[i]
			if place.of == nil {
				continue
			}
			of, seen := first[class[place.of]]
			if !seen {
				of, first[class[place.of]] = place.of, place.of
				of.name = of.word
				for n := 1; taken[of.name]; n++ {
					if of.name = of.word + " in " + of.root; n > 1 {
						of.name += " " + strconv.Itoa(n)
					}
				}
				taken[of.name], distinct = true, append(distinct, of)
				visit(of)
			}
			place.of = of
		}
	}
	visit(top)
	slices.SortFunc(distinct, func(a, b *layout) int { return cmp.Compare(a.name, b.name) })
	return distinct
}

// plain reports whether the place is as Ensure takes one to be that the table lacks.
func (p layoutPlace) plain() bool {
	return p.of == nil && p.keys == nil && (len(p.traits) == 0 || slices.Equal(p.traits, []string{"zzIsList"}))
}

// pruneLayouts drops plain places, and the layouts that have only such.
func pruneLayouts(all []*layout) {
	useful := map[*layout]bool{}
	for count := -1; count != len(useful); {
		count = len(useful)
		for _, l := range slices.Backward(all) {
			for _, place := range l.places {
				if !useful[place.of] {
					place.of = nil
				}
				if !place.plain() {
					useful[l] = true
				}
			}
		}
	}
	for _, l := range all {
		for i := range l.places {
			if !useful[l.places[i].of] {
				l.places[i].of = nil
			}
		}
		l.places = slices.DeleteFunc(l.places, layoutPlace.plain)
	}
	// A collection of structs names the structs' layout directly.
	for _, l := range all {
		for i, place := range l.places {
			if of := place.of; of != nil && of.places[0].name == layoutItem && of.places[0].traits == nil {
				l.places[i].of = of.places[0].of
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
			for _, place := range l.places {
				fmt.Fprintf(&text, " %q %q %q %t %d", place.name, place.traits, place.keys, place.of != nil, class[place.of])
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

func layoutTable(layouts []*layout) code {
	var entries []code
	for _, l := range layouts {
		var places []code
		for _, place := range l.places {
			places = append(places, expr("$: $", jen.Lit(place.name), place.literal()))
		}
		body := onePerLine(places...)
		if len(places) == 1 {
			body = jen.Values(places...)
		}
		entries = append(entries, expr("$: $", jen.Lit(l.name), body))
	}
	return jen.Id("zzLayoutTable").Add(onePerLine(entries...))
}

func (p layoutPlace) literal() code {
	var fields []code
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
