// Package overrides has aliases of built-in kinds whose markers override the built-in rules.
package overrides

//go:generate go run github.com/reconcilegen/reconcile-gen/cmd/reconcile-gen

import (
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
)

// +reconcile:generate
// +reconcile:preserve("metadata.labels")=false
// +reconcile:preserve("spec.replicas")=false
// +reconcile:preserve("spec.template.metadata.labels")=false
// +reconcile:preserve("spec.template.metadata.annotations")=false
type StrictDeployment = appsv1.Deployment

// +reconcile:generate
// +reconcile:preserve("spec.selector")=false
// +reconcile:preserve("spec.template.metadata.labels")=false
type StrictJob = batchv1.Job

// +reconcile:generate
// +reconcile:preserve("spec.nodeName")=false
// +reconcile:preserve("spec.priority")=false
// +reconcile:preserve("spec.priorityClassName")=false
// +reconcile:preserve("spec.preemptionPolicy")=false
// +reconcile:preserve("spec.serviceAccountName")=false
// +reconcile:preserve("spec.imagePullSecrets")=false
// +reconcile:preserve("spec.volumes")=false
// +reconcile:preserve("spec.tolerations")=false
// +reconcile:preserve("spec.nodeSelector")=false
// +reconcile:preserve("spec.overhead")=false
// +reconcile:preserve("spec.containers[*].volumeMounts")=false
// +reconcile:preserve("spec.containers[*].resources")=false
type StrictPod = corev1.Pod

// +reconcile:generate
// +reconcile:preserve("spec.clusterIP")=false
// +reconcile:preserve("spec.clusterIPs")=false
// +reconcile:preserve("spec.ipFamilies")=false
// +reconcile:preserve("spec.ipFamilyPolicy")=false
// +reconcile:preserve("spec.ports[*].nodePort")=false
// +reconcile:preserve("spec.healthCheckNodePort")=false
// +reconcile:preserve("spec.loadBalancerClass")=false
type StrictService = corev1.Service

// +reconcile:generate
// +reconcile:preserve("data")=false
type StrictSecret = corev1.Secret

// +reconcile:generate
// +reconcile:preserve("imagePullSecrets")=false
// +reconcile:preserve("secrets")=false
type StrictServiceAccount = corev1.ServiceAccount

// +reconcile:generate
// +reconcile:preserve("spec.volumeName")=false
// +reconcile:preserve("spec.storageClassName")=false
type StrictClaim = corev1.PersistentVolumeClaim

// +reconcile:generate
// +reconcile:preserve("spec.ingressClassName")=false
type StrictIngress = networkingv1.Ingress

// +reconcile:generate
// +reconcile:preserve("rules")=false
type StrictClusterRole = rbacv1.ClusterRole

// +reconcile:generate
// +reconcile:preserve("webhooks[*].clientConfig.caBundle")=false
type StrictWebhooks = admissionregistrationv1.ValidatingWebhookConfiguration

// +reconcile:generate
// +reconcile:preserve("spec.conversion.webhook.clientConfig.caBundle")=false
type StrictCRD = apiextensionsv1.CustomResourceDefinition

// +reconcile:generate
// +reconcile:preserve("spec.caBundle")=false
type StrictAPIService = apiregistrationv1.APIService

// +reconcile:generate
// +reconcile:preserve("spec.strategy.type")
// +reconcile:preserve("spec.template.spec.serviceAccountName")
// +reconcile:preserve("spec.template.spec.containers[*].env")
// +reconcile:ignore("spec.template.spec.containers[*].image")
// +reconcile:ignore("spec.template.spec.containers[*].resources")
// +reconcile:default("spec.revisionHistoryLimit")=3
// +reconcile:immutable("spec.minReadySeconds")
type SharedDeployment = appsv1.Deployment

// +reconcile:generate
// +reconcile:ignore("spec.type")
// +reconcile:preserve("spec.externalTrafficPolicy")
// +reconcile:preserve("spec.ports")
type SharedService = corev1.Service

// +reconcile:generate
// +reconcile:preserve("data")
type SharedSecret = corev1.Secret

// +reconcile:generate
// +reconcile:ignore("data")
type SeededSecret = corev1.Secret
