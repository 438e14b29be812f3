package record

import (
	"encoding/hex"
	"iter"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// labelPrefix starts the labels that mark children. Like the record, they are neither compared nor merged.
const labelPrefix = "child.reconcile-gen.reconcilegen.github.io/"

// referring ends the value of such a label if the child has a reference to the owner.
const referring = ".ref"

// Label is a child label. Its key has digests of a manager's name and of an owner's. Its value has digests of the
// child's name, so that a copy on another object means nothing, and of the owner's UID.
type Label struct{ Key, Value string }

// FamilyLabel returns what the labels of all of one owner's children have in common.
func FamilyLabel(manager string, kind schema.GroupKind, owner metav1.Object) Label {
	return Label{ManagerPrefix(manager) + digestName(kind, owner.GetNamespace(), owner.GetName()), "." + digestText(string(owner.GetUID()))}
}

// ManagerPrefix returns the start of the keys of one manager's labels.
func ManagerPrefix(manager string) string { return labelPrefix + digestText(manager) + "." }

// ForChild turns a FamilyLabel into the label of one child.
func (l Label) ForChild(kind schema.GroupKind, name types.NamespacedName, hasReference bool) Label {
	if l.Value = digestName(kind, name.Namespace, name.Name) + l.Value; hasReference {
		l.Value += referring
	}
	return l
}

// Family is the reverse of ForChild.
func (l Label) Family() Label {
	value := strings.TrimSuffix(l.Value, referring)
	return Label{l.Key, value[max(0, strings.IndexByte(value, '.')):]}
}

// Manager returns the ManagerPrefix of the label's manager, and Owner the rest of its key.
func (l Label) Manager() string { return l.Key[:strings.LastIndex(l.Key, ".")+1] }

// Owner returns the part of the key that stands for the owner's name.
func (l Label) Owner() string { return l.Key[len(l.Manager()):] }

// SameChild reports whether two labels were made for the same object.
func (l Label) SameChild(other Label) bool {
	name, _, _ := strings.Cut(l.Value, ".")
	return strings.HasPrefix(other.Value, name+".")
}

// Lapsed reports whether obj has lost its reference to the label's owner.
func (l Label) Lapsed(obj metav1.Object) bool {
	return strings.HasSuffix(l.Value, referring) && !slices.ContainsFunc(obj.GetOwnerReferences(), func(ref metav1.OwnerReference) bool {
		return strings.HasSuffix(l.Value, digestText(string(ref.UID))+referring)
	})
}

// IsOn reports whether obj has the label. Every object has the zero Label.
func (l Label) IsOn(obj metav1.Object) bool { return obj.GetLabels()[l.Key] == l.Value }

// Has reports whether the object has a label under the manager's name, or a former one.
func (r Record) Has(l Label) bool { return l.Key != "" && r.Labels[l.Key] == l.Value }

// ChildLabels returns the child labels among the labels of an object.
func ChildLabels(labels map[string]string) iter.Seq[Label] {
	return func(yield func(Label) bool) {
		for key, value := range labels {
			if isLabel(key) && !yield(Label{key, value}) {
				return
			}
		}
	}
}

// Renamed returns a label of one of the manager's former names under its present one, and any other as it is.
func (m Manager) Renamed(l Label) Label {
	if slices.ContainsFunc(m.Former, func(name string) bool { return l.Manager() == ManagerPrefix(name) }) {
		l.Key = ManagerPrefix(m.Name) + l.Owner()
	}
	return l
}

func (m Manager) labelsOf(obj metav1.Object) map[string]string {
	labels := map[string]string{}
	for l := range ChildLabels(obj.GetLabels()) {
		if renamed := m.Renamed(l); renamed == l || obj.GetLabels()[renamed.Key] == "" {
			labels[renamed.Key] = l.Value
		}
	}
	return labels
}

// LabelsWith returns the child labels for a write of obj that adds one. The manager's lapsed labels go, so that those of
// deleted owners do not pile up.
func (r Record) LabelsWith(added Label, obj metav1.Object) map[string]string {
	if added.Key == "" {
		return r.Labels
	}
	labels := map[string]string{added.Key: added.Value}
	for l := range ChildLabels(r.Labels) {
		if l.Key != added.Key && (l.Manager() != added.Manager() || !l.Lapsed(obj)) {
			labels[l.Key] = l.Value
		}
	}
	return labels
}

func isLabel(key string) bool { return strings.HasPrefix(key, labelPrefix) }

func digestName(kind schema.GroupKind, namespace, name string) string {
	return digestText(kind.Group + "/" + kind.Kind + "/" + namespace + "/" + name)
}

func digestText(text string) string {
	sum := hash(text)
	return hex.EncodeToString(sum[:10])
}
