package reconcilegen

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/expiring"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// unservedAge is for how long a kind that the cluster does not serve is not asked for again, unless it is ensured.
const unservedAge = 5 * time.Minute

// childMemory is what an Ensurer keeps from pass to pass.
type childMemory struct {
	// kinds has a *childKind for each *Kind.
	kinds sync.Map
	// families goes by the owner's tag, and loose has the tags that Prune has taken off.
	families expiring.Map[record.Label, *familyRecord]
	loose    expiring.Map[record.Label, bool]
	// index returns the field by which a cache finds the children of a kind, if any.
	index func(ctx context.Context, known *childKind, kind *Kind) (field string, err error)
}

func childMemoryOf(e *Ensurer) *childMemory {
	if e.memory.children.Load() == nil {
		e.memory.children.CompareAndSwap(nil, &childMemory{})
	}
	return e.memory.children.Load().(*childMemory)
}

// childKind is what an Ensurer has found out about the kind of an alias.
type childKind struct {
	gvk schema.GroupVersionKind
	// pruned says that no alias of the kind, in any version, exempts it.
	pruned bool
	// served is set once the scope is known, and unserved is when the cluster last lacked the kind.
	served   atomic.Pointer[meta.RESTScopeName]
	unserved atomic.Pointer[time.Time]
	// indexed is set once the cache has an index for the kind, and tagged once that has met with a tag.
	indexed, tagged atomic.Bool
}

func (c *Children) kindOf(kind *Kind) (*childKind, error) {
	known, found := c.memory.kinds.Load(kind)
	if !found {
		gvk, err := c.ensurer.client.GroupVersionKindFor(kind.Shallow(nil))
		if err != nil {
			return nil, err
		}
		learnt := &childKind{gvk: gvk, pruned: true}
		for _, alias := range c.aliases {
			if other, err := c.ensurer.client.GroupVersionKindFor(alias.Kind.Shallow(nil)); err == nil && other.GroupKind() == gvk.GroupKind() {
				learnt.pruned = learnt.pruned && alias.Pruned
			}
		}
		known, _ = c.memory.kinds.LoadOrStore(kind, learnt)
	}
	return known.(*childKind), nil
}

// scope is empty for a kind that the client cannot map, as the fake client can none.
func (k *childKind) scope(c client.Client) (meta.RESTScopeName, error) {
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

func (k *childKind) lacking() bool {
	since := k.unserved.Load()
	return since != nil && time.Since(*since) < unservedAge
}

// familyRecord has the children that an Ensurer has ensured for one owner and not yet pruned. A cache may not show them yet.
type familyRecord struct {
	mu       sync.Mutex
	children map[childID]familyMember
	// complete says that the indexed kinds have no other child. A listing sets it, and the index clears it.
	complete atomic.Bool
}

type familyMember struct {
	kind *Kind
	// tag is the value of the child's tag.
	tag string
}

func (m *childMemory) familyOf(tag record.Label) *familyRecord {
	family := m.families.Load(tag)
	if family == nil {
		family = &familyRecord{children: map[childID]familyMember{}}
		m.families.Put(tag, family)
	}
	return family
}

// notice takes note of a tag that a cache is about to show, or to show no longer.
func (m *childMemory) notice(child childID, tag record.Label) {
	if family := m.families.Load(tag.Family()); family != nil && family.member(child).kind == nil {
		family.complete.Store(false)
	}
}

func (f *familyRecord) member(child childID) familyMember {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.children[child]
}

func (f *familyRecord) add(child childID, member familyMember) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.children[child] = member
}

// remove leaves it to the next listing whether the object is still a child.
func (f *familyRecord) remove(child childID) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.children, child)
	f.complete.Store(false)
}

func (f *familyRecord) size() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.children)
}

// except returns the children whose tags are not wanted.
func (f *familyRecord) except(wanted map[string]bool) map[childID]*Kind {
	f.mu.Lock()
	defer f.mu.Unlock()
	rest := map[childID]*Kind{}
	for child, member := range f.children {
		if !wanted[member.tag] {
			rest[child] = member.kind
		}
	}
	return rest
}
