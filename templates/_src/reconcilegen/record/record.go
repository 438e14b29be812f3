// Package record reads and writes what Ensure stores on an object: the ownership annotation, which the code calls the
// record, and the child labels. Every later release reads these formats, so they only ever gain fields.
package record

import (
	"encoding/json"
	"maps"
	"slices"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
)

// Annotation is the key of the record.
const Annotation = "reconcile-gen.reconcilegen.github.io/owned"

const version = 1

// Manager is the name under which an Ensurer writes, and the names whose keys and children it has taken over.
type Manager struct {
	Name   string
	Former []string
}

// Record is the content of the annotation, as one manager sees it. Entries and labels of its former names count as its own.
type Record struct {
	Version int `json:"v"`
	// Author is the field manager that created the object, if Ensure adopted it.
	Author string `json:"author,omitempty"`
	// UID says that the record is about this very object, where managedFields suggest that it was copied or restored.
	UID types.UID `json:"uid,omitempty"`
	// Turn is the resourceVersion that some manager last wrote over without managedFields to go by. It shows the others that it wrote.
	Turn string `json:"turn,omitempty"`
	// Owners has the resourceVersion of each owner for which the object was last written.
	Owners   map[string]string `json:"owners,omitempty"`
	Managers map[string]Entry  `json:"managers"`

	// Text is the annotation as it was read, and Labels has the child labels of the same object.
	Text   string            `json:"-"`
	Labels map[string]string `json:"-"`
	// Moved says that the entries are about an earlier object than the one that is written.
	Moved   bool `json:"-"`
	manager Manager
	renamed bool
}

// Entry is what one manager last wrote.
type Entry struct {
	Keys Keys `json:"keys,omitempty"`
	// Desired has the digests of desired. An entry from the first release has only Immutable, which is no longer written.
	Desired   []byte            `json:"desired,omitempty"`
	Immutable *immutableDigests `json:"frozen,omitempty"`
	// Proves says that Proofs has every sensitive value that admission changed in that write.
	Proves bool   `json:"proves,omitempty"`
	Proofs []byte `json:"proofs,omitempty"`
	// Carried says that the manager wrote an earlier object of this name, and not this one.
	Carried bool `json:"carried,omitempty"`
}

// Read returns an object's record. One that is damaged, or of another version, lists nothing.
func (m Manager) Read(obj metav1.Object) (r Record) {
	text := obj.GetAnnotations()[Annotation]
	if err := json.Unmarshal([]byte(text), &r); err != nil || r.Version != version {
		r = Record{Version: r.Version}
	}
	r.Text, r.Labels, r.manager = text, m.labelsOf(obj), m
	for _, entry := range r.Managers {
		for path, keys := range entry.Keys { // a copied record is no key of anyone's
			if entry.Keys[path] = slices.DeleteFunc(keys, func(key string) bool { return key == Annotation }); len(entry.Keys[path]) == 0 {
				delete(entry.Keys, path)
			}
		}
	}
	for _, name := range m.Former {
		if former, found := r.Managers[name]; found {
			own := r.Own()
			keys := own.Keys.union(former.Keys)
			if !own.Current() {
				own = former
			}
			own.Keys, r.renamed = keys, true
			r.Managers[m.Name] = own
			delete(r.Managers, name)
		}
	}
	return r
}

// Empty returns the record of an object that does not exist yet.
func (m Manager) Empty() Record { return Record{manager: m} }

// Own returns the manager's entry.
func (r Record) Own() Entry { return r.Managers[r.manager.Name] }

// Listed reports whether the manager has an entry.
func (r Record) Listed() bool {
	_, listed := r.Managers[r.manager.Name]
	return listed
}

// Lists reports whether the record needs no write to list keys as the manager's.
func (r Record) Lists(keys Keys) bool {
	damaged := r.Text != "" && r.Managers == nil
	return r.Version > version || !damaged && !r.renamed && maps.EqualFunc(r.Own().Keys, keys, slices.Equal)
}

// Released returns the keys that the manager once set and that nobody wants any longer.
func (r Record) Released(wanted Keys) Keys {
	released := r.Own().Keys.Without(wanted)
	for name, entry := range r.Managers {
		if name != r.manager.Name {
			released = released.Without(entry.Keys)
		}
	}
	return released
}

// PredatesFieldManagers reports whether some entry may have been written under the name of an operator's binary.
func (r Record) PredatesFieldManagers() bool {
	for _, entry := range r.Managers {
		if entry.Desired == nil {
			return true
		}
	}
	return false
}

// Next returns the annotation with a new entry for the manager, to be sent with obj. The record must never be what makes
// a write fail, so it sheds the digests and then the keys. A later release's record is left as it is.
func (r Record) Next(entry Entry, obj metav1.Object) string {
	if r.Version > version {
		return r.Text
	}
	room := apivalidation.TotalAnnotationSizeLimitB - len(Annotation)
	for key, value := range obj.GetAnnotations() {
		if key != Annotation {
			room -= len(key) + len(value)
		}
	}
	for _, entry := range []Entry{entry, {Keys: entry.Keys}, {}} {
		if text := r.with(entry); len(text) <= room {
			return text
		}
	}
	return ""
}

// with returns the text of the record with the manager's entry replaced. An empty record has none.
func (r Record) with(entry Entry) string {
	// Other managers' entries are carried over as they are, with any fields that this release does not know.
	others := map[string]jsondoc.Doc{}
	if len(r.Managers) > 1 || len(r.Managers) == 1 && !r.Listed() {
		others = jsondoc.Compact(r.Text).Member("managers").Members()
	}
	for name, other := range others {
		if name == r.manager.Name || slices.Contains(r.manager.Former, name) {
			delete(others, name)
		} else if r.Moved {
			others[name] = other.With("carried", jsondoc.EncodeValue(true))
		}
	}
	r.Version, r.Managers = version, map[string]Entry{}
	if len(entry.Keys) > 0 || entry.digested() {
		r.Managers[r.manager.Name] = entry
	} else if len(others) == 0 {
		return ""
	}
	doc := jsondoc.EncodeValue(r)
	if len(others) > 0 {
		maps.Copy(others, doc.Member("managers").Members())
		doc = doc.With("managers", jsondoc.Object(others))
	}
	return doc.String()
}

// Set gives obj an annotation and child labels in place of those that it has. Either may be empty. It does not write
// to the maps of obj, which may be a shallow copy.
func Set(obj metav1.Object, annotation string, childLabels map[string]string) {
	var annotations map[string]string
	if annotation != "" {
		annotations = map[string]string{Annotation: annotation}
	}
	obj.SetLabels(replaced(obj.GetLabels(), isLabel, childLabels))
	obj.SetAnnotations(replaced(obj.GetAnnotations(), func(key string) bool { return key == Annotation }, annotations))
}

// replaced returns labels or annotations with other entries in place of those that is picks. It does not write to them.
func replaced(entries map[string]string, is func(key string) bool, others map[string]string) map[string]string {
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
