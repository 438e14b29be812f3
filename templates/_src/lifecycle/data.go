package lifecycle

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen"
)

var zzLifecycleOfNamespace = reconcilegen.Lifecycle[*corev1.Namespace]{HoldsData: true}

var zzLifecycleOfCustomResourceDefinition = reconcilegen.Lifecycle[*apiextensionsv1.CustomResourceDefinition]{HoldsData: true}

var zzLifecycleOfPersistentVolume = reconcilegen.Lifecycle[*corev1.PersistentVolume]{
	HoldsData: true, Expandable: zzSizeOfClaimedVolume, Untie: zzUntieVolume,
}

func zzSizeOfClaimedVolume(volume *corev1.PersistentVolume) string {
	if volume.Spec.ClaimRef == nil {
		return ""
	}
	return "spec.capacity[storage]"
}

func zzUntieVolume(replacement, _, desired *corev1.PersistentVolume) {
	zzLeaveKeys(replacement.Annotations, desired.Annotations, "pv.kubernetes.io/bound-by-controller")
}

var zzLifecycleOfPersistentVolumeClaim = reconcilegen.Lifecycle[*corev1.PersistentVolumeClaim]{
	HoldsData: true, Expandable: zzSizeOfBoundClaim, Untie: zzUntieClaim, Provenance: zzIsDataSource,
}

// zzSizeOfBoundClaim goes by the spec too, as the status follows it by a separate write.
func zzSizeOfBoundClaim(claim *corev1.PersistentVolumeClaim) string {
	if claim.Status.Phase != corev1.ClaimBound && claim.Spec.VolumeName == "" {
		return ""
	}
	return "spec.resources.requests[storage]"
}

// zzIsDataSource covers dataSource and dataSourceRef, which a restore from a snapshot sets.
func zzIsDataSource(path string) bool { return strings.HasPrefix(path, "spec.dataSource") }

// zzUntieClaim leaves behind the volume, and the notes of those who bound, placed and resized it.
func zzUntieClaim(replacement, _, desired *corev1.PersistentVolumeClaim) {
	replacement.Spec.VolumeName = desired.Spec.VolumeName
	zzLeaveKeys(replacement.Annotations, desired.Annotations,
		"pv.kubernetes.io/bind-completed", "pv.kubernetes.io/bound-by-controller", "pv.kubernetes.io/migrated-to",
		"volume.kubernetes.io/selected-node", "volume.kubernetes.io/storage-resizer",
		"volume.kubernetes.io/storage-provisioner", "volume.beta.kubernetes.io/storage-provisioner")
}

var zzLifecycleOfConfigMap = reconcilegen.Lifecycle[*corev1.ConfigMap]{Sealed: zzConfigMapHasSeal}

func zzConfigMapHasSeal(c *corev1.ConfigMap) bool { return c.Immutable != nil && *c.Immutable }

var zzLifecycleOfSecret = reconcilegen.Lifecycle[*corev1.Secret]{
	InitialIsData: true, Sealed: zzSecretHasSeal, Untie: zzUntieSecret,
}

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
