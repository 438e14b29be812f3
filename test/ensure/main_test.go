// Package ensure tests the generated Ensure methods on a real API server.
package ensure

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/yaml"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/harness"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

const recordKey = "reconcile-gen.reconcilegen.github.io/owned"

var server *harness.Server

func TestMain(m *testing.M) {
	crd, err := newerCRD()
	if err == nil {
		server, err = harness.Start(context.Background(), apiserver.Options{
			AddToScheme: []func(*runtime.Scheme) error{api.AddToScheme},
			CRDs:        []*apiextensionsv1.CustomResourceDefinition{crd},
			CRDPaths:    []string{"testdata/ensure.example.test_counters.yaml"},
			Flags:       map[string]string{"enable-admission-plugins": "OwnerReferencesPermissionEnforcement"},
		})
	}
	if err == nil {
		m.Run()
		err = server.Stop()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// newerCRD is controller-gen's CRD for Widget, with a field in each struct that the Go types lack.
// It also lacks one that they have.
func newerCRD() (*apiextensionsv1.CustomResourceDefinition, error) {
	text, err := os.ReadFile("testdata/ensure.example.test_widgets.yaml")
	if err != nil {
		return nil, err
	}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if err := yaml.Unmarshal(text, crd); err != nil {
		return nil, err
	}
	var extend func(schema apiextensionsv1.JSONSchemaProps)
	extend = func(schema apiextensionsv1.JSONSchemaProps) {
		if schema.Items != nil {
			extend(*schema.Items.Schema)
		}
		for _, property := range schema.Properties {
			extend(property)
		}
		if schema.Properties != nil {
			schema.Properties["future"] = apiextensionsv1.JSONSchemaProps{Type: "string"}
		}
	}
	properties := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties
	extend(properties["spec"])
	extend(properties["status"])
	delete(properties["status"].Properties, "recent")
	return crd, nil
}

// world is a namespace, and an operator whose requests are counted.
type world struct {
	*testing.T
	*kinds.Ensurer
	ctx       context.Context
	namespace string
	client    client.WithWatch
	requests  *apiserver.Requests
	// manager is the name of each Ensurer that is not given another.
	manager string
}

func newWorld(t *testing.T) *world {
	t.Helper()
	c, requests, err := server.CountingClient()
	w := &world{T: t, Ensurer: kinds.NewEnsurer(c), ctx: t.Context(), namespace: server.Namespace(t), client: c, requests: requests}
	w.must(err)
	return w
}

// newNamedWorld is newWorld for an operator with a name, as Prune needs.
func newNamedWorld(t *testing.T) *world {
	t.Helper()
	w := newWorld(t)
	w.manager = "operator"
	w.restart()
	return w
}

func (w *world) newEnsurer(c client.Client, opts ...kinds.EnsurerOption) *kinds.Ensurer {
	return kinds.NewEnsurer(c, append([]kinds.EnsurerOption{kinds.WithManager(w.manager)}, opts...)...)
}

// restart gives the operator a new Ensurer, which remembers nothing.
func (w *world) restart(opts ...kinds.EnsurerOption) { w.Ensurer = w.newEnsurer(w.client, opts...) }

// intercept restarts the operator with some of its requests going through funcs.
func (w *world) intercept(funcs interceptor.Funcs) {
	w.Ensurer = w.newEnsurer(interceptor.NewClient(w.client, funcs))
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

type ensureFunc[P client.Object] func(context.Context, P, ...kinds.EnsureOption) (P, kinds.EnsureResult, error)

type method[P client.Object] = func(*kinds.Ensurer, context.Context, P, ...kinds.EnsureOption) (P, kinds.EnsureResult, error)

func forbidden(err error) bool {
	_, is := errors.AsType[*kinds.ForbiddenUpdateError](err)
	return is
}

// try calls ensure, and checks that it sends so many writes that are no dry runs, and leaves desired alone.
func try[P client.Object](w *world, ensure ensureFunc[P], desired P, writes int, opts ...kinds.EnsureOption) (P, kinds.EnsureResult, error) {
	w.Helper()
	before, start := text(desired), w.requests.Stores()
	live, result, err := ensure(w.ctx, desired, opts...)
	if sent := w.requests.Stores() - start; sent != writes {
		w.Errorf("sent %d writes, want %d; result %q, error %v", sent, writes, result, err)
	}
	if after := text(desired); after != before {
		w.Errorf("desired changed from %s to %s", before, after)
	}
	return live, result, err
}

// expect calls ensure, checks the action, and then checks that a second call reads once and writes nothing.
func expect[P client.Object](w *world, ensure ensureFunc[P], desired P, action kinds.EnsureAction, opts ...kinds.EnsureOption) (P, []string) {
	w.Helper()
	writes := map[kinds.EnsureAction]int{kinds.EnsureCreated: 1, kinds.EnsureUpdated: 1, kinds.EnsureRecreated: 2}
	live, result, err := try(w, ensure, desired, writes[action], opts...)
	if err != nil || result.Action != action {
		w.Fatalf("got %q and error %v, want %s", result, err, action)
	}
	var again kinds.EnsureResult
	requests := w.count(func() { _, again, err = ensure(w.ctx, desired, opts...) })
	if err != nil || again.Action != kinds.EnsureUnchanged || again.Diff != nil || requests != 0 {
		w.Fatalf("again: got %q and error %v after %d requests, want nothing after none", again, err, requests)
	}
	return live, result.Diff
}

// count returns the requests of one call of Ensure, but for the read that a cache would answer.
func (w *world) count(call func()) int {
	start := w.requests.Reads() + w.requests.Writes()
	call()
	return w.requests.Reads() + w.requests.Writes() - start - 1
}

// survivesRestart checks that a new Ensurer leaves the object alone, after at most three requests.
func survivesRestart[P client.Object](w *world, method method[P], desired P) {
	w.Helper()
	w.restart()
	ensure := func(ctx context.Context, desired P, opts ...kinds.EnsureOption) (live P, result kinds.EnsureResult, err error) {
		if requests := w.count(func() { live, result, err = method(w.Ensurer, ctx, desired, opts...) }); requests > 3 {
			w.Errorf("sent %d requests", requests)
		}
		return live, result, err
	}
	expect(w, ensure, desired, kinds.EnsureUnchanged, recreate)
}

// stored returns the object as the server has it, with the fields that the Go types lack.
func (w *world) stored(obj client.Object) *unstructured.Unstructured {
	w.Helper()
	gvk, err := server.Client.GroupVersionKindFor(obj)
	w.must(err)
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(gvk)
	w.must(server.Client.Get(w.ctx, client.ObjectKeyFromObject(obj), stored))
	return stored
}

// outside edits the object as another client. The edits are YAML, from JSON pointers to values.
func (w *world) outside(obj client.Object, edits string) {
	w.Helper()
	doc, err := w.edits(edits).Apply(w.stored(obj).Object)
	w.must(err)
	w.must(server.Client.Update(w.ctx, &unstructured.Unstructured{Object: doc}))
}

// has checks values of the stored object, written like edits.
func (w *world) has(obj client.Object, values string) {
	w.Helper()
	doc := cases.Document(w.stored(obj).Object)
	for pointer, want := range w.edits(values) {
		if got := text(doc.Get(pointer)); got != text(want) {
			w.Errorf("%s is %s, want %s", pointer, got, text(want))
		}
	}
}

// replace does what kubectl replace --force does with an edited copy.
func (w *world) replace(obj client.Object, edits string) {
	w.Helper()
	w.must(cases.Replace(w.ctx, server.Client, w.stored(obj).Object, w.edits(edits)))
}

// await waits for something that the server learns through a cache of its own.
func (w *world) await(done func() bool) {
	w.Helper()
	w.must(wait.PollUntilContextTimeout(w.ctx, 20*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) { return done(), nil }))
}

func (w *world) admit(obj client.Object, edits string) { w.admitWhen("", obj, edits) }

func (w *world) admitWhen(when cases.When, obj client.Object, edits string) {
	server.SetRule(obj, w.edits(edits).Rule(when))
}

func (w *world) edits(source string) (edits cases.Edits) {
	w.Helper()
	w.must(yaml.Unmarshal([]byte("{"+source+"}"), &edits))
	return edits
}

func (w *world) unmarshal(source string, spec *api.WidgetSpec) {
	w.Helper()
	w.must(yaml.UnmarshalStrict([]byte(source), spec))
}

func (w *world) sameLines(got []string, want ...string) {
	w.Helper()
	if !slices.Equal(got, want) {
		w.Errorf("got lines %q, want %q", got, want)
	}
}

func (w *world) says(err error, want string) {
	w.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		w.Errorf("got the error %v, want one with %q", err, want)
	}
}

func text(v cases.Value) string {
	data, err := json.Marshal(v)
	if err != nil {
		return err.Error()
	}
	return string(data)
}

func (w *world) meta() metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: w.namespace, Name: "thing"}
}

func (w *world) configMap() *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: w.meta(), Data: map[string]string{"a": "1"}}
}

func (w *world) widget() *api.Widget { return &api.Widget{ObjectMeta: w.meta()} }

func (w *world) deployment() *appsv1.Deployment {
	labels := map[string]string{"app": "web"}
	return &appsv1.Deployment{ObjectMeta: w.meta(), Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "web:1"}}},
		},
	}}
}

func (w *world) job() *batchv1.Job {
	return &batchv1.Job{ObjectMeta: w.meta(), Spec: batchv1.JobSpec{Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever,
		Containers:    []corev1.Container{{Name: "run", Image: "task:1", Args: []string{"a"}}},
	}}}}
}

func (w *world) pod() *corev1.Pod {
	return &corev1.Pod{ObjectMeta: w.meta(), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "web:1"}}}}
}

func (w *world) service() *corev1.Service {
	return &corev1.Service{ObjectMeta: w.meta(), Spec: corev1.ServiceSpec{
		Selector: map[string]string{"app": "web"}, Ports: []corev1.ServicePort{{Port: 80}},
	}}
}

func (w *world) claim(size string) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: w.meta(), Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		StorageClassName: new(w.namespace),
		Resources:        corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{"storage": resource.MustParse(size)}},
	}}
}
