package builtin

import corev1 "k8s.io/api/core/v1"

// +reconcile:default(path: "emptyDir", func: "zzImpliedEmptyDir")
// +reconcile:default("secret.defaultMode")=420
// +reconcile:default("configMap.defaultMode")=420
// +reconcile:default("downwardAPI.defaultMode")=420
// +reconcile:default("projected.defaultMode")=420
// +reconcile:default("projected.sources[*].serviceAccountToken.expirationSeconds")=3600
// +reconcile:default("hostPath.type")=""
// +reconcile:default(path: "image.pullPolicy", func: "zzImageVolumePullPolicy")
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
type VolumeSource = corev1.VolumeSource

var zzEmptyDir corev1.EmptyDirVolumeSource

// zzImpliedEmptyDir returns an empty struct if the volume has no other source.
func zzImpliedEmptyDir(s *corev1.VolumeSource) *corev1.EmptyDirVolumeSource {
	usual := s.ConfigMap != nil || s.Secret != nil || s.PersistentVolumeClaim != nil // faster than looking at all
	if !usual && *s == (corev1.VolumeSource{EmptyDir: s.EmptyDir}) {
		return &zzEmptyDir
	}
	return nil
}

// zzImageVolumePullPolicy returns Always for the tag latest or no tag and no digest, else IfNotPresent.
func zzImageVolumePullPolicy(s *corev1.ImageVolumeSource) corev1.PullPolicy {
	return zzPullPolicy(s.Reference)
}
