// Package builtin selects the common built-in kinds, with no rules of its own. Package rare has the others.
//
// +reconcile:children
package builtin

//go:generate go run github.com/reconcilegen/reconcile-gen/cmd/reconcile-gen engineDir=../internal/reconcilegen

import (
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
)

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type Deployment = appsv1.Deployment

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type StatefulSet = appsv1.StatefulSet

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type DaemonSet = appsv1.DaemonSet

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type Job = batchv1.Job

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type CronJob = batchv1.CronJob

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type Pod = corev1.Pod

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type Service = corev1.Service

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ConfigMap = corev1.ConfigMap

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type Secret = corev1.Secret

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ServiceAccount = corev1.ServiceAccount

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type PersistentVolumeClaim = corev1.PersistentVolumeClaim

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type Namespace = corev1.Namespace

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ResourceQuota = corev1.ResourceQuota

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type LimitRange = corev1.LimitRange

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type Ingress = networkingv1.Ingress

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type IngressClass = networkingv1.IngressClass

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type NetworkPolicy = networkingv1.NetworkPolicy

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type EndpointSlice = discoveryv1.EndpointSlice

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type Role = rbacv1.Role

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ClusterRole = rbacv1.ClusterRole

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type RoleBinding = rbacv1.RoleBinding

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ClusterRoleBinding = rbacv1.ClusterRoleBinding

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type HorizontalPodAutoscaler = autoscalingv2.HorizontalPodAutoscaler

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type PodDisruptionBudget = policyv1.PodDisruptionBudget

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type MutatingWebhookConfiguration = admissionregistrationv1.MutatingWebhookConfiguration

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ValidatingWebhookConfiguration = admissionregistrationv1.ValidatingWebhookConfiguration

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ValidatingAdmissionPolicy = admissionregistrationv1.ValidatingAdmissionPolicy

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ValidatingAdmissionPolicyBinding = admissionregistrationv1.ValidatingAdmissionPolicyBinding

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type StorageClass = storagev1.StorageClass

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type CSIDriver = storagev1.CSIDriver

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type PriorityClass = schedulingv1.PriorityClass

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type CustomResourceDefinition = apiextensionsv1.CustomResourceDefinition

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type APIService = apiregistrationv1.APIService
