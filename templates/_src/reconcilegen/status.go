package reconcilegen

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// runStatus is a call of a kind whose functions and layout are about the status alone.
func (c *call) runStatus(ctx context.Context) (client.Object, EnsureResult, error) {
	live, err := c.readCached(ctx)
	replaced := func() bool { return err == nil && c.desired.GetUID() != "" && c.desired.GetUID() != live.GetUID() }
	if apierrors.IsNotFound(err) || replaced() { // the cache may be behind, or filtered
		live, err = c.reread(ctx)
	}
	if replaced() {
		err = newConflict(c.kind.Name, c.desired.GetName(), "the object has been deleted, and another has its name")
	}
	if err != nil {
		return nil, EnsureResult{}, err
	}
	if c.kind.Equal(live, c.desired) {
		return live, EnsureResult{Action: EnsureUnchanged}, nil
	}
	return c.updateStatus(ctx, live)
}

func (c *call) updateStatus(ctx context.Context, live client.Object) (client.Object, EnsureResult, error) {
	// The server may have stored this very status in another form, as it does where the CRD lacks a field.
	wanted := c.memory.hash(c.encode(c.desired).Member("status"))
	if entry := c.memory.recall(c.memoryKey()); entry.about(live) && entry.version == live.GetResourceVersion() && entry.desired == wanted {
		return live, EnsureResult{Action: EnsureUnchanged}, nil
	}
	next := c.merged(live, c.desired)
	result := EnsureResult{Action: EnsureUpdated, Diff: c.kind.Diff(live, next)}
	if errs := c.kind.Validate(live, next); len(errs) > 0 {
		return live, result, &ForbiddenUpdateError{Errors: errs}
	}
	reply, err := c.patchWith(ctx, live, next, func(reply client.Object, patch client.Patch, opts client.PatchOptions) error {
		return c.client.Status().Patch(ctx, reply, patch, &client.SubResourcePatchOptions{PatchOptions: opts})
	}, c.dryRun)
	if apierrors.IsNotFound(err) { // callers ignore that error, which is right only if the object is gone
		if _, err = c.reread(ctx); err == nil {
			err = errors.New("the kind has no status subresource; write +kubebuilder:subresource:status above its type, " +
				"or give the fake client WithStatusSubresource")
		}
	}
	if err != nil {
		return live, EnsureResult{}, err
	}
	if !c.kind.Equal(reply, c.desired) && reply.GetUID() != "" {
		c.remember(&cacheEntry{uid: reply.GetUID(), version: reply.GetResourceVersion(), desired: wanted})
	}
	if len(c.kind.Diff(live, reply)) == 0 {
		result = EnsureResult{Action: EnsureUnchanged}
	}
	return reply, result, nil
}
