package builtin

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/lib"
)

// zzSameClusterIPs accepts the second address that the server appends on a dual-stack Service.
func zzSameClusterIPs(live, desired *corev1.ServiceSpec, keep bool) bool {
	return zzSameStack(live.ClusterIPs, desired.ClusterIPs, desired.IPFamilyPolicy, keep)
}

func zzSetClusterIPs(live, desired *corev1.ServiceSpec, keep bool) {
	if !zzSameClusterIPs(live, desired, keep) {
		live.ClusterIPs = slices.Clone(desired.ClusterIPs)
	}
}

// zzSameIPFamilies accepts the second family that the server appends on a dual-stack Service.
func zzSameIPFamilies(live, desired *corev1.ServiceSpec, keep bool) bool {
	return zzSameStack(live.IPFamilies, desired.IPFamilies, desired.IPFamilyPolicy, keep)
}

func zzSetIPFamilies(live, desired *corev1.ServiceSpec, keep bool) {
	if !zzSameIPFamilies(live, desired, keep) {
		live.IPFamilies = slices.Clone(desired.IPFamilies)
	}
}

// zzSameStack compares lists that have an item for each IP family.
func zzSameStack[T comparable](live, desired []T, policy *corev1.IPFamilyPolicy, keep bool) bool {
	dual := policy == nil && keep || policy != nil && *policy != corev1.IPFamilyPolicySingleStack
	if dual && len(desired) == 1 && len(live) == 2 {
		live = live[:1]
	}
	return keep && len(desired) == 0 || slices.Equal(live, desired)
}

// zzTrimClusterIPs drops a kept second address when ipFamilyPolicy is SingleStack.
func zzTrimClusterIPs(merged, desired *corev1.ServiceSpec) {
	if zzIsSingleStack(merged) && len(desired.ClusterIPs) == 0 && len(merged.ClusterIPs) > 1 {
		merged.ClusterIPs = merged.ClusterIPs[:1:1]
	}
}

// zzTrimIPFamilies drops a kept second family when ipFamilyPolicy is SingleStack.
func zzTrimIPFamilies(merged, desired *corev1.ServiceSpec) {
	if zzIsSingleStack(merged) && len(desired.IPFamilies) == 0 && len(merged.IPFamilies) > 1 {
		merged.IPFamilies = merged.IPFamilies[:1:1]
	}
}

func zzIsSingleStack(s *corev1.ServiceSpec) bool {
	return lib.Deref(s.IPFamilyPolicy) == corev1.IPFamilyPolicySingleStack
}

// zzClusterIPIsFixed reports whether both objects have one, and neither is an ExternalName.
func zzClusterIPIsFixed(oldObj, newObj *corev1.Service) bool {
	return zzKeepsClusterIP(oldObj, newObj) && oldObj.Spec.ClusterIP != "" && newObj.Spec.ClusterIP != ""
}

// zzClusterIPsChange reports whether an address is replaced, or the second is dropped without SingleStack.
func zzClusterIPsChange(oldObj, newObj *corev1.Service) bool {
	was, is := oldObj.Spec.ClusterIPs, newObj.Spec.ClusterIPs
	return zzKeepsClusterIP(oldObj, newObj) && (zzStackReplaced(was, is) || zzStackCut(was, is, &newObj.Spec))
}

// zzIPFamiliesChange reports whether a family is replaced on a Service that is not headless, or the
// second is dropped without SingleStack.
func zzIPFamiliesChange(oldObj, newObj *corev1.Service) bool {
	was, is := oldObj.Spec.IPFamilies, newObj.Spec.IPFamilies
	headless := oldObj.Spec.ClusterIP == corev1.ClusterIPNone
	return zzKeepsClusterIP(oldObj, newObj) && (!headless && zzStackReplaced(was, is) || zzStackCut(was, is, &newObj.Spec))
}

func zzKeepsClusterIP(oldObj, newObj *corev1.Service) bool {
	return oldObj.Spec.Type != corev1.ServiceTypeExternalName && newObj.Spec.Type != corev1.ServiceTypeExternalName
}

func zzStackReplaced[T comparable](was, is []T) bool {
	return len(was) > 0 && len(is) > 0 && (was[0] != is[0] || len(was) == len(is) && !slices.Equal(was, is))
}

func zzStackCut[T comparable](was, is []T, newSpec *corev1.ServiceSpec) bool {
	return len(is) > 0 && len(is) < len(was) && !zzIsSingleStack(newSpec)
}
