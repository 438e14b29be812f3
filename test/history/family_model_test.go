package history

import (
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// owner has each version of each object that has had one name.
type owner struct {
	versions []*ownerVersion
	// gone says that the latest version has been deleted, and orphaned that its dependents have lost their references.
	gone, orphaned bool
	// detached says that some child has lost its reference to the latest version, by the orphan policy or by hand.
	detached bool
}

type ownerVersion struct {
	client.Object
	// index is the position among all versions. spec counts the changes outside the status and the metadata, and
	// revision counts all changes to what is wanted.
	index, spec, revision int
	wants                 map[want]bool
}

type want struct {
	*operator
	*member
}

func (o *owner) latest() *ownerVersion { return o.versions[len(o.versions)-1] }

// onServer returns the latest version of the object that a view shows, or nil if that object is gone.
func (o *owner) onServer(view *ownerVersion) *ownerVersion {
	if o.gone || o.latest().GetUID() != view.GetUID() {
		return nil
	}
	return o.latest()
}

func (v *ownerVersion) terminating() bool { return v.GetDeletionTimestamp() != nil }

func (v *ownerVersion) heldBy(finalizer string) bool {
	return v.terminating() && slices.Contains(v.GetFinalizers(), finalizer)
}

func (v *ownerVersion) barsCreation() bool {
	return v.heldBy(metav1.FinalizerOrphanDependents) || v.heldBy(metav1.FinalizerDeleteDependents)
}

// operator is a controller with an Ensurer and a cache.
type operator struct {
	*kinds.Ensurer
	*identity
	title string
	// state is the one that its cache shows, and seen the version of each owner.
	state int
	seen  map[*owner]int
}

// identity is a manager, under its present name and any former one. Operators without a name share one.
type identity struct {
	name    string
	former  string
	renamed bool
}

// holder is an operator at work for one owner.
type holder struct {
	*operator
	*owner
}

func (h holder) String() string {
	return fmt.Sprintf("%s (%q) for %s", h.title, h.name, h.latest().GetName())
}

// holding is what a child label says: that a manager ensured the object for one owner of a name.
type holding struct {
	*identity
	*owner
	uid types.UID
}

// member is an object that may be a child.
type member struct {
	desired client.Object
	// boss ensures it as its controller, and the other owners share it. A private one is the boss's alone, and shows
	// the boss's revision.
	boss            *owner
	private, exempt bool
	presence
}

// presence is what the model knows of the object that has a member's name now.
type presence struct {
	// held has those that have written it and not released it, each with the owner's version that it last wrote for.
	held map[holding]int
	// lapsed has those whose owner reference someone has removed.
	lapsed map[holding]bool
	// theirs says that it is taken over. A copy and a stranger's object have not been written by a manager.
	theirs, copied, stranger bool
	// vouched is the owner to which a stranger made it refer.
	vouched types.UID
	// loose says that it has rightly outlived its last holder.
	loose bool
}

func (m *member) forget() { m.presence = presence{held: map[holding]int{}, lapsed: map[holding]bool{}} }

func (m *member) name() string { return m.desired.GetName() }

func (m *member) holds(h holding) bool {
	_, held := m.held[h]
	return held
}

// mayRefer reports whether Kubernetes allows the object a reference to an owner.
func (m *member) mayRefer(o *owner) bool {
	return m.desired.GetNamespace() == o.latest().GetNamespace()
}

// isChildOf reports whether any manager holds it for the owner with a UID.
func (m *member) isChildOf(uid types.UID) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(m.held)), func(h holding) bool { return h.uid == uid })
}

// writtenFor returns the index of the newest version of an owner that it was written for.
func (m *member) writtenFor(o *owner) (index int) {
	for h, written := range m.held {
		if h.owner == o {
			index = max(index, written)
		}
	}
	return index
}

// abandoned reports whether it has the child label of an owner that is gone, which nothing shows to be dead.
func (m *member) abandoned() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(m.held)), func(h holding) bool { return h.gone || h.latest().GetUID() != h.uid })
}

// lostReferences notes that the object now refers to none of the owners that lost chooses.
func (m *member) lostReferences(lost func(types.UID) bool) {
	for h := range m.held {
		if m.mayRefer(h.owner) && lost(h.uid) {
			delete(m.held, h)
			m.lapsed[h], h.detached = true, h.detached || h.uid == h.latest().GetUID()
		}
	}
	m.loose = len(m.held) == 0
}

// gainedHolder notes that a call of Ensure has written the object.
func (m *member) gainedHolder(h holding, index int) {
	for other := range m.lapsed {
		if other.uid == h.uid { // the reference is back
			delete(m.lapsed, other)
			m.held[other] = 0
		}
	}
	maps.DeleteFunc(m.held, func(other holding, _ int) bool { return other.identity == h.identity && other.owner == h.owner })
	m.held[h], m.copied, m.stranger, m.loose = index, false, false, false
	if m.vouched == h.uid {
		m.vouched = ""
	}
}

func refersTo(doc cases.Document, uid types.UID) bool {
	return slices.ContainsFunc((&unstructured.Unstructured{Object: doc}).GetOwnerReferences(), func(ref metav1.OwnerReference) bool { return ref.UID == uid })
}
