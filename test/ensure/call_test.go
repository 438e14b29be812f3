package ensure

import (
	"context"
	"errors"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

func TestCreateAndUpdate(t *testing.T) {
	w := newWorld(t)
	desired := w.deployment()
	live, diff := expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
	if live.UID == "" || live.Spec.RevisionHistoryLimit == nil || diff != nil {
		t.Errorf("got %s and diff %q, want the server's reply and no diff", text(live), diff)
	}
	desired.Spec.Template.Spec.Containers[0].Image = "web:2"
	reads := w.requests.Reads()
	live, diff = expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
	w.sameLines(diff, `spec.template.spec.containers[name=app].image: "web:1" -> "web:2"`)
	if reads = w.requests.Reads() - reads; live.Generation != 2 || reads != 2 {
		t.Errorf("got generation %d after %d reads in two calls, want 2 and 2", live.Generation, reads)
	}
}

func TestCustomResourceWithSchemaDefaults(t *testing.T) {
	w := newWorld(t)
	desired := w.widget()
	desired.Spec.Ports = []api.Port{{Port: 80}}
	expect(w, w.EnsureWidget, desired, kinds.EnsureCreated)
	w.has(desired, `/spec/size: 3, /spec/tuning: {mode: Fast, retries: 2}, /spec/ports/0/protocol: TCP`)
	w.restart() // so that nothing learned can be what keeps it quiet
	expect(w, w.EnsureWidget, desired, kinds.EnsureUnchanged)

	desired.Spec.Size, desired.Spec.Tuning = 5, &api.Tuning{}
	expect(w, w.EnsureWidget, desired, kinds.EnsureUpdated)
	w.has(desired, `/spec/size: 5, /spec/tuning: {mode: Safe, retries: 2}`)
	desired.Spec.Size, desired.Spec.Tuning = 0, nil
	expect(w, w.EnsureWidget, desired, kinds.EnsureUpdated)
	w.has(desired, `/spec/size: 3, /spec/tuning: {mode: Fast, retries: 2}`)
}

func TestDesiredCopiedFromAnotherObject(t *testing.T) {
	w := newWorld(t)
	first := w.widget()
	first.Labels = map[string]string{"first": "1"}
	desired, _ := expect(w, w.EnsureWidget, first, kinds.EnsureCreated)
	desired.Name, desired.Labels, desired.Status.Phase = "copy", map[string]string{"second": "1"}, "Ready"
	live, _ := expect(w, w.EnsureWidget, desired, kinds.EnsureCreated)
	if record := live.Annotations[recordKey]; strings.Contains(record, "first") || strings.Contains(record, recordKey) {
		t.Errorf("the copied record shows in %s", record)
	}
	desired.Spec.Size = 9
	expect(w, w.EnsureWidget, desired, kinds.EnsureUpdated)
}

func TestErrors(t *testing.T) {
	w := newWorld(t)
	for _, desired := range []*corev1.ConfigMap{nil, {}} {
		if _, _, err := try(w, w.EnsureConfigMap, desired, 0); err == nil || !strings.Contains(err.Error(), "no name") {
			t.Errorf("got %v, want an error about the name", err)
		}
	}
	lost := w.configMap()
	lost.Namespace = "missing"
	if _, result, err := try(w, w.EnsureConfigMap, lost, 1); !apierrors.IsNotFound(err) || result.Action != kinds.EnsureUnchanged {
		t.Errorf("got %q and %v, want NotFound", result, err)
	}
	desired := w.deployment()
	expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
	desired.Spec.Template.Spec.Containers[0].Image = ""
	for range 2 { // a failed write teaches nothing
		if _, _, err := try(w, w.EnsureDeployment, desired, 1); !apierrors.IsInvalid(err) {
			t.Errorf("got %v, want Invalid", err)
		}
	}
}

func TestOwner(t *testing.T) {
	w := newWorld(t)
	owner, _ := expect(w, w.EnsureWidget, w.widget(), kinds.EnsureCreated)
	for name, ensure := range map[string]ensureFunc[*corev1.ConfigMap]{"plain": w.EnsureConfigMap, "lax": w.EnsureLaxConfigMap} {
		desired := w.configMap()
		desired.Name = name
		expect(w, ensure, desired, kinds.EnsureCreated)
		w.outside(desired, `/metadata/ownerReferences: [{apiVersion: v1, kind: Secret, name: other, uid: other}]`)
		expect(w, ensure, desired, kinds.EnsureUpdated, kinds.WithOwner(owner))
		w.has(desired, `/metadata/ownerReferences/0/name: other, /metadata/ownerReferences/1/controller: true,
			/metadata/ownerReferences/1/uid: "`+string(owner.UID)+`"`)

		rival, successor := owner.DeepCopy(), owner.DeepCopy()
		rival.Name, rival.UID, successor.UID = "rival", "rival", "successor"
		desired.Data["a"] = "2"
		for _, other := range []*api.Widget{rival, successor} {
			_, _, err := try(w, ensure, desired, 0, kinds.WithOwner(other), kinds.WithRecreate(""))
			if _, ok := errors.AsType[*controllerutil.AlreadyOwnedError](err); !ok {
				t.Errorf("%s: got %v, want an AlreadyOwnedError", name, err)
			}
		}
	}
}

func TestDryRun(t *testing.T) {
	w := newWorld(t)
	desired := w.job()
	dryRun := func(want kinds.EnsureAction, dryRuns int) {
		t.Helper()
		start := w.requests.Writes()
		_, result, err := try(w, w.EnsureJob, desired, 0, kinds.WithDryRun(), kinds.WithRecreate("Background"))
		if sent := w.requests.Writes() - start; err != nil || result.Action != want || sent != dryRuns {
			t.Errorf("got %q and %v after %d dry runs, want %s after %d", result, err, sent, want, dryRuns)
		}
	}
	dryRun(kinds.EnsureCreated, 1)
	live, _ := expect(w, w.EnsureJob, desired, kinds.EnsureCreated)
	dryRun(kinds.EnsureUnchanged, 0)
	desired.Spec.BackoffLimit = new(int32(1))
	dryRun(kinds.EnsureUpdated, 1)
	w.admit(desired, `/spec/backoffLimit: 6`)
	dryRun(kinds.EnsureUnchanged, 1)
	dryRun(kinds.EnsureUnchanged, 1) // it learned nothing
	desired.Spec.Template.Spec.Containers[0].Image = "task:2"
	dryRun(kinds.EnsureRecreated, 3)
	w.has(desired, `/metadata/resourceVersion: "`+live.ResourceVersion+`"`)
}

// A cache with UnsafeDisableDeepCopy hands out objects that share memory with its own.
func TestCachedObjectIsNeverWritten(t *testing.T) {
	w := newWorld(t)
	owner, _ := expect(w, w.EnsureWidget, w.widget(), kinds.EnsureCreated)
	desired := w.job()
	desired.Labels = map[string]string{"a": "1"}
	expect(w, w.EnsureJob, desired, kinds.EnsureCreated)
	handedOut := map[*kinds.Job]string{}
	w.intercept(interceptor.Funcs{
		Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
			cached := &kinds.Job{}
			err := c.Get(ctx, key, cached)
			*obj.(*kinds.Job), handedOut[cached] = *cached, text(cached)
			return err
		},
		// A client may decode the reply into the memory of the object that it was given.
		Patch: func(ctx context.Context, c client.WithWatch, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
			obj.(*kinds.Job).Spec.Template.Spec.Containers[0].Image = "written over"
			return c.Patch(ctx, obj, patch, opts...)
		},
	})
	desired.Labels["a"] = "2"
	expect(w, w.EnsureJob, desired, kinds.EnsureUpdated, kinds.WithOwner(owner))
	desired.Labels = map[string]string{"b": "1"}
	expect(w, w.EnsureJob, desired, kinds.EnsureUpdated, kinds.WithOwner(owner))
	w.outside(desired, `/metadata/labels/c: "1"`)
	desired.Labels["c"] = "1" // only the record changes
	expect(w, w.EnsureJob, desired, kinds.EnsureUpdated, kinds.WithOwner(owner))
	desired.Spec.Template.Spec.Containers[0].Image = "task:2"
	expect(w, w.EnsureJob, desired, kinds.EnsureRecreated, kinds.WithRecreate("Background"))
	for cached, was := range handedOut {
		if is := text(cached); is != was {
			t.Errorf("the cache's object changed from %s to %s", was, is)
		}
	}
}

func TestFakeClient(t *testing.T) {
	w := newWorld(t)
	e := kinds.NewEnsurer(fake.NewClientBuilder().WithScheme(server.Scheme).Build())
	desired, owner := w.deployment(), w.widget()
	desired.Labels = map[string]string{"mine": "1"}
	for _, step := range []struct {
		change func()
		want   kinds.EnsureAction
	}{
		{func() {}, kinds.EnsureCreated},
		{func() { desired.Spec.Template.Spec.Containers[0].Image = "web:2" }, kinds.EnsureUpdated},
		{func() { desired.Labels = nil }, kinds.EnsureUpdated},
		{func() { desired.Spec.Selector.MatchLabels["app"] = "api" }, kinds.EnsureRecreated},
	} {
		step.change()
		for _, want := range []kinds.EnsureAction{step.want, kinds.EnsureUnchanged} {
			live, result, err := e.EnsureDeployment(w.ctx, desired, kinds.WithOwner(owner), kinds.WithRecreate("Background"))
			if err != nil || result.Action != want || !kinds.DeploymentEqualSpec(live, desired) || len(live.Labels) != len(desired.Labels) {
				t.Fatalf("got %s, %q and %v, want %s", text(live), result, err, want)
			}
		}
	}
}

func TestServersErrorHoldsNoSecret(t *testing.T) {
	w := newWorld(t)
	desired := w.widget()
	for range 2 { // a create, and then a patch
		for _, password := range []string{"Hunter2", "q\"<7>\n", "Z9"} {
			desired.Spec.Password = password
			_, _, err := w.EnsureWidget(w.ctx, desired)
			status, ok := errors.AsType[*apierrors.StatusError](err)
			if !ok || !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), "spec.password: Invalid value: <hidden>") {
				t.Fatalf("got %v, want Invalid with the value hidden", err)
			}
			if all := text(status.ErrStatus); strings.Contains(all, "Hunter2") || strings.Contains(all, "Z9") {
				t.Errorf("the status is %s", all)
			}
		}
		desired.Spec.Password = "fine"
		_, _, err := w.EnsureWidget(w.ctx, desired)
		w.must(err)
	}
}
