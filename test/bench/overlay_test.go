package bench

import (
	"encoding/json"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/reconcilegen/reconcile-gen/test/overlay/kinds"
)

// BenchmarkOverlay applies a user's override to a copy of the Deployment's pod template.
func BenchmarkOverlay(b *testing.B) {
	base, override := &read[appsv1.Deployment](b, "deployment").Spec.Template, read[corev1.PodTemplateSpec](b, "override")
	applied := func(result *corev1.PodTemplateSpec) bool {
		return len(result.Spec.Containers) == len(base.Spec.Containers)+1 && result.Spec.PriorityClassName == override.Spec.PriorityClassName
	}
	patch := func() bool {
		original, err := json.Marshal(base)
		check(b, err)
		patch, err := json.Marshal(override)
		check(b, err)
		patched, err := strategicpatch.StrategicMergePatch(original, patch, base)
		check(b, err)
		var result corev1.PodTemplateSpec
		return json.Unmarshal(patched, &result) == nil && applied(&result)
	}
	versus(b, "Plain/strategicpatch", func() bool {
		result := base.DeepCopy()
		return kinds.PodTemplateOverlay(result, override) == nil && applied(result)
	}, patch)
	versus(b, "SevenDenied/strategicpatch", func() bool {
		result := base.DeepCopy()
		return kinds.GuardedTemplateOverlay(result, override) == nil && applied(result)
	}, patch)
}
