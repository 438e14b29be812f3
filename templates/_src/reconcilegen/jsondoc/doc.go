// Package jsondoc opens and closes JSON values one level at a time, without copying them.
package jsondoc

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Doc is a compact JSON value, opened one level at a time.
type Doc string

// Absent stands for a member or item that is not there.
const Absent Doc = ""

// MarshalJSON lets a document be a part of a value that is encoded.
func (d Doc) MarshalJSON() ([]byte, error) { return []byte(d), nil }

// Encode leaves < and > as they are. Escaped, a large page of HTML would be too much for the server.
func Encode(value any) (Doc, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return Doc(strings.TrimSuffix(text.String(), "\n")), err
}

// EncodeValue encodes strings and documents, and collections of them, which cannot fail.
func EncodeValue(value any) Doc {
	doc, _ := Encode(value)
	return doc
}

// Compact returns JSON from outside as a document. What is no JSON can be opened without harm.
func Compact(text string) Doc {
	if !strings.ContainsAny(text, " \t\r\n") {
		return Doc(text)
	}
	var doc bytes.Buffer
	_ = json.Compact(&doc, []byte(text)) // on an error it writes nothing
	return Doc(doc.String())
}

// Escaped returns d as json.Marshal writes it, which is how the record spells keys and hashes immutable values.
func (d Doc) Escaped() string {
	var text bytes.Buffer
	json.HTMLEscape(&text, []byte(d))
	return text.String()
}

// Sorted returns d with the members of each object in order.
func (d Doc) Sorted() Doc {
	switch {
	case d.IsObject():
		members := d.Members()
		for name, value := range members {
			members[name] = value.Sorted()
		}
		return Object(members)
	case d.IsList():
		items := d.Items()
		for i, item := range items {
			items[i] = item.Sorted()
		}
		return List(items)
	}
	return d
}

func (d Doc) IsObject() bool         { return d != Absent && d[0] == '{' }
func (d Doc) IsList() bool           { return d != Absent && d[0] == '[' }
func (d Doc) IsNull() bool           { return d == Absent || d[0] == 'n' }
func (d Doc) IsEmpty() bool          { return d == "{}" }
func (d Doc) IsListOfObjects() bool  { return strings.HasPrefix(string(d), "[{") }
func (d Doc) Holds(text string) bool { return strings.Contains(string(d), text) }

// Text returns the content of a string.
func (d Doc) Text() (string, bool) {
	if len(d) < 2 || d[0] != '"' {
		return "", false
	}
	if text := string(d[1 : len(d)-1]); isPlainText(text) {
		return text, true
	}
	var text string
	err := json.Unmarshal([]byte(d), &text)
	return text, err == nil
}

// QuantityOf reads a quantity.
func QuantityOf(doc Doc) (quantity resource.Quantity) {
	_ = quantity.UnmarshalJSON([]byte(doc)) // what is absent is zero
	return quantity
}

// Exceeds reports whether the quantity a is greater than b.
func Exceeds(a, b Doc) bool {
	quantity := QuantityOf(a)
	return quantity.Cmp(QuantityOf(b)) > 0
}

// IsZero reports whether d is absent, or is how Go writes the zero value of a leaf.
func (d Doc) IsZero() bool {
	switch d {
	case Absent, "null", "false", "0", `""`, `"0"`, `"0s"`:
		return true
	}
	return false
}

// IsAllZeros is IsZero for each single value in d, as in a Go array that is not set.
func (d Doc) IsAllZeros() bool {
	for in := d.Open(); in.Next(); {
		if !in.Value.IsAllZeros() {
			return false
		}
	}
	return d.IsZero() || d.IsList() || d.IsObject()
}

// HasNull reports whether d is or holds a null.
func (d Doc) HasNull() bool {
	if !d.Holds("null") {
		return false
	}
	found := d == "null"
	for in := d.Open(); !found && in.Next(); {
		found = in.Value.HasNull()
	}
	return found
}

// MemberNames returns the names that occur in either object, in order.
func MemberNames(a, b map[string]Doc) []string {
	names := make([]string, 0, len(a)+len(b))
	for name := range a {
		names = append(names, name)
	}
	for name := range b {
		if _, seen := a[name]; !seen {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
