package lifecycle

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen"
)

var zzLifecycleOfService = reconcilegen.Lifecycle[*corev1.Service]{
	Lasting: zzUnwantedHeadless, Untie: zzUntieService, FreeExclusive: zzFreeNodePorts, ClearDerived: zzClearTargetPorts,
}

// zzUnwantedHeadless returns a path if live is headless, and desired would get an address if it were created.
func zzUnwantedHeadless(live, desired *corev1.Service) string {
	if live.Spec.ClusterIP == corev1.ClusterIPNone && desired.Spec.ClusterIP == "" && len(desired.Spec.ClusterIPs) == 0 &&
		desired.Spec.Type != corev1.ServiceTypeExternalName {
		return "spec.clusterIP"
	}
	return ""
}

// zzUntieService keeps the old addresses only if the replacement is addressed in the same way.
func zzUntieService(replacement, old, desired *corev1.Service) {
	is, was, want := &replacement.Spec, &old.Spec, desired.Spec.DeepCopy()
	exposed := is.ClusterIP == corev1.ClusterIPNone && (is.Type == corev1.ServiceTypeNodePort || is.Type == corev1.ServiceTypeLoadBalancer)
	if exposed || is.ClusterIP != was.ClusterIP || !slices.Equal(is.ClusterIPs, was.ClusterIPs) || !slices.Equal(is.IPFamilies, was.IPFamilies) {
		is.ClusterIP, is.ClusterIPs, is.IPFamilies, is.IPFamilyPolicy = want.ClusterIP, want.ClusterIPs, want.IPFamilies, want.IPFamilyPolicy
	}
}

// zzFreeNodePorts clears the node ports that live holds.
func zzFreeNodePorts(trial, live *corev1.Service) {
	free := func(port *int32) {
		if *port == live.Spec.HealthCheckNodePort ||
			slices.ContainsFunc(live.Spec.Ports, func(p corev1.ServicePort) bool { return p.NodePort == *port }) {
			*port = 0
		}
	}
	free(&trial.Spec.HealthCheckNodePort)
	for i := range trial.Spec.Ports {
		free(&trial.Spec.Ports[i].NodePort)
	}
}

// zzClearTargetPorts clears each target port that is its port's number, where desired has another number.
func zzClearTargetPorts(live, desired *corev1.Service) {
	for i, have := range live.Spec.Ports {
		renumbered := func(want corev1.ServicePort) bool {
			return want.Name == have.Name && want.Port != 0 && want.Port != have.Port
		}
		if have.TargetPort == intstr.FromInt32(have.Port) && slices.ContainsFunc(desired.Spec.Ports, renumbered) {
			live.Spec.Ports[i].TargetPort = intstr.IntOrString{}
		}
	}
}
