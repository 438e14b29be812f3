package layout

import (
	"strings"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
)

// Normalizer is the function of a normalize marker, on JSON.
type Normalizer func(jsondoc.Doc) jsondoc.Doc

// OnJSON turns a user's function into a Normalizer, which gives it the zero value for an absent one.
func OnJSON[T any](normalize func(T) T) Normalizer {
	return func(doc jsondoc.Doc) jsondoc.Doc {
		var value T
		if doc != jsondoc.Absent && doc.Unmarshal(&value) != nil {
			return doc
		}
		value = normalize(value)
		return jsondoc.EncodeValue(&value)
	}
}

// Meaning returns doc without its volatile values, and with the others as their functions normalize them.
func (s *Path) Meaning(doc jsondoc.Doc) jsondoc.Doc {
	if s.Has(Volatile) {
		return jsondoc.Absent
	}
	if s.Has(Normalized) && !doc.IsNull() {
		doc = s.Normalize(doc)
	}
	if s.LeadsTo(Volatile | Normalized) {
		return s.Rewrite(doc, (*Path).Meaning)
	}
	return doc
}

// normalKey returns one spelling for the equal values of a key of s's items. The empty name stands for a whole item.
func (s *Path) normalKey(name string, value jsondoc.Doc) jsondoc.Doc {
	if !s.LeadsTo(Normalized) {
		return value
	}
	at := s.child(s.entry(plainItem.At, &plainItem), "")
	if name == "" {
		return at.Meaning(value)
	}
	if at = at.nested(name); at.Has(Normalized) {
		return at.Normalize(value)
	}
	return value
}

// nested is Member for a name that may have dots between several steps.
func (s *Path) nested(name string) *Path {
	if first, rest, found := strings.Cut(name, "."); found && s.Member(first).Described() {
		return s.Member(first).nested(rest)
	}
	return s.Member(name)
}
