package builtin

import networkingv1 "k8s.io/api/networking/v1"

// +reconcile:kind
// +reconcile:preserve(path: "spec.ingressClassName", while: "zzHasNoClassAnnotation")
type Ingress = networkingv1.Ingress

// zzHasNoClassAnnotation reports whether desired lacks the annotation kubernetes.io/ingress.class, which
// stops admission from setting the default class.
func zzHasNoClassAnnotation(_, desired *networkingv1.Ingress) bool {
	_, annotated := desired.Annotations["kubernetes.io/ingress.class"]
	return !annotated
}

// +reconcile:kind
// +reconcile:default("spec.parameters.scope")=Cluster
// +reconcile:immutable("spec.controller")
type IngressClass = networkingv1.IngressClass

// +reconcile:kind
// +reconcile:default(path: "spec.policyTypes", func: "zzPolicyTypes")
// +reconcile:default("spec.ingress[*].ports[*].protocol")=TCP
// +reconcile:default("spec.egress[*].ports[*].protocol")=TCP
type NetworkPolicy = networkingv1.NetworkPolicy

var zzIngressAndEgress = []networkingv1.PolicyType{networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress}

// zzPolicyTypes returns Ingress, and Egress too if there is an egress rule.
func zzPolicyTypes(s *networkingv1.NetworkPolicySpec) []networkingv1.PolicyType {
	if len(s.Egress) > 0 {
		return zzIngressAndEgress
	}
	return zzIngressAndEgress[:1]
}

// +reconcile:kind
// +reconcile:immutable("spec.parentRef")
type IPAddress = networkingv1.IPAddress

// +reconcile:kind
// +reconcile:immutable(path: "spec.cidrs", when: "zzGainsNoSecondRange")
type ServiceCIDR = networkingv1.ServiceCIDR

// zzGainsNoSecondRange reports whether the change is other than a second range behind the first.
func zzGainsNoSecondRange(oldObj, newObj *networkingv1.ServiceCIDR) bool {
	from, to := oldObj.Spec.CIDRs, newObj.Spec.CIDRs
	return len(from) != 1 || len(to) != 2 || from[0] != to[0]
}
