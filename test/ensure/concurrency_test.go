package ensure

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

const objects, workers = 200, 8

// fleet is many Deployments under one Ensurer, which reads an informer's own objects.
type fleet struct {
	*world
	desired []*kinds.Deployment
}

func newFleet(t *testing.T) *fleet {
	f := &fleet{world: newWorld(t)}
	f.useCache(cache.Options{DefaultUnsafeDisableDeepCopy: new(true)})
	for i := range objects {
		desired := f.deployment()
		if desired.Name = "d" + strconv.Itoa(i); i%4 == 0 {
			f.admit(desired, `/spec/template/spec/hostname: admitted`)
		}
		f.desired = append(f.desired, desired)
	}
	return f
}

// pass reconciles each object so many times, and returns how many calls changed something or have to be repeated.
func (f *fleet) pass(times int) int64 {
	var busy atomic.Int64
	workqueue.ParallelizeUntil(f.ctx, workers, objects*times, func(i int) {
		_, result, err := f.EnsureDeployment(f.ctx, f.desired[i/times])
		if err != nil && !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) {
			f.Error(err)
		} else if err != nil || result.Action != kinds.EnsureUnchanged {
			busy.Add(1)
		}
	})
	return busy.Load()
}

// converge repeats passes until one has nothing to do.
func (f *fleet) converge() {
	f.must(wait.PollUntilContextTimeout(f.ctx, 10*time.Millisecond, 5*time.Minute, true, func(context.Context) (bool, error) {
		return f.pass(1) == 0, nil
	}))
}

func TestFleet(t *testing.T) {
	f := newFleet(t)
	staysQuiet := func() {
		t.Helper()
		writes, reads := f.requests.Writes(), f.requests.Reads()
		if busy := f.pass(10); busy != 0 || f.requests.Writes() != writes || f.requests.Reads() != reads {
			t.Errorf("after convergence: %d busy calls, %d writes, %d reads past the cache",
				busy, f.requests.Writes()-writes, f.requests.Reads()-reads)
		}
	}
	f.converge()
	staysQuiet()

	// A second writer edits preserved fields while the operator rolls out an image.
	var racing sync.WaitGroup
	racing.Go(func() {
		patch := client.RawPatch(types.MergePatchType, []byte(
			`{"metadata":{"labels":{"theirs":"1"}},"spec":{"replicas":7,"template":{"metadata":{"annotations":{"theirs":"1"}}}}}`))
		workqueue.ParallelizeUntil(f.ctx, workers, objects, func(i int) {
			if err := server.Client.Patch(f.ctx, f.desired[i].DeepCopy(), patch); err != nil {
				t.Error(err)
			}
		})
	})
	next := *f
	next.desired = nil
	for _, desired := range f.desired {
		desired = desired.DeepCopy()
		desired.Labels, desired.Spec.Template.Spec.Containers[0].Image = map[string]string{"mine": "1"}, "web:2"
		next.desired = append(next.desired, desired)
	}
	next.converge()
	racing.Wait()
	f.desired = next.desired
	f.converge()
	staysQuiet()
	for _, desired := range f.desired {
		f.has(desired, `/metadata/labels: {mine: "1", theirs: "1"}, /spec/replicas: 7,
			/spec/template/metadata/annotations: {theirs: "1"}, /spec/template/spec/containers/0/image: "web:2"`)
	}
}

// unchanging is a cache that holds one object.
type unchanging[T any] struct {
	client.Client
	live *T
}

func (u unchanging[T]) Get(_ context.Context, _ client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
	*any(obj).(*T) = *u.live
	return nil
}

// BenchmarkSteadyState leaves out the read, to show what Ensure itself adds.
func BenchmarkSteadyState(b *testing.B) {
	desired := (&world{namespace: server.Namespace(b)}).deployment()
	desired.Labels = desired.Spec.Template.Labels
	live, _, err := kinds.NewEnsurer(server.Client).EnsureDeployment(b.Context(), desired)
	if err != nil {
		b.Fatal(err)
	}
	e := kinds.NewEnsurer(unchanging[kinds.Deployment]{live: live})
	for b.Loop() {
		if _, result, err := e.EnsureDeployment(b.Context(), desired); err != nil || result.Action != kinds.EnsureUnchanged {
			b.Fatal(result, err)
		}
	}
}
