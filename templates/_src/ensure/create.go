package ensure

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// create creates the object and learns from the reply.
func (c *zzCall[T, P]) create(ctx context.Context) (P, error) {
	obj, err := c.sendCreate(ctx, c.dryRun)
	if err != nil {
		return nil, err
	}
	return obj, c.learn(ctx, obj)
}

// sendCreate sends a copy of desired, less what only the server may set, and returns the reply.
func (c *zzCall[T, P]) sendCreate(ctx context.Context, dryRun []string) (P, error) {
	obj := c.desired.DeepCopyObject().(P)
	obj.SetResourceVersion("")
	obj.SetUID("")
	obj.SetGeneration(0)
	obj.SetCreationTimestamp(metav1.Time{})
	obj.SetDeletionTimestamp(nil)
	obj.SetDeletionGracePeriodSeconds(nil)
	obj.SetManagedFields(nil)
	record, err := c.nextRecord(zzReadRecord(""), obj)
	if err != nil {
		return nil, err
	}
	obj = zzWithRecord(obj, record)
	return obj, c.client.Create(ctx, obj, &client.CreateOptions{DryRun: dryRun})
}

// replace deletes live and creates desired in its place.
func (c *zzCall[T, P]) replace(ctx context.Context, live P) (P, error) {
	if live.GetDeletionTimestamp() != nil {
		// This is how the server answers a create while the old object is still there.
		exists := apierrors.NewAlreadyExists(schema.GroupResource{Resource: c.name}, live.GetName())
		return live, fmt.Errorf("object is being deleted: %w", exists)
	}
	trial, err := c.sendCreate(ctx, []string{metav1.DryRunAll})
	if client.IgnoreAlreadyExists(err) != nil {
		return live, fmt.Errorf("not deleted, because its replacement fails a dry run: %w", err)
	}
	if c.dryRun != nil {
		return trial, nil
	}
	// The version is a precondition too, because a stale read may refuse what is allowed by now.
	uid, version := live.GetUID(), live.GetResourceVersion()
	opts := &client.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &uid, ResourceVersion: &version}}
	if *c.recreate != "" {
		opts.PropagationPolicy = c.recreate
	}
	if err := c.client.Delete(ctx, live.DeepCopyObject().(P), opts); client.IgnoreNotFound(err) != nil {
		return live, err
	}
	created, err := c.create(ctx)
	if err != nil {
		return nil, fmt.Errorf("deleted, but not yet created again: %w", err)
	}
	return created, nil
}
