package record

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

const ownersPath = "metadata.ownerReferences"

// ownerKey returns the key by which an entry lists an owner reference.
func ownerKey(owner metav1.OwnerReference) string {
	return layout.KeyOf([]string{"uid"}, jsondoc.EncodeValue(owner))
}

// ListsOwner reports whether the manager's desired object had a reference to the owner.
func (e Entry) ListsOwner(owner metav1.OwnerReference) bool {
	return slices.Contains(e.Keys[ownersPath], ownerKey(owner))
}

// WithoutOwner returns the entry without that reference.
func (e Entry) WithoutOwner(owner metav1.OwnerReference) Entry {
	e.Keys = e.Keys.Without(Keys{ownersPath: {ownerKey(owner)}})
	return e
}

// versionKey is the owner's UID. The fake client's objects have none, and go by kind and name.
func versionKey(owner metav1.OwnerReference) string {
	return cmp.Or(string(owner.UID), owner.Kind+"/"+owner.Name)
}

// WrittenFor returns the resourceVersion of the owner for which the object was last written, if that is known.
func (r Record) WrittenFor(owner metav1.OwnerReference) string { return r.Owners[versionKey(owner)] }

// WithOwnerVersion returns the record of a write for that version of an owner. An owner that was never read has none.
func (r Record) WithOwnerVersion(owner metav1.OwnerReference, resourceVersion string) Record {
	if resourceVersion != "" {
		owners := map[string]string{}
		maps.Copy(owners, r.Owners)
		r.Owners, owners[versionKey(owner)] = owners, resourceVersion
	}
	return r
}

// WithoutPastOwners drops the versions of the owners to which obj is tied by neither a reference nor a child label.
func (r Record) WithoutPastOwners(obj metav1.Object) Record {
	r.Owners = maps.Clone(r.Owners)
	maps.DeleteFunc(r.Owners, func(key, _ string) bool {
		if slices.ContainsFunc(obj.GetOwnerReferences(), func(ref metav1.OwnerReference) bool { return versionKey(ref) == key }) {
			return false
		}
		if strings.Contains(key, "/") {
			key = "" // the UID
		}
		for l := range ChildLabels(r.Labels) {
			if l.Family().Value == "."+digestText(key) {
				return false
			}
		}
		return true
	})
	return r
}
