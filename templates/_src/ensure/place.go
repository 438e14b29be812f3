package ensure

import "strings"

// zzPlace is a place in one object.
type zzPlace struct {
	zzLayoutEntry
	layouts *zzLayoutTable
	// layout is the one that the entry names, once it has been looked up.
	layout *zzLayout
	parent *zzPlace
	depth  int
	// name is that of a member, or the ID of an item. path names items by key, so it holds while their neighbours come and go.
	name, path string
}

func (s *zzPlace) has(traits zzTraits) bool { return s.is&traits != 0 }

// keyed reports whether s is a list whose items have an identity.
func (s *zzPlace) keyed() bool { return s.keys != nil || s.has(zzIsSet) }

func (s *zzPlace) child(place zzLayoutEntry, name, path string) *zzPlace {
	inherited := s.is & (zzIsFrozen | zzIsSensitive | zzIsSecret | zzHidesValues)
	if place.is&zzIsMutable != 0 {
		inherited &^= zzIsFrozen
	}
	if s.has(zzIsSensitive) && s.has(zzIsList|zzIsSet) {
		inherited |= zzIsSecret
	}
	place.is |= inherited
	return &zzPlace{zzLayoutEntry: place, layouts: s.layouts, parent: s, depth: s.depth + 1, name: name, path: path}
}

// below returns what the table says of the places right below s.
func (s *zzPlace) below() *zzLayout {
	if s.layout == nil {
		s.layout = s.layouts.find(s.of)
	}
	return s.layout
}

func (s *zzPlace) leadsTo(trait zzTraits) bool { return s.below().holds&trait != 0 }

// entry returns the one with a name, or else the fallback under that name.
func (s *zzPlace) entry(at string, fallback zzLayoutEntry) zzLayoutEntry {
	entries := s.below().entries
	for i := range entries {
		if entries[i].at == at {
			return entries[i]
		}
	}
	fallback.at = at
	return fallback
}

// member steps into a field of a struct or a value of a map.
func (s *zzPlace) member(name string) *zzPlace {
	if s.has(zzIsMap | zzIsOpaque) {
		value := s.item(zzPathWord(name))
		value.name = name
		return value
	}
	if s.parent == nil {
		return s.child(s.entry(name, zzLayoutEntry{}), name, name)
	}
	return s.child(s.entry(name, zzLayoutEntry{}), name, s.path+"."+name)
}

func (s *zzPlace) item(id string) *zzPlace {
	place := s.entry("[*]", zzLayoutEntry{of: s.of})
	if s.has(zzHasNamed) {
		for _, named := range s.below().entries {
			if named.at[0] == '=' && s.namedID(named.at[1:]) == zzWithoutCount(id) {
				place = named
			}
		}
	}
	return s.child(place, id, s.path+"["+id+"]")
}

// pattern is the same for places that differ only in keys and items which no marker names.
func (s *zzPlace) pattern() string {
	if s.parent == nil {
		return ""
	}
	return s.parent.pattern() + "." + s.at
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
	item := s
	for item != nil && !item.isItem() {
		item = item.parent
	}
	if item == nil || item == s {
		return false
	}
	for _, key := range item.parent.keys {
		name, _, _ := strings.Cut(key, "=")
		if s.isNamed(name, item) {
			return true
		}
	}
	return false
}

// isNamed reports whether name has the members that lead from above to s, with dots between them.
func (s *zzPlace) isNamed(name string, above *zzPlace) bool {
	rest, ends := strings.CutSuffix(name, s.name)
	if s.parent == above || !ends {
		return ends && rest == ""
	}
	rest, ends = strings.CutSuffix(rest, ".")
	return ends && s.parent.isNamed(rest, above)
}

// described reports whether the table has anything to say below s.
func (s *zzPlace) described() bool { return s.of != "" }

// shownPath returns the path as far as it is sure to hold no secret.
func (s *zzPlace) shownPath() string {
	for s.has(zzIsSecret) {
		s = s.parent
	}
	return s.path
}
