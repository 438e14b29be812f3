package conformance

import (
	"context"
	"reflect"
	"slices"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
	"github.com/reconcilegen/reconcile-gen/test/internal/rules"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
)

var kinds = []kind{
	kindOf(builtin.DeploymentEqualSpec, builtin.DeploymentMergeInto,
		builtin.DeploymentDiffSpec, builtin.DeploymentValidateUpdate),
	kindOf(builtin.StatefulSetEqualSpec, builtin.StatefulSetMergeInto,
		builtin.StatefulSetDiffSpec, builtin.StatefulSetValidateUpdate),
	kindOf(builtin.DaemonSetEqualSpec, builtin.DaemonSetMergeInto,
		builtin.DaemonSetDiffSpec, builtin.DaemonSetValidateUpdate),
	kindOf(builtin.JobEqualSpec, builtin.JobMergeInto, builtin.JobDiffSpec, builtin.JobValidateUpdate),
	kindOf(builtin.CronJobEqualSpec, builtin.CronJobMergeInto, builtin.CronJobDiffSpec, builtin.CronJobValidateUpdate),
	kindOf(builtin.PodEqualSpec, builtin.PodMergeInto, builtin.PodDiffSpec, builtin.PodValidateUpdate),
	kindOf(builtin.ServiceEqualSpec, builtin.ServiceMergeInto, builtin.ServiceDiffSpec, builtin.ServiceValidateUpdate),
	kindOf(builtin.ConfigMapEqualSpec, builtin.ConfigMapMergeInto,
		builtin.ConfigMapDiffSpec, builtin.ConfigMapValidateUpdate),
	kindOf(builtin.SecretEqualSpec, builtin.SecretMergeInto, builtin.SecretDiffSpec, builtin.SecretValidateUpdate),
	kindOf(builtin.ServiceAccountEqualSpec, builtin.ServiceAccountMergeInto,
		builtin.ServiceAccountDiffSpec, builtin.ServiceAccountValidateUpdate),
	kindOf(builtin.PersistentVolumeClaimEqualSpec, builtin.PersistentVolumeClaimMergeInto,
		builtin.PersistentVolumeClaimDiffSpec, builtin.PersistentVolumeClaimValidateUpdate),
	kindOf(builtin.NamespaceEqualSpec, builtin.NamespaceMergeInto,
		builtin.NamespaceDiffSpec, builtin.NamespaceValidateUpdate),
	kindOf(builtin.ResourceQuotaEqualSpec, builtin.ResourceQuotaMergeInto,
		builtin.ResourceQuotaDiffSpec, builtin.ResourceQuotaValidateUpdate),
	kindOf(builtin.LimitRangeEqualSpec, builtin.LimitRangeMergeInto,
		builtin.LimitRangeDiffSpec, builtin.LimitRangeValidateUpdate),
	kindOf(builtin.IngressEqualSpec, builtin.IngressMergeInto, builtin.IngressDiffSpec, builtin.IngressValidateUpdate),
	kindOf(builtin.IngressClassEqualSpec, builtin.IngressClassMergeInto,
		builtin.IngressClassDiffSpec, builtin.IngressClassValidateUpdate),
	kindOf(builtin.NetworkPolicyEqualSpec, builtin.NetworkPolicyMergeInto,
		builtin.NetworkPolicyDiffSpec, builtin.NetworkPolicyValidateUpdate),
	kindOf(builtin.EndpointSliceEqualSpec, builtin.EndpointSliceMergeInto,
		builtin.EndpointSliceDiffSpec, builtin.EndpointSliceValidateUpdate),
	kindOf(builtin.RoleEqualSpec, builtin.RoleMergeInto, builtin.RoleDiffSpec, builtin.RoleValidateUpdate),
	kindOf(builtin.ClusterRoleEqualSpec, builtin.ClusterRoleMergeInto,
		builtin.ClusterRoleDiffSpec, builtin.ClusterRoleValidateUpdate),
	kindOf(builtin.RoleBindingEqualSpec, builtin.RoleBindingMergeInto,
		builtin.RoleBindingDiffSpec, builtin.RoleBindingValidateUpdate),
	kindOf(builtin.ClusterRoleBindingEqualSpec, builtin.ClusterRoleBindingMergeInto,
		builtin.ClusterRoleBindingDiffSpec, builtin.ClusterRoleBindingValidateUpdate),
	kindOf(builtin.HorizontalPodAutoscalerEqualSpec, builtin.HorizontalPodAutoscalerMergeInto,
		builtin.HorizontalPodAutoscalerDiffSpec, builtin.HorizontalPodAutoscalerValidateUpdate),
	kindOf(builtin.PodDisruptionBudgetEqualSpec, builtin.PodDisruptionBudgetMergeInto,
		builtin.PodDisruptionBudgetDiffSpec, builtin.PodDisruptionBudgetValidateUpdate),
	kindOf(builtin.MutatingWebhookConfigurationEqualSpec, builtin.MutatingWebhookConfigurationMergeInto,
		builtin.MutatingWebhookConfigurationDiffSpec, builtin.MutatingWebhookConfigurationValidateUpdate),
	kindOf(builtin.ValidatingWebhookConfigurationEqualSpec, builtin.ValidatingWebhookConfigurationMergeInto,
		builtin.ValidatingWebhookConfigurationDiffSpec, builtin.ValidatingWebhookConfigurationValidateUpdate),
	kindOf(builtin.ValidatingAdmissionPolicyEqualSpec, builtin.ValidatingAdmissionPolicyMergeInto,
		builtin.ValidatingAdmissionPolicyDiffSpec, builtin.ValidatingAdmissionPolicyValidateUpdate),
	kindOf(builtin.ValidatingAdmissionPolicyBindingEqualSpec, builtin.ValidatingAdmissionPolicyBindingMergeInto,
		builtin.ValidatingAdmissionPolicyBindingDiffSpec, builtin.ValidatingAdmissionPolicyBindingValidateUpdate),
	kindOf(builtin.StorageClassEqualSpec, builtin.StorageClassMergeInto,
		builtin.StorageClassDiffSpec, builtin.StorageClassValidateUpdate),
	kindOf(builtin.CSIDriverEqualSpec, builtin.CSIDriverMergeInto,
		builtin.CSIDriverDiffSpec, builtin.CSIDriverValidateUpdate),
	kindOf(builtin.PriorityClassEqualSpec, builtin.PriorityClassMergeInto,
		builtin.PriorityClassDiffSpec, builtin.PriorityClassValidateUpdate),
	kindOf(builtin.CustomResourceDefinitionEqualSpec, builtin.CustomResourceDefinitionMergeInto,
		builtin.CustomResourceDefinitionDiffSpec, builtin.CustomResourceDefinitionValidateUpdate),
	kindOf(builtin.APIServiceEqualSpec, builtin.APIServiceMergeInto,
		builtin.APIServiceDiffSpec, builtin.APIServiceValidateUpdate),
}

// kind is the generated functions of one alias, for objects whose type is known only at run time.
type kind struct {
	goType           reflect.Type
	equal, merge     func(live, desired client.Object) bool
	diff             func(live, desired client.Object) []string
	validate         func(oldObj, newObj client.Object) field.ErrorList
	checkLaws        func(t *testing.T, fixtures []client.Object)
	checkAllocations func(t *testing.T, live, desired client.Object)
}

func kindOf[T any, P interface {
	*T
	client.Object
}](equal, merge func(a, b *T) bool, diff func(a, b *T) []string, validate func(a, b *T) field.ErrorList) kind {
	subject := laws.Alias(equal, merge, diff, validate)
	return kind{
		goType:   reflect.TypeFor[T](),
		equal:    func(a, b client.Object) bool { return equal(a.(P), b.(P)) },
		merge:    func(a, b client.Object) bool { return merge(a.(P), b.(P)) },
		diff:     func(a, b client.Object) []string { return diff(a.(P), b.(P)) },
		validate: func(a, b client.Object) field.ErrorList { return validate(a.(P), b.(P)) },
		checkLaws: func(t *testing.T, fixtures []client.Object) {
			var opts laws.Options[T]
			for _, obj := range fixtures {
				opts.Fixtures = append(opts.Fixtures, obj.(P))
			}
			subject.Check(t, opts)
		},
		checkAllocations: func(t *testing.T, a, b client.Object) { subject.CheckAllocations(t, a.(P), b.(P)) },
	}
}

// kindFor returns the functions for an object's type.
func kindFor(obj client.Object) kind {
	for _, k := range kinds {
		if k.goType == reflect.TypeOf(obj).Elem() {
			return k
		}
	}
	panic("no alias for " + reflect.TypeOf(obj).String())
}

func (k kind) newObject() client.Object {
	return reflect.New(k.goType).Interface().(client.Object)
}

func clone[T client.Object](obj T) T {
	return obj.DeepCopyObject().(T)
}

// reconcile is the loop that a user writes round the four functions.
func (k kind) reconcile(ctx context.Context, c client.Client, desired client.Object) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		live := k.newObject()
		err := c.Get(ctx, client.ObjectKeyFromObject(desired), live)
		if apierrors.IsNotFound(err) {
			return c.Create(ctx, clone(desired))
		}
		if err != nil || k.equal(live, desired) {
			return err
		}
		merged := clone(live)
		k.merge(merged, desired)
		if errs := k.validate(live, merged); len(errs) > 0 {
			return errs.ToAggregate()
		}
		return c.Update(ctx, merged)
	})
}

func reconcileAnyKind(c client.Client) cases.Reconcile {
	return func(ctx context.Context, desired client.Object) error {
		return kindFor(desired).reconcile(ctx, c, desired)
	}
}

// The other tests go through kinds, so a built-in kind that is missing there would go untested.
func TestKindsAreComplete(t *testing.T) {
	for _, alias := range must(rules.Load())(t).Aliases {
		isIt := func(k kind) bool { return k.goType.PkgPath() == alias.PkgPath && k.goType.Name() == alias.Type }
		if alias.Kind && !slices.ContainsFunc(kinds, isIt) {
			t.Errorf("kinds lacks %s.%s", alias.PkgPath, alias.Type)
		}
	}
}
