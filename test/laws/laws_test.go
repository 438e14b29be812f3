// Package laws_test puts the example types through the law checker and the every-leaf test.
package laws_test

import (
	"testing"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/reconcilegen/reconcile-gen/examples/api/v1"
	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/gateway"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/monitoring"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/workload"
)

func TestCluster(t *testing.T) {
	s := laws.Own[infrav1.Cluster]()
	s.Check(t, laws.Options[infrav1.Cluster]{})
	s.EveryLeaf(t, laws.Leaves[infrav1.Cluster]{Mutable: laws.Paths{"spec.subnets[*].dnsNameservers"}})

	live := decode[infrav1.Cluster](t, `spec: {subnets: [{cidr: a, dnsNameservers: [c, d]}, {cidr: b}]}`)
	if desired := decode[infrav1.Cluster](t, `spec: {subnets: [{cidr: b}, {cidr: a, dnsNameservers: [c, d]}]}`); !desired.EqualSpec(live) {
		t.Error("the order of subnets counts")
	}
	if desired := decode[infrav1.Cluster](t, `spec: {subnets: [{cidr: a, dnsNameservers: [d, c]}, {cidr: b}]}`); desired.EqualSpec(live) {
		t.Error("the order of DNS servers does not count")
	}
}

func TestBackend(t *testing.T) {
	s := laws.Own[infrav1.Backend]()
	s.Check(t, laws.Options[infrav1.Backend]{Numbers: []int64{443}})
	s.EveryLeaf(t, laws.Leaves[infrav1.Backend]{Kept: laws.Paths{"spec.caBundle"}, Mutable: laws.Paths{""}})
}

func TestCloudCluster(t *testing.T) {
	s := laws.Own[infrav1.CloudCluster]()
	s.Check(t, laws.Options[infrav1.CloudCluster]{Numbers: []int64{1500}, Words: []string{"public.example.com"}})
	s.EveryLeaf(t, laws.Leaves[infrav1.CloudCluster]{
		Kept: laws.Paths{"spec.endpoint"},
		Mutable: laws.Paths{
			"spec.credentials", "spec.availabilityZones", "spec.bastion", "spec.securityGroups[*].ingress",
			"spec.securityGroups[*].egress", "spec.subnets[*].dnsNameservers", "spec.loadBalancer.allowedCIDRs",
			"spec.diskSize", "spec.workers", "spec.gateway.network.tags",
		},
	})
}

func TestWorkload(t *testing.T) {
	spec := laws.Own[infrav1.Workload]()
	spec.Check(t, laws.Options[infrav1.Workload]{Words: []string{"infra.example.com/submitter"}})
	laws.Status(
		func(live, desired *infrav1.Workload) bool { return desired.EqualStatus(live) },
		func(live, desired *infrav1.Workload) bool { return desired.MergeStatusInto(live) }, spec.Validate,
	).Check(t, laws.Options[infrav1.Workload]{})
}

func TestDeployment(t *testing.T) {
	s := laws.Alias(workload.DeploymentEqualSpec, workload.DeploymentMergeInto, workload.DeploymentDiffSpec, workload.DeploymentValidateUpdate)
	s.Check(t, laws.Options[appsv1.Deployment]{Words: []string{"TCP", "Always", "RollingUpdate"}})
}

func TestService(t *testing.T) {
	s := laws.Alias(workload.ServiceEqualSpec, workload.ServiceMergeInto, workload.ServiceDiffSpec, workload.ServiceValidateUpdate)
	s.Check(t, laws.Options[corev1.Service]{Words: []string{"TCP", "None", "NodePort", "LoadBalancer", "ExternalName", "Local"}})
}

func TestHTTPRoute(t *testing.T) {
	s := laws.Alias(gateway.HTTPRouteEqualSpec, gateway.HTTPRouteMergeInto, gateway.HTTPRouteDiffSpec, gateway.HTTPRouteValidateUpdate)
	desired := decode[gatewayv1.HTTPRoute](t, `spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 80}]}]}`)
	stored := decode[gatewayv1.HTTPRoute](t, `
spec:
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  rules:
  - matches: [{path: {type: PathPrefix, value: /}}]
    backendRefs: [{group: "", kind: Service, name: web, port: 80, weight: 1}]`)
	s.CheckAllocations(t, stored, desired)
	s.Check(t, laws.Options[gatewayv1.HTTPRoute]{Fixtures: []*gatewayv1.HTTPRoute{desired, stored}})
	s.EveryLeaf(t, laws.Leaves[gatewayv1.HTTPRoute]{Mutable: laws.Paths{""}})
}

func TestServiceMonitor(t *testing.T) {
	s := laws.Alias(monitoring.ServiceMonitorEqualSpec, monitoring.ServiceMonitorMergeInto,
		monitoring.ServiceMonitorDiffSpec, monitoring.ServiceMonitorValidateUpdate)
	desired := decode[monitoringv1.ServiceMonitor](t, `spec: {endpoints: [{relabelings: [{targetLabel: a}]}]}`)
	stored := decode[monitoringv1.ServiceMonitor](t, `spec: {sampleLimit: 9, endpoints: [{relabelings: [{targetLabel: a, action: replace}]}]}`)
	s.CheckAllocations(t, stored, desired)
	s.Check(t, laws.Options[monitoringv1.ServiceMonitor]{Fixtures: []*monitoringv1.ServiceMonitor{desired, stored}})
	s.EveryLeaf(t, laws.Leaves[monitoringv1.ServiceMonitor]{Kept: laws.Paths{"spec.sampleLimit"}, Mutable: laws.Paths{""}})
}

func decode[T any](t *testing.T, document string) *T {
	t.Helper()
	x := new(T)
	if err := yaml.UnmarshalStrict([]byte(document), x); err != nil {
		t.Fatal(err)
	}
	return x
}
