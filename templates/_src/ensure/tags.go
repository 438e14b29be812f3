package ensure

import (
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// zzTagPrefix starts the labels that mark children. Like the record, they are neither compared nor merged.
const zzTagPrefix = "child.reconcile-gen.reconcilegen.github.io/"

// zzTag is such a label. Its key has digests of a manager and of an owner's name. Its value has digests of the
// child's name, so that a copy elsewhere means nothing, and of the owner's UID. Every later release reads this format.
type zzTag struct{ key, value string }

// zzTagReferring ends the value if the child refers to the owner.
const zzTagReferring = ".ref"

// manager is the start of the key, which all tags of one manager share.
func (t zzTag) manager() string { return t.key[:strings.LastIndex(t.key, ".")+1] }

// family is what the tags of all of the owner's children have in common.
func (t zzTag) family() zzTag {
	_, owner, _ := strings.Cut(strings.TrimSuffix(t.value, zzTagReferring), ".")
	return zzTag{t.key, "." + owner}
}

// lapsed reports whether the garbage collector has taken the owner's reference from obj.
func (t zzTag) lapsed(obj client.Object) bool {
	return strings.HasSuffix(t.value, zzTagReferring) && !slices.ContainsFunc(obj.GetOwnerReferences(), func(ref metav1.OwnerReference) bool {
		return strings.HasSuffix(t.value, zzDigestText(string(ref.UID))+zzTagReferring)
	})
}

// zzTagsOf returns an object's tags by key, or nil.
func zzTagsOf(obj client.Object) (tags map[string]string) {
	for key, value := range obj.GetLabels() {
		if zzIsTag(key) {
			if tags == nil {
				tags = map[string]string{}
			}
			tags[key] = value
		}
	}
	return tags
}

func zzIsTag(key string) bool { return strings.HasPrefix(key, zzTagPrefix) }

// zzReplaced returns labels or annotations with other entries in place of those that is picks. It does not write to them.
func zzReplaced(entries map[string]string, is func(key string) bool, others map[string]string) map[string]string {
	picked := 0
	for key := range entries {
		if is(key) {
			picked++
		}
	}
	switch {
	case picked+len(others) == 0:
		return entries
	case len(entries)-picked+len(others) == 0:
		return nil
	}
	replaced := make(map[string]string, len(entries)-picked+len(others))
	for key, value := range entries {
		if !is(key) {
			replaced[key] = value
		}
	}
	maps.Copy(replaced, others)
	return replaced
}

func (t zzTag) isOn(obj client.Object) bool { return obj.GetLabels()[t.key] == t.value }

func zzDigestName(kind schema.GroupKind, name client.ObjectKey) string {
	return zzDigestText(kind.Group + "/" + kind.Kind + "/" + name.Namespace + "/" + name.Name)
}

func zzDigestText(text string) string {
	sum := zzHash(text)
	return hex.EncodeToString(sum[:10])
}
