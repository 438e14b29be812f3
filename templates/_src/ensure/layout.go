package ensure

import (
	"slices"
	"strconv"
	"strings"
)

// zzLayoutTable describes the JSON form of the ensured kinds, as far as Ensure needs it. It holds the
// fields of each struct that are not plain, by JSON name. It is never written.
type zzLayoutTable map[string]map[string]zzLayoutEntry

// zzLayoutEntry describes a field, or the items of a map or list.
type zzLayoutEntry struct {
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

// zzPlace is a place in one object.
type zzPlace struct {
	zzLayoutEntry
	layouts zzLayoutTable
	parent  *zzPlace
	depth   int
	// name is that of a member, or the ID of an item.
	name string
	// path names items by key, so it holds while their neighbours come and go. pattern has [*] for those
	// that no marker names.
	path, pattern string
}

func (s *zzPlace) has(traits zzTraits) bool { return s.is&traits != 0 }

// keyed reports whether s is a list whose items have an identity.
func (s *zzPlace) keyed() bool { return s.keys != nil || s.has(zzIsSet) }

func (s *zzPlace) child(place zzLayoutEntry, name, path, pattern string) *zzPlace {
	inherited := s.is & (zzIsFrozen | zzIsSensitive | zzIsSecret | zzHidesValues)
	if place.is&zzIsMutable != 0 {
		inherited &^= zzIsFrozen
	}
	if s.has(zzIsSensitive) && s.has(zzIsList|zzIsSet) {
		inherited |= zzIsSecret
	}
	place.is |= inherited
	return &zzPlace{zzLayoutEntry: place, layouts: s.layouts, parent: s, depth: s.depth + 1, name: name, path: path, pattern: pattern}
}

// member steps into a field of a struct or a value of a map.
func (s *zzPlace) member(name string) *zzPlace {
	if s.has(zzIsMap | zzIsOpaque) {
		value := s.item(zzPathWord(name))
		value.name = name
		return value
	}
	place := s.layouts[s.of][name]
	if s.parent == nil {
		return s.child(place, name, name, name)
	}
	return s.child(place, name, s.path+"."+name, s.pattern+"."+name)
}

func (s *zzPlace) item(id string) *zzPlace {
	pattern := s.pattern + "[*]"
	place, ok := s.layouts[s.of]["[*]"]
	if !ok {
		place = zzLayoutEntry{of: s.of}
	}
	if s.has(zzHasNamed) {
		for name, named := range s.layouts[s.of] {
			if name[0] == '=' && s.namedID(name[1:]) == zzWithoutCount(id) {
				place, pattern = named, s.pattern+name
			}
		}
	}
	return s.child(place, id, s.path+"["+id+"]", pattern)
}

func (s *zzPlace) namedID(name string) string {
	if s.has(zzIsMap) {
		return zzPathWord(name)
	}
	return s.itemKey(zzDoc(name))
}

// zzWithoutCount returns the ID of an item without the number of its duplicate.
func zzWithoutCount(id string) string {
	if key, counted := strings.CutSuffix(strings.TrimRight(id, "0123456789"), "#"); counted {
		return key
	}
	return id
}

// listItem steps into an item of a list, which the table leaves out if it is plain.
func (s *zzPlace) listItem(id string) *zzPlace {
	if !s.has(zzIsSet) {
		s.is |= zzIsList
	}
	return s.item(id)
}

func (s *zzPlace) isItem() bool { return s.parent != nil && s.parent.has(zzIsList|zzIsSet) }

// isKey reports whether s is one of the fields that tell a list's items apart.
func (s *zzPlace) isKey() bool {
	name, item := s.name, s.parent
	for ; item != nil && !item.isItem(); item = item.parent {
		name = item.name + "." + name
	}
	return item != nil && !s.isItem() && slices.ContainsFunc(item.parent.keys, func(key string) bool {
		return key == name || strings.HasPrefix(key, name+"=")
	})
}

// described reports whether the table has anything to say below s.
func (s *zzPlace) described() bool { return s.of != "" }

// itemKey returns the identity of an item of a keyed list, such as "containerPort=80,protocol=TCP".
func (s *zzPlace) itemKey(item zzDoc) string {
	if s.keys == nil {
		return zzPathValue(item)
	}
	members := item.members()
	parts := make([]string, len(s.keys))
	for i, key := range s.keys {
		name, fallback, _ := strings.Cut(key, "=")
		value := zzKeyIn(members, name)
		if value.isZero() && fallback != "" {
			value = zzDoc(fallback)
		}
		switch string(value) {
		case "null", "false", "0", `""`:
			value = nil
		}
		parts[i] = name + "=" + zzPathValue(value)
	}
	return strings.Join(parts, ",")
}

// zzKeyIn looks up a key, which may lie in a nested object.
func zzKeyIn(members map[string]zzDoc, key string) zzDoc {
	for name, member := range members {
		if rest, inside := strings.CutPrefix(key, name+"."); inside && members[key] == nil && member.isObject() {
			return zzKeyIn(member.members(), rest)
		}
	}
	return members[key]
}

// itemIDs returns a different name for each item: its position, or its key and which duplicate it is.
func (s *zzPlace) itemIDs(items []zzDoc) []string {
	ids := make([]string, len(items))
	seen := map[string]int{}
	for i, item := range items {
		if !s.keyed() {
			ids[i] = strconv.Itoa(i)
			continue
		}
		key := s.itemKey(item)
		seen[key]++
		if ids[i] = key; seen[key] > 1 {
			ids[i] += "#" + strconv.Itoa(seen[key])
		}
	}
	return ids
}

// shownPath returns the path as far as it is sure to hold no secret.
func (s *zzPlace) shownPath() string {
	for s.has(zzIsSecret) {
		s = s.parent
	}
	return s.path
}

func zzPathValue(value zzDoc) string {
	if text, ok := value.text(); ok {
		return zzPathWord(text)
	}
	return string(value.escaped())
}

// zzPathWord quotes text unless it is a plain name.
func zzPathWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return strconv.QuoteToASCII(text)
}
