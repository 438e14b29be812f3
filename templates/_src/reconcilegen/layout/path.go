package layout

import (
	"strings"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
)

// Path is the path of a field, key or item in one object, with its rules.
type Path struct {
	Entry
	table *Table
	// layout is the one that the entry names, once it has been looked up.
	layout *Struct
	Parent *Path
	Depth  int
	// Name is that of a member, or the ID of an item. Text names items by key, so it holds while their neighbours come and go.
	Name, Text string
}

// Has reports whether s has any of the traits.
func (s *Path) Has(traits Traits) bool { return s.Is&traits != 0 }

// Keyed reports whether s is a list whose items have an identity.
func (s *Path) Keyed() bool { return s.Keys != nil || s.Has(Set) }

func (s *Path) child(entry Entry, name, path string) *Path {
	inherited := s.Is & (Immutable | Sensitive | SensitivePath | SensitiveMaps | Hidden | Shared)
	if entry.Is&Mutable != 0 {
		inherited &^= Immutable
	}
	if entry.Is&Unshared != 0 {
		inherited &^= Shared
	}
	if entry.Is&Shown != 0 {
		inherited &^= Hidden
	}
	if s.Has(Sensitive) && s.Has(List|Set) {
		inherited |= SensitivePath
	}
	entry.Is |= inherited
	return &Path{Entry: entry, table: s.table, Parent: s, Depth: s.Depth + 1, Name: name, Text: path}
}

// below returns what the table says of the fields right below s.
func (s *Path) below() *Struct {
	if s.layout == nil {
		s.layout = s.table.find(s.Of)
	}
	return s.layout
}

// LeadsTo reports whether a field below s has one of the traits that Struct.Holds sums up.
func (s *Path) LeadsTo(trait Traits) bool { return s.below().Holds&trait != 0 }

// entry returns the one with a name, or else the fallback under that name.
func (s *Path) entry(at string, fallback Entry) Entry {
	entries := s.below().Entries
	for i := range entries {
		if entries[i].At == at {
			return entries[i]
		}
	}
	fallback.At = at
	return fallback
}

// Member steps into a field of a struct or a value of a map.
func (s *Path) Member(name string) *Path {
	if s.Has(Map | Opaque) {
		value := s.Item(PathWord(name))
		value.Name = name
		return value
	}
	if s.Parent == nil {
		return s.child(s.entry(name, Entry{}), name, name)
	}
	return s.child(s.entry(name, Entry{}), name, s.Text+"."+name)
}

// Item steps into an item of a list, or a value of a map.
func (s *Path) Item(id string) *Path {
	entry := s.entry("[*]", Entry{Of: s.Of})
	if s.Has(HasNamed) {
		for _, named := range s.below().Entries {
			if named.At[0] == '=' && s.namedID(named.At[1:]) == withoutCount(id) {
				entry = named
			}
		}
	}
	return s.child(entry, id, s.Text+"["+id+"]")
}

// Pattern is the same for paths that differ only in keys and items which no marker names.
func (s *Path) Pattern() string {
	if s.Parent == nil {
		return ""
	}
	return s.Parent.Pattern() + "." + s.At
}

func (s *Path) namedID(name string) string {
	if s.Has(Map) {
		return PathWord(name)
	}
	return s.ItemKey(jsondoc.Doc(name))
}

// withoutCount returns the ID of an item without the number of its duplicate.
func withoutCount(id string) string {
	if key, counted := strings.CutSuffix(strings.TrimRight(id, "0123456789"), "#"); counted {
		return key
	}
	return id
}

// ListItem steps into an item of a list, which the table leaves out if it is plain.
func (s *Path) ListItem(id string) *Path {
	if !s.Has(Set) {
		s.Is |= List
	}
	return s.Item(id)
}

// IsItem reports whether s is an item of a list.
func (s *Path) IsItem() bool { return s.Parent != nil && s.Parent.Has(List|Set) }

// IsKey reports whether s is one of the fields that tell a list's items apart.
func (s *Path) IsKey() bool {
	item := s
	for item != nil && !item.IsItem() {
		item = item.Parent
	}
	if item == nil || item == s {
		return false
	}
	for _, key := range item.Parent.Keys {
		name, _, _ := strings.Cut(key, "=")
		if s.isNamed(name, item) {
			return true
		}
	}
	return false
}

// isNamed reports whether name has the members that lead from above to s, with dots between them.
func (s *Path) isNamed(name string, above *Path) bool {
	rest, ends := strings.CutSuffix(name, s.Name)
	if s.Parent == above || !ends {
		return ends && rest == ""
	}
	rest, ends = strings.CutSuffix(rest, ".")
	return ends && s.Parent.isNamed(rest, above)
}

// Described reports whether the table has anything to say below s.
func (s *Path) Described() bool { return s.Of != "" }

// ShownPath returns the path as far as it is sure to hold no secret.
func (s *Path) ShownPath() string {
	for s.Has(SensitivePath) {
		s = s.Parent
	}
	return s.Text
}

// Root returns the path of a whole object, which the entry describes.
func (t *Table) Root(entry Entry) *Path { return &Path{Entry: entry, table: t} }

// MarkerPath is the path without the numbers of duplicates.
func (s *Path) MarkerPath() string {
	if s.Parent == nil {
		return ""
	}
	step := strings.TrimPrefix(s.Text, s.Parent.Text)
	if s.IsItem() {
		step = "[" + withoutCount(s.Name) + "]"
	}
	return s.Parent.MarkerPath() + step
}
