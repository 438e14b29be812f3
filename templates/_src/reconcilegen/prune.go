package reconcilegen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
)

// pruneTries is how often an object is read and judged, if others keep writing to it in between.
const pruneTries = 3

// Prune deletes the children of earlier passes that this pass did not ensure, and returns them. One that another
// owner or manager also holds is released instead. If any call of the pass has failed, it deletes nothing and
// returns an error. It waits for the calls that are under way, and takes WithDryRun.
func (c *Children) Prune(ctx context.Context, opts ...EnsureOption) (pruned []client.Object, err error) {
	c.calls.Lock()
	defer c.calls.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failed != nil {
		return nil, fmt.Errorf("prune: nothing is deleted, because a call of this pass failed: %w", c.failed)
	}
	var options ensureOptions
	options.apply(opts)
	if pruned, err = c.prune(ctx, options.dryRun); err != nil {
		err = fmt.Errorf("prune the children of %s %q: %w", c.ref.Kind, c.ref.Name, err)
	}
	return pruned, err
}

func (c *Children) prune(ctx context.Context, dryRun []string) (pruned []client.Object, err error) {
	unwanted, err := c.findUnwanted(ctx)
	if err != nil || len(unwanted) == 0 {
		return nil, err
	}
	owner, err := c.currentOwner(ctx)
	if err != nil {
		return nil, fmt.Errorf("nothing is deleted: %w", err)
	}
	var errs []error
	for _, child := range slices.SortedFunc(maps.Keys(unwanted), func(a, b childID) int {
		return cmp.Or(cmp.Compare(a.kind.String(), b.kind.String()), cmp.Compare(a.name.String(), b.name.String()))
	}) {
		call := c.callFor(unwanted[child], child.name)
		call.dryRun = dryRun
		deleted, err := c.dismiss(ctx, call, child, owner)
		for tries := 1; apierrors.IsConflict(err) && tries < pruneTries; tries++ {
			deleted, err = c.dismiss(ctx, call, child, owner)
		}
		if err != nil && !isGone(err) { // one that is stuck must not hold up the others
			errs = append(errs, fmt.Errorf("%s %q: %w", child.kind.Kind, call.objectName(), err))
			continue
		}
		if deleted != nil {
			pruned = append(pruned, deleted)
		}
		if dryRun == nil {
			c.family.remove(child)
		}
	}
	return pruned, errors.Join(errs...)
}

// currentOwner reads the owner from the server. A pass over an outdated one may lack a child that is wanted by now.
func (c *Children) currentOwner(ctx context.Context) (client.Object, error) {
	if c.owner.GetResourceVersion() == "" { // it was never read
		return c.owner, nil
	}
	stored, err := readStored(ctx, c.ensurer.client, c.owner)
	switch {
	case apierrors.IsNotFound(err) || err == nil && stored.GetUID() != c.owner.GetUID():
		return c.owner, nil
	case err != nil:
		return nil, err
	case stored.GetDeletionTimestamp() == nil && outdates(stored, c.owner):
		return nil, newConflict(c.ref.Kind, c.ref.Name, "the owner has been modified since it was read")
	}
	return stored, nil
}

// outdates reports whether an object has changed since it was read, other than in its status and the server's metadata.
func outdates(stored *unstructured.Unstructured, read client.Object) bool {
	switch {
	case stored.GetResourceVersion() == read.GetResourceVersion():
		return false
	case !maps.Equal(stored.GetLabels(), read.GetLabels()) || !maps.Equal(stored.GetAnnotations(), read.GetAnnotations()):
		return true
	case read.GetGeneration() != 0:
		return stored.GetGeneration() != read.GetGeneration()
	}
	now, then := jsondoc.EncodeValue(stored.Object).Members(), jsondoc.EncodeValue(read).Members()
	return slices.ContainsFunc(jsondoc.MemberNames(now, then), func(name string) bool {
		return !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, name) && now[name].Sorted() != then[name].Sorted()
	})
}

// dismiss acts on an object as the server has it, and returns it if it deleted it.
func (c *Children) dismiss(ctx context.Context, call *call, child childID, owner client.Object) (client.Object, error) {
	obj, err := call.reread(ctx)
	if err = cmp.Or(err, call.failed); err != nil {
		return nil, err
	}
	parting := c.partingOf(call, child, obj, owner)
	if parting.farewell() == pruneLeave {
		return nil, nil
	}
	if call.dryRun == nil { // first, as a write can succeed and yet return an error
		c.memory.loose.Put(c.tagOf(child), true)
	}
	if parting.farewell() == pruneRelease {
		_, err := call.patch(ctx, obj, c.released(call, obj, parting), call.dryRun)
		return nil, err
	}
	if err := call.deleteAsRead(ctx, obj, metav1.DeletePropagationBackground); err != nil {
		return nil, err
	}
	return obj, nil
}
