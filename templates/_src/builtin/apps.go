package builtin

import (
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/reconcilegen/reconcile-gen/templates/_src/lib"
)

// +reconcile:kind
// +reconcile:preserve("spec.replicas")
// +reconcile:default("spec.replicas")=1
// +reconcile:default("spec.revisionHistoryLimit")=10
// +reconcile:default("spec.progressDeadlineSeconds")=600
// +reconcile:default("spec.strategy.type")=RollingUpdate
// +reconcile:default(path: "spec.strategy.rollingUpdate", func: "zzDeploymentRollingUpdate")
// +reconcile:default("spec.strategy.rollingUpdate.maxSurge")=25%
// +reconcile:default("spec.strategy.rollingUpdate.maxUnavailable")=25%
// +reconcile:immutable("spec.selector")
type Deployment = appsv1.Deployment

var zzEmptyRollingUpdateDeployment appsv1.RollingUpdateDeployment

// zzDeploymentRollingUpdate returns an empty struct if the type is RollingUpdate.
func zzDeploymentRollingUpdate(s *appsv1.DeploymentStrategy) *appsv1.RollingUpdateDeployment {
	if s.Type == "" || s.Type == appsv1.RollingUpdateDeploymentStrategyType {
		return &zzEmptyRollingUpdateDeployment
	}
	return nil
}

// +reconcile:kind
// +reconcile:preserve("spec.replicas")
// +reconcile:default("spec.replicas")=1
// +reconcile:default("spec.revisionHistoryLimit")=10
// +reconcile:default("spec.podManagementPolicy")=OrderedReady
// +reconcile:default("spec.persistentVolumeClaimRetentionPolicy")={}
// +reconcile:default("spec.persistentVolumeClaimRetentionPolicy.whenDeleted")=Retain
// +reconcile:default("spec.persistentVolumeClaimRetentionPolicy.whenScaled")=Retain
// +reconcile:default("spec.updateStrategy.type")=RollingUpdate
// +reconcile:default(path: "spec.updateStrategy.rollingUpdate", desired: "zzStatefulSetRollingUpdate")
// +reconcile:hashAs(path: "spec.updateStrategy.rollingUpdate", func: "zzRollingUpdateThatCounts")
// +reconcile:default("spec.updateStrategy.rollingUpdate.partition")=0
// +reconcile:default("spec.updateStrategy.rollingUpdate.maxUnavailable")=1
// +reconcile:default("spec.volumeClaimTemplates[*].status.phase")=Pending
// +reconcile:ignore("spec.volumeClaimTemplates[*].apiVersion")
// +reconcile:ignore("spec.volumeClaimTemplates[*].kind")
// +reconcile:immutable("spec.selector")
// +reconcile:immutable("spec.serviceName")
// +reconcile:immutable("spec.podManagementPolicy")
// +reconcile:immutable("spec.volumeClaimTemplates")
// +reconcile:mutable("spec.volumeClaimTemplates[*].apiVersion")
// +reconcile:mutable("spec.volumeClaimTemplates[*].kind")
type StatefulSet = appsv1.StatefulSet

var zzEmptyRollingUpdateStatefulSet appsv1.RollingUpdateStatefulSetStrategy

// zzStatefulSetRollingUpdate returns an empty struct if the type is left out, but not if it is written
// as RollingUpdate.
func zzStatefulSetRollingUpdate(
	merged, desired *appsv1.StatefulSetUpdateStrategy,
) *appsv1.RollingUpdateStatefulSetStrategy {
	if desired.Type == "" && merged.Type != appsv1.OnDeleteStatefulSetStrategyType {
		return &zzEmptyRollingUpdateStatefulSet
	}
	return nil
}

// zzRollingUpdateThatCounts returns nil for one that holds only defaults. The server adds that where the type is left
// out, and then writes the type, so the stored object no longer shows that it is a default.
func zzRollingUpdateThatCounts(s *appsv1.StatefulSetUpdateStrategy) *appsv1.RollingUpdateStatefulSetStrategy {
	update := s.RollingUpdate
	if update != nil && lib.Or(s.Type, appsv1.RollingUpdateStatefulSetStrategyType) == appsv1.RollingUpdateStatefulSetStrategyType &&
		lib.Deref(update.Partition) == 0 && (update.MaxUnavailable == nil || *update.MaxUnavailable == intstr.FromInt32(1)) {
		return nil
	}
	return update
}

// +reconcile:kind
// +reconcile:serverKeys("metadata.annotations")=deprecated.daemonset.template.generation
// +reconcile:default("spec.revisionHistoryLimit")=10
// +reconcile:default("spec.updateStrategy.type")=RollingUpdate
// +reconcile:default(path: "spec.updateStrategy.rollingUpdate", func: "zzDaemonSetRollingUpdate")
// +reconcile:default("spec.updateStrategy.rollingUpdate.maxSurge")=0
// +reconcile:default("spec.updateStrategy.rollingUpdate.maxUnavailable")=1
// +reconcile:immutable("spec.selector")
type DaemonSet = appsv1.DaemonSet

var zzEmptyRollingUpdateDaemonSet appsv1.RollingUpdateDaemonSet

// zzDaemonSetRollingUpdate returns an empty struct if the type is RollingUpdate.
func zzDaemonSetRollingUpdate(s *appsv1.DaemonSetUpdateStrategy) *appsv1.RollingUpdateDaemonSet {
	if s.Type == "" || s.Type == appsv1.RollingUpdateDaemonSetStrategyType {
		return &zzEmptyRollingUpdateDaemonSet
	}
	return nil
}

// +reconcile:kind
// +reconcile:preserve("spec.replicas")
// +reconcile:default("spec.replicas")=1
// +reconcile:immutable("spec.selector")
type ReplicaSet = appsv1.ReplicaSet

// +reconcile:kind
// +reconcile:immutable("data")
type ControllerRevision = appsv1.ControllerRevision
