package record

import (
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// LabelPrefix starts the labels that mark children. Like the record, they are neither compared nor merged.
const LabelPrefix = "child.reconcile-gen.reconcilegen.github.io/"

// Label is such a label. Its key has digests of a manager and of an owner's name. Its value has digests of the
// child's name, so that a copy elsewhere means nothing, and of the owner's UID. Every later release reads this format.
type Label struct{ Key, Value string }

// Referring ends the value if the child refers to the owner.
const Referring = ".ref"

// Manager is the start of the key, which all tags of one manager share.
func (t Label) Manager() string { return t.Key[:strings.LastIndex(t.Key, ".")+1] }

// Family is what the tags of all of the owner's children have in common.
func (t Label) Family() Label {
	_, owner, _ := strings.Cut(strings.TrimSuffix(t.Value, Referring), ".")
	return Label{t.Key, "." + owner}
}

// Lapsed reports whether the garbage collector has taken the owner's reference from obj.
func (t Label) Lapsed(obj client.Object) bool {
	return strings.HasSuffix(t.Value, Referring) && !slices.ContainsFunc(obj.GetOwnerReferences(), func(ref metav1.OwnerReference) bool {
		return strings.HasSuffix(t.Value, DigestText(string(ref.UID))+Referring)
	})
}

// LabelsOf returns an object's tags by key, or nil.
func LabelsOf(obj client.Object) (tags map[string]string) {
	for key, value := range obj.GetLabels() {
		if IsLabel(key) {
			if tags == nil {
				tags = map[string]string{}
			}
			tags[key] = value
		}
	}
	return tags
}

func IsLabel(key string) bool { return strings.HasPrefix(key, LabelPrefix) }

// Replaced returns labels or annotations with other entries in place of those that is picks. It does not write to them.
func Replaced(entries map[string]string, is func(key string) bool, others map[string]string) map[string]string {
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

func (t Label) IsOn(obj client.Object) bool { return obj.GetLabels()[t.Key] == t.Value }

func DigestName(kind schema.GroupKind, name client.ObjectKey) string {
	return DigestText(kind.Group + "/" + kind.Kind + "/" + name.Namespace + "/" + name.Name)
}

func DigestText(text string) string {
	sum := hash(text)
	return hex.EncodeToString(sum[:10])
}
