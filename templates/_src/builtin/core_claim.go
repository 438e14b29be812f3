package builtin

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/lib"
)

// +reconcile:default("volumeMode")=Filesystem
type PersistentVolumeClaimSpec = corev1.PersistentVolumeClaimSpec

// +reconcile:kind
// +reconcile:preserve("spec.volumeName")
// +reconcile:preserve("spec.storageClassName")
// +reconcile:custom(path: "spec.dataSource", equal: "zzSameDataSource", merge: "zzSetDataSource")
// +reconcile:ignore(path: "spec.dataSourceRef", partOf: "dataSource")
// +reconcile:hashAs(path: "spec.dataSource", func: "zzDataSourceOf")
// +reconcile:hashAs(path: "spec.dataSourceRef", func: "zzDataSourceRefOf")
// +reconcile:immutable("spec")
// +reconcile:setOnce("spec.volumeName")
// +reconcile:mutable(path: "spec.storageClassName", when: "zzClaimGainsClass")
// +reconcile:mutable(path: "spec.resources.requests", when: "zzClaimMayResize")
// +reconcile:mutable(path: "spec.volumeAttributesClassName", when: "zzClaimMayChangeAttributes")
// +reconcile:mutable("spec.dataSourceRef")
// +reconcile:refuse(path: "spec.dataSourceRef", when: "zzDataSourceRefChanges")=field is immutable
type PersistentVolumeClaim = corev1.PersistentVolumeClaim

// zzClaimGainsClass reports whether the old claim has none, and the new one agrees with the old beta
// annotation, if there is one.
func zzClaimGainsClass(oldObj, newObj *corev1.PersistentVolumeClaim) bool {
	class, annotated := oldObj.Annotations[corev1.BetaStorageClassAnnotation]
	return oldObj.Spec.StorageClassName == nil && (!annotated || class == lib.Deref(newObj.Spec.StorageClassName))
}

// zzClaimMayResize reports whether the claim is bound, only storage changes, and it does not shrink to
// status.capacity or below.
func zzClaimMayResize(oldObj, newObj *corev1.PersistentVolumeClaim) bool {
	was, is := oldObj.Spec.Resources.Requests, newObj.Spec.Resources.Requests
	if oldObj.Status.Phase != corev1.ClaimBound || len(was) != len(is) {
		return false
	}
	for name, old := range was {
		if value, ok := is[name]; !ok || name != corev1.ResourceStorage && !lib.EqualMilli(old, value) {
			return false
		}
	}
	size := is[corev1.ResourceStorage] // a copy, which Cmp may write to
	return size.Cmp(was[corev1.ResourceStorage]) >= 0 || size.Cmp(oldObj.Status.Capacity[corev1.ResourceStorage]) > 0
}

// zzClaimMayChangeAttributes reports whether the claim is bound, and does not clear a class that status
// shows as applied.
func zzClaimMayChangeAttributes(oldObj, newObj *corev1.PersistentVolumeClaim) bool {
	return oldObj.Status.Phase == corev1.ClaimBound &&
		(oldObj.Status.CurrentVolumeAttributesClassName == nil || lib.Deref(newObj.Spec.VolumeAttributesClassName) != "")
}

// zzClaimSource is dataSource or dataSourceRef as the server stores it.
type zzClaimSource struct {
	set, hasGroup                bool
	group, kind, name, namespace string
}

// zzClaimSourcesOf fills each field from the other, and drops a lone dataSource that is neither a claim
// nor a snapshot.
func zzClaimSourcesOf(s *corev1.PersistentVolumeClaimSpec) (source, ref zzClaimSource) {
	if r := s.DataSource; r != nil {
		source = zzClaimSource{true, r.APIGroup != nil, lib.Deref(r.APIGroup), r.Kind, r.Name, ""}
	}
	if r := s.DataSourceRef; r != nil {
		ref = zzClaimSource{true, r.APIGroup != nil, lib.Deref(r.APIGroup), r.Kind, r.Name, lib.Deref(r.Namespace)}
		if !source.set && ref.namespace == "" {
			source = ref
		}
		return source, ref
	}
	if source.group == "" && source.kind == "PersistentVolumeClaim" ||
		source.group == "snapshot.storage.k8s.io" && source.kind == "VolumeSnapshot" {
		return source, source
	}
	return zzClaimSource{}, zzClaimSource{}
}

// zzDataSourceOf returns dataSource only where it says something else than dataSourceRef.
func zzDataSourceOf(s *corev1.PersistentVolumeClaimSpec) *corev1.TypedLocalObjectReference {
	if source, ref := zzClaimSourcesOf(s); source == ref {
		return nil
	}
	return s.DataSource
}

func zzDataSourceRefOf(s *corev1.PersistentVolumeClaimSpec) *corev1.TypedObjectReference {
	_, ref := zzClaimSourcesOf(s)
	if !ref.set {
		return nil
	}
	filled := &corev1.TypedObjectReference{Kind: ref.kind, Name: ref.name}
	if ref.hasGroup {
		filled.APIGroup = &ref.group
	}
	if ref.namespace != "" {
		filled.Namespace = &ref.namespace
	}
	return filled
}

// zzSameDataSource lets dataSource and dataSourceRef fill each other.
func zzSameDataSource(live, desired *corev1.PersistentVolumeClaimSpec, keep bool) bool {
	haveSource, haveRef := zzClaimSourcesOf(live)
	wantSource, wantRef := zzClaimSourcesOf(desired)
	return haveSource == wantSource && haveRef == wantRef || keep && !wantRef.set
}

func zzSetDataSource(live, desired *corev1.PersistentVolumeClaimSpec, keep bool) {
	if !zzSameDataSource(live, desired, keep) {
		live.DataSource, live.DataSourceRef = desired.DataSource.DeepCopy(), desired.DataSourceRef.DeepCopy()
	}
}

// zzDataSourceRefChanges reports whether it differs once dataSource has filled it.
func zzDataSourceRefChanges(oldObj, newObj *corev1.PersistentVolumeClaim) bool {
	_, was := zzClaimSourcesOf(&oldObj.Spec)
	_, is := zzClaimSourcesOf(&newObj.Spec)
	return was != is
}
