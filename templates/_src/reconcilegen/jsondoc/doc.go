// Package jsondoc opens and closes JSON values one level at a time.
package jsondoc

import (
	"bytes"
	"encoding/json"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Doc is a compact JSON value. Two are equal if their texts are.
type Doc struct {
	text string
	// sizes has a size for each member or item, at any depth. It is a string so that documents can be compared with ==.
	sizes string
}

// Absent stands for a member or item that is not there. The others are as JSON has them.
var Absent, Null, EmptyObject, EmptyList = Doc{}, Doc{text: "null"}, Doc{text: "{}"}, Doc{text: "[]"}

// String returns the JSON.
func (d Doc) String() string { return d.text }

// Marshal leaves < and > as they are. Escaped, a large page of HTML would be too much for the server.
func Marshal(value any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n"), err
}

// Unmarshal decodes d into the value to which target points.
func (d Doc) Unmarshal(target any) error { return json.Unmarshal([]byte(d.text), target) }

// EncodeValue encodes a value for which that cannot fail, such as one that was decoded.
func EncodeValue(value any) Doc {
	text, _ := Marshal(value)
	return Parse(text)
}

// Compact is Parse for JSON from outside, which may have white space.
func Compact(text string) Doc {
	if !strings.ContainsAny(text, " \t\r\n") {
		return Parse(text)
	}
	var doc bytes.Buffer
	_ = json.Compact(&doc, []byte(text)) // on an error it writes nothing
	return Parse(doc.String())
}

// Escaped returns d as json.Marshal writes it, which is how the record spells keys and hashes immutable values.
func (d Doc) Escaped() string {
	var text bytes.Buffer
	json.HTMLEscape(&text, []byte(d.text))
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

func (d Doc) IsObject() bool         { return strings.HasPrefix(d.text, "{") }
func (d Doc) IsList() bool           { return strings.HasPrefix(d.text, "[") }
func (d Doc) IsNull() bool           { return d.text == "" || d.text == "null" }
func (d Doc) IsEmpty() bool          { return d.text == "{}" }
func (d Doc) IsListOfObjects() bool  { return strings.HasPrefix(d.text, "[{") }
func (d Doc) Holds(text string) bool { return strings.Contains(d.text, text) }

// Text returns the content of a string.
func (d Doc) Text() (string, bool) {
	if len(d.text) < 2 || d.text[0] != '"' {
		return "", false
	}
	if text := d.text[1 : len(d.text)-1]; isPlainText(text) {
		return text, true
	}
	var text string
	err := d.Unmarshal(&text)
	return text, err == nil
}

// Quote returns a string as JSON.
func Quote(text string) Doc {
	if isPlainText(text) {
		return Doc{text: `"` + text + `"`}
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

// QuantityOf reads a quantity.
func QuantityOf(doc Doc) (quantity resource.Quantity) {
	_ = quantity.UnmarshalJSON([]byte(doc.text)) // what is absent is zero
	return quantity
}

// Exceeds reports whether the quantity a is greater than b.
func Exceeds(a, b Doc) bool {
	quantity := QuantityOf(a)
	return quantity.Cmp(QuantityOf(b)) > 0
}

// IsZero reports whether d is absent, or is how Go writes the zero value of a leaf.
func (d Doc) IsZero() bool {
	switch d.text {
	case "", "null", "false", "0", `""`, `"0"`, `"0s"`:
		return true
	}
	return false
}

// Any reports whether d passes a test, or a value at any depth in it.
func (d Doc) Any(test func(Doc) bool) bool {
	found := test(d)
	for in := d.Open(); !found && in.Next(); {
		found = in.Value.Any(test)
	}
	return found
}

// IsAllZeros is IsZero for each single value in d, as in a Go array that is not set.
func (d Doc) IsAllZeros() bool {
	return !d.Any(func(value Doc) bool { return !value.IsZero() && !value.IsList() && !value.IsObject() })
}
