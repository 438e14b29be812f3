// Package kinds has the overlays that are held against strategic merge patch.
package kinds

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type PodTemplate = corev1.PodTemplateSpec

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type Service = corev1.Service

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type StatefulSet = appsv1.StatefulSet

// GuardedTemplate keeps some things to the operator.
//
// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
// +reconcile:override("metadata.labels[app]")=deny
// +reconcile:override("spec.serviceAccountName")=deny
// +reconcile:override("spec.volumes[*].hostPath")=deny
// +reconcile:override("spec.volumes[name=data]")=deny
// +reconcile:override("spec.containers[*].securityContext.privileged")=deny
// +reconcile:override("spec.containers[name=app].image")=deny
// +reconcile:override("spec.containers[name=app].env[name=MODE].value")=deny
// +reconcile:override("spec.containers[*].securityContext")=replace
// +reconcile:override("spec.containers[*].env")=replace
// +reconcile:override("spec.nodeSelector")=replace
// +reconcile:override("spec.initContainers")=append
// +reconcile:override("spec.initContainers[*].env")=append
// +reconcile:override("spec.tolerations")=append
type GuardedTemplate = corev1.PodTemplateSpec
