package ensure

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// reread gets the object from the server itself.
func (c *zzCall) reread(ctx context.Context) (client.Object, error) {
	c.uncached = true
	doc, _, err := c.readStored(ctx)
	if err != nil {
		return nil, err
	}
	return c.decode(doc), nil
}

// readStored returns the object's JSON and resourceVersion as the server has them. A subresource is never
// read from a cache, and the one without a name is the object.
func (c *zzCall) readStored(ctx context.Context) (zzDoc, string, error) {
	gvk, err := c.client.GroupVersionKindFor(c.desired)
	if err != nil {
		return nil, "", err
	}
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(gvk)
	stored.SetNamespace(c.desired.GetNamespace())
	stored.SetName(c.desired.GetName())
	err = c.client.SubResource("").Get(ctx, stored.DeepCopy(), stored)
	if status := apierrors.APIStatus(nil); err != nil && !errors.As(err, &status) { // the fake client knows no such read
		err = c.client.Get(ctx, client.ObjectKeyFromObject(c.desired), stored)
	}
	if err != nil {
		return nil, "", err
	}
	return zzEncodeValue(stored.Object), stored.GetResourceVersion(), nil
}
