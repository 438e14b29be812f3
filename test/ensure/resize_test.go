package ensure

import (
	"context"
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

// sizedPod creates a Pod, and returns desired with another request.
func (w *world) sizedPod() *corev1.Pod {
	w.Helper()
	desired := w.pod()
	desired.Spec.Containers[0].Resources.Requests = corev1.ResourceList{"cpu": resource.MustParse("100m")}
	expect(w, w.EnsurePod, desired, kinds.EnsureCreated)
	desired.Spec.Containers[0].Resources.Requests["cpu"] = resource.MustParse("200m")
	return desired
}

const cpuOfPod = "/spec/containers/0/resources/requests/cpu"

func TestAPodIsResized(t *testing.T) {
	for _, opts := range [][]kinds.EnsureOption{nil, {recreate}} {
		w := newWorld(t)
		desired := w.sizedPod()
		desired.Spec.Containers[0].Image = "web:2"
		uid := w.stored(desired).GetUID()
		live, result, err := try(w, w.EnsurePod, desired, 0, append(opts, kinds.WithDryRun())...)
		if err != nil || result.Action != kinds.EnsureUpdated || !kinds.PodEqualSpec(live, desired) {
			t.Errorf("a dry run gives %q, %v and %s", result, err, text(live))
		}
		if live, result, err = try(w, w.EnsurePod, desired, 2, opts...); err != nil || result.Action != kinds.EnsureUpdated || live.UID != uid {
			t.Fatalf("got %q and %v, want an update of the same Pod", result, err)
		}
		w.has(desired, cpuOfPod+`: 200m, /spec/containers/0/image: "web:2"`)
		survivesRestart(w, (*kinds.Ensurer).EnsurePod, desired)

		live.Spec.Containers[0].Resources.Requests["cpu"] = resource.MustParse("1")
		w.must(server.Client.SubResource("resize").Update(w.ctx, live))
		_, _, err = w.EnsurePod(w.ctx, desired, opts...)
		w.must(err)
		w.has(desired, cpuOfPod+`: 200m, /metadata/uid: "`+string(uid)+`"`)
	}
}

func TestAResizeThatTheServerRefuses(t *testing.T) {
	for _, also := range []func(*corev1.Container){
		func(c *corev1.Container) { c.Resources.Requests = nil }, // another QoS class
		func(c *corev1.Container) { c.Args = []string{"new"} },
	} {
		w := newWorld(t)
		desired := w.sizedPod()
		also(&desired.Spec.Containers[0])
		if _, _, err := try(w, w.EnsurePod, desired, 0); !forbidden(err) {
			t.Errorf("got %v, want a forbidden update", err)
		}
		expect(w, w.EnsurePod, desired, kinds.EnsureRecreated, recreate)
	}
}

func TestWithoutTheResizeSubresource(t *testing.T) {
	w := newWorld(t)
	desired, pods := w.sizedPod(), schema.GroupResource{Resource: "pods/resize"}
	answer := apierrors.NewForbidden(pods, desired.Name, errors.New("no role allows it"))
	w.intercept(interceptor.Funcs{SubResourcePatch: func(context.Context, client.Client, string, client.Object, client.Patch, ...client.SubResourcePatchOption) error {
		return answer
	}})
	_, _, err := try(w, w.EnsurePod, desired, 0, recreate)
	w.says(err, "pods/resize")
	answer = apierrors.NewNotFound(pods, desired.Name)
	expect(w, w.EnsurePod, desired, kinds.EnsureRecreated, recreate)
}

func TestAResizeWithoutItsRecordIsNoMutation(t *testing.T) {
	w := newWorld(t)
	desired := w.sizedPod()
	w.intercept(interceptor.Funcs{Patch: func(ctx context.Context, c client.WithWatch, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
		if (&client.PatchOptions{}).ApplyOptions(opts).DryRun == nil {
			return errors.New("the operator stops")
		}
		return c.Patch(ctx, obj, patch, opts...)
	}})
	_, _, err := try(w, w.EnsurePod, desired, 1)
	w.says(err, "the operator stops")
	w.restart()
	desired.Spec.Containers[0].Resources.Requests["cpu"] = resource.MustParse("100m")
	_, _, err = w.EnsurePod(w.ctx, desired)
	w.must(err)
	w.has(desired, cpuOfPod+`: 100m`)
}
