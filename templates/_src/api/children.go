package api

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen"
)

// Children is one pass over the children of one owner. It is safe for concurrent use.
type Children struct{ zzPass *reconcilegen.Children }

// Prune deletes the children of earlier passes that this pass did not ensure, and returns them. One that another
// owner or manager also holds is released instead. If the Ensurer has no WithManager, or any call of the pass
// has failed, it deletes nothing and returns an error. It waits for the calls that are under way, and takes WithDryRun.
func (c *Children) Prune(ctx context.Context, opts ...EnsureOption) (pruned []client.Object, err error) {
	return c.zzPass.Prune(ctx, opts...)
}

// Keep spares the object with this kind and name from Prune, as if the pass had ensured it. It sends no request.
func (c *Children) Keep(obj client.Object) { c.zzPass.Keep(obj) }

// WithChildIndex lets Prune find an owner's children in a cache without looking at all objects of their kinds. It
// takes the manager's GetFieldIndexer(), and the kinds that the client does not read from that cache.
func WithChildIndex(indexer client.FieldIndexer, uncached ...client.Object) EnsurerOption {
	return reconcilegen.WithChildIndex(indexer, uncached...)
}
