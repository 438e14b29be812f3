package reconcilegen

import (
	"context"
	"errors"
	"hash/maphash"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// ensureStatus is a call of a kind whose functions and layout are about the status alone.
func (c *call) ensureStatus(ctx context.Context) (client.Object, EnsureResult, error) {
	live, err := c.readForStatus(ctx)
	if err != nil {
		return nil, unchanged, err
	}
	if err := c.complete(live); err != nil {
		return live, unchanged, err
	}
	equal, keys := c.kind.equal(live, c.desired), c.sumStatusKeys(live)
	if equal && (keys == 0 || c.cached.about(live) && c.cached.record == keys) && !c.mayLackStatus(live) {
		return live, unchanged, nil
	}
	// The server may have stored this very status in another form, as it does where the CRD lacks a field.
	wanted := maphash.String(c.ensurer.memory.seed, c.kind.root().Meaning(c.encode(c.desired)).Member("status").String())
	if c.cached.about(live) && live.GetUID() != "" && c.cached.version == live.GetResourceVersion() && c.cached.desired == wanted {
		return live, unchanged, nil
	}
	if keys != 0 && !c.fromServer && live.GetUID() != "" && live.GetManagedFields() == nil { // the cache strips them
		c.distrustCache = true
		return c.ensureStatus(ctx)
	}

	from := c.encode(live)
	next := c.merged(c.withoutOwnItems(live, from), c.desired)
	result := EnsureResult{Action: EnsureUpdated, Diff: c.kind.diff(live, next)}
	if len(result.Diff) == 0 {
		if lacks, err := c.lacksStatus(ctx, live); err != nil {
			return live, unchanged, err
		} else if !lacks {
			c.rememberStatus(live, wanted)
			return live, unchanged, nil
		}
		from, result.Diff = from.With("status", jsondoc.Absent), []string{"status: <unset> -> its zero values"}
	} else if fresh := c.refreshed(live, next); fresh != next {
		next, result.Diff = fresh, c.kind.diff(live, fresh)
	}
	reply, err := c.writeStatus(ctx, live, request.Edit{From: from, To: c.encode(next), Next: next, Subresource: "status", DryRun: c.dryRun})
	if err != nil {
		return live, result, err
	}
	stored := reply.GetResourceVersion() != live.GetResourceVersion() && !c.dryRun
	same := len(c.kind.diff(live, reply)) == 0 && (from.Member("status") != jsondoc.Absent || !stored && !c.dryRun)
	if stored || same { // otherwise it was a dry run
		c.rememberStatus(reply, wanted)
	}
	if same {
		result = unchanged
	}
	return reply, result, nil
}

// readForStatus reads the object from the cache, or from the server if the cache is known to be behind.
func (c *call) readForStatus(ctx context.Context) (client.Object, error) {
	live, err := c.object().ReadCached(ctx)
	replaced := func() bool { return err == nil && c.desired.GetUID() != "" && c.desired.GetUID() != live.GetUID() }
	if apierrors.IsNotFound(err) || replaced() ||
		err == nil && (c.distrustCache || c.cacheIsBehind(live) || request.Older(live.GetResourceVersion(), c.desired.GetResourceVersion())) {
		live, err = c.reread(ctx)
	}
	if replaced() {
		return nil, request.Conflict(c.kind.base.Name, c.desired.GetName(), "the object has been deleted, and another has its name")
	}
	return live, err
}

func (c *call) writeStatus(ctx context.Context, live client.Object, edit request.Edit) (client.Object, error) {
	if version := c.desired.GetResourceVersion(); version != "" && version != live.GetResourceVersion() {
		return nil, request.Conflict(c.kind.base.Name, c.desired.GetName(),
			"the object has been modified since desired was read; read it again, and set the status on that copy")
	}
	if errs := c.kind.validate(live, edit.Next); len(errs) > 0 {
		return nil, &ForbiddenUpdateError{Errors: errs}
	}
	if c.failed != nil {
		return nil, c.failed
	}
	if err := c.check(live, edit.Next, EnsureUpdated); err != nil {
		return nil, err
	}
	reply, err := c.object().Patch(ctx, edit)
	if apierrors.IsNotFound(err) { // callers ignore that error, which is right only if the object is gone
		if _, err = c.reread(ctx); err == nil {
			err = errors.New("the kind has no status subresource; write +kubebuilder:subresource:status above its type, " +
				"or give the fake client WithStatusSubresource")
		}
	}
	return reply, err
}

func (c *call) rememberStatus(live client.Object, wanted uint64) {
	c.remember(&cacheEntry{uid: live.GetUID(), version: live.GetResourceVersion(), desired: wanted, record: c.sumStatusKeys(live)})
}

// mayLackStatus reports whether a custom resource may never have had a status, which its Go type shows as one of zeros.
func (c *call) mayLackStatus(live client.Object) bool {
	return !c.kind.base.Builtin && !c.cached.about(live) && live.GetUID() != "" && c.kind.equal(c.kind.shallow(nil), live) &&
		!slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Subresource == "status" })
}

// lacksStatus reports whether desired has zeros that are sent, while the server has no status at all.
func (c *call) lacksStatus(ctx context.Context, live client.Object) (bool, error) {
	if !c.mayLackStatus(live) || !holdsLeaf(c.encode(c.desired).Member("status")) {
		return false, nil
	}
	stored, err := c.object().ReadJSON(ctx)
	return !holdsLeaf(stored.Member("status")), err
}

// holdsLeaf reports whether doc has anything but nulls and empty objects.
func holdsLeaf(doc jsondoc.Doc) bool {
	return doc.Any(func(value jsondoc.Doc) bool { return !value.IsNull() && !value.IsObject() })
}
