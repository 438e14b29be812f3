package ensure

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// Documents are opened and closed at every level. encoding/json would check and copy all that lies below each time,
// which makes a write several times as slow.

// zzCursor steps through the members of an object, or the items of a list.
type zzCursor struct {
	// key is the JSON of a member's name.
	key, value, rest zzDoc
	inObject         bool
}

// open returns a cursor before the first member or item. Any other value has none.
func (d zzDoc) open() zzCursor {
	if !d.isObject() && !d.isList() {
		return zzCursor{}
	}
	return zzCursor{rest: d[1:], inObject: d.isObject()}
}

func (c *zzCursor) next() bool {
	if len(c.rest) <= 1 { // the closing bracket
		return false
	}
	if c.inObject {
		c.key = c.cut()
	}
	c.value = c.cut()
	return true
}

func (c *zzCursor) name() string {
	name, _ := c.key.text()
	return name
}

// cut takes one value off the rest, and the punctuation after it.
func (c *zzCursor) cut() zzDoc {
	text, depth := c.rest, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i = zzSkipText(text, i+1); i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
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
	c.rest = zzAbsent
	return text
}

// zzSkipText moves i towards the next quote or backslash, and not past it. It looks at eight bytes at a time.
func zzSkipText(text zzDoc, i int) int {
	const ones = 0x0101010101010101
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64([]byte(text[i : i+8]))
		quotes, backslashes := word^'"'*ones, word^'\\'*ones
		if zeros := ((quotes-ones)&^quotes | (backslashes-ones)&^backslashes) & (0x80 * ones); zeros != 0 {
			return i + bits.TrailingZeros64(zeros)/8
		}
	}
	return i
}

// zzMemberPair has the values of one name in two objects.
type zzMemberPair struct {
	name     string
	from, to zzDoc
}

// zzDiffering returns the members in which two objects differ, by name. Any other value has no members.
func zzDiffering(from, to zzDoc) []zzMemberPair {
	a, b := from.open(), to.open()
	have, want := map[string]zzDoc{}, map[string]zzDoc{}
	for before := a.rest; a.inObject && a.next(); before = a.rest {
		// Most members are the same, and in the same place. Those need only be read once.
		if rest, same := strings.CutPrefix(string(b.rest), string(before[:len(before)-len(a.rest)])); same && b.inObject {
			b.rest = zzDoc(rest)
			continue
		}
		if have[a.name()] = a.value; b.inObject && b.next() {
			want[b.name()] = b.value
		}
	}
	for b.inObject && b.next() {
		want[b.name()] = b.value
	}
	var pairs []zzMemberPair
	for _, name := range zzMemberNames(have, want) {
		if have[name] != want[name] {
			pairs = append(pairs, zzMemberPair{name, have[name], want[name]})
		}
	}
	return pairs
}

// members returns the members of an object. Any other value has none.
func (d zzDoc) members() map[string]zzDoc {
	members := map[string]zzDoc{}
	for in := d.open(); in.inObject && in.next(); {
		members[in.name()] = in.value
	}
	return members
}

// member returns one member of an object.
func (d zzDoc) member(name string) zzDoc {
	for in := d.open(); in.inObject && in.next(); {
		if in.name() == name {
			return in.value
		}
	}
	return zzAbsent
}

// items returns the items of a list. Any other value has none.
func (d zzDoc) items() (items []zzDoc) {
	for in := d.open(); !in.inObject && in.next(); {
		items = append(items, in.value)
	}
	return items
}

// zzBuilder collects the members of an object, or the items of a list.
type zzBuilder struct{ text []byte }

// add takes an absent key for an item, and leaves out a value that is absent.
func (b *zzBuilder) add(key, value zzDoc) {
	if value == zzAbsent {
		return
	}
	if len(b.text) > 0 {
		b.text = append(b.text, ',')
	}
	if key != zzAbsent {
		b.text = append(append(b.text, key...), ':')
	}
	b.text = append(b.text, value...)
}

func (b *zzBuilder) object() zzDoc { return zzDoc("{" + string(b.text) + "}") }
func (b *zzBuilder) list() zzDoc   { return zzDoc("[" + string(b.text) + "]") }

// zzObject returns an object with those of the members that are not absent, in order.
func zzObject(members map[string]zzDoc) zzDoc {
	var out zzBuilder
	for _, name := range zzMemberNames(members, nil) {
		out.add(zzQuote(name), members[name])
	}
	return out.object()
}

func zzList(items []zzDoc) zzDoc {
	var out zzBuilder
	for _, item := range items {
		out.add(zzAbsent, item)
	}
	return out.list()
}

// zzQuote returns a string as JSON.
func zzQuote(text string) zzDoc {
	if zzIsPlainText(text) {
		return zzDoc(`"` + text + `"`)
	}
	return zzEncodeValue(text)
}

// zzIsPlainText reports whether JSON has text as it is, between quotes.
func zzIsPlainText(text string) bool {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}
