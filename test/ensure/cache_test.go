package ensure

import (
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// useCache restarts the operator with a client that reads from informers, unstructured objects too.
func (w *world) useCache(opts cache.Options, uncached ...client.Object) cache.Cache {
	w.Helper()
	opts.DefaultNamespaces = map[string]cache.Config{w.namespace: {}}
	return w.useCacheAs("", opts, uncached...)
}

// useCacheAs is useCache for all namespaces, and for a user other than the administrator.
func (w *world) useCacheAs(user string, opts cache.Options, uncached ...client.Object) cache.Cache {
	w.Helper()
	config := rest.CopyConfig(server.Config)
	config.Impersonate.UserName, opts.Scheme = user, server.Scheme
	informers, err := cache.New(config, opts)
	w.must(err)
	w.run(informers)

	config, w.requests = server.CountingConfig()
	config.Impersonate.UserName = user
	w.client, err = client.NewWithWatch(config, client.Options{
		Scheme: server.Scheme, Mapper: server.Client.RESTMapper(), Cache: &client.CacheOptions{Reader: informers, Unstructured: true, DisableFor: uncached},
	})
	w.must(err)
	w.restart()
	return informers
}

// run starts a cache that stops with the test.
func (w *world) run(informers cache.Cache) {
	var running sync.WaitGroup
	running.Go(func() {
		if err := informers.Start(w.ctx); err != nil {
			w.Error(err)
		}
	})
	w.Cleanup(running.Wait)
	informers.WaitForCacheSync(w.ctx)
}

// cached makes one call once the cache has caught up, and checks the action and the number of requests.
func cached[P client.Object](w *world, ensure ensureFunc[P], desired P, action kinds.EnsureAction, requests int) {
	w.Helper()
	w.catchUp(desired)
	var result kinds.EnsureResult
	var err error
	if sent := 1 + w.count(func() { _, result, err = ensure(w.ctx, desired, recreate) }); err != nil || result.Action != action || sent != requests {
		w.Fatalf("got %q and %v after %d requests, want %s after %d", result, err, sent, action, requests)
	}
}

func TestCacheFilteredByLabel(t *testing.T) {
	w := newWorld(t)
	desired, service := w.configMap(), w.service()
	service.Spec.Type, service.Spec.Ports[0].NodePort = corev1.ServiceTypeNodePort, 30008
	w.must(server.Client.Create(w.ctx, desired.DeepCopy()))
	w.must(server.Client.Create(w.ctx, service.DeepCopy()))
	desired.Labels, service.Labels = labels.Set{"mine": "1"}, labels.Set{"mine": "1"}
	w.useCache(cache.Options{DefaultLabelSelector: labels.SelectorFromSet(desired.Labels)})
	if _, result, err := w.EnsureConfigMap(w.ctx, desired); err != nil || result.Action != kinds.EnsureUpdated {
		t.Fatalf("got %q and %v, want an update", result, err)
	}
	cached(w, w.EnsureConfigMap, desired, kinds.EnsureUnchanged, 0)
	// Its creation fails for the port before it could for the name.
	if _, result, err := w.EnsureService(w.ctx, service); err != nil || result.Action != kinds.EnsureUpdated {
		t.Errorf("got %q and %v, want an update", result, err)
	}
	w.must(server.Client.Delete(w.ctx, service))
}

func TestCacheWithoutManagedFields(t *testing.T) {
	w := newWorld(t)
	desired := w.job()
	w.admitWhen(cases.AtCreation, desired, `/spec/suspend: true`)
	expect(w, w.EnsureJob, desired, kinds.EnsureCreated)
	w.useCache(cache.Options{DefaultTransform: cache.TransformStripManagedFields()})
	cached(w, w.EnsureJob, desired, kinds.EnsureUnchanged, 1)
	cached(w, w.EnsureJob, desired, kinds.EnsureUnchanged, 0)
	w.outside(desired, `/metadata/labels/theirs: "1"`)
	cached(w, w.EnsureJob, desired, kinds.EnsureUnchanged, 0)
	w.outside(desired, `/spec/suspend: false`)
	w.outside(desired, `/spec/suspend: true`)
	cached(w, w.EnsureJob, desired, kinds.EnsureUpdated, 2)
}

func TestCacheWithoutData(t *testing.T) {
	w := newWorld(t)
	desired := w.configMap()
	desired.Data["b"] = "2"
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureCreated)
	w.useCache(cache.Options{DefaultTransform: func(obj any) (any, error) {
		if configMap, ok := obj.(*corev1.ConfigMap); ok {
			configMap.Data = nil
		}
		return obj, nil
	}})
	cached(w, w.EnsureConfigMap, desired, kinds.EnsureUnchanged, 1)
	cached(w, w.EnsureConfigMap, desired, kinds.EnsureUnchanged, 0)
	delete(desired.Data, "b")
	cached(w, w.EnsureConfigMap, desired, kinds.EnsureUpdated, 2)
	cached(w, w.EnsureConfigMap, desired, kinds.EnsureUnchanged, 0)
	w.has(desired, `/data: {a: "1"}`)

	for _, restart := range []bool{false, true} {
		if desired.Data = nil; restart {
			w.restart()
		}
		cached(w, w.EnsureConfigMap, desired, kinds.EnsureUpdated, 2)
		cached(w, w.EnsureConfigMap, desired, kinds.EnsureUnchanged, 0)
		w.has(desired, `/data: null`)
		desired.Data = map[string]string{"last": "1"}
		cached(w, w.EnsureConfigMap, desired, kinds.EnsureUpdated, 1)
	}
}
