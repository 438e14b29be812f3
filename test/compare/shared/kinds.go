// Package shared ensures the kinds of the convergence cases with the shared marker.
package shared

import (
	"context"
	"fmt"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// +reconcile:ensure
// +reconcile:shared
type DaemonSet = appsv1.DaemonSet

// +reconcile:ensure
// +reconcile:shared
type Deployment = appsv1.Deployment

// +reconcile:ensure
// +reconcile:shared
type StatefulSet = appsv1.StatefulSet

// +reconcile:ensure
// +reconcile:shared
type CronJob = batchv1.CronJob

// +reconcile:ensure
// +reconcile:shared
type Job = batchv1.Job

// +reconcile:ensure
// +reconcile:shared
type ConfigMap = corev1.ConfigMap

// +reconcile:ensure
// +reconcile:shared
type PersistentVolumeClaim = corev1.PersistentVolumeClaim

// +reconcile:ensure
// +reconcile:shared
type Secret = corev1.Secret

// +reconcile:ensure
// +reconcile:shared
type Service = corev1.Service

// +reconcile:ensure
// +reconcile:shared
type ServiceAccount = corev1.ServiceAccount

// +reconcile:ensure
// +reconcile:shared
type ClusterRole = rbacv1.ClusterRole

// +reconcile:ensure
// +reconcile:shared
type RoleBinding = rbacv1.RoleBinding

// +reconcile:ensure
// +reconcile:shared
type HorizontalPodAutoscaler = autoscalingv2.HorizontalPodAutoscaler

// +reconcile:ensure
// +reconcile:shared
type NetworkPolicy = networkingv1.NetworkPolicy

// +reconcile:ensure
// +reconcile:shared
type StorageClass = storagev1.StorageClass

// +reconcile:ensure
// +reconcile:shared
type ValidatingWebhookConfiguration = admissionregistrationv1.ValidatingWebhookConfiguration

// Ensure reconciles objects of those kinds with one Ensurer.
func Ensure(c client.Client) cases.Reconcile {
	e := NewEnsurer(c)
	return func(ctx context.Context, desired client.Object) (err error) {
		switch desired := desired.(type) {
		case *DaemonSet:
			_, _, err = e.EnsureDaemonSet(ctx, desired)
		case *Deployment:
			_, _, err = e.EnsureDeployment(ctx, desired)
		case *StatefulSet:
			_, _, err = e.EnsureStatefulSet(ctx, desired)
		case *CronJob:
			_, _, err = e.EnsureCronJob(ctx, desired)
		case *Job:
			_, _, err = e.EnsureJob(ctx, desired)
		case *ConfigMap:
			_, _, err = e.EnsureConfigMap(ctx, desired)
		case *PersistentVolumeClaim:
			_, _, err = e.EnsurePersistentVolumeClaim(ctx, desired)
		case *Secret:
			_, _, err = e.EnsureSecret(ctx, desired)
		case *Service:
			_, _, err = e.EnsureService(ctx, desired)
		case *ServiceAccount:
			_, _, err = e.EnsureServiceAccount(ctx, desired)
		case *ClusterRole:
			_, _, err = e.EnsureClusterRole(ctx, desired)
		case *RoleBinding:
			_, _, err = e.EnsureRoleBinding(ctx, desired)
		case *HorizontalPodAutoscaler:
			_, _, err = e.EnsureHorizontalPodAutoscaler(ctx, desired)
		case *NetworkPolicy:
			_, _, err = e.EnsureNetworkPolicy(ctx, desired)
		case *StorageClass:
			_, _, err = e.EnsureStorageClass(ctx, desired)
		case *ValidatingWebhookConfiguration:
			_, _, err = e.EnsureValidatingWebhookConfiguration(ctx, desired)
		default:
			err = fmt.Errorf("no alias for %T", desired)
		}
		return err
	}
}
