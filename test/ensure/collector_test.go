package ensure

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

// collected is a cluster in which the garbage collector runs, and so cannot be the one that the other tests share.
type collected struct {
	*world
	api *apiserver.Server
}

// operate runs a controller for the ConfigMaps that have the label "owner". Like a first attempt at one, it never looks at the
// deletionTimestamp. It returns the number of children that it has created so far, and the number of passes over a deleted owner.
func (c collected) operate() (created, lastPasses *atomic.Int32) {
	c.Helper()
	mgr, err := ctrl.NewManager(c.api.Config, ctrl.Options{
		Scheme: c.api.Scheme, Metrics: metricsserver.Options{BindAddress: "0"}, Controller: config.Controller{SkipNameValidation: new(true)},
		Cache: cache.Options{DefaultNamespaces: map[string]cache.Config{c.namespace: {}}},
	})
	c.must(err)
	created, lastPasses = &atomic.Int32{}, &atomic.Int32{}
	ensurer := c.newEnsurer(mgr.GetClient())
	c.must(ctrl.NewControllerManagedBy(mgr).For(&corev1.ConfigMap{}).Owns(&corev1.ServiceAccount{}).Complete(reconcile.Func(
		func(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
			owner := &corev1.ConfigMap{}
			if err := mgr.GetClient().Get(ctx, req.NamespacedName, owner); err != nil {
				return ctrl.Result{}, client.IgnoreNotFound(err)
			}
			if owner.DeletionTimestamp != nil {
				defer lastPasses.Add(1)
			}
			for _, name := range []string{"a", "b"} {
				_, result, err := ensurer.EnsureServiceAccount(ctx, c.account(name), kinds.WithOwner(owner))
				if err != nil {
					return ctrl.Result{}, err
				} else if result.Action == kinds.EnsureCreated {
					created.Add(1)
				}
			}
			return ctrl.Result{}, nil
		})))
	var running sync.WaitGroup
	running.Go(func() {
		if err := mgr.Start(c.ctx); err != nil {
			c.Error(err)
		}
	})
	c.Cleanup(running.Wait)
	return created, lastPasses
}

func (c collected) get(obj client.Object) (found bool) {
	c.Helper()
	err := c.api.Client.Get(c.ctx, client.ObjectKeyFromObject(obj), obj)
	c.must(client.IgnoreNotFound(err))
	return err == nil
}

func (c collected) setFinalizers(obj client.Object, list string) {
	c.Helper()
	c.must(c.api.Client.Patch(c.ctx, obj, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":`+list+`}}`))))
}

func TestDeletingAnOwnerWithTheGarbageCollector(t *testing.T) {
	t.Parallel()
	cluster := apiserver.New(t, apiserver.Options{})
	stop, err := cluster.StartControllers("garbage-collector-controller")
	if errors.Is(err, apiserver.ErrNoControllerManager) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := stop(); err != nil {
			t.Error(err)
		}
	})
	start := func(t *testing.T, finalizers ...string) (c collected, owner *corev1.ConfigMap, created, lastPasses *atomic.Int32) {
		c = collected{&world{T: t, ctx: t.Context(), namespace: cluster.Namespace(t)}, cluster}
		owner = c.configMap()
		owner.Finalizers = finalizers
		c.must(cluster.Client.Create(c.ctx, owner))
		created, lastPasses = c.operate()
		c.await(func() bool { return created.Load() == 2 })
		return c, owner, created, lastPasses
	}

	t.Run("orphan", func(t *testing.T) {
		c, owner, _, lastPasses := start(t, "example.test/held") // so that the controller surely sees the orphans
		c.must(cluster.Client.Delete(c.ctx, owner, client.PropagationPolicy(metav1.DeletePropagationOrphan)))
		c.await(func() bool { return c.get(owner) && len(owner.Finalizers) == 1 })
		before := lastPasses.Load()
		c.must(cluster.Client.Patch(c.ctx, owner, client.RawPatch(types.MergePatchType, []byte(`{"data":{"another":"pass"}}`))))
		c.await(func() bool { return lastPasses.Load() > before })
		c.setFinalizers(owner, "null")
		for _, name := range []string{"a", "b"} {
			if child := c.account(name); !c.get(child) || child.OwnerReferences != nil {
				t.Errorf("the child is gone, or about to go: %s", text(child))
			}
		}
	})

	t.Run("foreground", func(t *testing.T) {
		c, owner, created, lastPasses := start(t)
		c.setFinalizers(c.account("b"), `["example.test/slow"]`) // it holds the owner up
		c.must(cluster.Client.Delete(c.ctx, owner, client.PropagationPolicy(metav1.DeletePropagationForeground)))
		c.await(func() bool { return !c.get(c.account("a")) || created.Load() > 2 })
		before := lastPasses.Load()
		c.await(func() bool { return lastPasses.Load() > before+1 || created.Load() > 2 })
		c.setFinalizers(c.account("b"), "null")
		if c.await(func() bool { return !c.get(owner) }); created.Load() != 2 {
			t.Errorf("created %d children, want only the first two", created.Load())
		}
	})
}
