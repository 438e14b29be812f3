package builtin

import corev1 "k8s.io/api/core/v1"

// `Ensure` also leaves a claimed volume at a capacity to which someone else raised it.
//
// +reconcile:kind
// +reconcile:default("spec.persistentVolumeReclaimPolicy")=Retain
// +reconcile:default("spec.volumeMode")=Filesystem
// +reconcile:preserve(path: "spec.claimRef", while: "zzNamesNoOtherClaim")
// +reconcile:preserve("spec.volumeAttributesClassName")
// +reconcile:immutable("spec.volumeMode")
// +reconcile:setOnce("spec.nodeAffinity")
// +reconcile:noUnset("spec.volumeAttributesClassName")
type PersistentVolume = corev1.PersistentVolume

// zzNamesNoOtherClaim reports whether desired names no claim, or the one that live does.
func zzNamesNoOtherClaim(merged, desired *corev1.PersistentVolume) bool {
	have, want := merged.Spec.ClaimRef, desired.Spec.ClaimRef
	return have == nil || want == nil || have.Name == want.Name && have.Namespace == want.Namespace
}

// +reconcile:within=PersistentVolume
// +reconcile:default("hostPath.type")=""
// +reconcile:default("iscsi.iscsiInterface")=default
// +reconcile:default("rbd.pool")=rbd
// +reconcile:default("rbd.user")=admin
// +reconcile:default("rbd.keyring")=/etc/ceph/keyring
// +reconcile:default("azureDisk.cachingMode")=ReadWrite
// +reconcile:default("azureDisk.fsType")=ext4
// +reconcile:default("azureDisk.kind")=Shared
// +reconcile:default("azureDisk.readOnly")=false
// +reconcile:default("scaleIO.fsType")=xfs
// +reconcile:default("scaleIO.storageMode")=ThinProvisioned
// +reconcile:immutable
// +reconcile:setOnce("csi.controllerExpandSecretRef")
type PersistentVolumeSource = corev1.PersistentVolumeSource
