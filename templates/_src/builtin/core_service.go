package builtin

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/reconcilegen/reconcile-gen/templates/_src/lib"
)

// +reconcile:kind
// +reconcile:refuse(path: "spec.type", when: "zzExposesHeadless")=cannot become NodePort or LoadBalancer while spec.clusterIP is None
// +reconcile:immutable(path: "spec.clusterIP", when: "zzClusterIPIsFixed")
// +reconcile:refuse(path: "spec.clusterIPs", when: "zzClusterIPsChange")=may only gain a second address, or lose it with ipFamilyPolicy SingleStack
// +reconcile:refuse(path: "spec.ipFamilies", when: "zzIPFamiliesChange")=may only gain a second family, or lose it with ipFamilyPolicy SingleStack
// +reconcile:immutable(path: "spec.healthCheckNodePort", when: "zzHealthCheckPortIsFixed")
// +reconcile:immutable(path: "spec.loadBalancerClass", when: "zzStaysLoadBalancer")
type Service = corev1.Service

// Ports pair by name, because that is how the server finds a port's node port again.
//
// +reconcile:default("type")=ClusterIP
// +reconcile:listKey("ports")=name
// +reconcile:ordered("ports")
// +reconcile:preserve(path: "ports[*].nodePort", while: "zzAllocatesNodePorts")
// +reconcile:after(path: "ports", func: "zzReleaseClaimedNodePorts")
// +reconcile:preserve(path: "clusterIP", while: "zzHasClusterIP")
// +reconcile:preserve(path: "clusterIPs", while: "zzHasClusterIP")
// +reconcile:custom(path: "clusterIPs", equal: "zzSameClusterIPs", merge: "zzSetClusterIPs")
// +reconcile:after(path: "clusterIPs", func: "zzTrimClusterIPs")
// +reconcile:preserve(path: "ipFamilies", while: "zzHasClusterIP")
// +reconcile:custom(path: "ipFamilies", equal: "zzSameIPFamilies", merge: "zzSetIPFamilies")
// +reconcile:after(path: "ipFamilies", func: "zzTrimIPFamilies")
// +reconcile:preserve(path: "ipFamilyPolicy", while: "zzHasClusterIP")
// +reconcile:preserve(path: "healthCheckNodePort", while: "zzHasHealthCheckPort")
// +reconcile:preserve(path: "loadBalancerClass", while: "zzIsLoadBalancer")
// +reconcile:default(path: "allocateLoadBalancerNodePorts", func: "zzAllocateLoadBalancerNodePorts")
// +reconcile:default(path: "externalTrafficPolicy", func: "zzExternalTrafficPolicy")
// +reconcile:default("internalTrafficPolicy")=Cluster
// +reconcile:ignore(path: "internalTrafficPolicy", while: "zzIsExternalName")
// +reconcile:after(path: "internalTrafficPolicy", func: "zzDropInternalTrafficPolicy")
// +reconcile:default("sessionAffinity")=None
// +reconcile:default("sessionAffinityConfig")={}
// +reconcile:default("sessionAffinityConfig.clientIP")={}
// +reconcile:default("sessionAffinityConfig.clientIP.timeoutSeconds")=10800
// +reconcile:ignore(path: "sessionAffinityConfig", while: "zzHasNoSessionAffinity")
// +reconcile:after(path: "sessionAffinityConfig", func: "zzDropSessionAffinityConfig")
type ServiceSpec = corev1.ServiceSpec

// +reconcile:default("protocol")=TCP
// +reconcile:default(path: "targetPort", func: "zzTargetPort")
// +reconcile:ignore(path: "targetPort", while: "zzEmptyTargetPortIsFilled")
type ServicePort = corev1.ServicePort

// zzTargetPort returns the port.
func zzTargetPort(p *corev1.ServicePort) intstr.IntOrString {
	return intstr.FromInt32(p.Port)
}

// zzEmptyTargetPortIsFilled reports whether desired has the empty name, and live the port that it stands for.
func zzEmptyTargetPortIsFilled(merged, desired *corev1.ServicePort) bool {
	return desired.TargetPort == intstr.FromString("") && merged.TargetPort == zzTargetPort(merged)
}

// zzExternalTrafficPolicy returns Cluster for NodePort, LoadBalancer, and ClusterIP with externalIPs.
func zzExternalTrafficPolicy(s *corev1.ServiceSpec) corev1.ServiceExternalTrafficPolicy {
	if zzIsOnNodes(s) || s.Type != corev1.ServiceTypeExternalName && len(s.ExternalIPs) > 0 {
		return corev1.ServiceExternalTrafficPolicyCluster
	}
	return ""
}

var zzNodePortsAllocated = true

// zzAllocateLoadBalancerNodePorts returns true for a LoadBalancer.
func zzAllocateLoadBalancerNodePorts(s *corev1.ServiceSpec) *bool {
	if s.Type == corev1.ServiceTypeLoadBalancer {
		return &zzNodePortsAllocated
	}
	return nil
}

func zzIsOnNodes(s *corev1.ServiceSpec) bool {
	return s.Type == corev1.ServiceTypeNodePort || s.Type == corev1.ServiceTypeLoadBalancer
}

// zzIsExternalName reports whether the type is ExternalName.
func zzIsExternalName(merged, _ *corev1.ServiceSpec) bool {
	return merged.Type == corev1.ServiceTypeExternalName
}

// zzHasClusterIP reports whether the type is not ExternalName.
func zzHasClusterIP(merged, _ *corev1.ServiceSpec) bool {
	return merged.Type != corev1.ServiceTypeExternalName
}

// zzIsLoadBalancer reports whether the type is LoadBalancer.
func zzIsLoadBalancer(merged, _ *corev1.ServiceSpec) bool {
	return merged.Type == corev1.ServiceTypeLoadBalancer
}

// zzHasHealthCheckPort reports whether it is a LoadBalancer with externalTrafficPolicy Local.
func zzHasHealthCheckPort(merged, _ *corev1.ServiceSpec) bool {
	return merged.Type == corev1.ServiceTypeLoadBalancer &&
		merged.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal
}

// zzAllocatesNodePorts reports whether it is a NodePort, or a LoadBalancer that allocates node ports.
func zzAllocatesNodePorts(merged, _ *corev1.ServiceSpec) bool {
	allocate := merged.AllocateLoadBalancerNodePorts
	return merged.Type == corev1.ServiceTypeNodePort ||
		merged.Type == corev1.ServiceTypeLoadBalancer && (allocate == nil || *allocate)
}

// zzHasNoSessionAffinity reports whether sessionAffinity is None.
func zzHasNoSessionAffinity(merged, _ *corev1.ServiceSpec) bool {
	return merged.SessionAffinity == "" || merged.SessionAffinity == corev1.ServiceAffinityNone
}

// zzDropSessionAffinityConfig clears it when sessionAffinity is None.
func zzDropSessionAffinityConfig(merged, desired *corev1.ServiceSpec) {
	if zzHasNoSessionAffinity(merged, desired) {
		merged.SessionAffinityConfig = nil
	}
}

// zzDropInternalTrafficPolicy clears it when the type is ExternalName.
func zzDropInternalTrafficPolicy(merged, desired *corev1.ServiceSpec) {
	if zzIsExternalName(merged, desired) {
		merged.InternalTrafficPolicy = nil
	}
}

// zzReleaseClaimedNodePorts clears a kept node port that another port of the same protocol now has.
func zzReleaseClaimedNodePorts(merged, desired *corev1.ServiceSpec) {
	for i := range merged.Ports {
		port := &merged.Ports[i]
		if port.NodePort == 0 || zzAsksForNodePort(desired, port) {
			continue
		}
		for j := range merged.Ports {
			other := &merged.Ports[j]
			clash := other.NodePort == port.NodePort &&
				lib.Or(other.Protocol, corev1.ProtocolTCP) == lib.Or(port.Protocol, corev1.ProtocolTCP)
			if clash && (j < i || zzAsksForNodePort(desired, other)) {
				port.NodePort = 0
				break
			}
		}
	}
}

func zzAsksForNodePort(desired *corev1.ServiceSpec, port *corev1.ServicePort) bool {
	return slices.ContainsFunc(desired.Ports, func(p corev1.ServicePort) bool {
		return p.Name == port.Name && p.NodePort == port.NodePort
	})
}

// zzExposesHeadless reports whether a headless Service becomes a NodePort or a LoadBalancer.
func zzExposesHeadless(oldObj, newObj *corev1.Service) bool {
	return oldObj.Spec.ClusterIP == corev1.ClusterIPNone && !zzIsOnNodes(&oldObj.Spec) && zzIsOnNodes(&newObj.Spec)
}

// zzHealthCheckPortIsFixed reports whether it stays a LoadBalancer with externalTrafficPolicy Local, and
// the port is sent.
func zzHealthCheckPortIsFixed(oldObj, newObj *corev1.Service) bool {
	return zzHasHealthCheckPort(&oldObj.Spec, nil) && zzHasHealthCheckPort(&newObj.Spec, nil) &&
		newObj.Spec.HealthCheckNodePort != 0
}

// zzStaysLoadBalancer reports whether the type stays LoadBalancer.
func zzStaysLoadBalancer(oldObj, newObj *corev1.Service) bool {
	return oldObj.Spec.Type == corev1.ServiceTypeLoadBalancer && newObj.Spec.Type == corev1.ServiceTypeLoadBalancer
}
