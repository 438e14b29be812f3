// Package builtin selects the common built-in kinds, with no further markers. Package rare has the others.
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
type Deployment = appsv1.Deployment

// +reconcile:ensure
type StatefulSet = appsv1.StatefulSet

// +reconcile:ensure
type DaemonSet = appsv1.DaemonSet

// +reconcile:ensure
type Job = batchv1.Job

// +reconcile:ensure
type CronJob = batchv1.CronJob

// +reconcile:ensure
type Pod = corev1.Pod

// +reconcile:ensure
type Service = corev1.Service

// +reconcile:ensure
type ConfigMap = corev1.ConfigMap

// +reconcile:ensure
type Secret = corev1.Secret

// +reconcile:ensure
type ServiceAccount = corev1.ServiceAccount

// +reconcile:ensure
type PersistentVolumeClaim = corev1.PersistentVolumeClaim

// +reconcile:ensure
type Namespace = corev1.Namespace

// +reconcile:ensure
type ResourceQuota = corev1.ResourceQuota

// +reconcile:ensure
type LimitRange = corev1.LimitRange

// +reconcile:ensure
type Ingress = networkingv1.Ingress

// +reconcile:ensure
type IngressClass = networkingv1.IngressClass

// +reconcile:ensure
type NetworkPolicy = networkingv1.NetworkPolicy

// +reconcile:ensure
type EndpointSlice = discoveryv1.EndpointSlice

// +reconcile:ensure
type Role = rbacv1.Role

// +reconcile:ensure
type ClusterRole = rbacv1.ClusterRole

// +reconcile:ensure
type RoleBinding = rbacv1.RoleBinding

// +reconcile:ensure
type ClusterRoleBinding = rbacv1.ClusterRoleBinding

// +reconcile:ensure
type HorizontalPodAutoscaler = autoscalingv2.HorizontalPodAutoscaler

// +reconcile:ensure
type PodDisruptionBudget = policyv1.PodDisruptionBudget

// +reconcile:ensure
type MutatingWebhookConfiguration = admissionregistrationv1.MutatingWebhookConfiguration

// +reconcile:ensure
type ValidatingWebhookConfiguration = admissionregistrationv1.ValidatingWebhookConfiguration

// +reconcile:ensure
type ValidatingAdmissionPolicy = admissionregistrationv1.ValidatingAdmissionPolicy

// +reconcile:ensure
type ValidatingAdmissionPolicyBinding = admissionregistrationv1.ValidatingAdmissionPolicyBinding

// +reconcile:ensure
type StorageClass = storagev1.StorageClass

// +reconcile:ensure
type CSIDriver = storagev1.CSIDriver

// +reconcile:ensure
type PriorityClass = schedulingv1.PriorityClass

// +reconcile:ensure
type CustomResourceDefinition = apiextensionsv1.CustomResourceDefinition

// +reconcile:ensure
type APIService = apiregistrationv1.APIService
