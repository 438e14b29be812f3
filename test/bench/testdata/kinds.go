// Package kinds has what a large operator ensures.
package kinds

import (
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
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
type Ingress = networkingv1.Ingress

// +reconcile:ensure
type NetworkPolicy = networkingv1.NetworkPolicy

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
type ValidatingWebhookConfiguration = admissionregistrationv1.ValidatingWebhookConfiguration
