package ensure

import (
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

func TestReplacedUnderACopiedRecord(t *testing.T) {
	w := newWorld(t)
	desired := &rbacv1.RoleBinding{ObjectMeta: w.meta(), RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "view"}}
	logs := w.logs()
	expect(w, w.EnsureRoleBinding, desired, kinds.EnsureCreated)
	w.replace(desired, `/roleRef/name: edit`)
	refused(w, w.EnsureRoleBinding, desired, "roleRef.name")
	w.restart()
	expect(w, w.EnsureRoleBinding, desired, kinds.EnsureRecreated, recreate)
	w.has(desired, `/roleRef/name: view`)
	if all := strings.Join(*logs, "\n"); strings.Contains(all, "mutated by admission") || !strings.Contains(all, "someone replaced the object") {
		t.Errorf("logged %s", all)
	}
}

func TestEditUnderAMarkerIsRefused(t *testing.T) {
	w := newWorld(t)
	desired := w.widget()
	desired.Spec.Ports = []api.Port{{Port: 1}}
	expect(w, w.EnsureGuardedWidget, desired, kinds.EnsureCreated)
	w.outside(desired, `/spec/ports/1: {port: 2}`)
	for range 2 {
		notRecreated(w, w.EnsureGuardedWidget, desired, `mark the alias +reconcile:preserve("spec.ports[port=2,protocol=TCP]")`)
		w.restart()
	}
}

func TestQueuesEditOfARunningJob(t *testing.T) {
	w := newWorld(t)
	desired := w.job()
	w.admitWhen(cases.AtCreation, desired, `/spec/suspend: true, /spec/template/spec/nodeSelector/pool: batch`)
	expect(w, w.EnsureJob, desired, kinds.EnsureCreated)
	w.outside(desired, `/spec/suspend: false, /spec/template/spec/nodeSelector/zone: a`)
	for range 2 {
		notRecreated(w, w.EnsureJob, desired, `+reconcile:preserve("spec.template.spec.nodeSelector")`)
		w.restart()
	}
	// Desired moves to the queue's value, so the record is not written, and then the queue's next Job differs again.
	desired.Spec.Template.Spec.NodeSelector = map[string]string{"zone": "a"}
	expect(w, w.EnsureJob, desired, kinds.EnsureUnchanged, recreate)
	w.outside(desired, `/spec/suspend: true`)
	w.outside(desired, `/spec/suspend: false, /spec/template/spec/nodeSelector/zone: b`)
	notRecreated(w, w.EnsureJob, desired, "another client made the difference")
}

func TestEditWhereAdmissionOnceWas(t *testing.T) {
	for _, callBetween := range []bool{true, false} {
		w := newWorld(t)
		desired := w.deployment()
		w.admit(desired, `/spec/template/spec/hostNetwork: true`)
		expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
		w.admit(desired, ``)
		if w.outside(desired, `/spec/template/spec/hostNetwork: null`); callBetween {
			expect(w, w.EnsureDeployment, desired, kinds.EnsureUnchanged)
		}
		w.outside(desired, `/spec/template/spec/hostNetwork: true`)
		expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
		w.has(desired, `/spec/template/spec/hostNetwork: null`)
	}
}

func TestEditsWithoutManagedFields(t *testing.T) {
	w := newWorld(t)
	desired := w.job()
	w.admitWhen(cases.AtCreation, desired, `/spec/suspend: true`)
	expect(w, w.EnsureJob, desired, kinds.EnsureCreated)
	w.outside(desired, `/metadata/managedFields: [{}]`)
	survivesRestart(w, (*kinds.Ensurer).EnsureJob, desired)
	w.outside(desired, `/spec/activeDeadlineSeconds: 9`)
	w.restart()
	_, diff := expect(w, w.EnsureJob, desired, kinds.EnsureUpdated, recreate)
	w.sameLines(diff, "spec.activeDeadlineSeconds: 9 -> <unset>")
	w.outside(desired, `/spec/suspend: false, /spec/template/spec/nodeSelector/zone: a`)
	notRecreated(w, w.EnsureJob, desired, "nothing shows that desired made the difference")
}

func TestRemovalFromRawJSONIsRepaired(t *testing.T) {
	w := newWorld(t)
	desired := w.widget()
	w.unmarshal(`{config: {a: 1, b: 2, zero: 0, disabled: false, empty: {}}}`, &desired.Spec)
	expect(w, w.EnsureWidget, desired, kinds.EnsureCreated)
	for _, name := range []string{"b", "b", "zero", "disabled", "empty"} {
		w.outside(desired, `/spec/config/`+name+`: null`)
		expect(w, w.EnsureWidget, desired, kinds.EnsureUpdated)
		w.restart()
	}
}

func TestFakeClientCannotTellWhoEdited(t *testing.T) {
	w := newWorld(t)
	c := fake.NewClientBuilder().WithScheme(server.Scheme).Build()
	desired := w.job()
	edit := func(change func(*kinds.Job)) (kinds.EnsureResult, error) {
		live := &kinds.Job{}
		w.must(c.Get(w.ctx, client.ObjectKeyFromObject(desired), live))
		change(live)
		w.must(c.Update(w.ctx, live))
		_, result, err := w.EnsureJob(w.ctx, desired, recreate)
		return result, err
	}
	w.Ensurer = kinds.NewEnsurer(c)
	_, _, err := w.EnsureJob(w.ctx, desired)
	w.must(err)
	if result, err := edit(func(live *kinds.Job) { live.Spec.Suspend = new(true) }); err != nil || result.Action != kinds.EnsureUpdated {
		t.Errorf("got %q and %v, want a repair", result, err)
	}
	for range 2 {
		if result, err := edit(func(live *kinds.Job) { live.Spec.Template.Spec.Containers[0].Image = "other" }); !forbidden(err) {
			t.Errorf("got %q and %v, want a ForbiddenUpdateError", result, err)
		}
		w.Ensurer = kinds.NewEnsurer(c)
	}
}

func TestAZeroInASensitiveStructIsSent(t *testing.T) {
	w := newWorld(t)
	desired := w.job()
	expect(w, w.EnsureSecretiveJob, desired, kinds.EnsureCreated)
	desired.Spec.TTLSecondsAfterFinished = new(int32(0))
	expect(w, w.EnsureSecretiveJob, desired, kinds.EnsureUpdated)
	w.outside(desired, `/spec/ttlSecondsAfterFinished: null`)
	expect(w, w.EnsureSecretiveJob, desired, kinds.EnsureUpdated)
	w.has(desired, `/spec/ttlSecondsAfterFinished: 0`)
}
