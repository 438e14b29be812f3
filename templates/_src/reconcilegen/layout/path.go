package layout

import (
	"cmp"
	"strings"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
)

// Path is the path of a field, key or item in one object, with its rules.
type Path struct {
	*Entry
	// Is has the entry's traits, and those that come down from above.
	Is Traits
	// inBrackets says that this is an item of a list, or a value of a map.
	inBrackets bool
	// below is what the table says of the fields right below.
	below  *Struct
	Parent *Path
	// Name is that of a member, or the ID of an item.
	Name string
	text string
}

// Text returns the path as DiffSpec prints it. It names items by key, so it holds while their neighbours come and go.
func (s *Path) Text() string {
	if s.text == "" && s.Parent != nil {
		s.text = s.after(s.Parent.Text(), s.Name)
	}
	return s.text
}

// after returns the text of the path above with one more step.
func (s *Path) after(above, name string) string {
	switch {
	case s.inBrackets && s.Parent.Has(Map|Opaque):
		return above + "[" + PathWord(name) + "]"
	case s.inBrackets:
		return above + "[" + name + "]"
	case above == "":
		return name
	}
	return above + "." + name
}

// Root returns the path of the whole object that a linked entry describes.
func (e *Entry) Root() *Path { return &Path{Entry: e, Is: e.Is, below: e.below} }

// Depth returns the number of steps from the root.
func (s *Path) Depth() int {
	if s.Parent == nil {
		return 0
	}
	return s.Parent.Depth() + 1
}

// Has reports whether s has any of the traits.
func (s *Path) Has(traits Traits) bool { return s.Is&traits != 0 }

// Keyed reports whether s is a list whose items have an identity.
func (s *Path) Keyed() bool { return s.Keys != nil || s.Has(Set) }

func (s *Path) child(entry *Entry, name string) *Path {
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
	return &Path{Entry: entry, Is: entry.Is | inherited, below: cmp.Or(entry.below, s.below), Parent: s, Name: name}
}

// LeadsTo reports whether a field below s has one of the traits that Struct.Holds sums up.
func (s *Path) LeadsTo(trait Traits) bool { return s.below.Holds&trait != 0 }

// The entries for what the table leaves out. Such an item has the layout that its map or list names.
var plainField, plainItem = Entry{below: &plainStruct}, Entry{At: "[*]"}

// entry returns the one with a name, or else the fallback.
func (s *Path) entry(at string, fallback *Entry) *Entry {
	for i := range s.below.Entries {
		if entry := &s.below.Entries[i]; entry.At == at {
			return entry
		}
	}
	return fallback
}

// Member steps into a field of a struct or a value of a map.
func (s *Path) Member(name string) *Path {
	if s.Has(Map | Opaque) {
		value := s.Item(PathWord(name))
		value.Name = name
		return value
	}
	return s.child(s.entry(name, &plainField), name)
}

// Item steps into an item of a list, or a value of a map.
func (s *Path) Item(id string) *Path {
	entry := s.entry(plainItem.At, &plainItem)
	if s.Has(HasNamed) {
		for i, named := range s.below.Entries {
			if named.At[0] == '=' && s.namedID(named.At[1:]) == withoutCount(id) {
				entry = &s.below.Entries[i]
			}
		}
	}
	item := s.child(entry, id)
	item.inBrackets = true
	return item
}

// Pattern is the same for paths that differ only in keys and items which no marker names.
func (s *Path) Pattern() string {
	if s.Parent == nil {
		return ""
	}
	return s.Parent.Pattern() + "." + cmp.Or(s.At, s.Name)
}

func (s *Path) namedID(name string) string {
	if s.Has(Map) {
		return PathWord(name)
	}
	return s.ItemKey(jsondoc.Parse(name))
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

// ItemLike is ListItem for a caller that needs only the rules of an item, and not its name.
func (s *Path) ItemLike(item jsondoc.Doc) *Path {
	if s.Has(HasNamed) {
		return s.ListItem(s.ItemKey(item))
	}
	return s.ListItem("")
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
func (s *Path) Described() bool { return s.below != &plainStruct }

// ShownPath returns the path as far as it is sure to hold no secret.
func (s *Path) ShownPath() string {
	for s.Has(SensitivePath) {
		s = s.Parent
	}
	return s.Text()
}

// MarkerPath is the path without the numbers of duplicates.
func (s *Path) MarkerPath() string {
	switch {
	case s.Parent == nil:
		return ""
	case s.IsItem():
		return s.after(s.Parent.MarkerPath(), withoutCount(s.Name))
	}
	return s.after(s.Parent.MarkerPath(), s.Name)
}
