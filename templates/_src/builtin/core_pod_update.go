package builtin

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/lib"
)

// zzDeadlineIsExtended reports whether it is raised or cleared.
func zzDeadlineIsExtended(oldObj, newObj *corev1.Pod) bool {
	was, is := oldObj.Spec.ActiveDeadlineSeconds, newObj.Spec.ActiveDeadlineSeconds
	return was != nil && (is == nil || *is > *was)
}

// zzLosesToleration reports whether one is gone that admission does not put back.
func zzLosesToleration(oldObj, newObj *corev1.Pod) bool {
	for i := range oldObj.Spec.Tolerations {
		old := &oldObj.Spec.Tolerations[i]
		kept, restored := false, zzIsDefaultToleration(old)
		for _, t := range newObj.Spec.Tolerations {
			kept = kept || t.Key == old.Key && t.Operator == old.Operator && t.Value == old.Value && t.Effect == old.Effect
			if (t.Key == "" || t.Key == old.Key) && (t.Effect == "" || t.Effect == old.Effect) {
				restored = false
			}
		}
		if !kept && !restored {
			return true
		}
	}
	return false
}

// zzGainsSchedulingGate reports whether one is added.
func zzGainsSchedulingGate(oldObj, newObj *corev1.Pod) bool {
	for _, gate := range newObj.Spec.SchedulingGates {
		if !slices.Contains(oldObj.Spec.SchedulingGates, gate) {
			return true
		}
	}
	return false
}

// zzOmitsPriority reports whether it is left out, so that admission puts it back.
func zzOmitsPriority(_, newObj *corev1.Pod) bool {
	return newObj.Spec.Priority == nil
}

// zzOmitsPreemptionPolicy reports whether it is left out, so that admission puts it back.
func zzOmitsPreemptionPolicy(_, newObj *corev1.Pod) bool {
	return newObj.Spec.PreemptionPolicy == nil
}

// zzGatedPodNarrowsSelector reports whether the old Pod has a scheduling gate, and keys are only added.
func zzGatedPodNarrowsSelector(oldObj, newObj *corev1.Pod) bool {
	for key, was := range oldObj.Spec.NodeSelector {
		if is, ok := newObj.Spec.NodeSelector[key]; !ok || is != was {
			return false
		}
	}
	return len(oldObj.Spec.SchedulingGates) > 0
}

// zzGatedPodNarrowsAffinity reports whether the old Pod has a scheduling gate, and its required terms, if
// it has any, are only appended to.
func zzGatedPodNarrowsAffinity(oldObj, newObj *corev1.Pod) bool {
	was, is := zzRequiredNodeTerms(oldObj), zzRequiredNodeTerms(newObj)
	return len(oldObj.Spec.SchedulingGates) > 0 && (len(was) == 0 || slices.EqualFunc(was, is, zzNodeTermIsExtended))
}

// zzGatedPodTogglesAffinity reports whether it is set or cleared for a permitted change of nodeAffinity alone.
func zzGatedPodTogglesAffinity(oldObj, newObj *corev1.Pod) bool {
	was, is := oldObj.Spec.Affinity, newObj.Spec.Affinity
	return zzTogglesNodeAffinity(was, is) && lib.Or(was, is).NodeAffinity != nil && zzGatedPodNarrowsAffinity(oldObj, newObj)
}

// zzTogglesNodeAffinity reports whether exactly one affinity is nil, and the other is not about pods.
func zzTogglesNodeAffinity(was, is *corev1.Affinity) bool {
	other := lib.Or(was, is)
	return (was == nil) != (is == nil) && other.PodAffinity == nil && other.PodAntiAffinity == nil
}

func zzRequiredNodeTerms(pod *corev1.Pod) []corev1.NodeSelectorTerm {
	node := lib.Deref(lib.Deref(pod.Spec.Affinity).NodeAffinity)
	return lib.Deref(node.RequiredDuringSchedulingIgnoredDuringExecution).NodeSelectorTerms
}

// zzNodeTermIsExtended reports whether a term has only gained requirements at its end. An empty term
// matches no node, so it has to stay empty.
func zzNodeTermIsExtended(was, is corev1.NodeSelectorTerm) bool {
	if len(was.MatchExpressions)+len(was.MatchFields) == 0 {
		return len(is.MatchExpressions)+len(is.MatchFields) == 0
	}
	return zzStartsWithRequirements(is.MatchExpressions, was.MatchExpressions) &&
		zzStartsWithRequirements(is.MatchFields, was.MatchFields)
}

func zzStartsWithRequirements(list, prefix []corev1.NodeSelectorRequirement) bool {
	same := func(a, b corev1.NodeSelectorRequirement) bool {
		return a.Key == b.Key && a.Operator == b.Operator && slices.Equal(a.Values, b.Values)
	}
	return len(list) >= len(prefix) && slices.EqualFunc(list[:len(prefix)], prefix, same)
}
