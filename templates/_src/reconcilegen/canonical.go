package reconcilegen

import (
	"bytes"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// canonical returns obj without the defaults that it spells out. MergeInto writes none, except within what it copies
// whole, so it is given the outline to fill in. If that leaves an object empty, a second round goes without it.
func (c *call) canonical(obj client.Object, filled jsondoc.Doc) jsondoc.Doc {
	const objectWithMembers = `{"`
	refill := func(doc jsondoc.Doc) jsondoc.Doc {
		return c.mergedInto(c.unmarshal(appendOutline(make([]byte, 0, 1024), c.kind.root(), doc, nil)), obj)
	}
	sparse := refill(filled)
	if strings.Count(sparse.String(), objectWithMembers) == strings.Count(filled.String(), objectWithMembers) {
		return sparse
	}
	return refill(sparse)
}

// appendOutline appends the objects in doc, with no values but the keys of items. keys are those of the nearest list.
func appendOutline(text []byte, s *layout.Path, doc jsondoc.Doc, keys []string) []byte {
	whole := doc.String()
	if s.IsKey() {
		return append(text, whole...)
	}
	text = append(text, whole[0])
	for in := doc.Open(); in.Next(); {
		if !in.InObject {
			if item := s.ItemLike(in.Value); inOutline(item, in.Value) {
				text = append(appendOutline(text, item, in.Value, s.Keys), ',')
			}
			continue
		}
		name := in.Name()
		if !holdsObjects(in.Value) && !slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(key, name) }) {
			continue // most members are single values, and need no path
		}
		if member := s.Member(name); inOutline(member, in.Value) {
			text = append(appendOutline(append(append(text, in.Key...), ':'), member, in.Value, keys), ',')
		}
	}
	return append(bytes.TrimSuffix(text, []byte(",")), whole[len(whole)-1])
}

// inOutline leaves out single values other than keys, and the fields that hold nothing.
func inOutline(s *layout.Path, doc jsondoc.Doc) bool {
	return s.IsKey() || holdsObjects(doc) && !s.Has(layout.Opaque|layout.Set) && (s.IsItem() || !holdsNothing(s, doc))
}

func holdsObjects(doc jsondoc.Doc) bool { return doc.IsObject() || doc.IsListOfObjects() }

// holdsNothing reports whether doc is an object with at most such objects in it.
func holdsNothing(s *layout.Path, doc jsondoc.Doc) bool {
	if !doc.IsObject() || s.Has(layout.Opaque) || !doc.IsEmpty() && !strings.HasSuffix(strings.TrimRight(doc.String(), "}"), "{") {
		return false
	}
	for in := doc.Open(); in.Next(); {
		if !holdsNothing(s.Member(in.Name()), in.Value) {
			return false
		}
	}
	return true
}
