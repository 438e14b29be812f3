package ensure

import "sort"

// zzLayoutTable describes the JSON form of the ensured kinds, as far as Ensure needs it. It is sorted by name, and never
// written. As a map it would be built by code, which is slow to compile.
type zzLayoutTable []zzLayout

var zzPlainLayout zzLayout

func (t *zzLayoutTable) find(name string) *zzLayout {
	if name == "" {
		return &zzPlainLayout
	}
	return &(*t)[sort.Search(len(*t), func(i int) bool { return (*t)[i].name >= name })]
}

// zzLayout has the fields of a struct that are not plain.
type zzLayout struct {
	name string
	// holds has zzIsFrozen and zzIsKept if any place at or below the entries does.
	holds   zzTraits
	entries []zzLayoutEntry
}

// zzLayoutEntry describes a field, or the items of a map or list.
type zzLayoutEntry struct {
	// at is the JSON name.
	at string
	is zzTraits
	// keys are the fields that tell a list's items apart, each followed by "=" and its default, if any.
	keys []string
	// of names the layout of a struct, or of the structs in a map or list. Other items are described
	// by the entry "[*]" in it, and those that markers name by "=" and the key, or an object of the item's keys.
	of string
}

type zzTraits uint32

const (
	zzIsMap       zzTraits = 1 << iota
	zzIsList               // items pair by keys, or else by position
	zzIsSet                // a list whose items pair by value
	zzIsOpaque             // raw JSON, or a type with its own JSON form
	zzIsUnordered          // order does not count
	zzIsKept               // others' keys or items stay, so the record lists ours
	zzIsFrozen             // here and below, a change may be refused
	zzIsMutable            // ends zzIsFrozen
	zzIsSensitive          // here and below
	zzIsSecret             // in a sensitive list, so that the path itself may hold a secret
	zzHoldsFrozen          // an object with a frozen field anywhere
	zzIsMarked             // a user's marker limits updates here, whatever the server allows
	zzIsQuantity
	zzHidesValues // here and below, the values of maps have no digests
	zzIsAtomic    // a map or struct that managedFields list as a whole
	zzHasNamed    // markers name some keys or items
	zzStays       // a key or item that stays when desired gives it up
	zzIsInitial   // desired may have another value each time
)
