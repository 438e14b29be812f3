package builtin

import (
	"bytes"
	"maps"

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
// +reconcile:custom(path: "data", equal: "zzSameSecretData", merge: "zzSetSecretData", view: "zzSecretData")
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
func zzSameSecretData(live, desired *corev1.Secret, rule func(string) lib.Rule) bool {
	return zzSecretContains(live, desired, func(key string, inLive bool) bool { return lib.LetsBe(rule(key), inLive, true) }) &&
		zzSecretContains(desired, live, func(key string, inDesired bool) bool { return lib.LetsBe(rule(key), true, inDesired) })
}

// zzSecretContains reports whether s has every entry of part that is not excused.
func zzSecretContains(s, part *corev1.Secret, excused func(key string, found bool) bool) bool {
	for key, want := range part.StringData {
		text, isText := s.StringData[key]
		data, isData := s.Data[key]
		if (isText && text != want || !isText && (!isData || string(data) != want)) && !excused(key, isText || isData) {
			return false
		}
	}
	for key, want := range part.Data {
		if _, overridden := part.StringData[key]; overridden {
			continue
		}
		text, isText := s.StringData[key]
		data, isData := s.Data[key]
		if (isText && text != string(want) || !isText && (!isData || !bytes.Equal(data, want))) && !excused(key, isText || isData) {
			return false
		}
	}
	return true
}

func zzSetSecretData(live, desired *corev1.Secret, rule func(string) lib.Rule) {
	if zzSameSecretData(live, desired, rule) {
		return
	}
	have, want, data := zzSecretData(live), zzSecretData(desired), map[string][]byte{}
	for key, value := range have {
		if _, wanted := want[key]; lib.LetsBe(rule(key), true, wanted) {
			data[key] = append([]byte{}, value...) // never nil, which a merge patch would read as a removal
		}
	}
	for key, value := range want {
		if _, had := have[key]; !lib.LetsBe(rule(key), had, true) {
			data[key] = append([]byte{}, value...)
		}
	}
	if len(data) == 0 {
		data = nil
	}
	live.Data, live.StringData = data, nil
}

// zzSecretData returns data with stringData folded into it.
func zzSecretData(s *corev1.Secret) map[string][]byte {
	if len(s.StringData) == 0 {
		return s.Data
	}
	data := map[string][]byte{}
	maps.Copy(data, s.Data)
	for key, value := range s.StringData {
		data[key] = []byte(value)
	}
	return data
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
