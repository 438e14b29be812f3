package checks

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"example.test/pasted"
	"github.com/reconcilegen/reconcile-gen/test/paste"
)

// Each call has a new Ensurer, so only the markers can keep it quiet.
func Test(t *testing.T) {
	server, desired := paste.Admitted(t)
	c, requests, err := server.CountingClient()
	paste.Must(t, err)
	ensure := func(diff ...string) {
		t.Helper()
		_, result, err := pasted.NewEnsurer(c).EnsureDeployment(t.Context(), desired)
		if err != nil || !slices.Equal(result.Diff, diff) {
			t.Fatalf("got %q and %v, want %q", result.Diff, err, diff)
		}
		before := requests.Writes()
		live, _, err := pasted.NewEnsurer(c).EnsureDeployment(t.Context(), desired)
		if sent := requests.Writes() - before; err != nil || sent != 0 || !pasted.DeploymentEqualSpec(live, desired) {
			t.Fatalf("again: %d writes and dry runs, error %v, and the diff %q", sent, err, pasted.DeploymentDiffSpec(live, desired))
		}
	}
	ensure()

	const at = "spec.template.spec.containers[name=app]."
	app := &desired.Spec.Template.Spec.Containers[0]
	app.Args = nil
	ensure(at + `args: <hidden> -> <unset>`)
	app.Resources.Limits[corev1.ResourceMemory] = resource.MustParse("2Gi")
	ensure(at + `resources.limits[memory]: "1Gi" -> "2Gi"`)
	delete(app.Resources.Limits, corev1.ResourceMemory)
	ensure(at + `resources.limits[memory]: "2Gi" -> <unset>`)
	app.Env[0].Value = "changed"
	ensure(at + `env[name=A].value: <hidden> -> <hidden>`)
	delete(desired.Labels, "team")
	ensure(`metadata.labels[team]: "a" -> <unset>`)
}
