package ensure

import (
	"context"
	"errors"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

func TestADryRunClient(t *testing.T) {
	w := newWorld(t)
	desired := w.deployment()
	expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
	w.Ensurer = kinds.NewEnsurer(client.NewDryRunClient(w.client))
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUnchanged)
	desired.Spec.Template.Spec.Containers[0].Image = "web:2"
	for range 2 {
		_, result, err := try(w, w.EnsureDeployment, desired, 0)
		if w.must(err); result.Action != kinds.EnsureUpdated {
			t.Errorf("got %q, want an update", result)
		}
		w.sameLines(result.Diff, `spec.template.spec.containers[name=app].image: "web:1" -> "web:2"`)
		if _, result, err = try(w, w.EnsureConfigMap, w.configMap(), 0); err != nil || result.Action != kinds.EnsureCreated {
			t.Errorf("got %q and %v, want a creation", result, err)
		}
	}
}

func TestACacheThatReadsItsOwnWrites(t *testing.T) {
	t.Parallel()
	w := newNamedWorld(t)
	var cancel context.CancelFunc
	w.ctx, cancel = context.WithTimeout(w.ctx, time.Minute) // a fault here is a hang
	defer cancel()
	slow := rest.CopyConfig(server.Config)
	slow.Wrap(func(next http.RoundTripper) http.RoundTripper { return slowConfigMaps{next} })
	informers, err := cache.New(slow, cache.Options{Scheme: server.Scheme, DefaultNamespaces: map[string]cache.Config{w.namespace: {}}})
	w.must(err)
	w.run(informers)
	c, err := client.New(server.Config, client.Options{
		Scheme: server.Scheme, Cache: &client.CacheOptions{Reader: informers, EnableReadYourWritesConsistency: new(true)},
	})
	w.must(err)
	w.Ensurer = w.newEnsurer(c)

	owner, child := w.owner("o"), w.configMap()
	if _, result, err := w.EnsureConfigMap(w.ctx, child, kinds.WithDryRun()); err != nil || result.Action != kinds.EnsureCreated {
		t.Errorf("a dry run gives %q and %v", result, err)
	}
	ensure := func() {
		_, _, err := w.Children(owner).EnsureConfigMap(w.ctx, child)
		w.must(err)
	}
	ensure()
	pruned, err := w.Children(owner).Prune(w.ctx, kinds.WithDryRun())
	w.must(err)
	w.sameLines(names(pruned), "ConfigMap thing")
	ensure()
}

// slowConfigMaps makes a cache of ConfigMaps take longer to fill than Ensure waits before it asks about permissions.
type slowConfigMaps struct{ next http.RoundTripper }

func (s slowConfigMaps) RoundTrip(req *http.Request) (*http.Response, error) {
	if strings.HasSuffix(req.URL.Path, "/configmaps") {
		time.Sleep(3 * time.Second)
	}
	return s.next.RoundTrip(req)
}

func TestANetworkErrorIsNotAnsweredFromTheCache(t *testing.T) {
	w := newWorld(t)
	desired := w.configMap()
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureCreated)
	w.useCache(cache.Options{DefaultTransform: cache.TransformStripManagedFields()})
	w.intercept(interceptor.Funcs{SubResourceGet: func(context.Context, client.Client, string, client.Object, client.Object, ...client.SubResourceGetOption) error {
		return errors.New("connection reset by peer")
	}})
	desired.Data["a"] = "2"
	_, _, err := try(w, w.EnsureConfigMap, desired, 0)
	w.says(err, "connection reset by peer")
}

func TestALargeValueTakesLittleMemory(t *testing.T) {
	w := newWorld(t)
	desired := w.configMap()
	desired.Namespace, desired.Name = "default", w.namespace // where the webhook is not called, which runs in this process
	desired.Data["a"] = strings.Repeat(`"<`, 500_000)
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureCreated)
	desired.Data["a"] = strings.Repeat(`<"`, 500_000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, result, err := w.EnsureConfigMap(w.ctx, desired)
	runtime.ReadMemStats(&after)
	if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; err != nil || result.Action != kinds.EnsureUpdated || allocated > 100 {
		t.Errorf("got %q and %v after allocating %d MB, want an update within 100", result, err, allocated)
	}
}
