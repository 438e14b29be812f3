package paste

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"github.com/google/go-cmp/cmp"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/workspace"
)

func TestLoggedMarkersSettleTheDifferences(t *testing.T) {
	server, desired := Admitted(t)
	var logged struct{ Markers []string }
	log := funcr.NewJSON(func(line string) { Must(t, json.Unmarshal([]byte(line), &logged)) }, funcr.Options{})
	_, _, err := kinds.NewEnsurer(server.Client).EnsureDeployment(logr.NewContext(t.Context(), log), desired)
	Must(t, err)

	if diff := cmp.Diff([]string{
		`+reconcile:ignore("metadata.labels[tier]")`,
		`+reconcile:ignore("spec.template.spec.automountServiceAccountToken")`,
		`+reconcile:ignore("spec.template.spec.containers[name=app].env[name=B].value")`,
		`+reconcile:ignore("spec.template.spec.containers[name=app].resources.limits[cpu]")`,
		`+reconcile:ignore("spec.template.spec.tolerations")`,
		`+reconcile:preserve("spec.template.spec.containers[name=app].ports[containerPort=80,protocol=TCP].name")`,
		`+reconcile:preserve("spec.template.spec.containers[name=app].resources.limits[ephemeral-storage]")`,
		`+reconcile:preserve("spec.template.spec.containers[name=proxy]")`,
		`+reconcile:preserve("spec.template.spec.nodeSelector[example.test/pool]")`,
	}, logged.Markers); diff != "" {
		t.Errorf("markers (-want +got):\n%s", diff)
	}

	w := workspace.New(t)
	w.Write("pasted/kinds.go", "package pasted\n\nimport appsv1 \"k8s.io/api/apps/v1\"\n\n// +reconcile:ensure\n// "+
		strings.Join(logged.Markers, "\n// ")+"\ntype Deployment = appsv1.Deployment\n")
	w.Run(w.Generator, "./pasted")
	checks, err := os.ReadFile("testdata/settled_test.go")
	Must(t, err)
	w.Check(t, string(checks), workspace.Unoptimised)
}
