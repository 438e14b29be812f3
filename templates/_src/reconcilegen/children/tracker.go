package children

import (
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/expiring"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// unservedAge is for how long a kind that the cluster does not serve is not asked for again, unless it is ensured.
const unservedAge = 5 * time.Minute

// Tracker is what an Ensurer keeps from pass to pass.
type Tracker struct {
	Client  *request.Client
	Manager record.Manager
	// Index is nil without WithChildIndex.
	Index *Index
	// Pruned has the labels that Prune has taken off. A cache may still show them.
	Pruned expiring.Map[record.Label, bool]

	// kinds has a *kindInfo for each *request.Kind.
	kinds    sync.Map
	families expiring.Map[record.Label, *family]
	// spared has the resourceVersion at which Prune left an object, for a cache that does not show why.
	spared expiring.Map[record.Label, string]
	// nextScan is when the cache is next searched for children that no family has, in Unix nanoseconds.
	nextScan atomic.Int64
}

// kindInfo is what an Ensurer has found out about the kind of an alias.
type kindInfo struct {
	gvk schema.GroupVersionKind
	// pruned says that no alias of the kind, in any version, exempts it.
	pruned bool
	// holdsData has the function of each alias of the type. Nothing on an object says which alias made it.
	holdsData []func(obj client.Object) bool
	// served is set once the scope is known, and unserved is when the cluster last lacked the kind.
	served   atomic.Pointer[meta.RESTScopeName]
	unserved atomic.Pointer[time.Time]
	// indexed is set once the cache has an index for the kind.
	indexed atomic.Bool
}

func (p *Pass) kindOf(kind *request.Kind) (*kindInfo, error) {
	if known, found := p.tracker.kinds.Load(kind); found {
		return known.(*kindInfo), nil
	}
	api := p.tracker.Client.API
	gvk, err := api.GroupVersionKindFor(kind.Shallow(nil))
	if err != nil {
		return nil, err
	}
	info := &kindInfo{gvk: gvk, pruned: true}
	for _, alias := range p.aliases {
		if other, err := api.GroupVersionKindFor(alias.Kind.Shallow(nil)); err == nil && other.GroupKind() == gvk.GroupKind() {
			if info.pruned = info.pruned && alias.Pruned; other == gvk && alias.HoldsData != nil {
				info.holdsData = append(info.holdsData, alias.HoldsData)
			}
		}
	}
	known, _ := p.tracker.kinds.LoadOrStore(kind, info)
	return known.(*kindInfo), nil
}

// scope is empty for a kind that the client cannot map, as the fake client can none.
func (k *kindInfo) scope(c client.Client) (meta.RESTScopeName, error) {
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

func (k *kindInfo) lacking() bool {
	since := k.unserved.Load()
	return since != nil && time.Since(*since) < unservedAge
}

func (t *Tracker) familyOf(label record.Label) *family {
	f := t.families.Load(label)
	if f == nil {
		f = &family{members: map[childID]member{}, labels: map[string]bool{}}
		t.families.Put(label, f)
	}
	return f
}
