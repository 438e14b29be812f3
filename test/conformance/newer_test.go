package conformance

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"sigs.k8s.io/yaml"

	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
)

// No server at hand does what these tests are about, so they build its replies by hand.

func TestNewerCSIDriverDefault(t *testing.T) {
	for _, value := range []bool{false, true} {
		live := &storagev1.CSIDriver{Spec: storagev1.CSIDriverSpec{PreventPodSchedulingIfMissing: &value}}
		if builtin.CSIDriverEqualSpec(live, &storagev1.CSIDriver{}) == value {
			t.Errorf("EqualSpec of %t and unset is %t", value, value)
		}
	}
}

func TestPodLimitsFilledInByANewerServer(t *testing.T) {
	const (
		limited   = "[{name: a, resources: {limits: {cpu: 1}}}, {name: b, resources: {limits: {cpu: 2}}}]"
		unbounded = "[{name: a, resources: {limits: {cpu: 3}}}, {name: b}]"
	)
	for _, test := range []struct {
		containers, request, limit string
		equal                      bool
	}{
		{limited, "1", "3", true},
		{limited, "5", "5", true},
		{limited, "1", "4", false},
		{unbounded, "1", "3", false},
	} {
		pod := func(limits string) *corev1.Pod {
			var p corev1.Pod
			check(t, yaml.UnmarshalStrict([]byte("{containers: "+test.containers+", resources: {requests: {cpu: "+test.request+"}"+limits+"}}"), &p.Spec))
			return &p
		}
		live, desired := pod(", limits: {cpu: "+test.limit+"}"), pod("")
		if builtin.PodEqualSpec(live, desired) != test.equal {
			t.Errorf("%+v: the diff is %q", test, builtin.PodDiffSpec(live, desired))
		}
	}
}
