package request

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
)

// ReadCached reads the object through the client's cache, if it has one. The object may be the cache's own.
func (o Object) ReadCached(ctx context.Context) (client.Object, error) {
	live := o.Kind.Shallow(nil)
	return live, o.throughCache(ctx, func(ctx context.Context) error { return o.Client.API.Get(ctx, o.Key, live) })
}

// Read reads the object from the server itself.
func (o Object) Read(ctx context.Context) (client.Object, error) {
	doc, err := o.ReadJSON(ctx)
	if err != nil {
		return nil, err
	}
	obj := o.Kind.Shallow(nil)
	return obj, doc.Unmarshal(obj)
}

// ReadJSON returns the object as the server stores it, with the fields that the Go types lack.
func (o Object) ReadJSON(ctx context.Context) (jsondoc.Doc, error) {
	gvk, err := o.GroupVersionKind()
	if err != nil {
		return jsondoc.Absent, err
	}
	stored, err := o.Client.ReadStored(ctx, gvk, o.Key)
	return jsondoc.EncodeValue(stored.Object), err
}

// GroupVersionKind looks the object's type up in the client's scheme.
func (o Object) GroupVersionKind() (schema.GroupVersionKind, error) {
	return o.Client.API.GroupVersionKindFor(o.Kind.Shallow(nil))
}

// ReadStored reads any object from the server itself. A subresource is never read from a cache, and the one without a
// name is the object.
func (c *Client) ReadStored(ctx context.Context, gvk schema.GroupVersionKind, key client.ObjectKey) (*unstructured.Unstructured, error) {
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(gvk)
	stored.SetNamespace(key.Namespace)
	stored.SetName(key.Name)
	err := c.API.SubResource("").Get(ctx, stored.DeepCopy(), stored)
	if err != nil && strings.Contains(err.Error(), "fakeSubResourceClient does not support") { // and has no cache
		err = c.API.Get(ctx, key, stored)
	}
	return stored, err
}

// List returns objects of the kind in all namespaces. They may be a cache's own, unless fromServer is set.
func (o Object) List(ctx context.Context, gvk schema.GroupVersionKind, options *client.ListOptions, fromServer bool) (client.ObjectList, error) {
	shared := true
	options.UnsafeDisableDeepCopy, gvk.Kind = &shared, gvk.Kind+"List"
	if fromServer { // clients read unstructured objects from the server
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(gvk)
		return list, o.awaitCache(ctx, func(ctx context.Context) error { return o.Client.API.List(ctx, list, bypassCache(options)) })
	}
	typed, err := o.Client.API.Scheme().New(gvk)
	if err != nil {
		return nil, err
	}
	list := typed.(client.ObjectList)
	return list, o.throughCache(ctx, func(ctx context.Context) error { return o.Client.API.List(ctx, list, options) })
}
