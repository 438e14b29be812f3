package protobuf

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	extensionsv1alpha1 "istio.io/client-go/pkg/apis/extensions/v1alpha1"
	networkingv1 "istio.io/client-go/pkg/apis/networking/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
	"github.com/reconcilegen/reconcile-gen/test/internal/project"
	"github.com/reconcilegen/reconcile-gen/test/protobuf/kinds"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newerCRDs returns two of Istio's CRDs, with a field in a VirtualService's spec and routes that the Go types lack.
func newerCRDs(t *testing.T) (crds []*apiextensionsv1.CustomResourceDefinition) {
	dir := strings.TrimSpace(project.Checkout(t).Run("go", "list", "-m", "-f", "{{.Dir}}", "istio.io/api"))
	all := envtest.CRDInstallOptions{Paths: []string{filepath.Join(dir, "kubernetes")}, ErrorIfPathMissing: true}
	must(t, envtest.ReadCRDFiles(&all))
	for _, crd := range all.CRDs {
		switch crd.Spec.Names.Kind {
		case "VirtualService":
			for _, version := range crd.Spec.Versions {
				spec := version.Schema.OpenAPIV3Schema.Properties["spec"]
				spec.Properties["future"] = apiextensionsv1.JSONSchemaProps{Type: "string"}
				spec.Properties["http"].Items.Schema.Properties["future"] = apiextensionsv1.JSONSchemaProps{Type: "string"}
			}
			crds = append(crds, crd)
		case "WasmPlugin":
			crds = append(crds, crd)
		}
	}
	return crds
}

// cluster is a server with those CRDs, and one object on it.
type cluster struct {
	*apiserver.Server
	counted  client.Client
	requests *apiserver.Requests
	key      client.ObjectKey
}

// ensure makes a call with a new Ensurer, checks its outcome, and checks that the next has nothing to send.
func ensure[T any, P interface {
	*T
	client.Object
}](t *testing.T, c cluster, method func(*kinds.Ensurer, context.Context, P, ...kinds.EnsureOption) (P, kinds.EnsureResult, error),
	spec string, action kinds.EnsureAction,
) {
	t.Helper()
	desired := P(decode[T](t, spec))
	desired.SetNamespace(c.key.Namespace)
	desired.SetName(c.key.Name)
	if _, result, err := method(kinds.NewEnsurer(c.counted), t.Context(), desired); err != nil || result.Action != action {
		t.Fatalf("got %q and %v, want %s", result, err, action)
	}
	before := c.requests.Writes()
	if _, _, err := method(kinds.NewEnsurer(c.counted), t.Context(), desired); err != nil || c.requests.Writes() != before {
		t.Fatalf("again: %v after %d writes and dry runs", err, c.requests.Writes()-before)
	}
}

func (c cluster) service() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "networking.istio.io/v1", "kind": "VirtualService", "metadata": map[string]any{"namespace": c.key.Namespace, "name": c.key.Name},
	}}
}

func (c cluster) edit(t *testing.T, patch string) {
	t.Helper()
	must(t, c.Client.Patch(t.Context(), c.service(), client.RawPatch(types.JSONPatchType, []byte(patch))))
}

func (c cluster) stores(t *testing.T, want string) {
	t.Helper()
	stored := c.service()
	must(t, c.Client.Get(t.Context(), c.key, stored))
	if got, err := json.Marshal(stored.Object["spec"]); err != nil || string(got) != want {
		t.Errorf("the spec is\n%s, want\n%s", got, want)
	}
}

func TestEnsure(t *testing.T) {
	c := cluster{Server: apiserver.New(t, apiserver.Options{
		AddToScheme: []func(*runtime.Scheme) error{networkingv1.AddToScheme, extensionsv1alpha1.AddToScheme}, CRDs: newerCRDs(t),
	})}
	var err error
	c.counted, c.requests, err = c.CountingClient()
	must(t, err)

	t.Run("unknown fields stay", func(t *testing.T) {
		c.key = client.ObjectKey{Namespace: c.Namespace(t), Name: "web"}
		method := (*kinds.Ensurer).EnsureVirtualService
		ensure(t, c, method, `hosts: [a], http: [{name: a, match: [{uri: {exact: /a}}], timeout: 1.5s}]`, kinds.EnsureCreated)
		c.edit(t, `[{"op": "add", "path": "/spec/future", "value": "1"}, {"op": "add", "path": "/spec/http/0/future", "value": "2"},
			{"op": "replace", "path": "/spec/http/0/timeout", "value": "1.500s"}]`)
		ensure(t, c, method, `hosts: [a], http: [{name: a, match: [{uri: {exact: /a}}], timeout: 1.5s}]`, kinds.EnsureUnchanged)
		ensure(t, c, method, `hosts: [b], http: [{name: a, match: [{uri: {prefix: /a}}]}]`, kinds.EnsureUpdated)
		c.stores(t, `{"future":"1","hosts":["b"],"http":[{"future":"2","match":[{"uri":{"prefix":"/a"}}],"name":"a"}]}`)
	})
	t.Run("markers hold, and drift is repaired", func(t *testing.T) {
		c.key = client.ObjectKey{Namespace: c.Namespace(t), Name: "web"}
		method, spec := (*kinds.Ensurer).EnsureCanaryService, `hosts: [a], http: [{name: a, route: [{destination: {host: a}, weight: 100}]}]`
		ensure(t, c, method, spec, kinds.EnsureCreated)
		c.edit(t, `[{"op": "replace", "path": "/spec/http/0/route/0/weight", "value": 80}, {"op": "add", "path": "/spec/http/0/timeout", "value": "5s"},
			{"op": "add", "path": "/spec/http/0", "value": {"name": "debug"}}]`)
		ensure(t, c, method, spec, kinds.EnsureUpdated)
		c.stores(t, `{"hosts":["a"],"http":[{"name":"debug"},{"name":"a","route":[{"destination":{"host":"a"},"weight":80}]}]}`)
	})
	t.Run("a Struct loses its keys", func(t *testing.T) {
		c.key = client.ObjectKey{Namespace: c.Namespace(t), Name: "web"}
		method := (*kinds.Ensurer).EnsureWasmPlugin
		ensure(t, c, method, `url: "oci://example.test/a", phase: AUTHN, priority: 0, pluginConfig: {a: 1, b: {c: [true]}}`, kinds.EnsureCreated)
		ensure(t, c, method, `url: "oci://example.test/a", pluginConfig: {b: {d: e}}`, kinds.EnsureUpdated)
	})
}
