package reconcilegen

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// normalized is desired in the forms that a call needs once it is not idle.
type normalized struct {
	// doc is desired's JSON, and filled the same as the server will hold it: a Secret's stringData as data.
	doc, filled jsondoc.Doc
	// keys has the keys that desired sets in preserved maps and lists.
	keys record.Keys
	sums *record.Sums
}

// normalize sets c.normal, and rids desired of the records that it has copied.
func (c *call) normalize() {
	if c.normal != nil {
		return
	}
	c.normal = &normalized{keys: record.Keys{}}
	c.desired, c.normal.doc = c.withoutCopies(c.desired, c.encode(c.desired))
	c.normal.filled = c.filled(c.desired)
	c.normal.keys.Collect(c.kind.root(), c.normal.filled)
}

// withoutCopies returns an object and its JSON without any record.
func (c *call) withoutCopies(obj client.Object, doc jsondoc.Doc) (client.Object, jsondoc.Doc) {
	if record.HasCopy(doc) {
		obj = c.decode(record.DropCopies(c.kind.root(), doc))
		doc = c.encode(obj)
	}
	return obj, doc
}

// filled merges obj into nothing.
func (c *call) filled(obj client.Object) jsondoc.Doc { return c.mergedInto(c.kind.shallow(nil), obj) }

// mergedInto writes to target, and returns its JSON.
func (c *call) mergedInto(target, obj client.Object) jsondoc.Doc {
	c.kind.merge(target, obj)
	return c.encode(target)
}

func (c *call) sums() *record.Sums {
	if c.normal.sums == nil {
		c.normal.sums = record.Sum(c.kind.root(), c.normal.doc, c.canonical(c.desired, c.normal.filled))
	}
	return c.normal.sums
}

// meaning is a hash of desired that respelling leaves alone.
func (c *call) meaning() uint64 { return c.sums().Meaning(c.ensurer.memory.seed) }

// canonical returns obj without the defaults that it spells out. MergeInto writes none, except within
// what it copies whole, so it is given the outline to fill in.
func (c *call) canonical(obj client.Object, filled jsondoc.Doc) jsondoc.Doc {
	sparse := c.mergedInto(c.decode(outline(c.kind.root(), filled)), obj)
	return c.mergedInto(c.decode(withoutEmpty(c.kind.root(), sparse)), obj)
}

// outline returns the objects in doc, with no values but the keys of items.
func outline(s *layout.Path, doc jsondoc.Doc) jsondoc.Doc {
	switch {
	case s.IsKey():
		return doc
	case s.Has(layout.Opaque|layout.Set) || !doc.IsObject() && !doc.IsListOfObjects():
		return jsondoc.Absent
	}
	return s.Rewrite(doc, outline)
}

// withoutEmpty drops the fields that are objects with nothing in them.
func withoutEmpty(s *layout.Path, doc jsondoc.Doc) jsondoc.Doc {
	if !doc.Holds("{}") {
		return doc
	}
	if doc = s.Rewrite(doc, withoutEmpty); doc.IsEmpty() && s.Parent != nil && !s.IsItem() && !s.Has(layout.Opaque) {
		return jsondoc.Absent
	}
	return doc
}
