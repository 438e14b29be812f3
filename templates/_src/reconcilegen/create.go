package reconcilegen

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// create creates the object, with what is kept of one that was deleted for it, and learns from the reply.
func (c *call) create(ctx context.Context) (client.Object, error) {
	c.prepare()
	obj, rec := c.desired, record.Record{}
	if c.cached != nil && c.cached.kept != nil {
		obj, rec = c.successor(c.cached.kept)
	}
	created, err := c.sendCreate(ctx, obj, rec, c.dryRun)
	if err != nil {
		return nil, err
	}
	c.learnReply(ctx, created)
	return created, nil
}

// sendCreate sends a copy of obj, less what only the server may set. It returns the reply, or else that copy.
func (c *call) sendCreate(ctx context.Context, obj client.Object, rec record.Record, dryRun []string) (client.Object, error) {
	obj = cloneObject(c.recorded(obj, rec))
	obj.SetResourceVersion("")
	obj.SetUID("")
	obj.SetGeneration(0)
	obj.SetCreationTimestamp(metav1.Time{})
	obj.SetDeletionTimestamp(nil)
	obj.SetDeletionGracePeriodSeconds(nil)
	obj.SetManagedFields(nil)
	if c.failed != nil {
		return nil, c.failed
	}
	if err := c.client.Create(ctx, obj, &client.CreateOptions{DryRun: dryRun, FieldManager: ownership.FieldManager(c.manager)}); err != nil {
		return obj, c.hideSecrets(err, c.encode(obj), c.normal.doc)
	}
	return obj, nil
}
