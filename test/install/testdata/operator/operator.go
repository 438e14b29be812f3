// +reconcile:children
package operator

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// +reconcile:ensure
type Deployment = appsv1.Deployment

// +reconcile:ensure
// +reconcile:status
type Job = batchv1.Job

// +reconcile:ensure
type Secret = corev1.Secret

// +reconcile:ensure
type Service = corev1.Service

func Reconcile(ctx context.Context, c client.Client, owner client.Object, desired *Deployment) (bool, error) {
	_, result, err := NewEnsurer(c, WithManager("demo")).EnsureDeployment(ctx, desired, WithOwner(owner))
	return result.Action != EnsureUnchanged, err
}
