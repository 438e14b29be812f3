package record

import (
	"encoding/json"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
)

func (e Entry) ListsOwner(owner metav1.OwnerReference) bool {
	return slices.Contains(e.Keys[OwnersPath], OwnerKey(owner))
}

// The annotation that records what each manager owns, and the version of its format.
const (
	Annotation = "reconcile-gen.reconcilegen.github.io/owned"
	Version    = 1
)

// Record is the annotation's content. Every later release reads this format, so it only ever gains fields.
type Record struct {
	Version int `json:"v"`
	// Author is the field manager that made the object, if Ensure took it over.
	Author string `json:"author,omitempty"`
	// Copy is the UID of the object, if the author made it under a copied record.
	Copy     types.UID        `json:"copy,omitempty"`
	Managers map[string]Entry `json:"managers"`
	Text     string
	// Moved says that the entries are about an earlier object than the one that is written.
	Moved bool
	// Labels are those of the same object.
	Labels map[string]string
}

// Entry is what one manager last wrote.
type Entry struct {
	Keys   Keys              `json:"keys,omitempty"`
	Frozen *immutableDigests `json:"frozen,omitempty"`
	// Desired has the digests of Sums.
	Desired []byte `json:"desired,omitempty"`
	// Carried says that the manager wrote an earlier object of this name, and not this one.
	Carried bool `json:"carried,omitempty"`
}

// Of reads an object's record. One that is damaged, or of another version, lists nothing.
func Of(obj client.Object) (rec Record) {
	text := obj.GetAnnotations()[Annotation]
	if err := json.Unmarshal([]byte(text), &rec); err != nil || rec.Version != Version {
		rec = Record{Version: rec.Version}
	}
	rec.Text, rec.Labels = text, LabelsOf(obj)
	for _, entry := range rec.Managers {
		for path, keys := range entry.Keys { // a copied record is no key of anyone's
			if entry.Keys[path] = slices.DeleteFunc(keys, func(key string) bool { return key == Annotation }); len(entry.Keys[path]) == 0 {
				delete(entry.Keys, path)
			}
		}
	}
	return rec
}

// Lists reports whether the record needs no write to list keys as the manager's.
func (r Record) Lists(manager string, keys Keys) bool {
	damaged := r.Text != "" && r.Managers == nil
	return r.Version > Version || !damaged && maps.EqualFunc(r.Managers[manager].Keys, keys, slices.Equal)
}

// Released returns the keys that the manager once set and that nobody wants any longer.
func (r Record) Released(manager string, wanted Keys) Keys {
	released := r.Managers[manager].Keys.Without(wanted)
	for name, entry := range r.Managers {
		if name != manager {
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

// With returns the text of the record with the manager's entry replaced. An empty record has none.
func (r Record) With(manager string, entry Entry) string {
	// Other managers' entries are carried over as they are, with any fields that this release does not know.
	entries := map[string]jsondoc.Doc{}
	if r.Managers != nil {
		entries = jsondoc.Compact(r.Text).Member("managers").Members()
	}
	for name, other := range entries {
		if r.Moved {
			members := other.Members()
			members["carried"] = "true"
			entries[name] = jsondoc.Object(members)
		}
	}
	if entries[manager] = jsondoc.EncodeValue(entry); len(entry.Keys) == 0 && !entry.digested() {
		delete(entries, manager)
	}
	if len(entries) == 0 {
		return ""
	}
	text := `{"v":` + string(jsondoc.EncodeValue(Version))
	if r.Author != "" {
		text += `,"author":` + string(jsondoc.EncodeValue(r.Author))
	}
	if r.Copy != "" {
		text += `,"copy":` + string(jsondoc.EncodeValue(r.Copy))
	}
	return text + `,"managers":` + string(jsondoc.Object(entries)) + "}"
}
