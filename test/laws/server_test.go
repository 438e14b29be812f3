package laws_test

import (
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
	"github.com/reconcilegen/reconcile-gen/test/internal/project"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/gateway"
)

// The defaults that are read from Gateway API's tags must be those that a server applies from its CRD.
func TestHTTPRouteDefaultsOnAServer(t *testing.T) {
	module := strings.TrimSpace(project.Checkout(t).Run("go", "list", "-m", "-f", "{{.Dir}}", "sigs.k8s.io/gateway-api"))
	server := apiserver.New(t, apiserver.Options{
		AddToScheme: []func(*runtime.Scheme) error{gatewayv1.Install},
		CRDPaths:    []string{filepath.Join(module, "config/crd/standard/gateway.networking.k8s.io_httproutes.yaml")},
	})
	for _, spec := range []string{
		`{}`,
		`{parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 80}]}]}`,
		`{rules: [{matches: [{}, {path: {value: /a}, headers: [{name: a, value: b}], queryParams: [{name: a, value: b}]}]}]}`,
		`{rules: [{filters: [{type: RequestRedirect, requestRedirect: {}}]}]}`,
		`{rules: [{filters: [{type: RequestMirror, requestMirror: {backendRef: {name: a, port: 1}, fraction: {numerator: 1}}}]}]}`,
	} {
		desired := decode[gatewayv1.HTTPRoute](t, "{metadata: {namespace: default, generateName: test-}, spec: "+spec+"}")
		live := desired.DeepCopy()
		if err := server.Client.Create(t.Context(), live); err != nil {
			t.Fatal(err)
		}
		if !gateway.HTTPRouteEqualSpec(live, desired) {
			t.Errorf("%s: %q", spec, gateway.HTTPRouteDiffSpec(live, desired))
		}
	}
}
