package ensure

import (
	"cmp"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// zzDraft is a live object and what desired would make of it.
type zzDraft struct {
	// read is the object as it was read, which may be a cache's own. live lacks its records and managedFields.
	read, live client.Object
	record     zzRecord
	// released has the keys that desired has given up.
	released zzOwnedKeys
	changes  []zzChange
	// merged and the documents may be missing if there are no changes. storedDoc is liveDoc with its copied records.
	storedDoc, liveDoc, mergedDoc zzDoc
	merged                        client.Object
}

// bare returns a shallow copy without the object's own record, tags and managedFields.
func (c *zzCall) bare(obj client.Object) client.Object {
	obj = c.withRecord(obj, "", nil)
	obj.SetManagedFields(nil)
	return obj
}

// draft merges desired into a copy of read, once the keys that desired has given up are gone from it.
func (c *zzCall) draft(read client.Object) *zzDraft {
	d := &zzDraft{read: read, live: c.bare(read), record: zzRecordOf(read)}
	if d.released = d.record.released(c.manager, c.wish.owned); len(d.released) == 0 && c.asDesired(d.live) {
		return d
	}
	d.storedDoc = c.encode(d.live)
	d.live, d.liveDoc = c.withoutCopies(d.live, d.storedDoc)
	d.merged = d.live
	if len(d.released) > 0 {
		d.merged = c.decode(d.released.remove(c.root(), d.liveDoc))
	}
	d.merged = c.merged(d.merged, c.desired)
	if !c.hasController(d.merged) { // the alias ignores owner references
		c.failed = cmp.Or(c.failed, c.setController(d.merged))
	}
	d.mergedDoc = c.encode(d.merged)
	if c.kind.lasts(d.live, c.desired) { // the preserved value goes after all, if desired once had it
		d.merged = c.decode(zzBlend(c.root(), d.mergedDoc, c.wish.doc, func(change zzChange) zzDoc {
			givenUp := change.path == c.kind.lasting && d.record.history(c.manager, change, c.desiredSums()) == zzChanged
			return change.liveIf(!givenUp)
		}))
		d.mergedDoc = c.encode(d.merged)
	}
	d.changes = zzChanges(c.root(), d.liveDoc, d.mergedDoc)
	return d
}

// blend returns the merged object, with live's value at each change for whose index keep holds. It is not to be written to.
func (c *zzCall) blend(d *zzDraft, keep func(i int) bool) client.Object {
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
	return c.decode(zzBlend(c.root(), d.liveDoc, d.mergedDoc, func(change zzChange) zzDoc {
		i++
		return change.liveIf(keep(i))
	}))
}

// releases reports whether a change removes a key that desired has given up.
func (d *zzDraft) releases(change zzChange) bool {
	_, found := slices.BinarySearch(d.released[change.parent.path], change.name)
	return found && change.merged == zzAbsent
}

// differences returns where merging desired would change obj, whose JSON is doc.
func (c *zzCall) differences(obj client.Object, doc zzDoc, desired client.Object) zzChangeSet {
	return zzNewChangeSet(zzChanges(c.root(), doc, c.encode(c.merged(obj, desired))))
}
