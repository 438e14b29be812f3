package history

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// call is what one call of Ensure met with, and what it sent.
type call struct {
	network
	// cached is what the cache holds, and stale says that this is an older version.
	cached cases.Document
	stale  bool

	// hidden says that the cache's filter left the object out, so that reading it takes a request.
	hidden bool
	// writes counts the creates and patches, dry runs included.
	writes int
	// stored says that the server took a create or a patch that was no dry run.
	stored, created bool
	// deleted is the object as it was right before its deletion, and confirmed says that the call got the reply to that.
	deleted                  cases.Document
	confirmed, updateRefused bool
}

// inCache returns what the cache of the call that is under way shows.
func (h *history) inCache() cases.Document {
	if h.cacheFilters && h.call.cached.Get(cacheLabel) == nil {
		return nil
	}
	return h.call.cached
}

// write sends a create or a patch, and lets the webhook know whether it is a dry run.
func (h *history) write(dryRun bool, request func() error) error {
	h.call.writes++
	h.dryRun.Store(dryRun)
	defer h.dryRun.Store(false)
	return h.call.send(request)
}

// operatorClient reads typed objects from the history's cache, and sends the rest to the server.
func (h *history) operatorClient() client.Client {
	return interceptor.NewClient(h.Client, interceptor.Funcs{
		Get: func(ctx context.Context, next client.WithWatch, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
			if bypassesCache(obj) {
				return h.call.send(func() error { return next.Get(ctx, key, obj) })
			}
			h.call.hidden = h.call.cached != nil && h.inCache() == nil
			return fill(obj, h.cacheStrips, h.inCache())
		},
		List: func(_ context.Context, next client.WithWatch, list client.ObjectList, _ ...client.ListOption) error {
			return fillList(next, list, h.cacheStrips, h.inCache())
		},
		SubResourceGet: func(ctx context.Context, next client.Client, name string, obj, into client.Object, _ ...client.SubResourceGetOption) error {
			return h.call.send(func() error { return next.SubResource(name).Get(ctx, obj, into) })
		},
		Create: func(ctx context.Context, next client.WithWatch, obj client.Object, opts ...client.CreateOption) error {
			return h.write(isDryCreate(opts), func() error {
				err := next.Create(ctx, obj, opts...)
				if err == nil && !isDryCreate(opts) {
					h.call.stored, h.call.created = true, true
				}
				return err
			})
		},
		Patch: func(ctx context.Context, next client.WithWatch, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
			return h.write(isDryRun(opts), func() error {
				err := next.Patch(ctx, obj, patch, opts...)
				h.call.stored = h.call.stored || err == nil && !isDryRun(opts)
				h.call.updateRefused = h.call.updateRefused || apierrors.IsInvalid(err)
				return err
			})
		},
		Delete: func(ctx context.Context, next client.WithWatch, obj client.Object, opts ...client.DeleteOption) error {
			err := h.call.send(func() error {
				before := h.read()
				err := next.Delete(ctx, obj, opts...)
				if err == nil {
					h.call.deleted = before
				}
				return err
			})
			h.call.confirmed = err == nil
			return err
		},
	})
}
