package webhook

import (
	"errors"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/reconcilegen/reconcile-gen/examples/api/v1"
	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

const (
	bastion  = `bastion: {enabled: true, flavor: small}`
	groups   = `securityGroups: [{name: a, ingress: [{port: 22}]}, {name: b}]`
	subnets  = `subnets: [{cidr: a, dnsNameservers: [c]}, {cidr: b}]`
	balancer = `loadBalancer: {provider: a, allowedCIDRs: [a]}`
	gateway  = `gateway: {flavor: small, network: {subnet: a, tags: [a]}}`
)

// updates has the fields that a spec starts with, a merge patch of it, and the start of each error.
var updates = []struct {
	name, stored, patch string
	refused             []string
}{
	{"credentials and zones change", `availabilityZones: [a]`, `credentials: {name: b}, availabilityZones: [b, c]`, nil},

	{"a bastion is added", ``, bastion, nil},
	{"a bastion changes", bastion, `bastion: {enabled: false, flavor: large}`, nil},
	{"a disabled bastion is removed", `bastion: {flavor: small}`, `bastion: null`, nil},
	{"an enabled bastion is removed", bastion, `bastion: null`, []string{"spec.bastion: Forbidden: cannot be removed before disabling it"}},

	{"a security group is added", groups, `securityGroups: [{name: c}, {name: b}, {name: a, ingress: [{port: 22}]}]`, nil},
	{"firewall rules change", groups, `securityGroups: [{name: a}, {name: b, egress: [{port: 53}]}]`, nil},
	{"a security group is removed", groups, `securityGroups: [{name: b}]`, []string{"spec.securityGroups: "}},
	{"a security group changes", groups, `securityGroups: [{name: b, stateful: true}, {name: a}]`, []string{"spec.securityGroups[0].stateful: "}},

	{"subnets move and DNS servers change", subnets, `subnets: [{cidr: b, dnsNameservers: [d]}, {cidr: a}]`, nil},
	{"a subnet is added", subnets, `subnets: [{cidr: a}, {cidr: b}, {cidr: c}]`, []string{"spec.subnets: "}},
	{"a subnet is removed", subnets, `subnets: [{cidr: a}]`, []string{"spec.subnets: "}},
	{"a subnet changes", subnets, `subnets: [{cidr: b}, {cidr: a, allocationPools: [{start: a, end: b}]}]`, []string{"spec.subnets[1].allocationPools: "}},

	{"allowed CIDRs change", balancer, `loadBalancer: {allowedCIDRs: [b]}`, nil},
	{"a load balancer is added", ``, balancer, []string{"spec.loadBalancer: "}},
	{"a load balancer is removed", balancer, `loadBalancer: null`, []string{"spec.loadBalancer: "}},
	{"a load balancer changes", balancer, `loadBalancer: {provider: b}`, []string{"spec.loadBalancer.provider: "}},

	{"an endpoint without a host changes", `endpoint: {port: 1}`, `endpoint: {host: a, port: 2}`, nil},
	{"an endpoint with a host changes", `endpoint: {host: a}`, `endpoint: {host: b, port: 2}`, []string{"spec.endpoint.host: ", "spec.endpoint.port: "}},

	{"a fixed IP is set", `disableFloatingIPs: true`, `fixedIP: a`, nil},
	{"a fixed IP is set beside floating ones", ``, `fixedIP: a`, []string{"spec.fixedIP: "}},
	{"a fixed IP changes", `disableFloatingIPs: true, fixedIP: a`, `fixedIP: b`, []string{"spec.fixedIP: "}},
	{"a fixed IP is removed", `disableFloatingIPs: true, fixedIP: a`, `fixedIP: null`, []string{"spec.fixedIP: Forbidden: cannot be removed once set"}},

	{"the network is pinned", `network: {name: a}`, `network: {name: null, id: resolved}`, nil},
	{"the network changes", `network: {name: a}`, `network: {id: other}`, []string{"spec.network.id: "}},

	{"the disk grows", ``, `diskSize: 2Gi`, nil},
	{"the disk is spelt otherwise", ``, `diskSize: 1024Mi`, nil},
	{"the disk shrinks", ``, `diskSize: 1G`, []string{"spec.diskSize: Forbidden: may only grow"}},

	{"the control plane changes", ``, `controlPlane: {flavor: large, network: {tags: [b]}}`, []string{"spec.controlPlane.flavor: ", "spec.controlPlane.network.tags: "}},
	{"the workers change", ``, `workers: {flavor: large, network: {subnet: b, tags: [b]}}`, nil},
	{"the gateway's tags change", gateway, `gateway: {network: {tags: [b, c]}}`, nil},
	{"the gateway changes", gateway, `gateway: {flavor: large, network: {subnet: b}}`, []string{"spec.gateway.flavor: ", "spec.gateway.network.subnet: "}},

	{"anything else changes", ``, `region: south, mtu: 9000`, []string{"spec.region: Forbidden: field is immutable", "spec.mtu: "}},
	{"a webhook's default is gained", ``, `dnsDomain: public.example.com`, nil},
	{"another value is gained", ``, `dnsDomain: internal.example.com`, []string{"spec.dnsDomain: "}},
}

func TestUpdates(t *testing.T) {
	// The server starts with a schema from before mtu existed.
	crd := readCRD(t, "cloudclusters")
	older := crd.DeepCopy()
	delete(older.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties, "mtu")
	server := start(t, older)

	t.Run("the schema's default is gained", func(t *testing.T) {
		cluster := create(t, server, "")
		if cluster.Spec.MTU != 0 {
			t.Fatalf("stored with mtu %d", cluster.Spec.MTU)
		}
		must(t, server.Client.Get(t.Context(), client.ObjectKeyFromObject(crd), older))
		older.Spec = crd.Spec
		must(t, server.Client.Update(t.Context(), older))
		eventually(t, func() bool { return create(t, server, "").Spec.MTU == 1500 })

		cluster.Spec.Credentials.Name = "b"
		must(t, server.Client.Update(t.Context(), cluster))
		if cluster.Spec.MTU != 1500 {
			t.Errorf("updated with mtu %d", cluster.Spec.MTU)
		}
	})

	for _, update := range updates {
		t.Run(update.name, func(t *testing.T) {
			cluster := create(t, server, update.stored)
			patch, err := yaml.YAMLToJSON([]byte("spec: {" + update.patch + "}"))
			must(t, err)
			err = server.Client.Patch(t.Context(), cluster, client.RawPatch(types.MergePatchType, patch))
			if update.refused == nil {
				if must(t, err); cluster.Generation != 2 {
					t.Error("the patch changed nothing")
				}
				return
			}
			var status *apierrors.StatusError
			if !errors.As(err, &status) || !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), "admission webhook") {
				t.Fatalf("want the webhook's refusal, got %v", err)
			}
			if !slices.EqualFunc(status.ErrStatus.Details.Causes, update.refused, func(cause metav1.StatusCause, want string) bool {
				return strings.HasPrefix(cause.Field+": "+cause.Message, want)
			}) {
				t.Errorf("want %q, got %v", update.refused, err)
			}
		})
	}
}

// create stores a cluster with the required fields and those given, and a network in its status.
func create(t *testing.T, server *apiserver.Server, fields string) *infrav1.CloudCluster {
	t.Helper()
	const required = `region: north, credentials: {name: a}, diskSize: 1Gi, controlPlane: {flavor: small}, workers: {flavor: small}`
	cluster := &infrav1.CloudCluster{ObjectMeta: metav1.ObjectMeta{Namespace: "default", GenerateName: "test-"}}
	must(t, yaml.UnmarshalStrict([]byte("{"+required+", "+fields+"}"), &cluster.Spec))
	must(t, server.Client.Create(t.Context(), cluster))
	cluster.Status.NetworkID = "resolved"
	must(t, server.Client.Status().Update(t.Context(), cluster))
	return cluster
}
