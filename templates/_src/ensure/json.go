package ensure

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
)

// zzDoc is a compact JSON value, opened one level at a time. Nil stands for an absent value.
type zzDoc json.RawMessage

func (d zzDoc) MarshalJSON() ([]byte, error) { return json.RawMessage(d).MarshalJSON() }

func (d *zzDoc) UnmarshalJSON(text []byte) error {
	*d = bytes.Clone(text)
	return nil
}

// zzEncode leaves < and > as they are. Escaped, a large page of HTML would be too much for the server.
func zzEncode[V any](value V) (zzDoc, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}

// zzEncodeValue encodes strings and documents, and collections of them, which cannot fail.
func zzEncodeValue[V any](value V) zzDoc {
	doc, _ := zzEncode(value)
	return doc
}

// escaped returns d as json.Marshal writes it, which is how the record spells keys and hashes frozen values.
func (d zzDoc) escaped() zzDoc {
	var text bytes.Buffer
	json.HTMLEscape(&text, d)
	return text.Bytes()
}

// sorted returns d with the members of each object in order.
func (d zzDoc) sorted() zzDoc {
	return new(zzPlace).rewrite(d, func(_ *zzPlace, value zzDoc) zzDoc { return value.sorted() })
}

func (d zzDoc) same(other zzDoc) bool { return bytes.Equal(d, other) }
func (d zzDoc) isObject() bool        { return len(d) > 0 && d[0] == '{' }
func (d zzDoc) isList() bool          { return len(d) > 0 && d[0] == '[' }
func (d zzDoc) isNull() bool          { return len(d) == 0 || d[0] == 'n' }
func (d zzDoc) isEmpty() bool         { return string(d) == "{}" }
func (d zzDoc) isListOfObjects() bool { return bytes.HasPrefix(d, []byte("[{")) }

// text returns the content of a string.
func (d zzDoc) text() (text string, ok bool) {
	ok = len(d) > 0 && d[0] == '"' && json.Unmarshal(d, &text) == nil
	return text, ok
}

func zzQuantityOf(doc zzDoc) (quantity resource.Quantity) {
	_ = quantity.UnmarshalJSON(doc) // what is absent is zero
	return quantity
}

// zzExceeds reports whether the quantity a is greater than b.
func zzExceeds(a, b zzDoc) bool {
	quantity := zzQuantityOf(a)
	return quantity.Cmp(zzQuantityOf(b)) > 0
}

// members returns the members of an object. Any other value has none.
func (d zzDoc) members() map[string]zzDoc {
	members := map[string]zzDoc{}
	if d.isObject() {
		_ = json.Unmarshal(d, &members) // d is valid JSON
	}
	return members
}

// items returns the items of a list. Any other value has none.
func (d zzDoc) items() (items []zzDoc) {
	if d.isList() {
		_ = json.Unmarshal(d, &items) // d is valid JSON
	}
	return items
}

// isZero reports whether d is absent, or is how Go writes the zero value of a leaf.
func (d zzDoc) isZero() bool {
	switch string(d) {
	case "", "null", "false", "0", `""`, `"0"`, `"0s"`:
		return true
	}
	return false
}

// hasNull reports whether d is or holds a null.
func (d zzDoc) hasNull() bool {
	if !bytes.Contains(d, []byte("null")) {
		return false
	}
	inside := slices.AppendSeq(d.items(), maps.Values(d.members()))
	return d.isNull() || slices.ContainsFunc(inside, zzDoc.hasNull)
}

// zzMemberNames returns the names that occur in either object, in order.
func zzMemberNames(a, b map[string]zzDoc) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.Compact(names)
}
