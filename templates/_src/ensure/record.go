package ensure

import (
	"encoding/json"
	"maps"
	"slices"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
)

// The annotation that records what each manager owns, and the version of its format.
const (
	zzRecordKey     = "reconcile-gen.reconcilegen.github.io/owned"
	zzRecordVersion = 1
)

// zzRecord is the annotation's content. Every later release reads this format, so it only ever gains fields.
type zzRecord struct {
	Version  int                      `json:"v"`
	Managers map[string]zzRecordEntry `json:"managers"`
	text     string
}

// zzRecordEntry is what one manager last wrote.
type zzRecordEntry struct {
	Keys   zzOwnedKeys `json:"keys,omitempty"`
	Frozen *zzDigests  `json:"frozen,omitempty"`
}

// zzReadRecord reads an annotation. One that is damaged, or of another version, lists nothing.
func zzReadRecord(text string) zzRecord {
	record := zzRecord{text: text}
	if err := json.Unmarshal([]byte(text), &record); err != nil || record.Version != zzRecordVersion {
		record.Managers = nil
	}
	return record
}

// lists reports whether the record needs no write to list keys as the manager's.
func (r zzRecord) lists(manager string, keys zzOwnedKeys) bool {
	return r.Version > zzRecordVersion || maps.EqualFunc(r.Managers[manager].Keys, keys, slices.Equal)
}

// released returns the keys that the manager once set and that nobody wants any longer.
func (r zzRecord) released(manager string, wanted zzOwnedKeys) zzOwnedKeys {
	released := r.Managers[manager].Keys.without(wanted)
	for name, entry := range r.Managers {
		if name != manager {
			released = released.without(entry.Keys)
		}
	}
	return released
}

// digests returns the manager's digests. One that has not written yet goes by those of the others.
func (r zzRecord) digests(manager string) (all []*zzDigests) {
	for name, entry := range r.Managers {
		if entry.Frozen != nil && (name == manager || r.Managers[manager].Frozen == nil) {
			all = append(all, entry.Frozen)
		}
	}
	return all
}

// nextRecord returns the annotation to send with obj. A later release's record is left as it is.
func (c *zzCall[T, P]) nextRecord(record zzRecord, obj P) (string, error) {
	if record.Version > zzRecordVersion {
		return record.text, nil
	}
	desired, err := zzEncode[T](c.desired)
	if err != nil {
		return "", err
	}
	room := apivalidation.TotalAnnotationSizeLimitB - len(zzRecordKey)
	for key, value := range obj.GetAnnotations() {
		room -= len(key) + len(value)
	}
	// The record must never be what makes a write fail: it sheds the digests, then the keys.
	for _, entry := range []zzRecordEntry{{Keys: c.owned, Frozen: zzNewDigests(c.root(), desired)}, {Keys: c.owned}, {}} {
		if text := record.with(c.manager, entry); len(text) <= room {
			return text, nil
		}
	}
	return "", nil
}

// with returns the text of the record with the manager's entry replaced. An empty record has none.
func (r zzRecord) with(manager string, entry zzRecordEntry) string {
	// Other managers' entries are carried over as they are, with any fields that this release does not know.
	entries := map[string]zzDoc{}
	if r.Managers != nil {
		entries = zzEncodeValue(zzDoc(r.text)).members()["managers"].members()
	}
	if entries[manager] = zzEncodeValue(entry); len(entry.Keys) == 0 && entry.Frozen == nil {
		delete(entries, manager)
	}
	if len(entries) == 0 {
		return ""
	}
	return `{"v":` + string(zzEncodeValue(zzRecordVersion)) + `,"managers":` + string(zzEncodeValue(entries)) + "}"
}

// zzWithRecord returns a shallow copy of obj with the given record, or with none if that is empty.
func zzWithRecord[T any, P zzObject[T]](obj P, record string) P {
	shallow := *obj
	obj = &shallow
	if _, found := obj.GetAnnotations()[zzRecordKey]; !found && record == "" {
		return obj
	}
	annotations := map[string]string{}
	maps.Copy(annotations, obj.GetAnnotations())
	if annotations[zzRecordKey] = record; record == "" {
		delete(annotations, zzRecordKey)
	}
	if len(annotations) == 0 {
		annotations = nil
	}
	obj.SetAnnotations(annotations)
	return obj
}
