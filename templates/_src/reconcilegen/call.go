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
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/owner"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// call is one call of an Ensure method.
type call struct {
	ensurer *Ensurer
	options
	kind *Kind
	// given is a shallow copy of the caller's object, with its controller and without a record or child labels. aimed is
	// what aim makes of it for the live object, and desired the same unless normalize had to change it.
	given, aimed, desired client.Object
	// keySum changes whenever the keys that desired owns may have.
	keySum     KeySum
	desiredSum uint64
	normal     *normalized

	// shared has the references to the sharers, and views the owners once they are needed.
	shared []metav1.OwnerReference
	views  []*owner.View
	// parent is the owner of the pass, if the object is a child, and label then says so on the object.
	parent *owner.View
	label  record.Label

	// cached is what the memory has under the object's name, if anything.
	cached *cacheEntry
	// distrustCache says that the cache may show the object as it no longer is, and cacheAgrees that it did not after all.
	distrustCache, cacheAgrees bool
	// fromServer says that the object was read from the server itself.
	fromServer bool
	// proving says that the call has written the object, and now only completes its record.
	proving bool
	// failed is the first error in encoding or decoding. No write follows it, and nothing is remembered.
	failed error
}

// Ensure makes the object that desired names as desired.
func (e *Ensurer) Ensure(ctx context.Context, kind *Kind, desired client.Object, opts []EnsureOption) (client.Object, EnsureResult, error) {
	return e.newCall(kind, desired, opts).run(ctx)
}

func (e *Ensurer) newCall(kind *Kind, desired client.Object, opts []EnsureOption) *call {
	c := &call{ensurer: e, kind: kind, given: kind.shallow(desired)}
	c.apply(opts)
	record.Set(c.given, "", nil)
	c.desired = c.given
	return c
}

// run makes the call, and names the object in its error.
func (c *call) run(ctx context.Context) (live client.Object, result EnsureResult, err error) {
	if c.given.GetName() == "" {
		return nil, unchanged, errors.New("ensure " + c.kind.base.Name + ": desired has no name")
	}
	c.cached = c.ensurer.memory.recall(c.memoryKey())
	switch err = c.checkHookTypes(); {
	case err != nil:
	case c.kind.status:
		live, result, err = c.ensureStatus(ctx)
	default:
		live, result, err = c.ensureObject(ctx)
	}
	if err = cmp.Or(c.failed, err); err != nil {
		if result.Action != EnsureDeleted {
			result.Action = EnsureUnchanged
		}
		err = fmt.Errorf("ensure %s %q: %w", c.kind.base.Name, c.object().Name(), err)
	}
	return live, result, err
}

func (c *call) ensureObject(ctx context.Context) (client.Object, EnsureResult, error) {
	if err := c.setOwners(); err != nil {
		return nil, unchanged, err
	}
	live, err := c.object().ReadCached(ctx)
	// The cache may be behind, or filtered.
	if c.distrustCache && err == nil || apierrors.IsNotFound(err) && (c.existed() || c.noCreate) {
		version := live.GetResourceVersion()
		live, err = c.reread(ctx)
		c.cacheAgrees = err == nil && live.GetResourceVersion() == version
	}
	return c.reconcile(ctx, live, err)
}

// reconcile acts on the outcome of a read.
func (c *call) reconcile(ctx context.Context, live client.Object, err error) (client.Object, EnsureResult, error) {
	if err == nil {
		return c.update(ctx, live)
	}
	if !apierrors.IsNotFound(err) || c.proving || c.noCreate {
		return nil, unchanged, err
	}
	if err := c.aim(c.held()); err != nil {
		return nil, unchanged, err
	}
	obj, rec := c.creation()
	if err := c.authorize(ctx, nil, owner.Step{Record: rec, Creates: true}); err != nil {
		return nil, unchanged, err
	}
	if err := c.check(nil, obj, EnsureCreated); err != nil {
		return nil, unchanged, err
	}
	created, err := c.create(ctx, obj, rec)
	// An object that the cache hides also shows by holding a node port, or the last of a quota.
	if !c.fromServer && (apierrors.IsAlreadyExists(err) || apierrors.IsInvalid(err) || apierrors.IsForbidden(err)) {
		if hidden, err := c.reread(ctx); err == nil {
			return c.update(ctx, hidden)
		}
	}
	return created, EnsureResult{Action: EnsureCreated}, err
}

// existed reports whether this Ensurer has seen an object of that name on a server.
func (c *call) existed() bool { return c.cached != nil && c.cached.uid != "" }

func (c *call) object() request.Object {
	return request.Object{Client: c.ensurer.client, Kind: &c.kind.base, Key: client.ObjectKeyFromObject(c.given)}
}

// reread gets the object from the server itself.
func (c *call) reread(ctx context.Context) (client.Object, error) {
	c.fromServer = true
	return c.object().Read(ctx)
}

func (c *call) marshal(obj client.Object) string {
	text, err := jsondoc.Marshal(obj)
	c.failed = cmp.Or(c.failed, err)
	return text
}

func (c *call) encode(obj client.Object) jsondoc.Doc { return jsondoc.Parse(c.marshal(obj)) }

func (c *call) unmarshal(text []byte) client.Object {
	obj := c.kind.shallow(nil)
	c.failed = cmp.Or(c.failed, json.Unmarshal(text, obj))
	return obj
}

func (c *call) decode(doc jsondoc.Doc) client.Object { return c.unmarshal([]byte(doc.String())) }

// merged returns a copy of live with desired merged into it.
func (c *call) merged(live, desired client.Object) client.Object {
	merged := clone(live)
	c.kind.merge(merged, desired)
	return merged
}

// bare returns a shallow copy without the object's own record, child labels and managedFields.
func (c *call) bare(obj client.Object) client.Object {
	obj = c.kind.shallow(obj)
	record.Set(obj, "", nil)
	obj.SetManagedFields(nil)
	return obj
}

func clone(obj client.Object) client.Object { return obj.DeepCopyObject().(client.Object) }
