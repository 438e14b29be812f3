package reconcilegen

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/children"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/owner"
)

// ChildAlias is an alias that Children ensures.
type ChildAlias struct {
	Kind *Kind
	// Pruned says that Prune may delete objects of the kind, and WithData that it may even where one holds data.
	Pruned, WithData bool
}

// ChildAliases are the aliases of one package.
type ChildAliases struct{ all []children.Alias }

// NewChildAliases collects the aliases of one package.
func NewChildAliases(aliases []ChildAlias) (collected ChildAliases) {
	for _, a := range aliases {
		alias := children.Alias{Kind: &a.Kind.base, Pruned: a.Pruned}
		if !a.WithData {
			alias.HoldsData = a.Kind.holdsData
		}
		collected.all = append(collected.all, alias)
	}
	return collected
}

// Children is one pass over the children of one owner. It is safe for concurrent use.
type Children struct {
	ensurer *Ensurer
	// pass is nil if the owner cannot be used, and owner has its metadata as it was when the pass began.
	pass  *children.Pass
	owner *metav1.PartialObjectMetadata

	// calls lets Prune wait for those under way.
	calls sync.RWMutex
	mu    sync.Mutex
	// failed is the first error of the pass.
	failed error
}

// Children starts a pass.
func (e *Ensurer) Children(obj client.Object, aliases ChildAliases) *Children {
	if obj == nil || obj.GetName() == "" {
		return &Children{ensurer: e, failed: errors.New("the owner has no name")}
	}
	view, err := e.owners.View(obj)
	if err != nil {
		return &Children{ensurer: e, failed: err}
	}
	return &Children{
		ensurer: e, pass: e.children.Start(view, aliases.all),
		owner: &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: view.Ref.APIVersion, Kind: view.Ref.Kind}, ObjectMeta: *view.Seen},
	}
}

// Ensure ensures a child. If that does not succeed, even by a panic, the pass has failed.
func (c *Children) Ensure(ctx context.Context, kind *Kind, desired client.Object, opts []EnsureOption) (live client.Object, result EnsureResult, err error) {
	c.calls.RLock()
	defer c.calls.RUnlock()
	err = errors.New("it panicked")
	defer func() { c.fail(err) }()

	call := c.ensurer.newCall(kind, desired, opts)
	if err := c.enlist(call); err != nil {
		return nil, unchanged, fmt.Errorf("ensure %s %q: %w", kind.base.Name, call.given.GetName(), err)
	}
	pruned := &c.ensurer.children.Pruned
	call.distrustCache = pruned.Load(call.label)
	live, result, failure := call.run(ctx)
	if call.distrustCache && (failure == nil || call.cacheAgrees) && !call.dryRun {
		pruned.Drop(call.label)
	}
	return live, result, failure
}

// enlist notes that the call's object is wanted, and sets the options that make it a child.
func (c *Children) enlist(call *call) (err error) {
	if c.pass == nil {
		return c.failed
	}
	if call.controller != nil && !c.isOwner(call.controller) {
		return errors.New("WithOwner names another owner than Children; remove it, or write WithSharedOwner")
	}
	if call.label, err = c.pass.Want(&call.kind.base, call.given, call.dryRun); err != nil {
		return err
	}
	call.parent = c.pass.Owner
	switch {
	case !c.pass.Owner.CanOwn(call.given.GetNamespace()):
		call.controller, call.sharers = nil, slices.DeleteFunc(call.sharers, c.isOwner)
	case !slices.ContainsFunc(call.sharers, c.isOwner):
		call.controller = c.owner
	}
	return nil
}

func (c *Children) isOwner(obj client.Object) bool {
	gvk, err := c.ensurer.client.API.GroupVersionKindFor(obj)
	return err == nil && obj.GetNamespace() == c.owner.Namespace &&
		owner.Same(c.pass.Owner.Ref, metav1.OwnerReference{Kind: gvk.Kind, Name: obj.GetName(), UID: obj.GetUID()})
}

func (c *Children) fail(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failed == nil {
		c.failed = err
	}
}

// Keep spares an object from Prune. If it names none, the pass has failed.
func (c *Children) Keep(obj client.Object) {
	if obj == nil || obj.GetName() == "" {
		c.fail(errors.New("keep: the object has no name"))
	} else if gvk, err := c.ensurer.client.API.GroupVersionKindFor(obj); err != nil {
		c.fail(fmt.Errorf("keep %q: %w", obj.GetName(), err))
	} else if c.pass != nil {
		c.pass.Keep(gvk.GroupKind(), client.ObjectKeyFromObject(obj))
	}
}

// EnsureAny is Ensure for a caller that does not know the type.
func (c *Children) EnsureAny(ctx context.Context, kind *Kind, desired client.Object, opts []EnsureOption) (client.Object, EnsureResult, error) {
	live, result, err := c.Ensure(ctx, kind, desired, opts)
	if err != nil {
		return nil, result, err
	}
	return live, result, nil
}

// RefuseType fails the pass for a type that has no alias, or several.
func (c *Children) RefuseType(desired client.Object, aliases ...string) (client.Object, EnsureResult, error) {
	why := "it has no alias; declare one with +reconcile:ensure"
	if aliases != nil {
		why = "it has several aliases; call Ensure" + strings.Join(aliases, " or Ensure")
	}
	err := fmt.Errorf("ensure %T: %s", desired, why)
	c.fail(err)
	return nil, unchanged, err
}

// Prune deletes the children of earlier passes that this pass did not ensure, and returns them.
func (c *Children) Prune(ctx context.Context, opts ...EnsureOption) (pruned []client.Object, err error) {
	c.calls.Lock()
	defer c.calls.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.ensurer.manager.Name == "":
		return nil, errors.New(`prune: nothing is deleted, because the Ensurer has no name and could not tell its children from another controller's; ` +
			`pass WithManager("a-name") to NewEnsurer, and WithFormerManager("") if it has made children before`)
	case c.failed != nil:
		return nil, fmt.Errorf("prune: nothing is deleted, because a call of this pass failed: %w", c.failed)
	}
	var options options
	if options.apply(opts); options.hooks != nil {
		return nil, errors.New("prune: nothing is deleted, because Prune takes neither WithLive nor WithCheck; call Keep for a child that should stay")
	}
	if pruned, err = c.pass.Prune(ctx, options.dryRun); err != nil {
		err = fmt.Errorf("prune the children of %s %q: %w", c.owner.Kind, c.owner.Name, err)
	}
	return pruned, err
}
