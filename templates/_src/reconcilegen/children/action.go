package children

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/owner"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// action is what Prune does with an object that the pass has not asked for.
type action string

const (
	leave   action = "leave"
	release action = "release"
	remove  action = "delete"
)

// ties has the facts that decide an action.
type ties struct {
	// child says that the object has the owner's label beside the manager's record, and that these are no copies.
	child       bool
	terminating bool
	holdsData   bool
	// orphaned says that the owner is being deleted without its children.
	orphaned bool
	// referenced says that the object refers to the owner, and detached that someone has removed that reference.
	referenced, detached bool
	// labelled says that it is also the child of another owner or manager, and sameManager and sameOwner whose.
	labelled, sameManager, sameOwner bool
	// owned says that it refers to another owner, controlled that this is its controller, and managed that another manager holds it.
	owned, controlled, managed bool
}

func (t ties) action() action {
	switch {
	case !t.child, t.terminating, t.holdsData, t.orphaned:
		return leave
	case t.labelled:
		return release
	case t.detached, t.controlled && !t.referenced:
		return leave
	case t.owned, t.managed:
		return release
	}
	return remove
}

// tiesOf reads the facts from an object.
func (p *Pass) tiesOf(kind *request.Kind, known *kindInfo, id childID, obj client.Object) (t ties) {
	manager, label := p.tracker.Manager, p.labelOf(id)
	rec := manager.Read(obj)
	if !rec.Has(label) {
		return t
	}
	t.child = rec.Listed() && !ownership.Read(ownership.Object{Object: obj, Root: kind.Layout.Root(), Manager: manager, Record: rec}).Replaced
	t.terminating, t.orphaned = obj.GetDeletionTimestamp() != nil, p.family.orphaned.Load()
	if _, untyped := obj.(runtime.Unstructured); !untyped { // the read before a deletion is typed
		t.holdsData = slices.ContainsFunc(known.holdsData, func(holds func(client.Object) bool) bool { return holds(obj) })
	}
	for _, ref := range obj.GetOwnerReferences() {
		if owner.Same(ref, p.Owner.Ref) {
			t.referenced = true
		} else {
			t.owned, t.controlled = true, t.controlled || ref.Controller != nil && *ref.Controller
		}
	}
	t.detached = p.Owner.CanOwn(id.name.Namespace) && !t.referenced

	// lapsed says for each manager with labels whether all its owners are gone.
	lapsed := map[string]bool{}
	for other := range record.ChildLabels(rec.Labels) {
		switch _, seen := lapsed[other.Manager()]; {
		case other == label || !label.SameChild(other):
		case !other.Lapsed(obj):
			t.labelled, lapsed[other.Manager()] = true, false
			t.sameManager, t.sameOwner = t.sameManager || other.Manager() == label.Manager(), t.sameOwner || other.Owner() == label.Owner()
		case !seen:
			lapsed[other.Manager()] = true
		}
	}
	for name := range rec.Managers {
		t.managed = t.managed || name != manager.Name && !lapsed[record.ManagerPrefix(name)]
	}
	return t
}
