package history

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
)

// cleanUpFinalizer is the owner's own, which its operators remove when they are done.
const cleanUpFinalizer = "example.test/clean-up"

func (f *family) createOwner(o *owner, obj client.Object) {
	f.must(f.Client.Create(f.ctx, obj))
	o.versions = append(o.versions, &ownerVersion{Object: obj, index: len(o.versions), wants: map[want]bool{}})
	o.gone, o.orphaned, o.detached = false, false, false
}

// next adds a copy of the latest version, for the caller to change and store.
func (o *owner) next() *ownerVersion {
	v := *o.latest()
	v.Object, v.index, v.wants = v.DeepCopyObject().(client.Object), len(o.versions), maps.Clone(v.wants)
	o.versions = append(o.versions, &v)
	return &v
}

// toggle switches a child on or off, through the owner's spec or its status.
func (f *family) toggle(h holder, m *member) {
	v, wanted := h.next(), want{h.operator, m}
	v.wants[wanted] = !v.wants[wanted]
	v.revision++
	switch obj := v.Object.(type) {
	case *corev1.ConfigMap:
		v.spec++
		obj.Data = map[string]string{"revision": fmt.Sprint(v.revision)}
		f.must(f.Client.Update(f.ctx, obj))
	case *api.Widget:
		if f.chance(2) {
			obj.Status.Phase = fmt.Sprint(v.revision)
			f.must(f.Client.Status().Update(f.ctx, obj))
		} else {
			v.spec++
			obj.Spec.Size++
			f.must(f.Client.Update(f.ctx, obj))
		}
	}
	f.logf("in version %d (spec %d), %s wants %s: %t", v.index, v.spec, h, m.name(), v.wants[wanted])
}

// advanceDeletion takes one step on an owner's way out, as a user or the garbage collector would. After the last
// one, it creates another owner of the same name.
func (f *family) advanceDeletion(o *owner) {
	v := o.latest()
	switch uid := v.GetUID(); {
	case o.gone:
		f.logf("%s is made anew, as version %d", v.GetName(), len(o.versions))
		obj := o.versions[0].DeepCopyObject().(client.Object)
		obj.SetResourceVersion("")
		obj.SetUID("")
		obj.SetManagedFields(nil)
		f.createOwner(o, obj)
	case !v.terminating():
		f.deleteOwner(o)
	case v.heldBy(metav1.FinalizerOrphanDependents) && !o.orphaned:
		f.logf("the dependents of %s are orphaned", v.GetName())
		for _, m := range f.members {
			f.removeReference(m, uid)
		}
		o.orphaned = true
	case v.heldBy(metav1.FinalizerOrphanDependents):
		f.removeFinalizer(o, metav1.FinalizerOrphanDependents)
	case v.heldBy(metav1.FinalizerDeleteDependents):
		if !f.collect(uid) {
			f.removeFinalizer(o, metav1.FinalizerDeleteDependents)
		}
	default:
		f.removeFinalizer(o, cleanUpFinalizer)
	}
}

func (f *family) deleteOwner(o *owner) {
	policy := pick(f.random, []metav1.DeletionPropagation{metav1.DeletePropagationBackground, metav1.DeletePropagationOrphan, metav1.DeletePropagationForeground})
	cleansUp := f.chance(2)
	f.logf("%s is deleted with the policy %s, after version %d; it has a finalizer: %t", o.latest().GetName(), policy, o.latest().index, cleansUp)
	if cleansUp {
		v := o.next()
		v.SetFinalizers([]string{cleanUpFinalizer})
		f.must(f.Client.Update(f.ctx, v.Object))
	}
	f.must(f.Client.Delete(f.ctx, o.latest().DeepCopyObject().(client.Object), client.PropagationPolicy(policy)))
	if !cleansUp && policy == metav1.DeletePropagationBackground {
		f.sawGone(o)
		return
	}
	v := o.next()
	f.must(f.Client.Get(f.ctx, client.ObjectKeyFromObject(v), v.Object))
	if cleansUp && f.chance(2) { // the last passes ensure nothing
		clear(v.wants)
	}
}

func (f *family) removeFinalizer(o *owner, finalizer string) {
	obj := o.latest().DeepCopyObject().(client.Object)
	f.logf("%s loses the finalizer %s", obj.GetName(), finalizer)
	rest := slices.DeleteFunc(obj.GetFinalizers(), func(name string) bool { return name == finalizer })
	obj.SetFinalizers(rest)
	if f.must(f.Client.Update(f.ctx, obj)); len(rest) == 0 {
		f.sawGone(o)
	} else {
		o.next().Object = obj
	}
}

func (f *family) sawGone(o *owner) {
	f.logf("%s is gone", o.latest().GetName())
	o.gone = true
	f.collect(o.latest().GetUID())
}

// collect deletes the dependents that have no other owner, and reports whether there was any dependent.
func (f *family) collect(uid types.UID) (found bool) {
	for _, m := range f.members {
		live := f.recall(m.desired)
		if !refersTo(live, uid) {
			continue
		}
		f.logf("the garbage collector comes for %s", m.name())
		if found = true; len(object(live).GetOwnerReferences()) == 1 {
			f.remove(m)
		} else {
			f.removeReference(m, uid)
		}
	}
	return found
}

func (f *family) removeReference(m *member, uid types.UID) {
	if doc := f.recall(m.desired); refersTo(doc, uid) {
		live := object(doc)
		live.SetOwnerReferences(slices.DeleteFunc(live.GetOwnerReferences(), func(ref metav1.OwnerReference) bool { return ref.UID == uid }))
		f.must(f.Client.Update(f.ctx, live))
		m.lostReferences(func(lost types.UID) bool { return lost == uid })
	}
}
