package ensure

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
)

// zzDoc is a compact JSON value, opened one level at a time. Nil stands for an absent value.
type zzDoc json.RawMessage

func (d zzDoc) MarshalJSON() ([]byte, error) { return json.RawMessage(d).MarshalJSON() }

func (d *zzDoc) UnmarshalJSON(text []byte) error {
	*d = bytes.Clone(text)
	return nil
}

func zzEncode[T any](obj *T) (zzDoc, error) { return json.Marshal(obj) }

func zzEncodeBoth[T any](a, b *T) (docA, docB zzDoc, err error) {
	if docA, err = zzEncode(a); err == nil {
		docB, err = zzEncode(b)
	}
	return docA, docB, err
}

// zzEncodeValue encodes strings and documents, and collections of them, which cannot fail.
func zzEncodeValue[V any](value V) zzDoc {
	doc, _ := zzEncode(&value)
	return doc
}

func zzDecode[T any](doc zzDoc) (*T, error) {
	obj := new(T)
	return obj, json.Unmarshal(doc, obj)
}

func (d zzDoc) same(other zzDoc) bool { return bytes.Equal(d, other) }
func (d zzDoc) isObject() bool        { return len(d) > 0 && d[0] == '{' }
func (d zzDoc) isList() bool          { return len(d) > 0 && d[0] == '[' }
func (d zzDoc) isNull() bool          { return len(d) == 0 || d[0] == 'n' }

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
