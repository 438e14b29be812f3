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

// readStored returns the object's JSON and resourceVersion as the server has them.
func (c *zzCall) readStored(ctx context.Context) (zzDoc, string, error) {
	stored, err := zzReadStored(ctx, c.client, c.desired)
	if err != nil {
		return zzAbsent, "", err
	}
	return zzEncodeValue(stored.Object), stored.GetResourceVersion(), nil
}

// zzReadStored reads the object that obj names. A subresource is never read from a cache, and the one without a
// name is the object.
func zzReadStored(ctx context.Context, c client.Client, obj client.Object) (*unstructured.Unstructured, error) {
	gvk, err := c.GroupVersionKindFor(obj)
	if err != nil {
		return nil, err
	}
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(gvk)
	stored.SetNamespace(obj.GetNamespace())
	stored.SetName(obj.GetName())
	err = c.SubResource("").Get(ctx, stored.DeepCopy(), stored)
	if status := apierrors.APIStatus(nil); err != nil && !errors.As(err, &status) { // the fake client knows no such read
		err = c.Get(ctx, client.ObjectKeyFromObject(obj), stored)
	}
	return stored, err
}
