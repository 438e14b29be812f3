package ensure

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// zzFarewell is what Prune does with an object that the pass has not asked for.
type zzFarewell int

const (
	zzLeaveAlone zzFarewell = iota
	zzRelease
	zzDelete
)

// zzParting has the facts that decide a farewell.
type zzParting struct {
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

func (p zzParting) farewell() zzFarewell {
	switch {
	case !p.child, p.terminating, p.orphaned, p.controlled && !p.referenced && !p.tagged:
		return zzLeaveAlone
	case p.tagged, p.owned, p.managed:
		return zzRelease
	}
	return zzDelete
}

// partingOf reads the facts from an object's metadata.
func (c *Children) partingOf(call *zzCall, child zzChild, obj, owner client.Object) (p zzParting) {
	tag := c.tagOf(child)
	if !tag.isOn(obj) {
		return p
	}
	record := zzRecordOf(obj)
	_, listed := record.Managers[call.manager]
	p.child = listed && !call.readWriters(&zzDraft{read: obj, record: record}).replaced
	p.terminating = obj.GetDeletionTimestamp() != nil
	for _, ref := range obj.GetOwnerReferences() {
		if zzSameOwner(ref, c.ref) {
			p.referenced = true
		} else {
			p.owned, p.controlled = true, p.controlled || ref.Controller != nil && *ref.Controller
		}
	}
	p.orphaned = owner.GetDeletionTimestamp() != nil && c.mayRefer(child) &&
		(!p.referenced || slices.Contains(owner.GetFinalizers(), metav1.FinalizerOrphanDependents))

	// lapsed says for each manager with tags whether all its owners are gone.
	lapsed, name := map[string]bool{}, zzDigestName(child.kind, child.name)
	for key, value := range record.tags {
		other := zzTag{key, value}
		switch _, seen := lapsed[other.manager()]; {
		case other == tag || !strings.HasPrefix(value, name):
		case !other.lapsed(obj):
			p.tagged, lapsed[other.manager()] = true, false
			p.sameManager, p.sameOwner = p.sameManager || other.manager() == tag.manager(), p.sameOwner || key[len(other.manager()):] == tag.key[len(tag.manager()):]
		case !seen:
			lapsed[other.manager()] = true
		}
	}
	for manager := range record.Managers {
		p.managed = p.managed || manager != call.manager && !lapsed[zzTagsOfManager(manager)]
	}
	return p
}

// released returns a shallow copy of a child without what ties it to the owner. Where only other managers are left,
// this one's entry goes too, with its labels, annotations and finalizers. Keys further in stay, or pods would restart.
func (c *Children) released(call *zzCall, obj client.Object, p zzParting) client.Object {
	record, keepRef := zzRecordOf(obj), p.sameOwner
	for name, entry := range record.Managers {
		keepRef = keepRef || name != call.manager && entry.listsOwner(c.ref)
	}
	own := record.Managers[call.manager]
	if p.managed && !p.sameManager {
		keys, gone := record.released(call.manager, nil), zzOwnedKeys{}
		for _, path := range []string{"metadata.labels", "metadata.annotations", "metadata.finalizers"} {
			gone[path] = keys[path]
		}
		obj, own = call.decode(gone.remove(call.root(), call.encode(obj))), zzRecordEntry{}
	} else if own.listsOwner(c.ref) {
		own.Keys = own.Keys.without(zzOwnedKeys{zzOwnersPath: {zzOwnerKey(c.ref)}})
	}
	delete(record.tags, c.tag.key)
	obj = call.withRecord(obj, record.with(call.manager, own), record.tags)
	if !keepRef {
		obj.SetOwnerReferences(slices.DeleteFunc(slices.Clone(obj.GetOwnerReferences()), func(ref metav1.OwnerReference) bool { return zzSameOwner(ref, c.ref) }))
	}
	return obj
}
