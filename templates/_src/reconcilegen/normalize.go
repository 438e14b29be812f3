package reconcilegen

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// normalized is desired in the forms that a call needs once it is not idle.
type normalized struct {
	// filled is desired's JSON as the server will hold it: a Secret's stringData as data.
	filled jsondoc.Doc
	// keys has the keys that desired sets in preserved maps and lists.
	keys record.Keys
	sums *record.Sums
}

// normalize sets c.normal, and rids desired of the records that it has copied.
func (c *call) normalize() {
	if c.normal != nil {
		return
	}
	c.normal = &normalized{keys: record.Keys{}, filled: c.filled(c.desired)}
	if record.HasCopy(c.normal.filled) {
		c.desired, _ = c.withoutCopies(c.desired, c.encode(c.desired))
		c.normal.filled = c.filled(c.desired)
	}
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
		c.normal.sums = c.sum(c.desired, c.normal.filled)
	}
	return c.normal.sums
}

func (c *call) sum(obj client.Object, filled jsondoc.Doc) *record.Sums {
	return record.Sum(c.kind.root(), func() jsondoc.Doc { return c.encode(obj) }, c.canonical(obj, filled))
}

// meaning is a hash of desired that respelling leaves alone.
func (c *call) meaning() uint64 { return c.sums().Meaning(c.ensurer.memory.seed) }
