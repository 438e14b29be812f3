package reconcilegen

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// call is one call of an Ensure method.
type call struct {
	*state
	ensureOptions
	kind *Kind
	// given is a shallow copy of the caller's object, with the owner and without a record or tags. aimed is the same
	// unless aim had to change it, and desired unless prepare had to as well.
	given, aimed, desired client.Object
	// shared has the references to the sharers.
	shared []metav1.OwnerReference
	// keySum changes whenever the keys that desired owns may have.
	keySum     KeySum
	desiredSum uint64
	normal     *normalized
	// cached is what the memory has under the object's name, if anything.
	cached *cacheEntry
	// uncached says that the object was read from the server itself, and caughtUp that the cache had the same version.
	uncached, caughtUp bool
	// failed is the first error in encoding or decoding. No write follows it, and nothing is learned.
	failed error
}

// Ensure makes the object that desired names as desired.
func (e *Ensurer) Ensure(ctx context.Context, kind *Kind, desired client.Object, opts []EnsureOption) (client.Object, EnsureResult, error) {
	return e.newCall(kind, desired, opts).finish(ctx)
}

func (e *Ensurer) newCall(kind *Kind, desired client.Object, opts []EnsureOption) *call {
	c := &call{state: &e.state, kind: kind}
	c.apply(opts)
	c.given = c.withRecord(desired, "", nil)
	c.desired = c.given
	return c
}

// finish runs the call, and names the object in its error.
func (c *call) finish(ctx context.Context) (client.Object, EnsureResult, error) {
	if c.given.GetName() == "" {
		return nil, EnsureResult{Action: EnsureUnchanged}, errors.New("ensure " + c.kind.Name + ": desired has no name")
	}
	run := c.run
	if c.kind.Status {
		run = c.runStatus
	}
	live, result, err := run(ctx)
	if err = cmp.Or(c.failed, err); err != nil {
		result.Action = EnsureUnchanged
		err = fmt.Errorf("ensure %s %q: %w", c.kind.Name, c.objectName(), err)
	}
	return live, result, err
}

func (c *call) run(ctx context.Context) (client.Object, EnsureResult, error) {
	if err := c.setOwners(); err != nil {
		return nil, EnsureResult{}, err
	}
	c.cached = c.memory.recall(c.memoryKey())
	live, err := c.readCached(ctx)
	// The cache may be behind, or filtered.
	if c.fresh && err == nil || apierrors.IsNotFound(err) && c.cached != nil && c.cached.uid != "" {
		cached := live.GetResourceVersion()
		live, err = c.reread(ctx)
		c.caughtUp = err == nil && live.GetResourceVersion() == cached
	}
	return c.reconcile(ctx, live, err)
}

// reconcile acts on the outcome of a read.
func (c *call) reconcile(ctx context.Context, live client.Object, err error) (client.Object, EnsureResult, error) {
	if err == nil {
		return c.update(ctx, live)
	}
	if !apierrors.IsNotFound(err) {
		return nil, EnsureResult{}, err
	}
	c.aim(nil)
	created, err := c.create(ctx)
	// An object that the cache hides also shows by holding a node port, or the last of a quota.
	if !c.uncached && (apierrors.IsAlreadyExists(err) || apierrors.IsInvalid(err) || apierrors.IsForbidden(err)) {
		if hidden, err := c.reread(ctx); err == nil {
			return c.update(ctx, hidden)
		}
	}
	return created, EnsureResult{Action: EnsureCreated}, err
}

func (c *call) root() *layout.Path {
	return c.kind.root()
}

func (c *call) objectName() string {
	if c.desired.GetNamespace() == "" {
		return c.desired.GetName()
	}
	return c.desired.GetNamespace() + "/" + c.desired.GetName()
}

func (c *call) encode(obj client.Object) jsondoc.Doc {
	doc, err := jsondoc.Encode(obj)
	c.failed = cmp.Or(c.failed, err)
	return doc
}

func (c *call) decode(doc jsondoc.Doc) client.Object {
	obj := c.kind.Shallow(nil)
	c.failed = cmp.Or(c.failed, json.Unmarshal([]byte(doc), obj))
	return obj
}

// merged returns a copy of live with desired merged into it.
func (c *call) merged(live, desired client.Object) client.Object {
	merged := cloneObject(live)
	c.kind.Merge(merged, desired)
	return merged
}

func cloneObject(obj client.Object) client.Object { return obj.DeepCopyObject().(client.Object) }
