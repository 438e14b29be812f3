package reconcilegen

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// pruneAction is what Prune does with an object that the pass has not asked for.
type pruneAction int

const (
	pruneLeave pruneAction = iota
	pruneRelease
	pruneDelete
)

// childOwnership has the facts that decide a farewell.
type childOwnership struct {
	// child says that the object has the owner's tag beside the manager's record, and that these are no copies.
	child       bool
	terminating bool
	// orphaned says that the owner is being deleted without this dependent.
	orphaned bool
	// referenced says that the object refers to the owner, and controlled that another owner controls it.
	referenced, controlled bool
	// tagged says that it is also the child of another owner or manager, and sameManager and sameOwner whose.
	tagged, sameManager, sameOwner bool
	// owned says that it refers to another owner, and managed that another manager holds it.
	owned, managed bool
}

func (p childOwnership) farewell() pruneAction {
	switch {
	case !p.child, p.terminating, p.orphaned, p.controlled && !p.referenced && !p.tagged:
		return pruneLeave
	case p.tagged, p.owned, p.managed:
		return pruneRelease
	}
	return pruneDelete
}

// partingOf reads the facts from an object's metadata.
func (c *Children) partingOf(call *call, child childID, obj, owner client.Object) (p childOwnership) {
	tag := c.tagOf(child)
	if !tag.IsOn(obj) {
		return p
	}
	rec := record.Of(obj)
	_, listed := rec.Managers[call.manager]
	p.child = listed && !call.readWriters(&draft{read: obj, record: rec}).Replaced
	p.terminating = obj.GetDeletionTimestamp() != nil
	for _, ref := range obj.GetOwnerReferences() {
		if sameOwner(ref, c.ref) {
			p.referenced = true
		} else {
			p.owned, p.controlled = true, p.controlled || ref.Controller != nil && *ref.Controller
		}
	}
	p.orphaned = owner.GetDeletionTimestamp() != nil && c.mayRefer(child) &&
		(!p.referenced || slices.Contains(owner.GetFinalizers(), metav1.FinalizerOrphanDependents))

	// lapsed says for each manager with tags whether all its owners are gone.
	lapsed, name := map[string]bool{}, record.DigestName(child.kind, child.name)
	for key, value := range rec.Labels {
		other := record.Label{Key: key, Value: value}
		switch _, seen := lapsed[other.Manager()]; {
		case other == tag || !strings.HasPrefix(value, name):
		case !other.Lapsed(obj):
			p.tagged, lapsed[other.Manager()] = true, false
			p.sameManager, p.sameOwner = p.sameManager || other.Manager() == tag.Manager(), p.sameOwner || key[len(other.Manager()):] == tag.Key[len(tag.Manager()):]
		case !seen:
			lapsed[other.Manager()] = true
		}
	}
	for manager := range rec.Managers {
		p.managed = p.managed || manager != call.manager && !lapsed[tagsOfManager(manager)]
	}
	return p
}

// released returns a shallow copy of a child without what ties it to the owner. Where only other managers are left,
// this one's entry goes too, with its labels, annotations and finalizers. Keys further in stay, or pods would restart.
func (c *Children) released(call *call, obj client.Object, p childOwnership) client.Object {
	rec, keepRef := record.Of(obj), p.sameOwner
	for name, entry := range rec.Managers {
		keepRef = keepRef || name != call.manager && entry.ListsOwner(c.ref)
	}
	own := rec.Managers[call.manager]
	if p.managed && !p.sameManager {
		keys, gone := rec.Released(call.manager, nil), record.Keys{}
		for _, path := range []string{"metadata.labels", "metadata.annotations", "metadata.finalizers"} {
			gone[path] = keys[path]
		}
		obj, own = call.decode(gone.Remove(call.root(), call.encode(obj))), record.Entry{}
	} else if own.ListsOwner(c.ref) {
		own.Keys = own.Keys.Without(record.Keys{record.OwnersPath: {record.OwnerKey(c.ref)}})
	}
	delete(rec.Labels, c.tag.Key)
	obj = call.withRecord(obj, rec.With(call.manager, own), rec.Labels)
	if !keepRef {
		obj.SetOwnerReferences(slices.DeleteFunc(slices.Clone(obj.GetOwnerReferences()), func(ref metav1.OwnerReference) bool { return sameOwner(ref, c.ref) }))
	}
	return obj
}
