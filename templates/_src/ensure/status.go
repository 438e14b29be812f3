package ensure

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// zzRunStatus is a call of a kind whose functions and layout are about the status alone.
func zzRunStatus(c *zzCall, ctx context.Context) (client.Object, EnsureResult, error) {
	live, err := c.readCached(ctx)
	replaced := func() bool { return err == nil && c.desired.GetUID() != "" && c.desired.GetUID() != live.GetUID() }
	if apierrors.IsNotFound(err) || replaced() { // the cache may be behind, or filtered
		live, err = c.reread(ctx)
	}
	if replaced() {
		err = zzConflict(c.kind.name, c.desired.GetName(), "the object has been deleted, and another has its name")
	}
	if err != nil {
		return nil, EnsureResult{}, err
	}
	if c.kind.equal(live, c.desired) {
		return live, EnsureResult{Action: EnsureUnchanged}, nil
	}
	return c.updateStatus(ctx, live)
}

func (c *zzCall) updateStatus(ctx context.Context, live client.Object) (client.Object, EnsureResult, error) {
	// The server may have stored this very status in another form, as it does where the CRD lacks a field.
	wish := c.memory.hash(c.encode(c.desired).member("status"))
	if lesson := c.memory.recall(c.memoryKey()); lesson.about(live) && lesson.version == live.GetResourceVersion() && lesson.desired == wish {
		return live, EnsureResult{Action: EnsureUnchanged}, nil
	}
	next := c.merged(live, c.desired)
	result := EnsureResult{Action: EnsureUpdated, Diff: c.kind.diff(live, next)}
	if errs := c.kind.validate(live, next); len(errs) > 0 {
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
	if !c.kind.equal(reply, c.desired) && reply.GetUID() != "" {
		c.remember(&zzLesson{uid: reply.GetUID(), version: reply.GetResourceVersion(), desired: wish})
	}
	if len(c.kind.diff(live, reply)) == 0 {
		result = EnsureResult{Action: EnsureUnchanged}
	}
	return reply, result, nil
}
