package jsondoc

import "strings"

// Documents are opened and closed at every level. encoding/json would check and copy all that lies below each time,
// which makes a write several times as slow.

// Cursor steps through the members of an object, or the items of a list.
type Cursor struct {
	// Key is the JSON of a member's name.
	Key, Value, rest Doc
	InObject         bool
}

// Open returns a cursor before the first member or item. Any other value has none.
func (d Doc) Open() Cursor {
	if !d.IsObject() && !d.IsList() {
		return Cursor{}
	}
	return Cursor{rest: d[1:], InObject: d.IsObject()}
}

// Next moves to the next member or item, and reports whether there is one.
func (c *Cursor) Next() bool {
	if len(c.rest) <= 1 { // the closing bracket
		return false
	}
	if c.InObject {
		c.Key = c.cut()
	}
	c.Value = c.cut()
	return true
}

// Name returns the name of the current member.
func (c *Cursor) Name() string {
	name, _ := c.Key.Text()
	return name
}

// cut takes one value off the rest, and the punctuation after it.
func (c *Cursor) cut() Doc {
	text, depth := c.rest, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = endOfText(text, i)
			continue
		case '{', '[':
			depth++
			continue
		case '}', ']':
			if depth--; depth >= 0 {
				continue
			}
		case ',', ':':
		default:
			continue
		}
		if depth <= 0 {
			c.rest = text[i+1:]
			return text[:i]
		}
	}
	c.rest = Absent
	return text
}

// endOfText returns the index of the quote that ends the string which starts at i.
func endOfText(text Doc, i int) int {
	for i++; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}

// MemberPair has the values of one name in two objects.
type MemberPair struct {
	Name     string
	From, To Doc
}

// Differing returns the members in which two objects differ, by name. Any other value has no members.
func Differing(from, to Doc) []MemberPair {
	a, b := from.Open(), to.Open()
	have, want := map[string]Doc{}, map[string]Doc{}
	for before := a.rest; a.InObject && a.Next(); before = a.rest {
		// Most members are the same, and in the same place. Those need only be read once.
		if rest, same := strings.CutPrefix(string(b.rest), string(before[:len(before)-len(a.rest)])); same && b.InObject {
			b.rest = Doc(rest)
			continue
		}
		if have[a.Name()] = a.Value; b.InObject && b.Next() {
			want[b.Name()] = b.Value
		}
	}
	for b.InObject && b.Next() {
		want[b.Name()] = b.Value
	}
	var pairs []MemberPair
	for _, name := range MemberNames(have, want) {
		if have[name] != want[name] {
			pairs = append(pairs, MemberPair{name, have[name], want[name]})
		}
	}
	return pairs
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
func (d Doc) Items() (items []Doc) {
	for in := d.Open(); !in.InObject && in.Next(); {
		items = append(items, in.Value)
	}
	return items
}

// Builder collects the members of an object, or the items of a list.
type Builder struct{ text []byte }

// NewBuilder returns a builder with room for most objects, so that it can stay on the stack.
func NewBuilder() Builder { return Builder{make([]byte, 0, 256)} }

// Add takes an absent key for an item, and leaves out a value that is absent.
func (b *Builder) Add(key, value Doc) {
	if value == Absent {
		return
	}
	if len(b.text) > 0 {
		b.text = append(b.text, ',')
	}
	if key != Absent {
		b.text = append(append(b.text, key...), ':')
	}
	b.text = append(b.text, value...)
}

func (b *Builder) Object() Doc { return Doc("{" + string(b.text) + "}") }
func (b *Builder) List() Doc   { return Doc("[" + string(b.text) + "]") }

// Object returns an object with those of the members that are not absent, in order.
func Object(members map[string]Doc) Doc {
	var out Builder
	for _, name := range MemberNames(members, nil) {
		out.Add(Quote(name), members[name])
	}
	return out.Object()
}

// List returns a list of those of the items that are not absent.
func List(items []Doc) Doc {
	var out Builder
	for _, item := range items {
		out.Add(Absent, item)
	}
	return out.List()
}

// Quote returns a string as JSON.
func Quote(text string) Doc {
	if isPlainText(text) {
		return Doc(`"` + text + `"`)
	}
	return EncodeValue(text)
}

// isPlainText reports whether JSON has text as it is, between quotes.
func isPlainText(text string) bool {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

// With returns an object in which one member has another value, or is gone if that is absent. The others keep their order.
func (d Doc) With(name string, value Doc) Doc {
	out := Builder{make([]byte, 0, len(d)+len(name)+len(value)+4)}
	for in := d.Open(); in.InObject && in.Next(); {
		if in.Name() != name {
			out.Add(in.Key, in.Value)
			continue
		}
		if out.Add(in.Key, value); len(in.rest) > 1 { // the others need not be read
			out.Add(Absent, in.rest[:len(in.rest)-1])
		}
		return out.Object()
	}
	out.Add(Quote(name), value)
	return out.Object()
}
