package policy

import (
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/reconcilegen/reconcile-gen/examples/api/v1"
	webv1alpha1 "github.com/reconcilegen/reconcile-gen/examples/operator/api/v1alpha1"
	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
	"github.com/reconcilegen/reconcile-gen/test/internal/policies"
)

// TestExamples uses the CRDs and the policies that are checked in.
func TestExamples(t *testing.T) {
	s := policies.Start(t, "../../examples/api/crd", "../../examples/operator/config")
	s.Install(t, "../../examples/api/policy", "../../examples/operator/config/policy")
	cloud := &infrav1.CloudCluster{Spec: infrav1.CloudClusterSpec{
		Region: "a", DiskSize: resource.MustParse("1Gi"), Bastion: &infrav1.Bastion{Enabled: true}, LoadBalancer: &infrav1.LoadBalancer{},
		SecurityGroups: []infrav1.SecurityGroup{{Name: "a"}, {Name: "b"}, {Name: "a", Stateful: true}},
		Subnets:        []infrav1.Subnet{{CIDR: "a"}, {CIDR: "b"}},
	}}
	workload := &infrav1.Workload{
		ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{"infra.example.com/submitter": "a"}},
		Spec:       infrav1.WorkloadSpec{PodSets: []infrav1.PodSet{{Name: "a", Count: 3}, {Name: "b", Count: 2}}},
	}
	compare(t, s, infrav1.GroupVersion.WithKind("CloudCluster"), cloud)
	compare(t, s, infrav1.GroupVersion.WithKind("Workload"), workload)
	compare(t, s, webv1alpha1.GroupVersion.WithKind("Site"), &webv1alpha1.Site{})

	t.Run("status", func(t *testing.T) {
		o := create(t, s, `{apiVersion: infra.example.com/v1, kind: Workload, spec: {queue: a, podSets: [{name: a, image: a, count: 2}, {name: b, image: b, count: 2}]}}`)
		o.patch("", `{spec: {queue: b}}`, "")
		o.patch("status", `{status: {admission: {cluster: a}, attempts: 2, reclaimable: b}}`, "")
		o.patch("status", `{status: {admission: {cluster: b}, attempts: 1}}`, "status.admission.cluster: an admission is final; status.attempts: may only grow")
		o.patch("", `{spec: {queue: c}}`, "spec.queue: an admitted workload cannot move to another queue")
		o.patch("", `{spec: {podSets: [{name: b, image: b, count: 1}, {name: a, image: a, count: 1}]}}`,
			"spec.podSets[1].count: may fall only for the pod set that status.reclaimable names")
	})
}

// compare leaves the status alone, which an update of the object itself does too.
func compare[T any, P laws.Generated[T]](t *testing.T, s policies.Server, gvk schema.GroupVersionKind, fixture *T) {
	t.Run(gvk.Kind, func(t *testing.T) {
		tally := policies.Subject[T]{Server: s, Kind: gvk, Validate: laws.Own[T, P]().Validate}.Compare(t, laws.Options[T]{Rounds: 10 * *rounds, Fixtures: []*T{fixture}})
		if t.Logf("%+v", tally); tally.Allowed < *rounds || tally.Refused < *rounds {
			t.Error("that is too few")
		}
		if tally.TooCostly > 0 {
			t.Error("some updates cost too much")
		}
	})
}

// object is one on the server.
type object struct {
	*testing.T
	server policies.Server
	*unstructured.Unstructured
}

func create(t *testing.T, s policies.Server, source string) object {
	t.Helper()
	o := object{t, s, &unstructured.Unstructured{}}
	if err := yaml.Unmarshal([]byte(source), o.Unstructured); err != nil {
		t.Fatal(err)
	}
	o.SetNamespace("default")
	o.SetGenerateName("o-")
	s.Create(t, o.Unstructured)
	return o
}

// try merges YAML into the object or a subresource, and returns the policy's message.
func (o object) try(subresource, source string) string {
	o.Helper()
	data, err := yaml.YAMLToJSON([]byte(source))
	if err == nil { // the subresource without a name is the object
		reply := client.WithSubResourceBody(&unstructured.Unstructured{})
		err = o.server.Client.SubResource(subresource).Patch(o.Context(), o.Unstructured, client.RawPatch(types.MergePatchType, data), reply)
	}
	message, refused := policies.Refusal(err)
	if err != nil && !refused {
		o.Fatal(err)
	}
	return message
}

func (o object) patch(subresource, source, want string) {
	o.Helper()
	if got := o.try(subresource, source); got != want {
		o.Errorf("%.100s gives %.300q, want %q", source, got, want)
	}
}
