package conformance

import (
	"context"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
	"github.com/reconcilegen/reconcile-gen/test/internal/rules"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/rare"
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

	kindOf(rare.PersistentVolumeEqualSpec, rare.PersistentVolumeMergeInto,
		rare.PersistentVolumeDiffSpec, rare.PersistentVolumeValidateUpdate),
	kindOf(rare.PodTemplateEqualSpec, rare.PodTemplateMergeInto, rare.PodTemplateDiffSpec, rare.PodTemplateValidateUpdate),
	kindOf(rare.ReplicationControllerEqualSpec, rare.ReplicationControllerMergeInto,
		rare.ReplicationControllerDiffSpec, rare.ReplicationControllerValidateUpdate),
	kindOf(rare.EndpointsEqualSpec, rare.EndpointsMergeInto, rare.EndpointsDiffSpec, rare.EndpointsValidateUpdate),
	kindOf(rare.NodeEqualSpec, rare.NodeMergeInto, rare.NodeDiffSpec, rare.NodeValidateUpdate),
	kindOf(rare.CoreEventEqualSpec, rare.CoreEventMergeInto, rare.CoreEventDiffSpec, rare.CoreEventValidateUpdate),
	kindOf(rare.EventEqualSpec, rare.EventMergeInto, rare.EventDiffSpec, rare.EventValidateUpdate),
	kindOf(rare.ReplicaSetEqualSpec, rare.ReplicaSetMergeInto, rare.ReplicaSetDiffSpec, rare.ReplicaSetValidateUpdate),
	kindOf(rare.ControllerRevisionEqualSpec, rare.ControllerRevisionMergeInto,
		rare.ControllerRevisionDiffSpec, rare.ControllerRevisionValidateUpdate),
	kindOf(rare.HorizontalPodAutoscalerV1EqualSpec, rare.HorizontalPodAutoscalerV1MergeInto,
		rare.HorizontalPodAutoscalerV1DiffSpec, rare.HorizontalPodAutoscalerV1ValidateUpdate),
	kindOf(rare.CertificateSigningRequestEqualSpec, rare.CertificateSigningRequestMergeInto,
		rare.CertificateSigningRequestDiffSpec, rare.CertificateSigningRequestValidateUpdate),
	kindOf(rare.LeaseEqualSpec, rare.LeaseMergeInto, rare.LeaseDiffSpec, rare.LeaseValidateUpdate),
	kindOf(rare.FlowSchemaEqualSpec, rare.FlowSchemaMergeInto, rare.FlowSchemaDiffSpec, rare.FlowSchemaValidateUpdate),
	kindOf(rare.PriorityLevelConfigurationEqualSpec, rare.PriorityLevelConfigurationMergeInto,
		rare.PriorityLevelConfigurationDiffSpec, rare.PriorityLevelConfigurationValidateUpdate),
	kindOf(rare.IPAddressEqualSpec, rare.IPAddressMergeInto, rare.IPAddressDiffSpec, rare.IPAddressValidateUpdate),
	kindOf(rare.ServiceCIDREqualSpec, rare.ServiceCIDRMergeInto, rare.ServiceCIDRDiffSpec, rare.ServiceCIDRValidateUpdate),
	kindOf(rare.RuntimeClassEqualSpec, rare.RuntimeClassMergeInto,
		rare.RuntimeClassDiffSpec, rare.RuntimeClassValidateUpdate),
	kindOf(rare.DeviceClassEqualSpec, rare.DeviceClassMergeInto, rare.DeviceClassDiffSpec, rare.DeviceClassValidateUpdate),
	kindOf(rare.ResourceClaimEqualSpec, rare.ResourceClaimMergeInto,
		rare.ResourceClaimDiffSpec, rare.ResourceClaimValidateUpdate),
	kindOf(rare.ResourceClaimTemplateEqualSpec, rare.ResourceClaimTemplateMergeInto,
		rare.ResourceClaimTemplateDiffSpec, rare.ResourceClaimTemplateValidateUpdate),
	kindOf(rare.ResourceSliceEqualSpec, rare.ResourceSliceMergeInto,
		rare.ResourceSliceDiffSpec, rare.ResourceSliceValidateUpdate),
	kindOf(rare.CSINodeEqualSpec, rare.CSINodeMergeInto, rare.CSINodeDiffSpec, rare.CSINodeValidateUpdate),
	kindOf(rare.CSIStorageCapacityEqualSpec, rare.CSIStorageCapacityMergeInto,
		rare.CSIStorageCapacityDiffSpec, rare.CSIStorageCapacityValidateUpdate),
	kindOf(rare.VolumeAttachmentEqualSpec, rare.VolumeAttachmentMergeInto,
		rare.VolumeAttachmentDiffSpec, rare.VolumeAttachmentValidateUpdate),
	kindOf(rare.VolumeAttributesClassEqualSpec, rare.VolumeAttributesClassMergeInto,
		rare.VolumeAttributesClassDiffSpec, rare.VolumeAttributesClassValidateUpdate),
	kindOf(rare.MutatingAdmissionPolicyEqualSpec, rare.MutatingAdmissionPolicyMergeInto,
		rare.MutatingAdmissionPolicyDiffSpec, rare.MutatingAdmissionPolicyValidateUpdate),
	kindOf(rare.MutatingAdmissionPolicyBindingEqualSpec, rare.MutatingAdmissionPolicyBindingMergeInto,
		rare.MutatingAdmissionPolicyBindingDiffSpec, rare.MutatingAdmissionPolicyBindingValidateUpdate),
	kindOf(rare.ClusterTrustBundleEqualSpec, rare.ClusterTrustBundleMergeInto,
		rare.ClusterTrustBundleDiffSpec, rare.ClusterTrustBundleValidateUpdate),
	kindOf(rare.PodCertificateRequestEqualSpec, rare.PodCertificateRequestMergeInto,
		rare.PodCertificateRequestDiffSpec, rare.PodCertificateRequestValidateUpdate),
	kindOf(rare.DeviceTaintRuleEqualSpec, rare.DeviceTaintRuleMergeInto,
		rare.DeviceTaintRuleDiffSpec, rare.DeviceTaintRuleValidateUpdate),
	kindOf(rare.StorageVersionMigrationEqualSpec, rare.StorageVersionMigrationMergeInto,
		rare.StorageVersionMigrationDiffSpec, rare.StorageVersionMigrationValidateUpdate),
}

// unserved has the kinds that no server at hand has. The laws hold for them, but their rules are not proved.
var unserved = []string{
	"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "ClusterTrustBundle", "PodCertificateRequest", "DeviceTaintRule",
	"StorageVersionMigration",
}

// kind is the generated functions of one alias, for objects whose type is known only at run time.
type kind struct {
	// alias is the name of the kind, unless two groups or versions have that.
	alias            string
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
	function := runtime.FuncForPC(reflect.ValueOf(equal).Pointer()).Name()
	return kind{
		alias:    strings.TrimSuffix(strings.TrimPrefix(path.Ext(function), "."), "EqualSpec"),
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
