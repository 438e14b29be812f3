package lifecycle

import (
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// +reconcile:holdsData
type Namespace = corev1.Namespace

// +reconcile:holdsData
type CustomResourceDefinition = apiextensionsv1.CustomResourceDefinition

// +reconcile:holdsData
// +reconcile:expandable(when: "zzVolumeIsClaimed")=spec.capacity[storage]
// +reconcile:untie(func: "zzUntieVolume")
type PersistentVolume = corev1.PersistentVolume

func zzVolumeIsClaimed(volume *corev1.PersistentVolume) bool { return volume.Spec.ClaimRef != nil }

func zzUntieVolume(replacement, _, desired *corev1.PersistentVolume) {
	zzLeaveKeys(replacement.Annotations, desired.Annotations, "pv.kubernetes.io/bound-by-controller")
}

// +reconcile:holdsData
// +reconcile:expandable(when: "zzClaimIsBound")=spec.resources.requests[storage]
// +reconcile:untie(func: "zzUntieClaim")
type PersistentVolumeClaim = corev1.PersistentVolumeClaim

// zzClaimIsBound goes by the spec too, as the status follows it by a separate write.
func zzClaimIsBound(claim *corev1.PersistentVolumeClaim) bool {
	return claim.Status.Phase == corev1.ClaimBound || claim.Spec.VolumeName != ""
}

// zzUntieClaim leaves behind the volume, and the notes of those who bound, placed and resized it.
func zzUntieClaim(replacement, _, desired *corev1.PersistentVolumeClaim) {
	replacement.Spec.VolumeName = desired.Spec.VolumeName
	zzLeaveKeys(replacement.Annotations, desired.Annotations,
		"pv.kubernetes.io/bind-completed", "pv.kubernetes.io/bound-by-controller", "pv.kubernetes.io/migrated-to",
		"volume.kubernetes.io/selected-node", "volume.kubernetes.io/storage-resizer",
		"volume.kubernetes.io/storage-provisioner", "volume.beta.kubernetes.io/storage-provisioner")
}

// +reconcile:sealed(when: "zzConfigMapHasSeal")
type ConfigMap = corev1.ConfigMap

func zzConfigMapHasSeal(c *corev1.ConfigMap) bool { return c.Immutable != nil && *c.Immutable }

// +reconcile:sealed(when: "zzSecretHasSeal")
// +reconcile:untie(func: "zzUntieSecret")
type Secret = corev1.Secret

func zzSecretHasSeal(s *corev1.Secret) bool { return s.Immutable != nil && *s.Immutable }

// zzUntieSecret leaves behind a service account's token, which dies with the Secret that it was issued for.
func zzUntieSecret(replacement, old, desired *corev1.Secret) {
	if old.Type != corev1.SecretTypeServiceAccountToken {
		return
	}
	if _, written := desired.StringData[corev1.ServiceAccountTokenKey]; !written {
		zzLeaveKeys(replacement.Data, desired.Data, corev1.ServiceAccountTokenKey)
	}
	zzLeaveKeys(replacement.Annotations, desired.Annotations, corev1.ServiceAccountUIDKey)
}

// zzLeaveKeys removes from m those of the keys that desired lacks.
func zzLeaveKeys[V any](m, desired map[string]V, keys ...string) {
	for _, key := range keys {
		if _, wanted := desired[key]; !wanted {
			delete(m, key)
		}
	}
}
