package reconcilegen

import (
	"cmp"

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
	// leftToOthers says that some of them stay, because another has set them too.
	leftToOthers bool
	changes      []diff.Change
	// merged and the documents are missing if live is as desired. storedDoc is liveDoc with its copied records.
	storedDoc, liveDoc, mergedDoc jsondoc.Doc
	merged                        client.Object
	liveSums                      *record.Sums
}

// draft merges desired into a copy of read, once the keys that desired has given up are gone from it.
func (c *call) draft(read client.Object) *draft {
	d, root := &draft{read: read, live: c.bare(read), record: c.ensurer.manager.Read(read)}, c.kind.root()
	if d.released = d.record.Released(c.normal.keys); len(d.released) == 0 && c.asDesired(d.live) {
		return d
	}
	d.storedDoc = c.encode(d.live)
	d.live, d.liveDoc = c.withoutCopies(d.live, d.storedDoc)
	d.merged = d.live
	if c.releaseDerived(d); len(d.released) > 0 {
		c.releaseDefaulted(d)
		d.merged = c.decode(c.withoutReleased(d))
	}
	d.merged = c.merged(d.merged, c.desired)
	if !c.hasController(d.merged) { // the alias ignores owner references
		c.failed = cmp.Or(c.failed, c.setController(d.merged))
	}
	d.mergedDoc = c.encode(d.merged)
	if lasting := c.kind.lifecycle.Lasting(d.live, c.desired); lasting != "" { // it stays only if the record shows that desired never had it
		d.merged = c.decode(diff.Blend(root, d.mergedDoc, c.encode(c.desired), func(change diff.Change) jsondoc.Doc {
			return change.LiveIf(change.Text() != lasting || d.record.History(change, c.sums()) == record.Unchanged)
		}))
		d.mergedDoc = c.encode(d.merged)
	}
	d.changes = diff.Changes(root, d.liveDoc, d.mergedDoc)
	return d
}

// blend returns live with the value that pick gives for each change. It is not to be written to.
func (c *call) blend(d *draft, pick func(i int) jsondoc.Doc) client.Object {
	allLive, allMerged := true, true
	for i, change := range d.changes {
		allLive, allMerged = allLive && pick(i) == change.Live, allMerged && pick(i) == change.Merged
	}
	switch {
	case allLive:
		return d.live
	case allMerged:
		return d.merged
	}
	i := -1
	return c.decode(diff.Blend(c.kind.root(), d.liveDoc, d.mergedDoc, func(diff.Change) jsondoc.Doc {
		i++
		return pick(i)
	}))
}

// keeping returns the merged object with live's value at each change for whose index keep holds. It is not to be written to.
func (c *call) keeping(d *draft, keep func(i int) bool) client.Object {
	return c.blend(d, func(i int) jsondoc.Doc { return d.changes[i].LiveIf(keep(i)) })
}

func (c *call) sumLive(d *draft) *record.Sums {
	if d.liveSums == nil {
		d.liveSums = c.sum(d.live, c.filled(d.live))
	}
	return d.liveSums
}

// differences returns where merging desired would change obj, whose JSON is doc.
func (c *call) differences(obj client.Object, doc jsondoc.Doc, desired client.Object) diff.Set {
	return diff.NewSet(diff.Changes(c.kind.root(), doc, c.encode(c.merged(obj, desired))))
}
