package reconcilegen

import (
	"cmp"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// draft is a live object and what desired would make of it.
type draft struct {
	// read is the object as it was read, which may be a cache's own. live lacks its records and managedFields.
	read, live client.Object
	record     record.Record
	// released has the keys that desired has given up.
	released record.Keys
	changes  []diff.Change
	// merged and the documents may be missing if there are no changes. storedDoc is liveDoc with its copied records.
	storedDoc, liveDoc, mergedDoc jsondoc.Doc
	merged                        client.Object
}

// bare returns a shallow copy without the object's own record, tags and managedFields.
func (c *call) bare(obj client.Object) client.Object {
	obj = c.withRecord(obj, "", nil)
	obj.SetManagedFields(nil)
	return obj
}

// draft merges desired into a copy of read, once the keys that desired has given up are gone from it.
func (c *call) draft(read client.Object) *draft {
	d := &draft{read: read, live: c.bare(read), record: record.Of(read)}
	if d.released = d.record.Released(c.manager, c.normal.owned); len(d.released) == 0 && c.asDesired(d.live) {
		return d
	}
	d.storedDoc = c.encode(d.live)
	d.live, d.liveDoc = c.withoutCopies(d.live, d.storedDoc)
	d.merged = d.live
	if len(d.released) > 0 {
		d.merged = c.decode(d.released.Remove(c.root(), d.liveDoc))
	}
	d.merged = c.merged(d.merged, c.desired)
	if !c.hasController(d.merged) { // the alias ignores owner references
		c.failed = cmp.Or(c.failed, c.setController(d.merged))
	}
	d.mergedDoc = c.encode(d.merged)
	if lasting := c.kind.Lifecycle.Lasting(d.live, c.desired); lasting != "" { // the preserved value goes after all, if desired once had it
		d.merged = c.decode(diff.Blend(c.root(), d.mergedDoc, c.normal.doc, func(change diff.Change) jsondoc.Doc {
			givenUp := change.Text == lasting && d.record.History(c.manager, change, c.desiredSums()) == record.Changed
			return change.LiveIf(!givenUp)
		}))
		d.mergedDoc = c.encode(d.merged)
	}
	d.changes = diff.Changes(c.root(), d.liveDoc, d.mergedDoc)
	return d
}

// blend returns the merged object, with live's value at each change for whose index keep holds. It is not to be written to.
func (c *call) blend(d *draft, keep func(i int) bool) client.Object {
	if len(d.changes) == 0 {
		return d.live
	}
	i := 0
	for i < len(d.changes) && !keep(i) {
		i++
	}
	if i == len(d.changes) {
		return d.merged
	}
	i = -1
	return c.decode(diff.Blend(c.root(), d.liveDoc, d.mergedDoc, func(change diff.Change) jsondoc.Doc {
		i++
		return change.LiveIf(keep(i))
	}))
}

// releases reports whether a change removes a key that desired has given up.
func (d *draft) releases(change diff.Change) bool {
	_, found := slices.BinarySearch(d.released[change.Parent.Text], change.Name)
	return found && change.Merged == jsondoc.Absent
}

// differences returns where merging desired would change obj, whose JSON is doc.
func (c *call) differences(obj client.Object, doc jsondoc.Doc, desired client.Object) diff.Set {
	return diff.NewSet(diff.Changes(c.root(), doc, c.encode(c.merged(obj, desired))))
}
