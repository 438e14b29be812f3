package history

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// call is what one call of Ensure met with, and what it sent.
type call struct {
	// cached is what the cache holds, and stale says that this is an older version.
	cached cases.Document
	stale  bool
	// failAt is the number of the request that fails, if any. With replyLost, the server has handled it.
	failAt            int
	replyLost, failed bool

	requests int
	// hidden says that the cache's filter left the object out, so that reading it takes a request.
	hidden bool
	// stored says that the server took a create or a patch that was no dry run.
	stored, created bool
	// deleted is the object as it was right before its deletion.
	deleted       cases.Document
	updateRefused bool
}

// send makes a request of the call that is under way.
func (h *history) send(request func() error) error {
	c := h.call
	if c.requests++; c.requests != c.failAt {
		return request()
	}
	if c.failed = true; c.replyLost {
		_ = request() // the reply is lost
	}
	return apierrors.NewServiceUnavailable("try later")
}

// operatorClient reads typed objects from the history's cache, and sends the rest to the server.
func (h *history) operatorClient() client.Client {
	return interceptor.NewClient(h.Client, interceptor.Funcs{
		Get: func(ctx context.Context, next client.WithWatch, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
			if !obj.GetObjectKind().GroupVersionKind().Empty() {
				return h.send(func() error { return next.Get(ctx, key, obj) })
			}
			if h.call.cached == nil || h.cacheFilters && h.call.cached.Get(cacheLabel) == nil {
				h.call.hidden = h.call.cached != nil
				return apierrors.NewNotFound(schema.GroupResource{}, key.Name)
			}
			err := json.Unmarshal([]byte(text(h.call.cached)), obj)
			if h.cacheStrips {
				obj.SetManagedFields(nil)
			}
			return err
		},
		List: func(_ context.Context, _ client.WithWatch, list client.ObjectList, _ ...client.ListOption) error {
			if h.call.cached == nil || h.cacheFilters && h.call.cached.Get(cacheLabel) == nil {
				return nil
			}
			return fillList(h.Client, list, h.cacheStrips, h.call.cached)
		},
		SubResourceGet: func(ctx context.Context, next client.Client, name string, obj, into client.Object, _ ...client.SubResourceGetOption) error {
			return h.send(func() error { return next.SubResource(name).Get(ctx, obj, into) })
		},
		Create: func(ctx context.Context, next client.WithWatch, obj client.Object, opts ...client.CreateOption) error {
			return h.send(func() error {
				err := next.Create(ctx, obj, opts...)
				if err == nil && len(new(client.CreateOptions).ApplyOptions(opts).DryRun) == 0 {
					h.call.stored, h.call.created = true, true
				}
				return err
			})
		},
		Patch: func(ctx context.Context, next client.WithWatch, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
			return h.send(func() error {
				err := next.Patch(ctx, obj, patch, opts...)
				h.call.stored = h.call.stored || err == nil && !slices.Contains(new(client.PatchOptions).ApplyOptions(opts).DryRun, "All")
				h.call.updateRefused = h.call.updateRefused || apierrors.IsInvalid(err)
				return err
			})
		},
		Delete: func(ctx context.Context, next client.WithWatch, obj client.Object, opts ...client.DeleteOption) error {
			return h.send(func() error {
				before := h.read()
				err := next.Delete(ctx, obj, opts...)
				if err == nil {
					h.call.deleted = before
				}
				return err
			})
		},
	})
}

// fillList gives a list those of the objects that are of its kind. It applies no selector, so Prune has to tell.
func fillList(c client.Client, list client.ObjectList, strips bool, objects ...cases.Document) error {
	gvk, err := c.GroupVersionKindFor(list)
	if err != nil {
		return err
	}
	var items []string
	for _, doc := range objects {
		if obj := object(doc); obj.GetKind()+"List" == gvk.Kind {
			if strips {
				obj.SetManagedFields(nil)
			}
			items = append(items, text(obj.Object))
		}
	}
	return json.Unmarshal([]byte(`{"items": [`+strings.Join(items, ",")+`]}`), list)
}
