package bench

import (
	"fmt"
	"sync"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
)

// operator is a client that reads from informers, as a manager's does.
type operator struct {
	client.Client
	informers cache.Cache
	requests  *apiserver.Requests
}

func newOperator(b *testing.B, server *apiserver.Server) operator {
	informers, err := cache.New(server.Config, cache.Options{Scheme: server.Scheme})
	check(b, err)
	var running sync.WaitGroup
	running.Go(func() {
		if err := informers.Start(b.Context()); err != nil {
			b.Error(err)
		}
	})
	b.Cleanup(running.Wait)
	informers.WaitForCacheSync(b.Context())
	config, requests := server.CountingConfig()
	c, err := client.New(config, client.Options{Scheme: server.Scheme, Mapper: server.Client.RESTMapper(), Cache: &client.CacheOptions{Reader: informers}})
	check(b, err)
	return operator{c, informers, requests}
}

// idle compares two calls once the cache has caught up, and fails if they then send a request.
func (o operator) idle(b *testing.B, name string, ours, theirs call) {
	b.Helper()
	sent := func() int { return o.requests.Reads() + o.requests.Writes() }
	for before := -1; before != sent(); time.Sleep(100 * time.Millisecond) {
		before = sent()
		ours()
		theirs()
	}
	before := sent()
	if versus(b, name, ours, theirs); sent() != before {
		b.Errorf("%s sent %d requests", name, sent()-before)
	}
}

// family is an owner and its children: a Deployment, a Service, and the rest ConfigMaps, Secrets and accounts.
type family struct {
	owner    *corev1.ConfigMap
	children []client.Object
}

func newFamily(b *testing.B, server *apiserver.Server, name string, size int) family {
	f := family{owner: &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}}}
	check(b, server.Client.Create(b.Context(), f.owner))
	f.children = []client.Object{read[appsv1.Deployment](b, "deployment"), read[corev1.Service](b, "service")}
	for i := len(f.children); i < size; i++ {
		f.children = append(f.children, []client.Object{
			&corev1.ConfigMap{Data: map[string]string{"a": "1", "b": "2"}},
			&corev1.Secret{Data: map[string][]byte{"token": []byte("1")}},
			&corev1.ServiceAccount{},
		}[i%3])
	}
	for i, child := range f.children {
		child.SetNamespace("default")
		child.SetName(fmt.Sprint(name, "-", i))
		child.SetLabels(map[string]string{"app": name, "tier": "front"})
	}
	return f
}

func (f family) ensure(b *testing.B, e *builtin.Ensurer) (*builtin.Children, bool) {
	children := e.Children(f.owner)
	for _, desired := range f.children {
		if _, _, err := children.Ensure(b.Context(), desired); err != nil {
			return children, false
		}
	}
	return children, true
}

func (f family) pass(b *testing.B, e *builtin.Ensurer) bool {
	children, ok := f.ensure(b, e)
	pruned, err := children.Prune(b.Context())
	return ok && err == nil && pruned == nil
}

// reads gets each child into an object that is made for it, as any reconcile must.
func (f family) reads(b *testing.B, c client.Client) bool {
	for _, desired := range f.children {
		var live client.Object
		switch desired.(type) {
		case *appsv1.Deployment:
			live = &appsv1.Deployment{}
		case *corev1.Service:
			live = &corev1.Service{}
		case *corev1.ConfigMap:
			live = &corev1.ConfigMap{}
		case *corev1.Secret:
			live = &corev1.Secret{}
		default:
			live = &corev1.ServiceAccount{}
		}
		if c.Get(b.Context(), client.ObjectKeyFromObject(desired), live) != nil {
			return false
		}
	}
	return true
}

// BenchmarkPass makes idle passes with Prune, in a package that prunes 30 kinds, among owners of ten children each.
func BenchmarkPass(b *testing.B) {
	server := apiserver.New(b, apiserver.Options{})
	named := builtin.WithManager("operator")
	op, seeder := newOperator(b, server), builtin.NewEnsurer(server.Client, named)
	ten, twenty := newFamily(b, server, "ten", 10), newFamily(b, server, "twenty", 20)
	made := 2
	for _, owners := range []int{100, 1_000} {
		workqueue.ParallelizeUntil(b.Context(), 8, owners-made, func(i int) {
			if _, ok := newFamily(b, server, fmt.Sprint("owner-", made+i), 10).ensure(b, seeder); !ok {
				b.Error("a family is incomplete")
			}
		})
		made = owners
		plain, indexed := builtin.NewEnsurer(op, named), builtin.NewEnsurer(op, named, builtin.WithChildIndex(op.informers))
		for _, f := range []family{ten, twenty} {
			name := fmt.Sprintf("%d-owners/%d-children/", owners, len(f.children))
			reads := func() bool { return f.reads(b, op) }
			op.idle(b, name+"index", func() bool { return f.pass(b, indexed) }, reads)
			op.idle(b, name+"no-index", func() bool { return f.pass(b, plain) }, reads)
		}
	}
}
