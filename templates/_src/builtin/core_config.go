package builtin

import (
	"bytes"

	corev1 "k8s.io/api/core/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/lib"
)

// +reconcile:kind
// +reconcile:immutable(path: "data", when: "zzConfigMapIsSealed")
// +reconcile:immutable(path: "binaryData", when: "zzConfigMapIsSealed")
// +reconcile:immutable(path: "immutable", when: "zzConfigMapIsSealed")
type ConfigMap = corev1.ConfigMap

// zzConfigMapIsSealed reports whether the old object has immutable set.
func zzConfigMapIsSealed(oldObj, _ *corev1.ConfigMap) bool {
	return lib.Deref(oldObj.Immutable)
}

// +reconcile:kind
// +reconcile:default("type")=Opaque
// +reconcile:sensitive("data")
// +reconcile:sensitive("stringData")
// +reconcile:custom(path: "data", equal: "zzSameSecretData", merge: "zzSetSecretData")
// +reconcile:ignore(path: "stringData", partOf: "data")
// +reconcile:preserve(path: "data", while: "zzIsTokenSecret")
// +reconcile:immutable("type")
// +reconcile:immutable(path: "data", when: "zzSecretIsSealed")
// +reconcile:immutable(path: "immutable", when: "zzSecretIsSealed")
type Secret = corev1.Secret

// zzSecretIsSealed reports whether the old object has immutable set.
func zzSecretIsSealed(oldObj, _ *corev1.Secret) bool {
	return lib.Deref(oldObj.Immutable)
}

// zzIsTokenSecret reports whether the type is kubernetes.io/service-account-token.
func zzIsTokenSecret(merged, _ *corev1.Secret) bool {
	return merged.Type == corev1.SecretTypeServiceAccountToken
}

// zzSameSecretData folds stringData into data, where it wins key by key.
func zzSameSecretData(live, desired *corev1.Secret, keep bool) bool {
	return zzSecretContains(live, desired) && (keep || zzSecretContains(desired, live))
}

// zzSecretContains reports whether s has every entry of part.
func zzSecretContains(s, part *corev1.Secret) bool {
	for key, want := range part.StringData {
		text, isText := s.StringData[key]
		data, isData := s.Data[key]
		if isText && text != want || !isText && (!isData || string(data) != want) {
			return false
		}
	}
	for key, want := range part.Data {
		if _, overridden := part.StringData[key]; overridden {
			continue
		}
		text, isText := s.StringData[key]
		data, isData := s.Data[key]
		if isText && text != string(want) || !isText && (!isData || !bytes.Equal(data, want)) {
			return false
		}
	}
	return true
}

func zzSetSecretData(live, desired *corev1.Secret, keep bool) {
	if zzSameSecretData(live, desired, keep) {
		return
	}
	data := map[string][]byte{}
	if keep {
		zzFoldSecret(data, live)
	}
	zzFoldSecret(data, desired)
	if len(data) == 0 {
		data = nil
	}
	live.Data, live.StringData = data, nil
}

func zzFoldSecret(into map[string][]byte, s *corev1.Secret) {
	for key, value := range s.Data {
		into[key] = append([]byte{}, value...) // never nil, which a merge patch would read as a removal
	}
	for key, value := range s.StringData {
		into[key] = []byte(value)
	}
}

// The server stores only the name of an item of secrets.
//
// +reconcile:kind
// +reconcile:listKey("imagePullSecrets")=name
// +reconcile:ordered("imagePullSecrets")
// +reconcile:preserve("imagePullSecrets")
// +reconcile:preserve("secrets")
// +reconcile:ignore("secrets[*].apiVersion")
// +reconcile:ignore("secrets[*].kind")
// +reconcile:ignore("secrets[*].namespace")
// +reconcile:ignore("secrets[*].uid")
// +reconcile:ignore("secrets[*].resourceVersion")
// +reconcile:ignore("secrets[*].fieldPath")
type ServiceAccount = corev1.ServiceAccount

// An update cannot change spec.finalizers: the server silently keeps the old ones.
//
// +reconcile:kind
// +reconcile:serverKeys("metadata.labels")=kubernetes.io/metadata.name
// +reconcile:ignore("spec.finalizers")
type Namespace = corev1.Namespace
