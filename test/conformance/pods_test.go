package conformance

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
)

// TestPodKeepsWhatSubresourcesSet plays the scheduler and kubectl debug, and then updates the Pod.
func TestPodKeepsWhatSubresourcesSet(t *testing.T) {
	server := stockServer(t)
	c := server.Client
	desired := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: server.Namespace(t), Name: "web"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "web:1"}}},
	}
	live := desired.DeepCopy()
	check(t, c.Create(t.Context(), live))
	debug := corev1.EphemeralContainerCommon{Name: "debug", Image: "shell"}
	live.Spec.EphemeralContainers = []corev1.EphemeralContainer{{EphemeralContainerCommon: debug}}
	check(t, c.SubResource("ephemeralcontainers").Update(t.Context(), live))
	binding := &corev1.Binding{ObjectMeta: desired.ObjectMeta, Target: corev1.ObjectReference{Kind: "Node", Name: "node"}}
	check(t, c.SubResource("binding").Create(t.Context(), live, binding))

	check(t, c.Get(t.Context(), client.ObjectKeyFromObject(live), live))
	if diff := builtin.PodDiffSpec(live, desired); len(diff) > 0 {
		t.Errorf("once scheduled: %q", diff)
	}
	desired.Spec.Containers[0].Image = "web:2"
	check(t, kindFor(desired).reconcile(t.Context(), c, desired))
	check(t, c.Get(t.Context(), client.ObjectKeyFromObject(live), live))
	if s := live.Spec; s.Containers[0].Image != "web:2" || s.NodeName != "node" || len(s.EphemeralContainers) != 1 {
		t.Errorf("after the update: %v", &s)
	}
}
