package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
)

// itemEntry names the entry of a map's or list's items.
const itemEntry = marker.Each

// distinct leaves out what has nothing to say, merges equal layouts, and names those that top reaches.
func distinct(top *Struct, all []*Struct) []*Struct {
	dropPlain(all)
	class := classify(all)
	first := map[int]*Struct{}
	taken := map[string]bool{}
	var structs []*Struct
	var visit func(l *Struct)
	visit = func(l *Struct) {
		for i := range l.Entries {
			entry := &l.Entries[i]
			if entry.Of == nil {
				continue
			}
			of, seen := first[class[entry.Of]]
			if !seen {
				of, first[class[entry.Of]] = entry.Of, entry.Of
				of.Name = of.word
				for n := 1; taken[of.Name]; n++ {
					if of.Name = of.word + " in " + of.root; n > 1 {
						of.Name += " " + strconv.Itoa(n)
					}
				}
				taken[of.Name], structs = true, append(structs, of)
				visit(of)
			}
			entry.Of = of
		}
	}
	visit(top)
	slices.SortFunc(structs, func(a, b *Struct) int { return cmp.Compare(a.Name, b.Name) })
	return structs
}

// plain reports whether the entry is as Ensure takes one to be that the table lacks.
func (p Entry) plain() bool {
	return p.Of == nil && p.Keys == nil && p.Traits&^List == 0
}

// dropPlain drops plain entries, and the layouts that have only such.
func dropPlain(all []*Struct) {
	useful := map[*Struct]bool{}
	for count := -1; count != len(useful); {
		count = len(useful)
		for _, l := range slices.Backward(all) {
			for _, entry := range l.Entries {
				if !useful[entry.Of] {
					entry.Of = nil
				}
				if !entry.plain() || entry.Name != itemEntry && l.Entries[0].Name == itemEntry {
					useful[l] = true
				}
			}
		}
	}
	for _, l := range all {
		for i := range l.Entries {
			if !useful[l.Entries[i].Of] {
				l.Entries[i].Of = nil
			}
		}
		if len(l.Entries) < 2 || l.Entries[0].Name != itemEntry { // beside named ones, a plain entry is an exception
			l.Entries = slices.DeleteFunc(l.Entries, Entry.plain)
		}
	}
	// A collection of structs names the structs' layout directly.
	for _, l := range all {
		for i, entry := range l.Entries {
			if of := entry.Of; of != nil && len(of.Entries) == 1 && of.Entries[0].Name == itemEntry && of.Entries[0].Traits == 0 {
				l.Entries[i].Of = of.Entries[0].Of
			}
		}
	}
}

// classify numbers layouts so that those of one type that describe the same get the same number.
func classify(all []*Struct) map[*Struct]int {
	class := map[*Struct]int{}
	for count := 0; ; {
		numbers, next := map[string]int{}, map[*Struct]int{}
		for _, l := range all {
			var text strings.Builder
			text.WriteString(l.word)
			for _, entry := range l.Entries {
				fmt.Fprintf(&text, " %q %d %q %q %t %d", entry.Name, entry.Traits, entry.Keys, entry.ManagedKeys, entry.Of != nil, class[entry.Of])
				if n := entry.Normalized; n != nil {
					fmt.Fprint(&text, n.Shape.Type, n.Normalize.Pkg.Path(), n.Normalize.Name)
				}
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

// markHolders notes a trait on the structs that have an entry with it, at any depth.
func markHolders(all []*Struct, trait Traits) {
	leadsThere := func(e Entry) bool { return e.Traits&trait != 0 || e.Of != nil && e.Of.Holds&trait != 0 }
	for found := true; found; {
		found = false
		for _, l := range all {
			if l.Holds&trait == 0 && slices.ContainsFunc(l.Entries, leadsThere) {
				l.Holds, found = l.Holds|trait, true
			}
		}
	}
}
