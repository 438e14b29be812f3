package builtin

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/lib"
)

// What admission adds when a Pod is created has to be sent again with every update.
//
// +reconcile:kind
// +reconcile:serverKeys("metadata.annotations")=pod.alpha.kubernetes.io/init-containers,pod.beta.kubernetes.io/init-containers,pod.alpha.kubernetes.io/init-container-statuses,pod.beta.kubernetes.io/init-container-statuses
// +reconcile:default("spec.enableServiceLinks")=true
// +reconcile:compare(path: "spec.terminationGracePeriodSeconds", func: "zzSameGracePeriod")
// +reconcile:hashAs(path: "spec.terminationGracePeriodSeconds", func: "zzGracePeriodOf")
// +reconcile:preserve("spec.nodeName")
// +reconcile:preserve("spec.priority")
// +reconcile:preserve("spec.priorityClassName")
// +reconcile:preserve("spec.preemptionPolicy")
// +reconcile:preserve("spec.ephemeralContainers")
// +reconcile:preserve(path: "spec.serviceAccountName", while: "zzRunsAsDefaultAccount")
// +reconcile:preserve(path: "spec.imagePullSecrets", while: "zzNamesNoPullSecret")
// +reconcile:preserve(path: "spec.volumes", only: "zzIsTokenVolume")
// +reconcile:preserve(path: "spec.overhead", while: "zzHasRuntimeClass")
// +reconcile:preserve(path: "spec.nodeSelector", while: "zzHasRuntimeClass")
// +reconcile:listKey("spec.tolerations")=key,operator,value,effect
// +reconcile:ordered("spec.tolerations")
// +reconcile:preserve(path: "spec.tolerations", while: "zzHasRuntimeClass")
// +reconcile:preserve(path: "spec.tolerations", only: "zzIsDefaultToleration")
// +reconcile:preserve(path: "spec.containers[*].ports[*].hostPort", while: "zzUsesHostNetwork")
// +reconcile:preserve(path: "spec.initContainers[*].ports[*].hostPort", while: "zzUsesHostNetwork")
// +reconcile:preserve(path: "spec.containers[*].resources", while: "zzLimitRangeApplied")
// +reconcile:preserve(path: "spec.initContainers[*].resources", while: "zzLimitRangeApplied")
// +reconcile:preserve(path: "spec.containers[*].securityContext", while: "zzHasAppArmorAnnotation")
// +reconcile:preserve(path: "spec.initContainers[*].securityContext", while: "zzHasAppArmorAnnotation")
// +reconcile:preserve(path: "spec.resources.requests", while: "zzPodRequestsAreDerived")
// +reconcile:preserve(path: "spec.resources.limits", while: "zzPodLimitsAreDerived")
// +reconcile:immutable("spec")
// +reconcile:mutable("spec.containers[*].image")
// +reconcile:mutable("spec.initContainers[*].image")
// +reconcile:mutable("spec.activeDeadlineSeconds")
// +reconcile:refuse(path: "spec.activeDeadlineSeconds", when: "zzDeadlineIsExtended")=may only be set or lowered
// +reconcile:mutable("spec.tolerations")
// +reconcile:refuse(path: "spec.tolerations", when: "zzLosesToleration")=may only gain items or change their tolerationSeconds
// +reconcile:mutable("spec.schedulingGates")
// +reconcile:refuse(path: "spec.schedulingGates", when: "zzGainsSchedulingGate")=may only lose items
// +reconcile:mutable(path: "spec.priority", when: "zzOmitsPriority")
// +reconcile:mutable(path: "spec.preemptionPolicy", when: "zzOmitsPreemptionPolicy")
// +reconcile:mutable(path: "spec.nodeSelector", when: "zzGatedPodNarrowsSelector")
// +reconcile:mutable(path: "spec.affinity", when: "zzGatedPodTogglesAffinity")
// +reconcile:mutable(path: "spec.affinity.nodeAffinity", when: "zzGatedPodNarrowsAffinity")
type Pod = corev1.Pod

// zzSameGracePeriod takes a negative period for 1.
func zzSameGracePeriod(a, b int64) bool {
	return a == b || (a < 0 || a == 1) && (b < 0 || b == 1)
}

func zzGracePeriodOf(s *corev1.PodSpec) *int64 {
	if lib.Deref(s.TerminationGracePeriodSeconds) < 0 {
		one := int64(1)
		return &one
	}
	return s.TerminationGracePeriodSeconds
}

// zzRunsAsDefaultAccount reports whether the live Pod runs as the account named default.
func zzRunsAsDefaultAccount(merged, _ *corev1.Pod) bool {
	return zzServiceAccountOf(&merged.Spec) == "default"
}

// zzNamesNoPullSecret reports whether desired has none, so that the Pod got those of its account.
func zzNamesNoPullSecret(_, desired *corev1.Pod) bool {
	return len(desired.Spec.ImagePullSecrets) == 0
}

// zzHasRuntimeClass reports whether desired names a RuntimeClass.
func zzHasRuntimeClass(_, desired *corev1.Pod) bool {
	return desired.Spec.RuntimeClassName != nil
}

// zzUsesHostNetwork reports whether desired has hostNetwork set.
func zzUsesHostNetwork(_, desired *corev1.Pod) bool {
	return desired.Spec.HostNetwork
}

// zzLimitRangeApplied reports whether an annotation says that a LimitRange filled in resources.
func zzLimitRangeApplied(merged, _ *corev1.Pod) bool {
	return merged.Annotations["kubernetes.io/limit-ranger"] != ""
}

// zzHasAppArmorAnnotation reports whether desired has a deprecated AppArmor annotation, which the server
// copies into the security context.
func zzHasAppArmorAnnotation(_, desired *corev1.Pod) bool {
	for key := range desired.Annotations {
		if strings.HasPrefix(key, "container.apparmor.security.beta.kubernetes.io/") {
			return true
		}
	}
	return false
}

// zzIsTokenVolume reports whether it is the service account's token volume.
func zzIsTokenVolume(v *corev1.Volume) bool {
	return strings.HasPrefix(v.Name, "kube-api-access-")
}

// zzIsDefaultToleration reports whether it is the timed toleration of a not-ready or unreachable node.
func zzIsDefaultToleration(t *corev1.Toleration) bool {
	return (t.Key == corev1.TaintNodeNotReady || t.Key == corev1.TaintNodeUnreachable) && t.Value == "" &&
		t.Operator == corev1.TolerationOpExists && t.Effect == corev1.TaintEffectNoExecute && t.TolerationSeconds != nil
}

// +reconcile:within=Pod
// +reconcile:preserve(path: "volumeMounts", only: "zzIsTokenMount")
// +reconcile:custom(path: "resources.requests", equal: "zzSameRequests", merge: "zzSetRequests", view: "zzRequests")
type ContainerInPod = corev1.Container

// zzIsTokenMount reports whether it mounts the service account's token volume.
func zzIsTokenMount(m *corev1.VolumeMount) bool {
	return strings.HasPrefix(m.Name, "kube-api-access-") && m.MountPath == "/var/run/secrets/kubernetes.io/serviceaccount"
}

// zzSameRequests takes a missing key from limits.
func zzSameRequests(live, desired *corev1.ResourceRequirements, rule func(corev1.ResourceName) lib.Rule) bool {
	return zzSameResources(live.Requests, desired.Requests, rule, live.Limits)
}

func zzSetRequests(live, desired *corev1.ResourceRequirements, rule func(corev1.ResourceName) lib.Rule) {
	live.Requests = zzMergedResources(live.Requests, desired.Requests, rule, live.Limits)
}

func zzRequests(r *corev1.ResourceRequirements) corev1.ResourceList {
	return zzResourcesWith(r.Requests, r.Limits)
}

// +reconcile:within=Pod
// +reconcile:listKey("labelSelector.matchExpressions")=key
// +reconcile:ordered("labelSelector.matchExpressions")
// +reconcile:preserve(path: "labelSelector.matchExpressions", while: "zzAffinityKeysAreExpanded")
type PodAffinityTermInPod = corev1.PodAffinityTerm

// +reconcile:within=Pod
// +reconcile:listKey("labelSelector.matchExpressions")=key
// +reconcile:ordered("labelSelector.matchExpressions")
// +reconcile:preserve(path: "labelSelector.matchExpressions", while: "zzSpreadKeysAreExpanded")
type TopologySpreadConstraintInPod = corev1.TopologySpreadConstraint

// zzAffinityKeysAreExpanded reports whether live has only gained expressions for matchLabelKeys and
// mismatchLabelKeys.
func zzAffinityKeysAreExpanded(merged, desired *corev1.PodAffinityTerm) bool {
	return zzKeysAreExpanded(merged.LabelSelector, desired.LabelSelector, desired.MatchLabelKeys, desired.MismatchLabelKeys)
}

// zzSpreadKeysAreExpanded reports whether live has only gained expressions for matchLabelKeys.
func zzSpreadKeysAreExpanded(merged, desired *corev1.TopologySpreadConstraint) bool {
	return zzKeysAreExpanded(merged.LabelSelector, desired.LabelSelector, desired.MatchLabelKeys, nil)
}

func zzKeysAreExpanded(live, desired *metav1.LabelSelector, in, notIn []string) bool {
	if live == nil || desired == nil || len(live.MatchExpressions) <= len(desired.MatchExpressions) {
		return false
	}
	for i, have := range live.MatchExpressions {
		if i < len(desired.MatchExpressions) {
			want := &desired.MatchExpressions[i]
			if have.Key != want.Key || have.Operator != want.Operator || !slices.Equal(have.Values, want.Values) {
				return false
			}
			continue
		}
		expanded := have.Operator == metav1.LabelSelectorOpIn && slices.Contains(in, have.Key) ||
			have.Operator == metav1.LabelSelectorOpNotIn && slices.Contains(notIn, have.Key)
		if !expanded {
			return false
		}
	}
	return true
}
