package bench

import (
	"context"
	"fmt"
	"runtime"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/reconcilegen/reconcile-gen/test/ensure/harness"
	"github.com/reconcilegen/reconcile-gen/test/ensure/shared"
	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
)

// BenchmarkEnsure reads from an informer cache, which has the objects as a real server stores them.
func BenchmarkEnsure(b *testing.B) {
	server, err := harness.Start(b.Context(), apiserver.Options{})
	check(b, err)
	b.Cleanup(func() { check(b, server.Stop()) })
	ctx, namespace, op := b.Context(), server.Namespace(b), newOperator(b, server.Server)
	owner := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "owner"}}
	check(b, server.Client.Create(ctx, owner))
	deployment := func(name string) *appsv1.Deployment {
		d := read[appsv1.Deployment](b, "deployment")
		d.Namespace, d.Name = namespace, name
		return d
	}
	e, plain, injected := builtin.NewEnsurer(op), deployment("plain"), deployment("injected")
	server.SetRule(injected, cases.Edits{"/spec/template/spec/containers/2": map[string]cases.Value{"name": "mesh", "image": "mesh:1"}}.Rule(cases.AtCreation))
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "large", Labels: plain.Labels}, Data: map[string][]byte{"blob": make([]byte, 512<<10)},
	}
	op.idle(b, "Deployment/read", idleCall(b, plain, owner, e.EnsureDeployment), cachedRead(b, op, plain))
	sharing := deployment("shared")
	sharer := shared.NewEnsurer(op)
	op.idle(b, "Shared/read", func() bool {
		_, result, err := sharer.EnsureDeployment(ctx, sharing, shared.WithOwner(owner))
		return err == nil && result.Action == shared.EnsureUnchanged
	}, cachedRead(b, op, sharing))
	op.idle(b, "Sidecar/read", idleCall(b, injected, owner, e.EnsureDeployment), cachedRead(b, op, injected))
	op.idle(b, "Secret/read", idleCall(b, secret, owner, e.EnsureSecret), cachedRead(b, op, secret))

	// CreateOrUpdate finds nothing to write only if it is given the defaults too.
	stored := &appsv1.Deployment{}
	check(b, op.Get(ctx, client.ObjectKeyFromObject(plain), stored))
	mutate := func(live, desired *appsv1.Deployment) func() error {
		return func() error {
			live.Labels, live.Spec = desired.Labels, desired.Spec
			return controllerutil.SetControllerReference(owner, live, op.Scheme())
		}
	}
	named := func() *appsv1.Deployment {
		return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: plain.Name}}
	}
	op.idle(b, "Deployment/CreateOrUpdate", idleCall(b, plain, owner, e.EnsureDeployment), func() bool {
		live := named()
		result, err := controllerutil.CreateOrUpdate(ctx, op, live, mutate(live, stored))
		return err == nil && result == controllerutil.OperationResultNone
	})

	changed, filled := plain.DeepCopy(), stored.DeepCopy()
	changed.Spec.Template.Spec.Containers[1].Image, filled.Spec.Template.Spec.Containers[1].Image = "example.test/proxy:2.0.2", "example.test/proxy:2.0.2"
	reply, _, err := builtin.NewEnsurer(server.Client).EnsureDeployment(ctx, changed, builtin.WithOwner(owner), builtin.WithDryRun())
	check(b, err)
	reply.ResourceVersion += "0"
	unsent := replying{op, reply}
	e = builtin.NewEnsurer(unsent)
	versus(b, "OneImage/CreateOrPatch", func() bool {
		_, result, err := e.EnsureDeployment(ctx, changed, builtin.WithOwner(owner))
		return err == nil && result.Action == builtin.EnsureUpdated
	}, func() bool {
		live := named()
		result, err := controllerutil.CreateOrPatch(ctx, unsent, live, mutate(live, filled))
		return err == nil && result == controllerutil.OperationResultUpdated
	})
}

func idleCall[P client.Object](
	b *testing.B, desired P, owner client.Object, ensure func(context.Context, P, ...builtin.EnsureOption) (P, builtin.EnsureResult, error),
) call {
	return func() bool {
		_, result, err := ensure(b.Context(), desired, builtin.WithOwner(owner))
		return err == nil && result.Action == builtin.EnsureUnchanged
	}
}

func cachedRead[T any, P interface {
	*T
	client.Object
}](b *testing.B, c client.Client, desired P) call {
	return func() bool { return c.Get(b.Context(), client.ObjectKeyFromObject(desired), P(new(T))) == nil }
}

// replying builds each patch, and answers it without a request.
type replying struct {
	client.Client
	reply *appsv1.Deployment
}

func (c replying) Patch(_ context.Context, obj client.Object, patch client.Patch, _ ...client.PatchOption) error {
	_, err := patch.Data(obj)
	c.reply.DeepCopyInto(obj.(*appsv1.Deployment))
	return err
}

// admitting stands for a cache and a server with a webhook. It holds one object, and shows it under any name that was created.
type admitting struct {
	client.Client
	stored            *corev1.ConfigMap
	created, requests int
}

func (c *admitting) Get(_ context.Context, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
	if key.Name >= nthName(c.created) {
		return apierrors.NewNotFound(schema.GroupResource{}, key.Name)
	}
	c.stored.DeepCopyInto(obj.(*corev1.ConfigMap))
	obj.SetName(key.Name)
	obj.SetUID(types.UID("00000000-0000-0000-0000-" + key.Name))
	return nil
}

func (c *admitting) Create(ctx context.Context, obj client.Object, _ ...client.CreateOption) error {
	c.created, c.requests, c.stored = c.created+1, c.requests+1, obj.(*corev1.ConfigMap).DeepCopy()
	c.stored.ResourceVersion, c.stored.Data["injected"], c.stored.Data["mode"] = "1234567", "by a webhook", "strict"
	return c.Get(ctx, client.ObjectKeyFromObject(obj), obj)
}

func (c *admitting) Patch(context.Context, client.Object, client.Patch, ...client.PatchOption) error {
	c.requests++
	return nil
}

func nthName(n int) string { return fmt.Sprintf("child-%06d", n) }

// BenchmarkMemory reports what an Ensurer keeps of 100,000 objects in which admission changed two values.
func BenchmarkMemory(b *testing.B) {
	const objects = 100_000
	scheme, err := apiserver.NewScheme()
	check(b, err)
	inUse := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for b.Loop() {
		c := &admitting{Client: fake.NewClientBuilder().WithScheme(scheme).Build()}
		before, e := inUse(), builtin.NewEnsurer(c)
		for i := range 2 * objects {
			desired := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: nthName(i % objects)}, Data: map[string]string{"mode": "lax"}}
			_, _, err := e.EnsureConfigMap(b.Context(), desired)
			check(b, err)
		}
		b.ReportMetric((inUse()-before)/objects, "B/object")
		b.ReportMetric(float64(c.requests-objects), "idle-requests")
		runtime.KeepAlive(e)
	}
}

// BenchmarkRestart counts the requests of a new Ensurer for 1,000 objects that a webhook has mutated.
func BenchmarkRestart(b *testing.B) {
	server, err := harness.Start(b.Context(), apiserver.Options{})
	check(b, err)
	b.Cleanup(func() { check(b, server.Stop()) })
	namespace, all := server.Namespace(b), make([]*appsv1.Deployment, 1_000)
	sidecar := cases.Edits{"/spec/template/spec/containers/2": map[string]cases.Value{"name": "mesh", "image": "mesh:1"}}.Rule(cases.AtCreation)
	ensureAll := func(e *builtin.Ensurer) {
		for _, desired := range all {
			live, _, err := e.EnsureDeployment(b.Context(), desired)
			if check(b, err); len(live.Spec.Template.Spec.Containers) != 3 {
				b.Fatal("the sidecar is missing")
			}
		}
	}
	for i := range all {
		all[i] = read[appsv1.Deployment](b, "deployment")
		all[i].Namespace, all[i].Name = namespace, nthName(i)
		server.SetRule(all[i], sidecar)
	}
	ensureAll(builtin.NewEnsurer(server.Client))
	op := newOperator(b, server.Server)
	for b.Loop() {
		ensureAll(builtin.NewEnsurer(op))
	}
	b.ReportMetric(float64(op.requests.Reads()+op.requests.Writes())/float64(b.N), "requests")
}
