package reconcilegen

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/owner"
)

// A controller's reference is a part of desired. A shared one is not, and so is no owned key that the next owner's call
// would give up. It is added to each write.

func (c *call) setOwners() error {
	if c.sharers != nil {
		shared := &metav1.ObjectMeta{Namespace: c.given.GetNamespace()}
		for _, sharer := range c.sharers {
			if err := controllerutil.SetOwnerReference(sharer, shared, c.ensurer.client.API.Scheme()); err != nil {
				return err
			}
		}
		c.shared = shared.OwnerReferences
	}
	if c.controller == nil {
		return nil
	}
	return c.setController(c.given)
}

// setController gives obj its controller, without writing to memory that obj may share.
func (c *call) setController(obj client.Object) error {
	obj.SetOwnerReferences(slices.Clone(obj.GetOwnerReferences()))
	return controllerutil.SetControllerReference(c.controller, obj, c.ensurer.client.API.Scheme())
}

// checkController refuses an object that has another controller than the desired one.
func (c *call) checkController(live client.Object) error {
	have, want := metav1.GetControllerOfNoCopy(live), metav1.GetControllerOfNoCopy(c.desired)
	if have != nil && want != nil && !owner.Same(*have, *want) {
		return &controllerutil.AlreadyOwnedError{Object: live, Owner: *have}
	}
	return nil
}

func (c *call) hasController(obj client.Object) bool {
	return c.controller == nil || metav1.GetControllerOfNoCopy(obj) != nil
}

// aim sets desired for the live object, which may be nil. A call that shares an object keeps the controller that this
// manager gave it in another owner's call.
func (c *call) aim(live client.Object) error {
	c.desiredSum, c.normal = 0, nil
	if err := c.complete(live); err != nil {
		return err
	}
	if live != nil && (c.shared != nil || c.parent != nil) && metav1.GetControllerOfNoCopy(c.desired) == nil {
		if controller := metav1.GetControllerOfNoCopy(live); controller != nil && owner.Index(c.shared, *controller) < 0 &&
			c.ensurer.manager.Read(live).Own().ListsOwner(*controller) {
			c.desired = c.kind.shallow(c.desired)
			c.desired.SetOwnerReferences(append(slices.Clone(c.desired.GetOwnerReferences()), *controller))
		}
	}
	c.aimed = c.desired
	c.sumKeys()
	return nil
}

// addShared gives obj the shared references, without writing to memory that it may share.
func (c *call) addShared(obj client.Object) {
	for _, ref := range c.shared {
		refs := slices.Clone(obj.GetOwnerReferences())
		if i := owner.Index(refs, ref); i >= 0 {
			refs[i].APIVersion = ref.APIVersion // the garbage collector cannot follow one that is no longer served
		} else {
			refs = append(refs, ref)
		}
		obj.SetOwnerReferences(refs)
	}
}

// hasShared reports whether obj has a shared reference as addShared leaves it.
func hasShared(obj client.Object, ref metav1.OwnerReference) bool {
	i := owner.Index(obj.GetOwnerReferences(), ref)
	return i >= 0 && obj.GetOwnerReferences()[i].APIVersion == ref.APIVersion
}
