package reconcilegen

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
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// Children is one pass over the children of one owner. It is safe for concurrent use.
type Children struct {
	ensurer *Ensurer
	memory  *childMemory
	aliases []ChildAlias
	owner   client.Object
	// ref refers to the owner, and tag has the part of its children's tags that they have in common.
	ref    metav1.OwnerReference
	tag    record.Label
	family *familyRecord

	// calls lets Prune wait for those under way.
	calls sync.RWMutex
	mu    sync.Mutex
	// wanted has the tag values of the children that this pass has asked for, and failed its first error.
	wanted map[string]bool
	failed error
}

// ChildAlias is an alias that Children ensures.
type ChildAlias struct {
	Kind   *Kind
	Pruned bool
}

// childID names an object, whatever its version and alias.
type childID struct {
	kind schema.GroupKind
	name client.ObjectKey
}

func NewChildren(e *Ensurer, owner client.Object, aliases []ChildAlias) *Children {
	c := &Children{ensurer: e, memory: childMemoryOf(e), aliases: aliases, owner: owner}
	if owner == nil || owner.GetName() == "" {
		c.failed = errors.New("the owner has no name")
		return c
	}
	gvk, err := e.client.GroupVersionKindFor(owner)
	if c.failed = err; err != nil {
		return c
	}
	c.ref = metav1.OwnerReference{Kind: gvk.Kind, Name: owner.GetName(), UID: owner.GetUID()}
	c.tag = record.Label{
		Key:   tagsOfManager(e.manager) + record.DigestName(gvk.GroupKind(), client.ObjectKeyFromObject(owner)),
		Value: "." + record.DigestText(string(owner.GetUID())),
	}
	c.family = c.memory.familyOf(c.tag)
	c.wanted = make(map[string]bool, c.family.size())
	return c
}

func tagsOfManager(manager string) string {
	return record.LabelPrefix + record.DigestText(manager) + "."
}

func (c *Children) tagOf(child childID) record.Label {
	referring := ""
	if c.mayRefer(child) {
		referring = record.Referring
	}
	return record.Label{Key: c.tag.Key, Value: record.DigestName(child.kind, child.name) + c.tag.Value + referring}
}

// mayRefer reports whether Kubernetes allows a child to refer to the owner.
func (c *Children) mayRefer(child childID) bool {
	return c.owner.GetNamespace() == "" || c.owner.GetNamespace() == child.name.Namespace
}

func (c *Children) isOwner(obj client.Object) bool {
	gvk, err := c.ensurer.client.GroupVersionKindFor(obj)
	return err == nil && obj.GetNamespace() == c.owner.GetNamespace() &&
		sameOwner(c.ref, metav1.OwnerReference{Kind: gvk.Kind, Name: obj.GetName(), UID: obj.GetUID()})
}

// Ensure ensures a child. If that does not succeed, even by a panic, the pass has failed.
func (c *Children) Ensure(ctx context.Context, kind *Kind, desired client.Object, opts []EnsureOption) (live client.Object, result EnsureResult, err error) {
	c.calls.RLock()
	defer c.calls.RUnlock()
	err = errors.New("it panicked")
	defer func() { c.fail(err) }()
	return c.ensureChild(ctx, c.ensurer.newCall(kind, desired, opts))
}

func (c *Children) ensureChild(ctx context.Context, call *call) (client.Object, EnsureResult, error) {
	if err := c.enlist(call); err != nil {
		return nil, EnsureResult{Action: EnsureUnchanged}, fmt.Errorf("ensure %s %q: %w", call.kind.Name, call.given.GetName(), err)
	}
	call.fresh = c.memory.loose.Load(call.label)
	live, result, err := call.finish(ctx)
	if call.fresh && (err == nil || call.caughtUp) && call.dryRun == nil {
		c.memory.loose.Drop(call.label)
	}
	return live, result, err
}

// enlist notes that the call's object is wanted, and sets the options that make it a child.
func (c *Children) enlist(call *call) error {
	if c.family == nil {
		return c.failed
	}
	if call.owner != nil && !c.isOwner(call.owner) {
		return errors.New("WithOwner names another owner than Children; remove it, or write WithSharedOwner")
	}
	known, err := c.kindOf(call.kind)
	if err != nil {
		return err
	}
	switch scope, err := known.scope(c.ensurer.client); {
	case err != nil:
		return err
	case scope == meta.RESTScopeNameRoot:
		call.given.SetNamespace("")
	case scope == meta.RESTScopeNameNamespace && call.given.GetNamespace() == "":
		return errors.New("desired has no namespace")
	}

	child := childID{known.gvk.GroupKind(), client.ObjectKeyFromObject(call.given)}
	member := c.family.member(child)
	if call.label = (record.Label{Key: c.tag.Key, Value: member.tag}); member.kind != call.kind {
		call.label = c.tagOf(child)
		if known.pruned && call.dryRun == nil && child.name.Name != "" {
			c.family.add(child, familyMember{call.kind, call.label.Value})
		}
	}
	if !c.mayRefer(child) {
		call.owner, call.sharers = nil, slices.DeleteFunc(call.sharers, c.isOwner)
	} else if !slices.ContainsFunc(call.sharers, c.isOwner) {
		call.owner = c.owner
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wanted[call.label.Value] = true
	return nil
}

func (c *Children) fail(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failed == nil {
		c.failed = err
	}
}

// EnsureAny is ensure for a caller that does not know the type.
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
	return nil, EnsureResult{Action: EnsureUnchanged}, err
}
