package reconcilegen

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/owner"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// replace deletes the object and creates its replacement.
func (r *review) replace(ctx context.Context) (client.Object, EnsureAction, error) {
	c := r.call
	if r.read.GetDeletionTimestamp() != nil {
		// This is how the server answers a create while the old object is still there.
		exists := apierrors.NewAlreadyExists(schema.GroupResource{Resource: c.kind.base.Name}, r.read.GetName())
		return r.read, EnsureUnchanged, fmt.Errorf("object is being deleted: %w", exists)
	}
	kept := r.inheritance()
	next, rec := c.successor(kept)
	if err := c.authorize(ctx, r.read, owner.Step{Record: r.record, Creates: true, Risky: true}); err != nil {
		return r.read, EnsureUnchanged, err
	}
	trial := clone(next)
	c.kind.lifecycle.FreeExclusive(trial, r.live)
	trial, err := c.object().Create(ctx, c.stamped(trial, rec, nil), true)
	if client.IgnoreAlreadyExists(err) != nil {
		return r.read, EnsureUnchanged, fmt.Errorf("not deleted, because its replacement fails a dry run; "+
			"if the old object uses up what the new one needs, raise that quota or delete the object by hand: %w", err)
	}
	if err := c.check(r.read, next, EnsureRecreated); err != nil {
		return r.read, EnsureUnchanged, err
	}
	if c.dryRun {
		return trial, EnsureRecreated, nil
	}

	c.hold(r.read, kept) // first, as a delete can succeed and yet return an error
	if err := c.object().Delete(ctx, r.read, *c.recreate, false); client.IgnoreNotFound(err) != nil {
		if apierrors.IsConflict(err) || request.Refused(err) { // it surely failed
			c.hold(r.read, nil)
		}
		return r.read, EnsureUnchanged, err
	}
	created, err := c.create(ctx, next, rec)
	switch {
	case err == nil:
		return created, EnsureRecreated, nil
	case request.Refused(err) && r.wasNotDeleted(ctx):
		c.hold(r.read, nil)
		return trial, EnsureRecreated, nil
	}
	return nil, EnsureDeleted, fmt.Errorf("deleted, but not yet created again: %w", err)
}

// wasNotDeleted reports whether a delete that succeeded has had no effect, because the client turns every write into a dry run.
func (r *review) wasNotDeleted(ctx context.Context) bool {
	still, err := r.call.reread(ctx)
	return err == nil && still.GetUID() == r.read.GetUID() && still.GetDeletionTimestamp() == nil
}

// inheritance returns what an update would keep of the object, with its record.
func (r *review) inheritance() client.Object {
	kept := r.call.keeping(r.draft, func(i int) bool { return r.kept[i] && r.evidence[i].Size && r.evidence[i].Larger })
	if r.created != nil {
		kept = r.withoutAddedKeys(kept, r.created.view)
	}
	kept = clone(kept)
	r.call.kind.lifecycle.Untie(kept, r.live, r.call.desired)
	rec := r.record
	rec.Author, rec.UID, rec.Moved = "", "", true
	return r.call.stamped(kept, rec, nil)
}

// withoutAddedKeys returns obj without the preserved keys that admission added, so that admission starts afresh: an injector
// that found its own annotation would take the object for done. If there is a view, only keys that it has are removed.
func (r *review) withoutAddedKeys(obj client.Object, only *layout.View) client.Object {
	return r.call.decode(diff.Blend(r.call.kind.root(), r.call.encode(obj), r.call.encode(r.call.desired), func(change diff.Change) jsondoc.Doc {
		added := change.Merged == jsondoc.Absent && change.Parent.Has(layout.Preserved) && (only == nil || only.At(change.Path) != jsondoc.Absent)
		return change.LiveIf(!added || r.owners.Of(change).Owner != ownership.Nobody)
	}))
}

// successor returns the object to create from what was kept, and the record to go on from. Desired may have
// changed since the deletion.
func (c *call) successor(kept client.Object) (client.Object, record.Record) {
	d := c.draft(kept)
	doc := c.encode(c.keeping(d, func(i int) bool {
		change := d.changes[i]
		return change.Text() == c.kind.lifecycle.Expandable(kept) && jsondoc.Exceeds(change.Live, change.Merged)
	}))
	next := c.decode(doc.With("status", c.encode(c.desired).Member("status")))
	next.SetFinalizers(c.desired.GetFinalizers())
	c.kind.lifecycle.Untie(next, kept, c.desired)
	return next, d.record
}
