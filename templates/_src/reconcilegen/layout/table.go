// Package layout tells the engine the rules of each field, from a table that the generator writes.
package layout

import "sort"

// Table describes the JSON form of the ensured kinds, as far as Ensure needs it. It is sorted by name. As a map, or with
// pointers, it would be built by code, which is slow to compile.
type Table []Struct

var plainStruct Struct

// Link points an entry, and all below it, to the layouts that they name. It runs while the package is initialised, and
// nothing writes to the table after that.
func (t Table) Link(entry *Entry) *Entry {
	if entry.below == nil {
		if entry.below = &plainStruct; entry.Of != "" {
			entry.below = &t[sort.Search(len(t), func(i int) bool { return t[i].Name >= entry.Of })]
		}
		for i := range entry.below.Entries {
			t.Link(&entry.below.Entries[i])
		}
	}
	return entry
}

// Struct has the fields of a struct that are not plain.
type Struct struct {
	Name string
	// Holds has Immutable, Mutable, Preserved, Shared, Volatile and Normalized if any field at or below the entries does.
	Holds   Traits
	Entries []Entry
}

// Entry describes a field, or the items of a map or list.
type Entry struct {
	// At is the JSON name.
	At string
	Is Traits
	// Keys are the fields that tell a list's items apart, each followed by "=" and its default, if any.
	Keys []string
	// ManagedKeys are, in the same form, any other keys with a default by which managedFields tell the items apart.
	ManagedKeys []string
	// Of names the layout of a struct, or of the structs in a map or list. Other items are described
	// by the entry "[*]" in it, and those that markers name by "=" and the key, or an object of the item's keys.
	Of string
	// Normalize is the function by whose result the value is compared.
	Normalize Normalizer

	below *Struct
}

// Traits is a set of facts about a field.
type Traits uint32

// The shape of a field.
const (
	Map       Traits = 1 << iota
	List             // items pair by their keys, or else by position
	Set              // a list whose items pair by value
	Opaque           // raw JSON, or a type with its own JSON form
	Quantity         // a resource.Quantity
	Unordered        // the order of the items does not count
	Atomic           // managedFields list the map or struct as a whole
	Granular         // managedFields list the items of the list one by one
	HasNamed         // markers name some of its keys or items
)

// What is kept.
const (
	Preserved    Traits = 1 << (9 + iota) // others' keys or items stay, so the record lists ours
	Stays                                 // a key, item or shared field that stays when desired gives it up
	Initial                               // desired may have another value each time
	MayBeInitial                          // the same, at least under some condition
)

// What may change.
const (
	Immutable      Traits = 1 << (13 + iota) // here and below, a change may be refused
	Mutable                                  // ends Immutable
	HoldsImmutable                           // a whole object in which some change may be refused
	Marked                                   // a user's marker refuses some change here, whatever the server allows
	Limited                                  // that marker is growOnly, noUnset, noAddItem or noRemoveItem
	Narrowed                                 // the limit stands on a field that the server keeps immutable
	MayBeNarrowed                            // the same, at least under some condition
)

// What is kept secret. Each of these holds for the fields below too.
const (
	Sensitive     Traits = 1 << (20 + iota) // the record has no digest of the value
	SensitivePath                           // inside a sensitive list, where the path itself may hold a secret
	SensitiveMaps                           // the record has no digests of the values of maps
	Hidden                                  // no message shows the value
	Shown                                   // ends Hidden
)

// What the shared marker covers.
const (
	Shared      Traits = 1 << (25 + iota) // here and below, the record lists the fields that desired sets too
	Unshared                              // ends Shared
	ZeroIsUnset                           // a shared field that is in the JSON even when it is unset
)

// What does not count as a change.
const (
	Volatile   Traits = 1 << (30 + iota) // the value is only written along with others
	Normalized                           // the entry has a Normalize
)
