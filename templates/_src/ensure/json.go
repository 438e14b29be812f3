package ensure

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// zzDoc is a compact JSON value, opened one level at a time.
type zzDoc string

const zzAbsent zzDoc = ""

func (d zzDoc) MarshalJSON() ([]byte, error) { return []byte(d), nil }

// zzEncode leaves < and > as they are. Escaped, a large page of HTML would be too much for the server.
func zzEncode(value any) (zzDoc, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return zzDoc(strings.TrimSuffix(text.String(), "\n")), err
}

// zzEncodeValue encodes strings and documents, and collections of them, which cannot fail.
func zzEncodeValue(value any) zzDoc {
	doc, _ := zzEncode(value)
	return doc
}

// zzCompact returns JSON from outside as a document. What is no JSON can be opened without harm.
func zzCompact(text string) zzDoc {
	if !strings.ContainsAny(text, " \t\r\n") {
		return zzDoc(text)
	}
	var doc bytes.Buffer
	_ = json.Compact(&doc, []byte(text)) // on an error it writes nothing
	return zzDoc(doc.String())
}

// escaped returns d as json.Marshal writes it, which is how the record spells keys and hashes frozen values.
func (d zzDoc) escaped() string {
	var text bytes.Buffer
	json.HTMLEscape(&text, []byte(d))
	return text.String()
}

// sorted returns d with the members of each object in order.
func (d zzDoc) sorted() zzDoc {
	d = new(zzPlace).rewrite(d, func(_ *zzPlace, value zzDoc) zzDoc { return value.sorted() })
	if d.isObject() {
		return zzObject(d.members())
	}
	return d
}

func (d zzDoc) isObject() bool         { return d != zzAbsent && d[0] == '{' }
func (d zzDoc) isList() bool           { return d != zzAbsent && d[0] == '[' }
func (d zzDoc) isNull() bool           { return d == zzAbsent || d[0] == 'n' }
func (d zzDoc) isEmpty() bool          { return d == "{}" }
func (d zzDoc) isListOfObjects() bool  { return strings.HasPrefix(string(d), "[{") }
func (d zzDoc) holds(text string) bool { return strings.Contains(string(d), text) }

// text returns the content of a string.
func (d zzDoc) text() (string, bool) {
	if len(d) < 2 || d[0] != '"' {
		return "", false
	}
	if text := string(d[1 : len(d)-1]); zzIsPlainText(text) {
		return text, true
	}
	var text string
	err := json.Unmarshal([]byte(d), &text)
	return text, err == nil
}

func zzQuantityOf(doc zzDoc) (quantity resource.Quantity) {
	_ = quantity.UnmarshalJSON([]byte(doc)) // what is absent is zero
	return quantity
}

// zzExceeds reports whether the quantity a is greater than b.
func zzExceeds(a, b zzDoc) bool {
	quantity := zzQuantityOf(a)
	return quantity.Cmp(zzQuantityOf(b)) > 0
}

// isZero reports whether d is absent, or is how Go writes the zero value of a leaf.
func (d zzDoc) isZero() bool {
	switch d {
	case zzAbsent, "null", "false", "0", `""`, `"0"`, `"0s"`:
		return true
	}
	return false
}

// hasNull reports whether d is or holds a null.
func (d zzDoc) hasNull() bool {
	if !d.holds("null") {
		return false
	}
	found := d == "null"
	for in := d.open(); !found && in.next(); {
		found = in.value.hasNull()
	}
	return found
}

// zzMemberNames returns the names that occur in either object, in order.
func zzMemberNames(a, b map[string]zzDoc) []string {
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
