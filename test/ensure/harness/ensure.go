package harness

import (
	"context"
	"fmt"

	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
)

// Ensure reconciles objects of any built-in kind with one Ensurer. A conflict brings another pass, as
// it does in a controller: the server itself writes the status of a new CustomResourceDefinition.
func Ensure(c client.Client) cases.Reconcile {
	e := builtin.NewEnsurer(c)
	return func(ctx context.Context, desired client.Object) error {
		return retry.RetryOnConflict(retry.DefaultBackoff, func() error { return ensure(ctx, e, desired) })
	}
}

func ensure(ctx context.Context, e *builtin.Ensurer, desired client.Object) (err error) {
	switch desired := desired.(type) {
	case *builtin.Deployment:
		_, _, err = e.EnsureDeployment(ctx, desired)
	case *builtin.StatefulSet:
		_, _, err = e.EnsureStatefulSet(ctx, desired)
	case *builtin.DaemonSet:
		_, _, err = e.EnsureDaemonSet(ctx, desired)
	case *builtin.Job:
		_, _, err = e.EnsureJob(ctx, desired)
	case *builtin.CronJob:
		_, _, err = e.EnsureCronJob(ctx, desired)
	case *builtin.Pod:
		_, _, err = e.EnsurePod(ctx, desired)
	case *builtin.Service:
		_, _, err = e.EnsureService(ctx, desired)
	case *builtin.ConfigMap:
		_, _, err = e.EnsureConfigMap(ctx, desired)
	case *builtin.Secret:
		_, _, err = e.EnsureSecret(ctx, desired)
	case *builtin.ServiceAccount:
		_, _, err = e.EnsureServiceAccount(ctx, desired)
	case *builtin.PersistentVolumeClaim:
		_, _, err = e.EnsurePersistentVolumeClaim(ctx, desired)
	case *builtin.Namespace:
		_, _, err = e.EnsureNamespace(ctx, desired)
	case *builtin.ResourceQuota:
		_, _, err = e.EnsureResourceQuota(ctx, desired)
	case *builtin.LimitRange:
		_, _, err = e.EnsureLimitRange(ctx, desired)
	case *builtin.Ingress:
		_, _, err = e.EnsureIngress(ctx, desired)
	case *builtin.IngressClass:
		_, _, err = e.EnsureIngressClass(ctx, desired)
	case *builtin.NetworkPolicy:
		_, _, err = e.EnsureNetworkPolicy(ctx, desired)
	case *builtin.EndpointSlice:
		_, _, err = e.EnsureEndpointSlice(ctx, desired)
	case *builtin.Role:
		_, _, err = e.EnsureRole(ctx, desired)
	case *builtin.ClusterRole:
		_, _, err = e.EnsureClusterRole(ctx, desired)
	case *builtin.RoleBinding:
		_, _, err = e.EnsureRoleBinding(ctx, desired)
	case *builtin.ClusterRoleBinding:
		_, _, err = e.EnsureClusterRoleBinding(ctx, desired)
	case *builtin.HorizontalPodAutoscaler:
		_, _, err = e.EnsureHorizontalPodAutoscaler(ctx, desired)
	case *builtin.PodDisruptionBudget:
		_, _, err = e.EnsurePodDisruptionBudget(ctx, desired)
	case *builtin.MutatingWebhookConfiguration:
		_, _, err = e.EnsureMutatingWebhookConfiguration(ctx, desired)
	case *builtin.ValidatingWebhookConfiguration:
		_, _, err = e.EnsureValidatingWebhookConfiguration(ctx, desired)
	case *builtin.ValidatingAdmissionPolicy:
		_, _, err = e.EnsureValidatingAdmissionPolicy(ctx, desired)
	case *builtin.ValidatingAdmissionPolicyBinding:
		_, _, err = e.EnsureValidatingAdmissionPolicyBinding(ctx, desired)
	case *builtin.StorageClass:
		_, _, err = e.EnsureStorageClass(ctx, desired)
	case *builtin.CSIDriver:
		_, _, err = e.EnsureCSIDriver(ctx, desired)
	case *builtin.PriorityClass:
		_, _, err = e.EnsurePriorityClass(ctx, desired)
	case *builtin.CustomResourceDefinition:
		_, _, err = e.EnsureCustomResourceDefinition(ctx, desired)
	case *builtin.APIService:
		_, _, err = e.EnsureAPIService(ctx, desired)
	default:
		err = fmt.Errorf("no alias for %T", desired)
	}
	return err
}
