package reconcilegen

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
)

// reread gets the object from the server itself.
func (c *call) reread(ctx context.Context) (client.Object, error) {
	c.uncached = true
	doc, _, err := c.readStored(ctx)
	if err != nil {
		return nil, err
	}
	return c.decode(doc), nil
}

// readStored returns the object's JSON and resourceVersion as the server has them.
func (c *call) readStored(ctx context.Context) (jsondoc.Doc, string, error) {
	stored, err := readStored(ctx, c.client, c.desired)
	if err != nil {
		return jsondoc.Absent, "", err
	}
	return jsondoc.EncodeValue(stored.Object), stored.GetResourceVersion(), nil
}

// readStored reads the object that obj names. A subresource is never read from a cache, and the one without a
// name is the object.
func readStored(ctx context.Context, c client.Client, obj client.Object) (*unstructured.Unstructured, error) {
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
