package ensure

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// A controller's reference is a part of desired. A shared one is not, and so is no owned key that the next
// owner's call would give up. It is added to each write.

const zzOwnersPath = "metadata.ownerReferences"

func (c *zzCall) setOwners() error {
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
func (c *zzCall) setController(obj client.Object) error {
	obj.SetOwnerReferences(slices.Clone(obj.GetOwnerReferences()))
	return controllerutil.SetControllerReference(c.owner, obj, c.client.Scheme())
}

// checkController refuses an object that has another controller than the desired one.
func (c *zzCall) checkController(live client.Object) error {
	have, want := metav1.GetControllerOfNoCopy(live), metav1.GetControllerOfNoCopy(c.desired)
	if have != nil && want != nil && !zzSameOwner(*have, *want) {
		return &controllerutil.AlreadyOwnedError{Object: live, Owner: *have}
	}
	return nil
}

func (c *zzCall) hasController(obj client.Object) bool {
	return c.owner == nil || metav1.GetControllerOfNoCopy(obj) != nil
}

// aim sets desired for the live object, which may be nil. A call that shares an object keeps the controller
// that this manager gave it in another owner's call.
func (c *zzCall) aim(live client.Object) {
	c.desired, c.desiredSum, c.wish = c.given, 0, nil
	if live != nil && (c.shared != nil || c.tag.key != "") && metav1.GetControllerOfNoCopy(c.given) == nil {
		if controller := metav1.GetControllerOfNoCopy(live); controller != nil && !zzRefersTo(c.shared, *controller) &&
			zzRecordOf(live).Managers[c.manager].listsOwner(*controller) {
			c.desired = c.kind.shallow(c.given)
			c.desired.SetOwnerReferences(append(slices.Clone(c.given.GetOwnerReferences()), *controller))
		}
	}
	c.aimed = c.desired
	c.sumKeys()
}

func (e zzRecordEntry) listsOwner(owner metav1.OwnerReference) bool {
	return slices.Contains(e.Keys[zzOwnersPath], zzOwnerKey(owner))
}

func zzOwnerKey(owner metav1.OwnerReference) string {
	return (&zzPlace{zzLayoutEntry: zzLayoutEntry{keys: []string{"uid"}}}).itemKey(zzEncodeValue(owner))
}

// addShared adds the shared references that obj lacks, without writing to memory that it may share.
func (c *zzCall) addShared(obj client.Object) {
	for _, owner := range c.shared {
		if owners := obj.GetOwnerReferences(); !zzRefersTo(owners, owner) {
			obj.SetOwnerReferences(append(slices.Clone(owners), owner))
		}
	}
}

func zzRefersTo(owners []metav1.OwnerReference, owner metav1.OwnerReference) bool {
	return slices.ContainsFunc(owners, func(other metav1.OwnerReference) bool { return zzSameOwner(other, owner) })
}

// zzSameOwner goes by the name too, as the fake client's objects have no UID.
func zzSameOwner(a, b metav1.OwnerReference) bool {
	return a.UID == b.UID && a.Kind == b.Kind && a.Name == b.Name
}
