package ensure

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Children is one pass over the children of one owner. It is safe for concurrent use.
type Children struct {
	ensurer *Ensurer
	memory  *zzChildMemory
	aliases []zzChildAlias
	owner   client.Object
	// ref refers to the owner, and tag has the part of its children's tags that they have in common.
	ref    metav1.OwnerReference
	tag    zzTag
	family *zzFamily

	// calls lets Prune wait for those under way.
	calls sync.RWMutex
	mu    sync.Mutex
	// wanted has the children that this pass has asked for, and failed its first error.
	wanted sets.Set[zzChild]
	failed error
}

// zzChildAlias is an alias that Children ensures.
type zzChildAlias struct {
	kind   *zzKind
	pruned bool
}

// zzChild names an object, whatever its version and alias.
type zzChild struct {
	kind schema.GroupKind
	name client.ObjectKey
}

func zzNewChildren(e *Ensurer, owner client.Object, aliases []zzChildAlias) *Children {
	c := &Children{ensurer: e, memory: zzChildMemoryOf(e), aliases: aliases, owner: owner, wanted: sets.New[zzChild]()}
	if owner == nil || owner.GetName() == "" {
		c.failed = errors.New("the owner has no name")
		return c
	}
	gvk, err := e.client.GroupVersionKindFor(owner)
	if c.failed = err; err != nil {
		return c
	}
	c.ref = metav1.OwnerReference{Kind: gvk.Kind, Name: owner.GetName(), UID: owner.GetUID()}
	c.tag = zzTag{
		key:   zzTagsOfManager(e.manager) + zzDigestName(gvk.GroupKind(), client.ObjectKeyFromObject(owner)),
		value: "." + zzDigestText(string(owner.GetUID())),
	}
	c.family = c.memory.familyOf(c.tag)
	return c
}

func zzTagsOfManager(manager string) string { return zzTagPrefix + zzDigestText(manager) + "." }

func (c *Children) tagOf(child zzChild) zzTag {
	tag := zzTag{c.tag.key, zzDigestName(child.kind, child.name) + c.tag.value}
	if c.mayRefer(child) {
		tag.value += zzTagReferring
	}
	return tag
}

// mayRefer reports whether Kubernetes allows a child to refer to the owner.
func (c *Children) mayRefer(child zzChild) bool {
	return c.owner.GetNamespace() == "" || c.owner.GetNamespace() == child.name.Namespace
}

func (c *Children) isOwner(obj client.Object) bool {
	gvk, err := c.ensurer.client.GroupVersionKindFor(obj)
	return err == nil && obj.GetNamespace() == c.owner.GetNamespace() &&
		zzSameOwner(c.ref, metav1.OwnerReference{Kind: gvk.Kind, Name: obj.GetName(), UID: obj.GetUID()})
}

// ensure ensures a child. If that does not succeed, even by a panic, the pass has failed.
func (c *Children) ensure(ctx context.Context, kind *zzKind, desired client.Object, options zzEnsureOptions) (live client.Object, result EnsureResult, err error) {
	c.calls.RLock()
	defer c.calls.RUnlock()
	err = errors.New("it panicked")
	defer func() { c.fail(err) }()
	return c.ensureChild(ctx, kind, kind.shallow(desired), options)
}

func (c *Children) ensureChild(ctx context.Context, kind *zzKind, desired client.Object, options zzEnsureOptions) (client.Object, EnsureResult, error) {
	child, err := c.enlist(kind, desired, &options)
	if err != nil {
		return nil, EnsureResult{Action: EnsureUnchanged}, fmt.Errorf("ensure %s %q: %w", kind.name, desired.GetName(), err)
	}
	desired.SetNamespace(child.name.Namespace)
	options.fresh = c.memory.loose.load(options.tag)
	live, result, err := c.ensurer.ensure(ctx, kind, desired, options)
	if options.fresh && err == nil && options.dryRun == nil {
		c.memory.loose.drop(options.tag)
	}
	return live, result, err
}

// enlist notes that a child is wanted, and sets the options that make it one.
func (c *Children) enlist(kind *zzKind, desired client.Object, options *zzEnsureOptions) (zzChild, error) {
	if c.family == nil {
		return zzChild{}, c.failed
	}
	if options.owner != nil && !c.isOwner(options.owner) {
		return zzChild{}, errors.New("WithOwner names another owner than Children; remove it, or write WithSharedOwner")
	}
	known, err := c.kindOf(kind)
	if err != nil {
		return zzChild{}, err
	}
	child := zzChild{known.gvk.GroupKind(), client.ObjectKeyFromObject(desired)}
	switch scope, err := known.scope(c.ensurer.client); {
	case err != nil:
		return child, err
	case scope == meta.RESTScopeNameRoot:
		child.name.Namespace = ""
	case scope == meta.RESTScopeNameNamespace && child.name.Namespace == "":
		return child, errors.New("desired has no namespace")
	}

	options.tag = c.tagOf(child)
	if !c.mayRefer(child) {
		options.owner, options.sharers = nil, slices.DeleteFunc(options.sharers, c.isOwner)
	} else if !slices.ContainsFunc(options.sharers, c.isOwner) {
		options.owner = c.owner
	}
	if known.pruned && options.dryRun == nil && child.name.Name != "" {
		c.family.add(child, kind)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wanted.Insert(child)
	return child, nil
}

func (c *Children) fail(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failed == nil {
		c.failed = err
	}
}

// ensureAny is ensure for a caller that does not know the type.
func (c *Children) ensureAny(ctx context.Context, kind *zzKind, desired client.Object, opts []EnsureOption) (client.Object, EnsureResult, error) {
	live, result, err := c.ensure(ctx, kind, desired, zzApplyOptions(opts))
	if err != nil {
		return nil, result, err
	}
	return live, result, nil
}

// refuseType fails the pass for a type that has no alias, or several.
func (c *Children) refuseType(desired client.Object, aliases ...string) (client.Object, EnsureResult, error) {
	why := "it has no alias; declare one with +reconcile:ensure"
	if aliases != nil {
		why = "it has several aliases; call Ensure" + strings.Join(aliases, " or Ensure")
	}
	err := fmt.Errorf("ensure %T: %s", desired, why)
	c.fail(err)
	return nil, EnsureResult{Action: EnsureUnchanged}, err
}
