package ensure

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// replace deletes the object and creates its successor.
func (r *zzReview) replace(ctx context.Context) (client.Object, error) {
	if r.read.GetDeletionTimestamp() != nil {
		// This is how the server answers a create while the old object is still there.
		exists := apierrors.NewAlreadyExists(schema.GroupResource{Resource: r.call.kind.name}, r.read.GetName())
		return r.read, fmt.Errorf("object is being deleted: %w", exists)
	}
	kept := r.keep()
	trial, record := r.call.successor(kept)
	r.call.kind.exclusive(trial, r.live)
	trial, err := r.call.sendCreate(ctx, trial, record, []string{metav1.DryRunAll})
	if client.IgnoreAlreadyExists(err) != nil {
		return r.read, fmt.Errorf("not deleted, because its replacement fails a dry run; "+
			"if the old object uses up what the new one needs, raise that quota or delete the object by hand: %w", err)
	}
	if r.call.dryRun != nil {
		return trial, nil
	}

	r.call.hold(r.read, kept) // first, as a delete can succeed and yet return an error
	if err := r.call.deleteAsRead(ctx, r.read, *r.call.recreate); client.IgnoreNotFound(err) != nil {
		if apierrors.IsConflict(err) || zzIgnoreLasting(err) == nil { // it surely failed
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
func (c *zzCall) deleteAsRead(ctx context.Context, obj client.Object, policy metav1.DeletionPropagation) error {
	uid, version := obj.GetUID(), obj.GetResourceVersion()
	opts := &client.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &uid, ResourceVersion: &version}, DryRun: c.dryRun}
	if policy != "" {
		opts.PropagationPolicy = &policy
	}
	return c.client.Delete(ctx, zzCloneObject(obj), opts)
}

// keep returns what an update would keep of the object, with its record. Admission starts afresh: an injector
// that found its own annotation would take the new object for done.
func (r *zzReview) keep() client.Object {
	kept := zzCloneObject(r.call.blend(r.zzDraft, func(i int) bool { return r.evidence[i].expanded(r.facts) }))
	if r.created != nil {
		kept = r.call.decode(zzBlend(r.call.root(), r.call.encode(kept), r.call.wish.doc, func(change zzChange) zzDoc {
			if change.merged != zzAbsent || !change.parent.has(zzIsKept) || r.created.view.at(change.zzPlace) == zzAbsent {
				return change.live
			}
			writer, _, _ := r.writers.of(change)
			return change.liveIf(writer != zzNobody)
		}))
	}
	r.call.kind.untie(kept, r.live, r.call.desired)
	record := r.record
	record.Author, record.Copy, record.moved = "", "", true
	return r.call.recorded(kept, record)
}

// successor returns the object to create from what was kept, and the record to go on from. Desired may have
// changed since the deletion.
func (c *zzCall) successor(kept client.Object) (client.Object, zzRecord) {
	d := c.draft(kept)
	members := c.encode(c.blend(d, func(i int) bool {
		change := d.changes[i]
		return change.path == c.kind.expandable && zzExceeds(change.live, change.merged)
	})).members()
	if members["status"] = c.wish.doc.member("status"); members["status"] == zzAbsent {
		delete(members, "status")
	}
	next := c.decode(zzObject(members))
	next.SetFinalizers(c.desired.GetFinalizers())
	c.kind.untie(next, kept, c.desired)
	return next, d.record
}
