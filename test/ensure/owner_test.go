package ensure

import (
	"testing"
	"testing/synctest"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

// conflicts checks that a call returns a conflict, and stores nothing.
func conflicts[P client.Object](w *world, ensure ensureFunc[P], desired P, opts ...kinds.EnsureOption) {
	w.Helper()
	if _, _, err := try(w, ensure, desired, 0, opts...); !apierrors.IsConflict(err) {
		w.Errorf("got %v, want a conflict", err)
	}
}

// deleting begins the deletion of an owner that its own finalizer holds, and returns it as it then is.
func (w *world) deleting(owner client.Object, policy metav1.DeletionPropagation) client.Object {
	w.Helper()
	w.outside(owner, `/metadata/finalizers: [example.test/children]`)
	w.must(server.Client.Delete(w.ctx, w.stored(owner), client.PropagationPolicy(policy)))
	return w.stored(owner)
}

func (w *world) statefulSet(size string) *appsv1.StatefulSet {
	pods := w.deployment().Spec
	return &appsv1.StatefulSet{ObjectMeta: w.meta(), Spec: appsv1.StatefulSetSpec{
		Selector: pods.Selector, Template: pods.Template,
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: w.claim(size).Spec}},
	}}
}

func TestAnOwnerThatIsBeingDeletedGainsNoChildren(t *testing.T) {
	for _, policy := range []metav1.DeletionPropagation{metav1.DeletePropagationOrphan, metav1.DeletePropagationForeground, metav1.DeletePropagationBackground} {
		w := newNamedWorld(t)
		stale, child, job := w.owner("o"), w.configMap(), w.job()
		expect(w, w.EnsureConfigMap, child, kinds.EnsureCreated, kinds.WithOwner(stale))
		expect(w, w.EnsureJob, job, kinds.EnsureCreated, kinds.WithOwner(stale))
		owner := w.deleting(stale, policy)
		w.outside(child, `/metadata/ownerReferences: null`)
		child.Data["a"] = "2"
		conflicts(w, w.EnsureConfigMap, child, kinds.WithOwner(stale))
		for _, option := range []kinds.EnsureOption{kinds.WithOwner(owner), kinds.WithSharedOwner(owner)} {
			expect(w, w.EnsureConfigMap, child, kinds.EnsureUnchanged, option)
		}
		w.has(child, `/metadata/ownerReferences: null, /data/a: "1"`)

		job.Spec.Template.Spec.Containers[0].Image = "task:2"
		if policy == metav1.DeletePropagationBackground { // only its own finalizer holds it
			expect(w, w.EnsureServiceAccount, w.account("clean-up"), kinds.EnsureCreated, kinds.WithOwner(owner))
			continue
		}
		conflicts(w, w.EnsureServiceAccount, w.account("new"), kinds.WithOwner(owner))
		conflicts(w, w.Children(owner).EnsureClusterRole, w.clusterRole())
		conflicts(w, w.EnsureJob, job, kinds.WithOwner(owner), recreate)
	}
}

func TestAnOutdatedOwnerUndoesNothing(t *testing.T) {
	w := newNamedWorld(t)
	old, before, after := w.owner("o"), w.statefulSet("1Gi"), w.statefulSet("1Gi")
	before.Spec.Replicas, after.Spec.Replicas = new(int32(3)), new(int32(5))
	w.pass(old, before)
	w.patchStatus(old, `{"phase": "Busy"}`) // only the status is newer
	current := w.stored(old)
	w.pass(current, after, w.account("new"))

	for range 2 {
		larger := w.statefulSet("2Gi")
		for _, desired := range []*appsv1.StatefulSet{before, larger} {
			if requests := w.count(func() { conflicts(w, w.EnsureStatefulSet, desired, kinds.WithOwner(old), recreate) }); requests != 0 {
				t.Errorf("sent %d requests", requests)
			}
		}
		pass := w.Children(old)
		expect(w, pass.EnsureStatefulSet, after, kinds.EnsureUnchanged)
		if pruned, err := pass.Prune(w.ctx); pruned != nil || !apierrors.IsConflict(err) {
			t.Errorf("pruned %q with the error %v, want a conflict", names(pruned), err)
		}
		w.restart()
	}
	w.has(after, `/spec/replicas: 5`)
	w.sameLines(w.pass(current, before), "ServiceAccount new")
}

func TestResourceVersionsThatStartAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, ctx: t.Context(), namespace: "ns", requests: &apiserver.Requests{}}
		owner, child := w.account("o"), w.configMap()
		w.client = fake.NewClientBuilder().WithObjects(owner).Build()
		w.restart()
		before := owner.DeepCopy()
		before.ResourceVersion = "5000"
		_, _, err := w.EnsureConfigMap(w.ctx, child, kinds.WithOwner(before))
		w.must(err)
		child.Data["a"] = "2"
		conflicts(w, w.EnsureConfigMap, child, kinds.WithOwner(owner))
		time.Sleep(2 * time.Minute)
		if _, result, err := w.EnsureConfigMap(w.ctx, child, kinds.WithOwner(owner)); err != nil || result.Action != kinds.EnsureUpdated {
			t.Errorf("got %q and %v, want an update, as the server has that very owner", result, err)
		}
	})
}

func TestAPassGoesByTheOwnerAtItsStart(t *testing.T) {
	w := newNamedWorld(t)
	owner, child := w.owner("o"), w.account("wanted-by-now")
	w.pass(owner, child)
	w.outside(owner, `/spec: {size: 9}`)
	pass := w.Children(owner)
	w.must(server.Client.Status().Patch(w.ctx, owner, client.RawPatch(types.MergePatchType, []byte(`{"status": {"phase": "Ready"}}`))))
	if pruned, err := pass.Prune(w.ctx); pruned != nil || !apierrors.IsConflict(err) {
		t.Errorf("pruned %q with the error %v, want a conflict", names(pruned), err)
	}
}

func TestRiskyStepsAskTheServer(t *testing.T) {
	for name, meanwhile := range map[string]func(w *world, owner client.Object){
		"a newer spec": func(w *world, owner client.Object) { w.outside(owner, `/spec: {size: 9}`) },
		"gone":         func(w *world, owner client.Object) { w.must(server.Client.Delete(w.ctx, owner)) },
		"replaced":     func(w *world, owner client.Object) { w.replace(owner, ``) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newNamedWorld(t)
			owner, job, orphan := w.owner("o"), w.job(), w.configMap()
			w.pass(owner, job)
			expect(w, w.EnsureConfigMap, orphan, kinds.EnsureCreated)
			meanwhile(w, owner)
			job.Spec.Template.Spec.Containers[0].Image = "task:2"
			pass, start := w.Children(owner), w.requests.Reads()
			conflicts(w, pass.EnsureJob, job, recreate)
			conflicts(w, pass.EnsureConfigMap, orphan)
			conflicts(w, pass.EnsureClusterRole, w.clusterRole())
			if reads := w.requests.Reads() - start; reads != 4 {
				t.Errorf("sent %d reads, want one for each child and one for the owner", reads)
			}
		})
	}
}

func TestSomeoneElsesObjectIsRefused(t *testing.T) {
	w := newNamedWorld(t)
	owner := w.owner("o")
	theirs := &corev1.Secret{ObjectMeta: w.meta(), StringData: map[string]string{"theirs": "1"}}
	theirs.Labels = map[string]string{"app": "web"}
	w.must(server.Client.Create(w.ctx, theirs))
	desired := &corev1.Secret{ObjectMeta: w.meta(), StringData: map[string]string{"mine": "1"}}
	for _, desired.Labels = range []map[string]string{nil, {"app": "web", "tier": "front"}, {"app": "other"}} {
		for _, option := range []kinds.EnsureOption{kinds.WithOwner(owner), kinds.WithSharedOwner(owner)} {
			_, _, err := try(w, w.EnsureSecret, desired, 0, option)
			w.says(err, "WithAdoption()")
		}
		_, _, err := try(w, w.Children(owner).EnsureSecret, desired, 0)
		w.says(err, "WithAdoption()")
	}
	w.sameLines(w.pass(owner))
	w.has(theirs, `/data: {theirs: MQ==}`)
	expect(w, w.EnsureSecret, desired, kinds.EnsureUpdated, kinds.WithOwner(owner), kinds.WithAdoption())

	labelled, referring := w.account("labelled"), w.account("referring")
	labelled.Labels = map[string]string{"app": "web"}
	w.must(server.Client.Create(w.ctx, labelled.DeepCopy()))
	made := referring.DeepCopy()
	w.must(controllerutil.SetControllerReference(owner, made, server.Scheme))
	w.must(server.Client.Create(w.ctx, made))
	w.pass(owner, labelled, referring)
	w.sameLines(w.pass(owner), "ServiceAccount labelled", "ServiceAccount referring")
}

func TestASharedReferenceFollowsItsOwnersVersion(t *testing.T) {
	w := newWorld(t)
	owner, child := w.owner("o"), w.configMap()
	expect(w, w.EnsureConfigMap, child, kinds.EnsureCreated, kinds.WithSharedOwner(owner))
	w.outside(child, `/metadata/ownerReferences/0/apiVersion: ensure.example.test/v1alpha1`)
	expect(w, w.EnsureConfigMap, child, kinds.EnsureUpdated, kinds.WithSharedOwner(owner))
	w.has(child, `/metadata/ownerReferences/0/apiVersion: ensure.example.test/v1, /metadata/ownerReferences/1: null`)
}

func TestAnOwnerThatWasNeverStored(t *testing.T) {
	w := &world{T: t, ctx: t.Context(), namespace: "ns", manager: "operator"}
	owner, job, labelled := w.widget(), w.job(), w.account("labelled")
	labelled.Labels = map[string]string{"app": "web"}
	w.client = fake.NewClientBuilder().WithScheme(server.Scheme).WithObjects(labelled.DeepCopy()).Build()
	w.restart()
	w.pass(owner, job, labelled, w.clusterRole())
	job.Spec.Template.Spec.Containers[0].Image = "task:2"
	w.sameLines(w.passWith([]kinds.EnsureOption{recreate}, owner, job), "ClusterRole ns", "ServiceAccount labelled")
}
