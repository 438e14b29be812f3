package ensure

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// zzUnservedAge is for how long a kind that the cluster does not serve is not asked for again, unless it is ensured.
const zzUnservedAge = 5 * time.Minute

// zzChildMemory is what an Ensurer keeps from pass to pass.
type zzChildMemory struct {
	// kinds has a *zzChildKind for each *zzKind.
	kinds sync.Map
	// families goes by the owner's tag, and loose has the tags that Prune has taken off.
	families zzStore[zzTag, *zzFamily]
	loose    zzStore[zzTag, bool]
	// index returns the field by which a cache finds the children of a kind, if any.
	index func(ctx context.Context, known *zzChildKind, kind *zzKind) (field string, err error)
}

func zzChildMemoryOf(e *Ensurer) *zzChildMemory {
	if e.memory.children.Load() == nil {
		e.memory.children.CompareAndSwap(nil, &zzChildMemory{})
	}
	return e.memory.children.Load().(*zzChildMemory)
}

// zzChildKind is what an Ensurer has found out about the kind of an alias.
type zzChildKind struct {
	gvk schema.GroupVersionKind
	// pruned says that no alias of the kind, in any version, exempts it.
	pruned bool
	// served is set once the scope is known, and unserved is when the cluster last lacked the kind.
	served   atomic.Pointer[meta.RESTScopeName]
	unserved atomic.Pointer[time.Time]
	// indexed is set once the cache has an index for the kind, and tagged once that has met with a tag.
	indexed, tagged atomic.Bool
}

func (c *Children) kindOf(kind *zzKind) (*zzChildKind, error) {
	known, found := c.memory.kinds.Load(kind)
	if !found {
		gvk, err := c.ensurer.client.GroupVersionKindFor(kind.shallow(nil))
		if err != nil {
			return nil, err
		}
		learnt := &zzChildKind{gvk: gvk, pruned: true}
		for _, alias := range c.aliases {
			if other, err := c.ensurer.client.GroupVersionKindFor(alias.kind.shallow(nil)); err == nil && other.GroupKind() == gvk.GroupKind() {
				learnt.pruned = learnt.pruned && alias.pruned
			}
		}
		known, _ = c.memory.kinds.LoadOrStore(kind, learnt)
	}
	return known.(*zzChildKind), nil
}

// scope is empty for a kind that the client cannot map, as the fake client can none.
func (k *zzChildKind) scope(c client.Client) (meta.RESTScopeName, error) {
	k.unserved.Store(nil)
	if scope := k.served.Load(); scope != nil {
		return *scope, nil
	}
	mapping, err := c.RESTMapper().RESTMapping(k.gvk.GroupKind(), k.gvk.Version)
	if meta.IsNoMatchError(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	scope := mapping.Scope.Name()
	k.served.Store(&scope)
	return scope, nil
}

func (k *zzChildKind) lacking() bool {
	since := k.unserved.Load()
	return since != nil && time.Since(*since) < zzUnservedAge
}

// zzFamily has the children that an Ensurer has ensured for one owner and not yet pruned. A cache may not show them yet.
type zzFamily struct {
	mu       sync.Mutex
	children map[zzChild]zzMember
	// complete says that the indexed kinds have no other child. A listing sets it, and the index clears it.
	complete atomic.Bool
}

type zzMember struct {
	kind *zzKind
	// tag is the value of the child's tag.
	tag string
}

func (m *zzChildMemory) familyOf(tag zzTag) *zzFamily {
	family := m.families.load(tag)
	if family == nil {
		family = &zzFamily{children: map[zzChild]zzMember{}}
		m.families.put(tag, family)
	}
	return family
}

// notice takes note of a tag that a cache is about to show, or to show no longer.
func (m *zzChildMemory) notice(child zzChild, tag zzTag) {
	if family := m.families.load(tag.family()); family != nil && family.member(child).kind == nil {
		family.complete.Store(false)
	}
}

func (f *zzFamily) member(child zzChild) zzMember {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.children[child]
}

func (f *zzFamily) add(child zzChild, member zzMember) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.children[child] = member
}

// remove leaves it to the next listing whether the object is still a child.
func (f *zzFamily) remove(child zzChild) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.children, child)
	f.complete.Store(false)
}

func (f *zzFamily) size() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.children)
}

// except returns the children whose tags are not wanted.
func (f *zzFamily) except(wanted map[string]bool) map[zzChild]*zzKind {
	f.mu.Lock()
	defer f.mu.Unlock()
	rest := map[zzChild]*zzKind{}
	for child, member := range f.children {
		if !wanted[member.tag] {
			rest[child] = member.kind
		}
	}
	return rest
}
