package paste

import (
	"context"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/yaml"

	"github.com/reconcilegen/reconcile-gen/test/ensure/harness"
	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

const (
	deployment = `
metadata: {name: web, labels: {tier: front, team: a}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      automountServiceAccountToken: false
      tolerations: [{key: a, operator: Exists}]
      containers:
      - name: app
        image: web:1
        args: [one]
        env: [{name: A, value: a}, {name: B, value: b}]
        ports: [{containerPort: 80}]
        resources: {limits: {cpu: 100m, memory: 1Gi}}
`
	admission = `
/metadata/labels/tier: back
/spec/template/spec/nodeSelector/example.test~1pool: "true"
/spec/template/spec/automountServiceAccountToken: true
/spec/template/spec/tolerations/0/effect: NoSchedule
/spec/template/spec/containers/0/env/1/value: admitted
/spec/template/spec/containers/0/ports/0/name: http
/spec/template/spec/containers/0/resources/limits/cpu: 250m
/spec/template/spec/containers/0/resources/limits/ephemeral-storage: 1Gi
/spec/template/spec/containers/1: {name: proxy, image: "proxy:1"}
`
)

// Admitted starts a server, and returns a Deployment that its webhook changes in many ways.
func Admitted(t *testing.T) (*harness.Server, *appsv1.Deployment) {
	t.Helper()
	server, err := harness.Start(context.Background(), apiserver.Options{})
	Must(t, err)
	t.Cleanup(func() { Must(t, server.Stop()) })
	var desired appsv1.Deployment
	var edits cases.Edits
	Must(t, yaml.UnmarshalStrict([]byte(deployment), &desired))
	Must(t, yaml.UnmarshalStrict([]byte(admission), &edits))
	desired.Namespace = server.Namespace(t)
	server.SetRule(&desired, edits.Rule(""))
	return server, &desired
}

// Must ends the test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
