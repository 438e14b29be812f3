package reconcilegen

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// replace deletes the object and creates its successor.
func (r *review) replace(ctx context.Context) (client.Object, error) {
	if r.read.GetDeletionTimestamp() != nil {
		// This is how the server answers a create while the old object is still there.
		exists := apierrors.NewAlreadyExists(schema.GroupResource{Resource: r.call.kind.Name}, r.read.GetName())
		return r.read, fmt.Errorf("object is being deleted: %w", exists)
	}
	kept := r.keep()
	trial, rec := r.call.successor(kept)
	r.call.kind.Lifecycle.FreeExclusive(trial, r.live)
	trial, err := r.call.sendCreate(ctx, trial, rec, []string{metav1.DryRunAll})
	if client.IgnoreAlreadyExists(err) != nil {
		return r.read, fmt.Errorf("not deleted, because its replacement fails a dry run; "+
			"if the old object uses up what the new one needs, raise that quota or delete the object by hand: %w", err)
	}
	if r.call.dryRun != nil {
		return trial, nil
	}

	r.call.hold(r.read, kept) // first, as a delete can succeed and yet return an error
	if err := r.call.deleteAsRead(ctx, r.read, *r.call.recreate); client.IgnoreNotFound(err) != nil {
		if apierrors.IsConflict(err) || ignoreLasting(err) == nil { // it surely failed
			r.call.hold(r.read, nil)
		}
		return r.read, err
	}
	created, err := r.call.create(ctx)
	if err != nil {
		return nil, fmt.Errorf("deleted, but not yet created again: %w", err)
	}
	return created, nil
}

// deleteAsRead makes the version a precondition beside the UID, because the reason for a deletion may have gone since the read.
func (c *call) deleteAsRead(ctx context.Context, obj client.Object, policy metav1.DeletionPropagation) error {
	uid, version := obj.GetUID(), obj.GetResourceVersion()
	opts := &client.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &uid, ResourceVersion: &version}, DryRun: c.dryRun}
	if policy != "" {
		opts.PropagationPolicy = &policy
	}
	return c.client.Delete(ctx, cloneObject(obj), opts)
}

// keep returns what an update would keep of the object, with its record. Admission starts afresh: an injector
// that found its own annotation would take the new object for done.
func (r *review) keep() client.Object {
	kept := cloneObject(r.call.blend(r.draft, func(i int) bool { return r.evidence[i].Expanded(r.facts) }))
	if r.created != nil {
		kept = r.call.decode(diff.Blend(r.call.root(), r.call.encode(kept), r.call.normal.doc, func(change diff.Change) jsondoc.Doc {
			if change.Merged != jsondoc.Absent || !change.Parent.Has(layout.Preserved) || r.created.view.At(change.Path) == jsondoc.Absent {
				return change.Live
			}
			writer, _, _ := r.writers.Of(change)
			return change.LiveIf(writer != ownership.Nobody)
		}))
	}
	r.call.kind.Lifecycle.Untie(kept, r.live, r.call.desired)
	rec := r.record
	rec.Author, rec.Copy, rec.Moved = "", "", true
	return r.call.recorded(kept, rec)
}

// successor returns the object to create from what was kept, and the record to go on from. Desired may have
// changed since the deletion.
func (c *call) successor(kept client.Object) (client.Object, record.Record) {
	d := c.draft(kept)
	members := c.encode(c.blend(d, func(i int) bool {
		change := d.changes[i]
		return change.Text == c.kind.Lifecycle.Expandable(kept) && jsondoc.Exceeds(change.Live, change.Merged)
	})).Members()
	if members["status"] = c.normal.doc.Member("status"); members["status"] == jsondoc.Absent {
		delete(members, "status")
	}
	next := c.decode(jsondoc.Object(members))
	next.SetFinalizers(c.desired.GetFinalizers())
	c.kind.Lifecycle.Untie(next, kept, c.desired)
	return next, d.record
}
