package ensure

import (
	"context"
	"errors"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

func TestPruneNeedsANamedManager(t *testing.T) {
	w := newWorld(t)
	owner, mine, theirs := w.owner("o"), w.account("mine"), w.account("theirs")
	mine.Labels = map[string]string{"dropped": "1"}
	for _, child := range []client.Object{mine, theirs, w.account("old")} {
		w.restart()
		pass := w.Children(owner)
		_, _, err := pass.Ensure(w.ctx, child)
		w.must(err)
		pruned, err := pass.Prune(w.ctx)
		w.says(err, "WithManager")
		w.sameLines(names(pruned))
	}

	// The second controller takes a name, and its child. Then the first does.
	mine.Labels = nil
	w.restart(kinds.WithManager("second"), kinds.WithFormerManager(""))
	expect(w, w.Children(owner).EnsureServiceAccount, theirs, kinds.EnsureUpdated)
	w.restart(kinds.WithManager("first"), kinds.WithFormerManager(""))
	w.sameLines(w.pass(owner, mine), "ServiceAccount old")
	if labels := w.stored(mine).GetLabels(); len(labels) != 1 || labels["dropped"] != "" {
		t.Errorf("the labels are %v, want only that of a child", labels)
	}
	w.manager = "first"
	w.writesNothing(func() { w.sameLines(w.pass(owner, mine)) })
	w.sameLines(w.pass(owner), "ServiceAccount mine")
	w.exist(theirs)
}

func TestPruneLeavesWhatHoldsData(t *testing.T) {
	w := newNamedWorld(t)
	owner, retaining, deleting := w.owner("o"), w.statefulSet("1Gi"), w.statefulSet("1Gi")
	generated := &corev1.Secret{ObjectMeta: w.meta(), StringData: map[string]string{"password": "first"}}
	plain := &corev1.Secret{ObjectMeta: w.account("plain").ObjectMeta, StringData: map[string]string{"url": "x"}}
	retaining.Name = "retaining"
	deleting.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenDeleted: "Delete"}
	pass := w.Children(owner)
	for _, secret := range []*corev1.Secret{generated, plain} {
		expect(w, pass.EnsureGeneratedSecret, secret, kinds.EnsureCreated)
	}
	for _, set := range []*appsv1.StatefulSet{retaining, deleting} {
		expect(w, pass.EnsureStatefulSet, set, kinds.EnsureCreated)
	}
	w.sameLines(w.pass(owner), "Secret plain", "StatefulSet retaining")
	w.writesNothing(func() { w.sameLines(w.pass(owner)) })
	w.exist(generated, deleting)

	deleting.Spec.VolumeClaimTemplates = w.statefulSet("2Gi").Spec.VolumeClaimTemplates
	notRecreated(w, w.Children(owner).EnsureStatefulSet, deleting, "DeletePropagationOrphan")
	// No garbage collector runs here, so the orphan finalizer stays.
	_, result, err := w.EnsureStatefulSet(w.ctx, deleting, kinds.WithRecreate(metav1.DeletePropagationOrphan))
	if result.Action != kinds.EnsureDeleted || !apierrors.IsAlreadyExists(err) {
		t.Errorf("got %q and %v, want it deleted and not yet created", result, err)
	}
}

func TestALimitNeverCausesADelete(t *testing.T) {
	w := newWorld(t)
	expect(w, w.EnsureGrowingStatefulSet, w.statefulSet("2Gi"), kinds.EnsureCreated)
	notRecreated(w, w.EnsureGrowingStatefulSet, w.statefulSet("1Gi"), "a limit never causes a delete")
	if _, _, err := try(w, w.EnsureGrowingStatefulSet, w.statefulSet("3Gi"), 0); !forbidden(err) {
		t.Errorf("got %v, want a ForbiddenUpdateError", err)
	}
	expect(w, w.EnsureGrowingStatefulSet, w.statefulSet("3Gi"), kinds.EnsureRecreated, recreate)

	widget := w.widget()
	widget.Spec.Ports = []api.Port{{Port: 1}, {Port: 2}}
	expect(w, w.EnsureGuardedWidget, widget, kinds.EnsureCreated)
	widget.Spec.Ports, widget.Spec.Limits.CPU = widget.Spec.Ports[:1], 1 // the second alone would recreate it
	notRecreated(w, w.EnsureGuardedWidget, widget, "a limit never causes a delete")

	claim := w.claim("10Gi")
	expect(w, w.EnsureGrowingClaim, claim, kinds.EnsureCreated)
	w.bind(claim)
	expect(w, w.EnsureGrowingClaim, w.claim("20Gi"), kinds.EnsureUpdated, recreate)

	w.Ensurer = kinds.NewEnsurer(fake.NewClientBuilder().Build())
	for size, want := range map[string]kinds.EnsureAction{"1Gi": kinds.EnsureUnchanged, "3Gi": kinds.EnsureRecreated} {
		set := w.statefulSet("2Gi")
		set.Name = "s" + size[:1]
		_, _, err := w.EnsureGrowingStatefulSet(w.ctx, set)
		w.must(err)
		set.Spec = w.statefulSet(size).Spec
		if _, result, err := w.EnsureGrowingStatefulSet(w.ctx, set, recreate); result.Action != want {
			t.Errorf("with the fake client, %s gives %q and %v, want %s", size, result, err, want)
		}
	}
}

func TestPruneLeavesADetachedChild(t *testing.T) {
	w := newNamedWorld(t)
	owner, child := w.owner("o"), w.account("a")
	w.pass(owner, child)
	w.outside(child, `/metadata/ownerReferences: null`)
	w.writesNothing(func() { w.sameLines(w.pass(owner)) })
	w.exist(child)
}

func TestAKindThatCannotBeListedHoldsUpNoOther(t *testing.T) {
	w := newNamedWorld(t)
	owner := w.owner("o")
	w.pass(owner, w.account("a"))
	w.intercept(interceptor.Funcs{List: func(ctx context.Context, next client.WithWatch, list client.ObjectList, opts ...client.ListOption) error {
		if _, optional := list.(*appsv1.DeploymentList); optional {
			return apierrors.NewForbidden(appsv1.Resource("deployments"), "", errors.New("no role"))
		}
		return next.List(ctx, list, opts...)
	}})
	pruned, err := w.Children(owner).Prune(w.ctx)
	if w.sameLines(names(pruned), "ServiceAccount a"); !apierrors.IsForbidden(err) {
		t.Errorf("got %v, want Forbidden", err)
	}
}

func TestALargeCacheIsNotSearchedInEachPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, ctx: t.Context(), namespace: "ns", manager: "operator"}
		one, two, lists := w.account("one"), w.account("two"), 0
		builder := fake.NewClientBuilder().WithScheme(server.Scheme)
		for i := range 300 {
			builder.WithObjects(w.account("stranger" + strconv.Itoa(i)))
		}
		w.client = builder.Build()
		w.intercept(interceptor.Funcs{List: func(ctx context.Context, next client.WithWatch, list client.ObjectList, opts ...client.ListOption) error {
			lists++
			return next.List(ctx, list, opts...)
		}})
		w.pass(one, w.account("a"))
		w.pass(two)
		lists = 0
		if w.pass(one, w.account("a")); lists != 0 {
			t.Errorf("a second pass listed %d times", lists)
		}

		// Another owner's pass comes across a child that this Ensurer did not make.
		_, _, err := w.newEnsurer(w.client).Children(one).Ensure(w.ctx, w.account("late"))
		w.must(err)
		time.Sleep(time.Second)
		w.sameLines(w.pass(two))
		w.sameLines(w.pass(one, w.account("a")), "ServiceAccount late")
	})
}

func TestAClaimCanOutliveItsOwner(t *testing.T) {
	w := newNamedWorld(t)
	owner, claim := w.owner("o"), w.claim("1Gi")
	w.pass(owner, claim)
	expect(w, w.EnsurePersistentVolumeClaim, claim, kinds.EnsureUpdated)
	w.has(claim, `/metadata/ownerReferences: null`)
}
