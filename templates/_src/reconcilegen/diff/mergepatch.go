package diff

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// MergePatch returns the members of a JSON merge patch between two objects. It fails where that
// would lose something: such a patch cannot edit an item of a list, nor store a null.
func MergePatch(s *layout.Path, from, to jsondoc.Doc) (patch map[string]jsondoc.Doc, ok bool) {
	patch = map[string]jsondoc.Doc{}
	pairs := jsondoc.Differing(from, to)
	// A struct that may not be stored at all is sent whole, since it may have required fields.
	if mayBeAbsent(s, from) {
		have := from.Members()
		for in := to.Open(); in.Next(); {
			if have[in.Name()] == in.Value && !in.Value.IsNull() {
				pairs = append(pairs, jsondoc.MemberPair{Name: in.Name(), From: in.Value, To: in.Value})
			}
		}
	}
	for _, pair := range pairs {
		name, at, old, value := pair.Name, s.Member(pair.Name), pair.From, pair.To
		switch {
		case value == jsondoc.Absent:
			patch[name] = jsondoc.Null
		case old.IsObject() && value.IsObject():
			members, ok := MergePatch(at, old, value)
			if !ok {
				return nil, false
			}
			patch[name] = jsondoc.Object(members)
		case value.Any(jsondoc.Doc.IsNull), slices.ContainsFunc(survivors(at, old.Items(), value.Items()), survives):
			return nil, false
		default:
			patch[name] = value
		}
	}
	return patch, true
}

// mayBeAbsent reports whether doc could be the zero value of a struct, which the typed form shows
// whether the server stores it or not.
func mayBeAbsent(s *layout.Path, doc jsondoc.Doc) bool {
	if s.Has(layout.Opaque) || doc.IsZero() {
		return true
	}
	for in := doc.Open(); in.InObject && in.Next(); {
		if !mayBeAbsent(s.Member(in.Name()), in.Value) {
			return false
		}
	}
	for _, item := range doc.Items() {
		if s.Has(layout.List|layout.Set) || !mayBeAbsent(s.Item(""), item) { // of lists, only a Go array is ever zero
			return false
		}
	}
	return doc.IsObject() || doc.IsList()
}
