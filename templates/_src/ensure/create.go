package ensure

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// create creates the object, with what is kept of one that was deleted for it, and learns from the reply.
func (c *zzCall) create(ctx context.Context) (client.Object, error) {
	c.prepare()
	obj, record := c.desired, zzRecord{}
	if c.lesson != nil && c.lesson.kept != nil {
		obj, record = c.successor(c.lesson.kept)
	}
	created, err := c.sendCreate(ctx, obj, record, c.dryRun)
	if err != nil {
		return nil, err
	}
	c.learnReply(ctx, created)
	return created, nil
}

// sendCreate sends a copy of obj, less what only the server may set. It returns the reply, or else that copy.
func (c *zzCall) sendCreate(ctx context.Context, obj client.Object, record zzRecord, dryRun []string) (client.Object, error) {
	obj = zzCloneObject(c.recorded(obj, record))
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
	if err := c.client.Create(ctx, obj, &client.CreateOptions{DryRun: dryRun, FieldManager: zzFieldManager(c.manager)}); err != nil {
		return obj, c.hideSecrets(err, c.encode(obj), c.wish.doc)
	}
	return obj, nil
}
