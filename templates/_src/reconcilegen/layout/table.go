package layout

import "sort"

// Table describes the JSON form of the ensured kinds, as far as Ensure needs it. It is sorted by name, and never
// written. As a map it would be built by code, which is slow to compile.
type Table []Struct

var plainStruct Struct

func (t *Table) find(name string) *Struct {
	if name == "" {
		return &plainStruct
	}
	return &(*t)[sort.Search(len(*t), func(i int) bool { return (*t)[i].Name >= name })]
}

// Struct has the fields of a struct that are not plain.
type Struct struct {
	Name string
	// Holds has Immutable and Preserved if any place at or below the entries does.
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
	// Of names the layout of a struct, or of the structs in a map or list. Other items are described
	// by the entry "[*]" in it, and those that markers name by "=" and the key, or an object of the item's keys.
	Of string
}

type Traits uint32

const (
	Map            Traits = 1 << iota
	List                  // items pair by keys, or else by position
	Set                   // a list whose items pair by value
	Opaque                // raw JSON, or a type with its own JSON form
	Unordered             // order does not count
	Preserved             // others' keys or items stay, so the record lists ours
	Immutable             // here and below, a change may be refused
	Mutable               // ends Immutable
	Sensitive             // here and below
	SensitivePath         // in a sensitive list, so that the path itself may hold a secret
	HoldsImmutable        // an object with a frozen field anywhere
	Marked                // a user's marker limits updates here, whatever the server allows
	Quantity
	HidesValues // here and below, the values of maps have no digests
	Atomic      // a map or struct that managedFields list as a whole
	HasNamed    // markers name some keys or items
	Stays       // a key or item that stays when desired gives it up
	Initial     // desired may have another value each time
)
