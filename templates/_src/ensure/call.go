package ensure

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// zzCall is one call of an Ensure method.
type zzCall struct {
	*zzEnsurer
	zzEnsureOptions
	kind *zzKind
	// given is a shallow copy of the caller's object, with the owner and without a record or tags. aimed is the same
	// unless aim had to change it, and desired unless prepare had to as well.
	given, aimed, desired client.Object
	// shared has the references to the sharers.
	shared []metav1.OwnerReference
	// keySum changes whenever the keys that desired owns may have.
	keySum     zzKeySum
	desiredSum uint64
	wish       *zzWish
	// lesson is what the memory has under the object's name, if anything.
	lesson *zzLesson
	// uncached says that the object was read from the server itself, and caughtUp that the cache had the same version.
	uncached, caughtUp bool
	// failed is the first error in encoding or decoding. No write follows it, and nothing is learned.
	failed error
}

// zzCaller is an Ensurer, or the children of one owner.
type zzCaller interface {
	ensure(ctx context.Context, kind *zzKind, desired client.Object, opts []EnsureOption) (client.Object, EnsureResult, error)
}

// ensure makes the object that desired names as desired.
func (e *Ensurer) ensure(ctx context.Context, kind *zzKind, desired client.Object, opts []EnsureOption) (client.Object, EnsureResult, error) {
	return e.newCall(kind, desired, opts).finish(ctx)
}

func (e *Ensurer) newCall(kind *zzKind, desired client.Object, opts []EnsureOption) *zzCall {
	c := &zzCall{zzEnsurer: &e.zzEnsurer, kind: kind}
	c.apply(opts)
	c.given = c.withRecord(desired, "", nil)
	c.desired = c.given
	return c
}

// finish runs the call, and names the object in its error.
func (c *zzCall) finish(ctx context.Context) (client.Object, EnsureResult, error) {
	if c.given.GetName() == "" {
		return nil, EnsureResult{Action: EnsureUnchanged}, errors.New("ensure " + c.kind.name + ": desired has no name")
	}
	live, result, err := c.kind.run(c, ctx)
	if err = cmp.Or(c.failed, err); err != nil {
		result.Action = EnsureUnchanged
		err = fmt.Errorf("ensure %s %q: %w", c.kind.name, c.objectName(), err)
	}
	return live, result, err
}

func (c *zzCall) run(ctx context.Context) (client.Object, EnsureResult, error) {
	if err := c.setOwners(); err != nil {
		return nil, EnsureResult{}, err
	}
	c.lesson = c.memory.recall(c.memoryKey())
	live, err := c.readCached(ctx)
	// The cache may be behind, or filtered.
	if c.fresh && err == nil || apierrors.IsNotFound(err) && c.lesson != nil && c.lesson.uid != "" {
		cached := live.GetResourceVersion()
		live, err = c.reread(ctx)
		c.caughtUp = err == nil && live.GetResourceVersion() == cached
	}
	return c.reconcile(ctx, live, err)
}

// reconcile acts on the outcome of a read.
func (c *zzCall) reconcile(ctx context.Context, live client.Object, err error) (client.Object, EnsureResult, error) {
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

func (c *zzCall) root() *zzPlace {
	return &zzPlace{zzLayoutEntry: c.kind.layout, layouts: c.kind.layouts}
}

func (c *zzCall) objectName() string {
	if c.desired.GetNamespace() == "" {
		return c.desired.GetName()
	}
	return c.desired.GetNamespace() + "/" + c.desired.GetName()
}

func (c *zzCall) encode(obj client.Object) zzDoc {
	doc, err := zzEncode(obj)
	c.failed = cmp.Or(c.failed, err)
	return doc
}

func (c *zzCall) decode(doc zzDoc) client.Object {
	obj := c.kind.shallow(nil)
	c.failed = cmp.Or(c.failed, json.Unmarshal([]byte(doc), obj))
	return obj
}

// merged returns a copy of live with desired merged into it.
func (c *zzCall) merged(live, desired client.Object) client.Object {
	merged := zzCloneObject(live)
	c.kind.merge(merged, desired)
	return merged
}

func zzCloneObject(obj client.Object) client.Object { return obj.DeepCopyObject().(client.Object) }
