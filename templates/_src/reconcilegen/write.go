package reconcilegen

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/owner"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// creation returns the object to create, with what is kept of one that was deleted for it, and the record to go on from.
func (c *call) creation() (client.Object, record.Record) {
	if c.normalize(); c.held() != nil {
		return c.successor(c.held())
	}
	desired, _ := c.withoutCopies(c.desired, c.encode(c.desired)) // in fields that are not merged
	return desired, c.ensurer.manager.Empty()
}

func (c *call) create(ctx context.Context, obj client.Object, rec record.Record) (client.Object, error) {
	if obj = c.stamped(obj, rec, nil); c.failed != nil {
		return nil, c.failed
	}
	created, err := c.object().Create(ctx, obj, c.dryRun)
	switch {
	case err != nil:
		return nil, err
	case c.dryRun || created.GetResourceVersion() == "": // the client itself may turn every write into a dry run
		return created, nil
	}
	return c.learnReply(ctx, created), nil
}

// write patches the object to the next one.
func (r *review) write(ctx context.Context) (client.Object, EnsureResult, error) {
	if slices.Contains(r.kept, false) {
		r.next = r.call.refreshed(r.live, r.next)
	}
	c, shown := r.call, r.call.kind.shallow(r.next)
	if err := c.authorize(ctx, r.read, owner.Step{Record: r.record}); err != nil {
		return r.read, unchanged, err
	}
	if !c.proving || slices.Contains(r.kept, false) { // the second write of a record is a part of the first
		if err := c.check(r.read, r.next, EnsureUpdated); err != nil {
			return r.read, unchanged, err
		}
	}
	c.addShared(shown)
	result := EnsureResult{Action: EnsureUpdated, Diff: c.kind.diff(r.live, shown)}
	if !slices.Contains(r.kept, false) && len(result.Diff) == 0 {
		result.Diff = []string{"metadata.annotations: record of owned keys brought up to date"}
	}
	reply, err := r.send(ctx, r.next, c.dryRun)
	switch {
	case err != nil:
		return r.read, unchanged, err
	case !c.dryRun && reply.GetResourceVersion() != r.read.GetResourceVersion():
		return c.learnReply(ctx, reply), result, nil
	case r.differsFrom(reply): // a dry run keeps the resourceVersion, whatever it would change
		return reply, result, nil
	case c.dryRun:
		return reply, unchanged, nil
	}
	return c.learnReply(ctx, reply), unchanged, nil
}

// differsFrom reports whether the reply to a write has anything that the object lacked, other than new digests.
func (r *review) differsFrom(reply client.Object) bool {
	c := r.call
	keys, was, is := c.ensurer.manager.Read(reply).Own().Keys, c.bare(r.read), c.bare(reply)
	// The reply may have come as protobuf and the object as JSON, and those differ in fields that do not count.
	return !c.kind.equal(was, is) || !c.kind.equal(is, was) || c.sumMissing(r.read) != c.sumMissing(reply) ||
		reply.GetAnnotations()[record.Annotation] != r.record.Text && !r.record.Lists(keys)
}

// send patches the object to next, with the record that goes with it.
func (r *review) send(ctx context.Context, next client.Object, dryRun bool) (client.Object, error) {
	c, from, to := r.call, r.storedDoc, r.mergedDoc
	switch {
	case len(r.changes) == 0:
		next = c.bare(r.read)
		from = c.encode(next)
		to = from
	case from != r.liveDoc: // it has copied records
		next = c.decode(record.KeepCopies(c.kind.root(), from, r.liveDoc, c.encode(next)))
		fallthrough
	case next != r.merged:
		to = c.encode(next)
	}
	if dryRun || next != r.merged { // only that one is the call's own, and only a real write is its last use
		next = clone(next)
	}
	rec := r.record
	if rec.Author, rec.Moved = r.owners.Author, r.owners.Replaced; r.owners.Replaced || r.owners.Restored {
		rec.UID = r.read.GetUID() // it changes the record, which makes it ours again
	}
	var proofs []string
	for i, change := range r.changes {
		if r.kept[i] {
			proofs = append(proofs, r.proof(change, r.evidence[i]))
		} else if r.claims[i].Owner == ownership.Untracked && len(rec.Managers) > 1 {
			rec.Turn = r.read.GetResourceVersion()
		}
	}
	if next = c.stamped(next, rec, record.JoinProofs(proofs)); c.failed != nil {
		return nil, c.failed
	}
	if to = withMetadata(to, next); r.leftToOthers {
		to = to.With("metadata", to.Member("metadata").With("managedFields", jsondoc.EncodeValue(r.owners.Without(r.released))))
	}
	return r.patch(ctx, request.Edit{From: withMetadata(from, r.read), To: to, Next: next, DryRun: dryRun})
}

// stamped returns a shallow copy of obj with what every write adds: the record, the child label and the shared references.
func (c *call) stamped(obj client.Object, rec record.Record, proofs []byte) client.Object {
	obj = c.kind.shallow(obj)
	c.addShared(obj)
	rec.Labels = rec.LabelsWith(c.label, obj)
	for _, view := range c.ownerViews() {
		rec = rec.WithOwnerVersion(view.Ref, view.Seen.ResourceVersion)
	}
	record.Set(obj, rec.WithoutPastOwners(obj).Next(c.sums().Entry(c.normal.keys, proofs), obj), rec.Labels)
	return obj
}

// withMetadata returns doc with those parts of obj's metadata that stamped changes. It spares encoding the rest again.
func withMetadata(doc jsondoc.Doc, obj client.Object) jsondoc.Doc {
	parts := jsondoc.EncodeValue(metav1.ObjectMeta{Labels: obj.GetLabels(), Annotations: obj.GetAnnotations(), OwnerReferences: obj.GetOwnerReferences()})
	metadata := doc.Member("metadata")
	for _, name := range []string{"labels", "annotations", "ownerReferences"} {
		metadata = metadata.With(name, parts.Member(name))
	}
	return doc.With("metadata", metadata)
}
