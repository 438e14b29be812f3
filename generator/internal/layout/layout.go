// Package layout sums up a plan for Ensure's engine, which works on JSON. The engine cannot ask a condition, so an
// entry stands for a field under all of its conditions at once.
//
// The types here become those of the same names in the engine's package layout, whose comments explain the traits.
package layout

import "github.com/reconcilegen/reconcile-gen/generator/internal/model"

// Table describes the ensured types of one package.
type Table struct {
	Roots map[*model.Root]Root
	// Structs are sorted by name.
	Structs []*Struct
}

// Root has the entry of a selected type, and that for the calls which write its status.
type Root struct{ Object, Status Entry }

// Struct lists the entries of a struct by JSON name. For a map or list it has the entry "[*]", and then the keys or
// items that markers name.
type Struct struct {
	Name string
	// Holds has Immutable, Mutable, Preserved, Shared, Volatile and Normalized if an entry does, at any depth.
	Holds   Traits
	Entries []Entry
	// word is the name of the type, and root that of the first alias that reaches it.
	word, root string
}

// Entry describes a field, or the items of a map or list.
type Entry struct {
	Name   string
	Traits Traits
	Keys   []string
	// ManagedKeys are the other keys with a default by which managedFields tell items apart.
	ManagedKeys []string
	Of          *Struct
	// Normalized is the node of a value that has that trait.
	Normalized *model.Node
}

// Traits is a set of facts about an entry.
type Traits uint32

// The traits.
const (
	Map Traits = 1 << iota
	List
	Set
	Opaque
	Unordered
	Preserved
	Atomic
	Granular
	HasNamed
	Stays
	Initial
	MayBeInitial
	Immutable
	Mutable
	HoldsImmutable
	Marked
	Limited
	Narrowed
	MayBeNarrowed
	Quantity
	Sensitive
	Hidden
	Shown
	Shared
	Unshared
	ZeroIsUnset
	Volatile
	Normalized
)

var traitNames = map[Traits]string{
	Map: "Map", List: "List", Set: "Set", Opaque: "Opaque", Unordered: "Unordered", Preserved: "Preserved",
	Atomic: "Atomic", HasNamed: "HasNamed", Stays: "Stays", Initial: "Initial", Immutable: "Immutable", Mutable: "Mutable",
	HoldsImmutable: "HoldsImmutable", Marked: "Marked", Quantity: "Quantity", Sensitive: "Sensitive",
	MayBeInitial: "MayBeInitial", Limited: "Limited", Narrowed: "Narrowed", MayBeNarrowed: "MayBeNarrowed", Hidden: "Hidden", Granular: "Granular", Shown: "Shown",
	Shared: "Shared", Unshared: "Unshared", ZeroIsUnset: "ZeroIsUnset", Volatile: "Volatile", Normalized: "Normalized",
}

// Names returns the names of the traits in the set.
func (t Traits) Names() (names []string) {
	for trait := Traits(1); trait <= t; trait <<= 1 {
		if t&trait != 0 {
			names = append(names, traitNames[trait])
		}
	}
	return names
}
