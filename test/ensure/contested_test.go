package ensure

import (
	"context"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

func TestResourcesOfASuspendedJobAreLeftToTheServer(t *testing.T) {
	w := newWorld(t)
	desired := w.job()
	desired.Spec.Suspend = new(true)
	live, _ := expect(w, w.EnsureJob, desired, kinds.EnsureCreated)
	desired.Spec.Template.Spec.Containers[0].Resources.Limits = corev1.ResourceList{"cpu": resource.MustParse("2")}
	merged := live.DeepCopy()
	if kinds.JobMergeInto(merged, desired); kinds.JobValidateUpdate(live, merged) != nil {
		t.Errorf("ValidateUpdate gives %v", kinds.JobValidateUpdate(live, merged))
	}

	// This stands in for a server from 1.36 on.
	w.intercept(interceptor.Funcs{Patch: func(_ context.Context, _ client.WithWatch, obj client.Object, _ client.Patch, _ ...client.PatchOption) error {
		merged.DeepCopyInto(obj.(*kinds.Job))
		obj.SetResourceVersion("newer")
		return nil
	}})
	for _, opts := range [][]kinds.EnsureOption{nil, {recreate}} {
		if _, result, err := try(w, w.EnsureJob, desired, 0, opts...); err != nil || result.Action != kinds.EnsureUpdated {
			t.Errorf("got %q and %v, want an update", result, err)
		}
	}

	w.restart()
	if _, _, err := try(w, w.EnsureJob, desired, 0); !forbidden(err) {
		t.Errorf("got %v from this server, want a refusal", err)
	}
	expect(w, w.EnsureJob, desired, kinds.EnsureRecreated, recreate)
}

func TestTheServersRefusalIsAskedForOnce(t *testing.T) {
	w := newWorld(t)
	desired := w.job()
	desired.Spec.Suspend = new(true)
	expect(w, w.EnsureJob, desired, kinds.EnsureCreated)
	refusedAfter := func(want ...int) {
		t.Helper()
		for _, want := range want {
			var err error
			if got := w.count(func() { _, _, err = w.EnsureJob(w.ctx, desired) }); !forbidden(err) || got != want {
				t.Errorf("got %v after %d requests, want a refusal after %d", err, got, want)
			}
		}
	}
	for _, cpu := range []string{"2", "3"} {
		desired.Spec.Template.Spec.Containers[0].Resources.Limits = corev1.ResourceList{"cpu": resource.MustParse(cpu)}
		refusedAfter(1, 0, 0)
	}
	w.outside(desired, `/metadata/labels/theirs: x`)
	refusedAfter(1, 0, 0)

	// A remembered refusal justifies no deletion.
	start := w.requests.Writes() - w.requests.Stores()
	_, result, err := w.EnsureJob(w.ctx, desired, recreate)
	if dryRuns := w.requests.Writes() - w.requests.Stores() - start; err != nil || result.Action != kinds.EnsureRecreated || dryRuns != 3 {
		t.Errorf("got %q and %v after %d dry runs, want a recreation after 3: of desired, the update and the replacement", result, err, dryRuns)
	}
}
