package reconcilegen

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

func (c *call) setOwners() error {
	if c.sharers != nil {
		shared := &metav1.ObjectMeta{Namespace: c.given.GetNamespace()}
		for _, owner := range c.sharers {
			if err := controllerutil.SetOwnerReference(owner, shared, c.client.Scheme()); err != nil {
				return err
			}
		}
		c.shared = shared.OwnerReferences
	}
	if c.owner == nil {
		return nil
	}
	return c.setController(c.given)
}

// setController makes the owner obj's controller, without writing to memory that obj may share.
func (c *call) setController(obj client.Object) error {
	obj.SetOwnerReferences(slices.Clone(obj.GetOwnerReferences()))
	return controllerutil.SetControllerReference(c.owner, obj, c.client.Scheme())
}

// checkController refuses an object that has another controller than the desired one.
func (c *call) checkController(live client.Object) error {
	have, want := metav1.GetControllerOfNoCopy(live), metav1.GetControllerOfNoCopy(c.desired)
	if have != nil && want != nil && !sameOwner(*have, *want) {
		return &controllerutil.AlreadyOwnedError{Object: live, Owner: *have}
	}
	return nil
}

func (c *call) hasController(obj client.Object) bool {
	return c.owner == nil || metav1.GetControllerOfNoCopy(obj) != nil
}

// aim sets desired for the live object, which may be nil. A call that shares an object keeps the controller
// that this manager gave it in another owner's call.
func (c *call) aim(live client.Object) {
	c.desired, c.desiredSum, c.normal = c.given, 0, nil
	if live != nil && (c.shared != nil || c.label.Key != "") && metav1.GetControllerOfNoCopy(c.given) == nil {
		if controller := metav1.GetControllerOfNoCopy(live); controller != nil && !refersTo(c.shared, *controller) &&
			record.Of(live).Managers[c.manager].ListsOwner(*controller) {
			c.desired = c.kind.Shallow(c.given)
			c.desired.SetOwnerReferences(append(slices.Clone(c.given.GetOwnerReferences()), *controller))
		}
	}
	c.aimed = c.desired
	c.sumKeys()
}

// addShared adds the shared references that obj lacks, without writing to memory that it may share.
func (c *call) addShared(obj client.Object) {
	for _, owner := range c.shared {
		if owners := obj.GetOwnerReferences(); !refersTo(owners, owner) {
			obj.SetOwnerReferences(append(slices.Clone(owners), owner))
		}
	}
}

func refersTo(owners []metav1.OwnerReference, owner metav1.OwnerReference) bool {
	return slices.ContainsFunc(owners, func(other metav1.OwnerReference) bool { return sameOwner(other, owner) })
}

// sameOwner goes by the name too, as the fake client's objects have no UID.
func sameOwner(a, b metav1.OwnerReference) bool {
	return a.UID == b.UID && a.Kind == b.Kind && a.Name == b.Name
}

func (c *call) readWriters(d *draft) *ownership.Owners {
	w := &ownership.Owners{Views: []*layout.View{layout.NewView(d.liveDoc), layout.NewView(d.mergedDoc)}}
	rec := c.root().Member("metadata").Member("annotations").Member(record.Annotation)
	// The keeper is a stranger that wrote the record: a release without a field manager, or a client that copied it.
	var keeper, largest *ownership.FieldSet
	ensured := false
	for _, entry := range d.read.GetManagedFields() {
		if entry.Subresource == "status" {
			continue
		}
		set := &ownership.FieldSet{Manager: entry.Manager, Writer: ownership.Other, Opened: map[string]ownership.FieldLevel{}}
		if entry.FieldsV1 != nil {
			text, _ := entry.FieldsV1.MarshalJSON() // without it the entry claims nothing
			set.Fields = jsondoc.Compact(string(text))
		}
		switch prefix, _, _ := strings.Cut(entry.Manager, "/"); {
		case entry.Manager == ownership.FieldManager(c.manager):
			set.Writer, ensured = ownership.Self, true
		case prefix == ownership.FieldManagerPrefix:
			set.Writer, ensured = ownership.Peer, true
			for name, peer := range d.record.Managers {
				if ownership.FieldManager(name) == entry.Manager {
					set.Peer = peer
				}
			}
		case entry.Manager == "before-first-apply", entry.Manager == "ancient-changes": // the server's own catch-alls
			set.Writer = ownership.Untracked
		}
		if claim, whole := set.At(rec, nil); claim != jsondoc.Absent && !whole {
			if w.RecordMissing = d.record.Text == ""; set.Writer == ownership.Other && len(d.record.Managers) > 0 {
				keeper = set
			}
		}
		if w.Entries = append(w.Entries, set); largest == nil || len(set.Fields) > len(largest.Fields) {
			largest = set
		}
	}
	switch {
	case keeper != nil && d.record.PredatesFieldManagers():
		w.Author = keeper.Manager
	case keeper != nil && keeper == largest:
		w.Author, w.Replaced = keeper.Manager, true
	case !ensured && largest != nil:
		w.Author = largest.Manager
	default:
		w.Author = d.record.Author
	}
	for _, set := range w.Entries {
		// What a copy has kept of Ensure's entries is about the old object.
		if set.Writer == ownership.Other && set.Manager == w.Author || w.Replaced && set.Writer != ownership.Other {
			set.Writer = ownership.Author
		}
	}
	return w
}
