package ensure

import (
	"context"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

func (w *world) patchStatus(obj client.Object, status string) {
	w.Helper()
	w.must(server.Client.Status().Patch(w.ctx, w.stored(obj), client.RawPatch(types.MergePatchType, []byte(`{"status": `+status+`}`))))
}

// unlocked creates a Widget, and returns it without the resourceVersion on which a status write would be locked.
func (w *world) unlocked(name string) *api.Widget {
	w.Helper()
	widget := w.owner(name)
	widget.ResourceVersion = ""
	return widget
}

func TestStatus(t *testing.T) {
	w := newWorld(t)
	desired := w.unlocked("o")
	expect(w, w.EnsureWidgetStatus, desired, kinds.EnsureUnchanged)

	desired.Spec.Size, desired.Labels = 9, map[string]string{"not": "sent"}
	desired.Status = api.WidgetStatus{Phase: "Starting", Conditions: []metav1.Condition{{Type: "Ready", Status: "False", Reason: "Starting"}}}
	if _, result, err := try(w, w.EnsureWidgetStatus, desired, 0, kinds.WithDryRun()); err != nil || result.Action != kinds.EnsureUpdated {
		t.Errorf("a dry run gives %q and %v", result, err)
	}
	live, _ := expect(w, w.EnsureWidgetStatus, desired, kinds.EnsureUpdated)
	if live.Status.Conditions[0].LastTransitionTime.IsZero() || live.Spec.Size == 9 || live.Labels != nil || live.Annotations != nil {
		t.Errorf("got %s", text(live))
	}

	const condition = `"lastTransitionTime": "2020-01-01T00:00:00Z", "message": "", "status": "False", "reason": "Starting"`
	w.patchStatus(desired, `{"future": "top", "conditions": [{"type": "Theirs", "future": "a", `+condition+`}, {"type": "Ready", "future": "b", `+condition+`}]}`)
	expect(w, w.EnsureWidgetStatus, desired, kinds.EnsureUnchanged)
	desired.Status = api.WidgetStatus{Conditions: []metav1.Condition{{Type: "Ready", Status: "True", Reason: "Up", Message: "all is well"}}}
	_, diff := expect(w, w.EnsureWidgetStatus, desired, kinds.EnsureUpdated)
	if diff[0] != `status.phase: "Starting" -> <unset>` {
		t.Errorf("the diff is %q", diff)
	}
	w.has(desired, `/status/future: top, /status/phase: null, /status/conditions/0/future: a, /status/conditions/1/future: b, /status/conditions/1/reason: Up`)
}

func TestStatusOfABuiltInKind(t *testing.T) {
	w := newWorld(t)
	desired := w.deployment()
	expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
	desired.Status = appsv1.DeploymentStatus{Replicas: 2, Conditions: []appsv1.DeploymentCondition{{Type: "Available", Status: "True"}}}
	expect(w, w.EnsureDeploymentStatus, desired, kinds.EnsureUpdated)
	desired.Status.Replicas, desired.Status.Conditions[0].Status = 0, "False"
	expect(w, w.EnsureDeploymentStatus, desired, kinds.EnsureUpdated)
	w.has(desired, `/status/replicas: null, /status/conditions/0/status: "False"`)
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUnchanged)
}

func TestStatusThatTheServerDrops(t *testing.T) {
	w := newWorld(t)
	desired := w.unlocked("o")
	desired.Status = api.WidgetStatus{Phase: "Ready", Recent: "a"}
	expect(w, w.EnsureWidgetStatus, desired, kinds.EnsureUpdated)
	desired.Status.Recent = "b"
	if _, result, err := try(w, w.EnsureWidgetStatus, desired, 1); err != nil || result.Action != kinds.EnsureUnchanged {
		t.Errorf("got %q and %v", result, err)
	}
	w.patchStatus(desired, `{"phase": "Other"}`)
	expect(w, w.EnsureWidgetStatus, desired, kinds.EnsureUpdated)
}

func TestStatusUnderItsMarkers(t *testing.T) {
	w := newWorld(t)
	desired := w.unlocked("o")
	desired.Status.ID = "first"
	expect(w, w.EnsureWidgetStatus, desired, kinds.EnsureUpdated)
	desired.Status.ID = "second"
	if _, _, err := try(w, w.EnsureWidgetStatus, desired, 0); !forbidden(err) {
		t.Errorf("got %v, want a forbidden update", err)
	}
	desired.Status = api.WidgetStatus{ID: "first", Token: "Not-Lower-Case"}
	_, result, err := try(w, w.EnsureWidgetStatus, desired, 1)
	if !apierrors.IsInvalid(err) || strings.Contains(err.Error()+text(result.Diff), desired.Status.Token) {
		t.Errorf("got %q and %v, want Invalid without the token", result, err)
	}
}

func TestStatusLandsOnNoOtherObject(t *testing.T) {
	w := newWorld(t)
	desired := w.unlocked("o")
	desired.Status.Phase = "Ready"
	fails := func(is func(error) bool) {
		t.Helper()
		if _, result, err := w.EnsureWidgetStatus(w.ctx, desired); !is(err) || result.Action != kinds.EnsureUnchanged {
			t.Errorf("got %q and %v", result, err)
		}
	}
	for _, meanwhile := range []func(){
		func() { w.patchStatus(desired, `{"phase": "Theirs"}`) },
		func() {
			w.must(server.Client.Delete(w.ctx, desired))
			w.owner("o")
		},
	} {
		w.intercept(interceptor.Funcs{SubResourcePatch: func(
			ctx context.Context, next client.Client, name string, obj client.Object, patch client.Patch, opts ...client.SubResourcePatchOption,
		) error {
			meanwhile()
			return next.SubResource(name).Patch(ctx, obj, patch, opts...)
		}})
		fails(apierrors.IsConflict)
	}
	w.restart()
	fails(apierrors.IsConflict)
	w.has(desired, `/status: null`)

	w.must(server.Client.Delete(w.ctx, w.stored(desired)))
	fails(apierrors.IsNotFound)
}

func TestStatusBeforeTheCacheKnows(t *testing.T) {
	w := newWorld(t)
	old := w.owner("o")
	for _, cached := range [][]client.Object{{old}, nil} {
		w.freezeCache(cached...)
		w.must(server.Client.Delete(w.ctx, w.stored(old)))
		desired := w.owner("o")
		desired.Status.Phase = "Ready"
		_, _, err := w.EnsureWidgetStatus(w.ctx, desired)
		w.must(err)
		w.has(desired, `/status/phase: Ready`)
	}
}

func TestStatusWithTheFakeClient(t *testing.T) {
	w := newWorld(t)
	desired := w.widget()
	builder := func() *fake.ClientBuilder {
		return fake.NewClientBuilder().WithScheme(server.Scheme).WithObjects(w.widget())
	}
	desired.Status.Phase = "Ready"
	_, _, err := kinds.NewEnsurer(builder().Build()).EnsureWidgetStatus(w.ctx, desired)
	if w.says(err, "no status subresource"); apierrors.IsNotFound(err) {
		t.Error("the error would be ignored")
	}
	e := kinds.NewEnsurer(builder().WithStatusSubresource(desired).Build())
	for _, want := range []kinds.EnsureAction{kinds.EnsureUpdated, kinds.EnsureUnchanged} {
		if live, result, err := e.EnsureWidgetStatus(w.ctx, desired); err != nil || result.Action != want || live.Status.Phase != "Ready" {
			t.Errorf("got %q and %v, want %s", result, err, want)
		}
	}
}
