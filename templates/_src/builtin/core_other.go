package builtin

import corev1 "k8s.io/api/core/v1"

// +reconcile:kind
type PodTemplate = corev1.PodTemplate

// +reconcile:kind
// +reconcile:preserve("spec.replicas")
// +reconcile:default("spec.replicas")=1
// +reconcile:default(path: "spec.selector", func: "zzTemplateLabels")
type ReplicationController = corev1.ReplicationController

// zzTemplateLabels returns the labels of the template.
func zzTemplateLabels(s *corev1.ReplicationControllerSpec) map[string]string {
	if s.Template == nil {
		return nil
	}
	return s.Template.Labels
}

// +reconcile:kind
// +reconcile:default("subsets[*].ports[*].protocol")=TCP
type Endpoints = corev1.Endpoints

// A cordon by someone else stays. To lift it, write `preserve("spec.unschedulable")=false`.
//
// +reconcile:kind
// +reconcile:preserve(path: "spec.podCIDR", while: "zzListsNoPodCIDRs")
// +reconcile:preserve(path: "spec.podCIDRs", while: "zzListsNoPodCIDRs")
// +reconcile:default(path: "spec.podCIDR", func: "zzFirstPodCIDR")
// +reconcile:preserve("spec.providerID")
// +reconcile:preserve("spec.externalID")
// +reconcile:preserve("spec.unschedulable")
// +reconcile:listKey("spec.taints")=key,effect
// +reconcile:preserve("spec.taints")
// +reconcile:ignore("spec.configSource")
// +reconcile:setOnce("spec.podCIDR")
// +reconcile:setOnce("spec.podCIDRs")
// +reconcile:setOnce("spec.providerID")
// +reconcile:immutable("spec.externalID")
type Node = corev1.Node

// zzListsNoPodCIDRs reports whether desired has no podCIDRs.
func zzListsNoPodCIDRs(_, desired *corev1.Node) bool { return len(desired.Spec.PodCIDRs) == 0 }

// zzFirstPodCIDR returns the first of podCIDRs.
func zzFirstPodCIDR(s *corev1.NodeSpec) string {
	if len(s.PodCIDRs) == 0 {
		return ""
	}
	return s.PodCIDRs[0]
}

// +reconcile:kind
type CoreEvent = corev1.Event
