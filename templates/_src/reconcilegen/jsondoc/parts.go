package jsondoc

import (
	"maps"
	"slices"
	"strings"
)

// Part is a member of an object, or an item of a list.
type Part struct {
	// Key is the JSON of a member's name. An item has none.
	Key   string
	Value Doc
}

// Named returns a member.
func Named(name string, value Doc) Part { return Part{Quote(name).text, value} }

// Name returns the name of a member.
func (p *Part) Name() string {
	name, _ := Doc{text: p.Key}.Text()
	return name
}

// Cursor steps through the parts of a document.
type Cursor struct {
	Part
	InObject bool
	rest     Doc
}

// Open returns a cursor before the first member or item. Any other value has none.
func (d Doc) Open() Cursor { return Cursor{rest: d, InObject: d.IsObject()} }

// Next moves to the next member or item, and reports whether there is one.
func (c *Cursor) Next() bool {
	if c.rest.sizes == "" {
		return false
	}
	size, text, sizes := firstSize(c.rest.sizes), c.rest.text, c.rest.sizes[sizeLength:]
	c.Key, c.Value = text[1:max(1, size.start-1)], Doc{text[size.start:size.end], sizes[:size.inner]}
	c.rest = Doc{text[size.end:], sizes[size.inner:]}
	return true
}

// MemberPair has the values of one name in two objects.
type MemberPair struct {
	Name     string
	From, To Doc
}

// Differing returns the members in which two objects differ, by name. Any other value has no members.
func Differing(from, to Doc) (pairs []MemberPair) {
	a, b := from.Open(), to.Open()
	inFrom, inTo := a.InObject && a.Next(), b.InObject && b.Next()
	for ; inFrom && inTo && a.Key == b.Key; inFrom, inTo = a.Next(), b.Next() { // most members are in the same place
		if a.Value != b.Value {
			pairs = append(pairs, MemberPair{a.Name(), a.Value, b.Value})
		}
	}
	rest := map[string]Doc{}
	for ; inTo; inTo = b.Next() {
		rest[b.Name()] = b.Value
	}
	for ; inFrom; inFrom = a.Next() {
		if value := rest[a.Name()]; value != a.Value {
			pairs = append(pairs, MemberPair{a.Name(), a.Value, value})
		}
		delete(rest, a.Name())
	}
	for name, value := range rest {
		pairs = append(pairs, MemberPair{name, Absent, value})
	}
	slices.SortFunc(pairs, func(a, b MemberPair) int { return strings.Compare(a.Name, b.Name) })
	return pairs
}

// Len returns the number of members or items.
func (d Doc) Len() (count int) {
	for sizes := d.sizes; sizes != ""; sizes = sizes[sizeLength+firstSize(sizes).inner:] {
		count++
	}
	return count
}

// Members returns the members of an object. Any other value has none.
func (d Doc) Members() map[string]Doc {
	members := map[string]Doc{}
	for in := d.Open(); in.InObject && in.Next(); {
		members[in.Name()] = in.Value
	}
	return members
}

// Member returns one member of an object.
func (d Doc) Member(name string) Doc {
	for in := d.Open(); in.InObject && in.Next(); {
		if in.Name() == name {
			return in.Value
		}
	}
	return Absent
}

// Items returns the items of a list. Any other value has none.
func (d Doc) Items() []Doc {
	if !d.IsList() {
		return nil
	}
	items := make([]Doc, 0, d.Len())
	for in := d.Open(); in.Next(); {
		items = append(items, in.Value)
	}
	return items
}

// Refilled returns a list if d is one, and else an object, with those of the parts whose value is not absent.
func (d Doc) Refilled(parts ...Part) Doc {
	empty, textLength, sizesLength := EmptyObject, len("}"), 0
	if d.IsList() {
		empty = EmptyList
	}
	for i := range parts {
		textLength, sizesLength = textLength+parts[i].size().end, sizesLength+sizeLength+parts[i].size().inner
	}
	var text, sizes strings.Builder
	text.Grow(textLength)
	sizes.Grow(sizesLength)
	punctuation := empty.text[0]
	for _, part := range parts {
		if part.Value == Absent {
			continue
		}
		if text.WriteByte(punctuation); part.Key != "" {
			text.WriteString(part.Key)
			text.WriteByte(':')
		}
		text.WriteString(part.Value.text)
		sizes.Write(part.size().put(make([]byte, sizeLength)))
		sizes.WriteString(part.Value.sizes)
		punctuation = ','
	}
	if text.Len() == 0 {
		return empty
	}
	text.WriteByte(empty.text[1])
	return Doc{text.String(), sizes.String()}
}

func (p *Part) size() size {
	start := len(",")
	if p.Key != "" {
		start += len(p.Key) + len(":")
	}
	return size{start, start + len(p.Value.text), len(p.Value.sizes)}
}

// Object returns an object with those of the members that are not absent, in order.
func Object(members map[string]Doc) Doc {
	parts := make([]Part, 0, len(members))
	for _, name := range slices.Sorted(maps.Keys(members)) {
		parts = append(parts, Named(name, members[name]))
	}
	return EmptyObject.Refilled(parts...)
}

// List returns a list of those of the items that are not absent.
func List(items []Doc) Doc {
	parts := make([]Part, len(items))
	for i, item := range items {
		parts[i].Value = item
	}
	return EmptyList.Refilled(parts...)
}

// With returns an object in which one member has another value, or is gone if that is absent. The others keep their order.
func (d Doc) With(name string, value Doc) Doc {
	if d.IsObject() && d.Member(name) == value {
		return d
	}
	parts := make([]Part, 0, 16)
	for in := d.Open(); in.InObject && in.Next(); {
		if in.Name() == name {
			in.Value, value = value, Absent
		}
		parts = append(parts, in.Part)
	}
	return EmptyObject.Refilled(append(parts, Named(name, value))...)
}
