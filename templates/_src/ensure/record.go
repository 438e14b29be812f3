package ensure

import (
	"encoding/json"
	"maps"
	"slices"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The annotation that records what each manager owns, and the version of its format.
const (
	zzRecordKey     = "reconcile-gen.reconcilegen.github.io/owned"
	zzRecordVersion = 1
)

// zzRecord is the annotation's content. Every later release reads this format, so it only ever gains fields.
type zzRecord struct {
	Version int `json:"v"`
	// Author is the field manager that made the object, if Ensure took it over.
	Author string `json:"author,omitempty"`
	// Copy is the UID of the object, if the author made it under a copied record.
	Copy     types.UID                `json:"copy,omitempty"`
	Managers map[string]zzRecordEntry `json:"managers"`
	text     string
	// moved says that the entries are about an earlier object than the one that is written.
	moved bool
	// tags are those of the same object.
	tags map[string]string
}

// zzRecordEntry is what one manager last wrote.
type zzRecordEntry struct {
	Keys   zzOwnedKeys      `json:"keys,omitempty"`
	Frozen *zzFrozenDigests `json:"frozen,omitempty"`
	// Desired has the digests of zzSums.
	Desired []byte `json:"desired,omitempty"`
	// Carried says that the manager wrote an earlier object of this name, and not this one.
	Carried bool `json:"carried,omitempty"`
}

// zzRecordOf reads an object's record. One that is damaged, or of another version, lists nothing.
func zzRecordOf(obj client.Object) (record zzRecord) {
	text := obj.GetAnnotations()[zzRecordKey]
	if err := json.Unmarshal([]byte(text), &record); err != nil || record.Version != zzRecordVersion {
		record = zzRecord{Version: record.Version}
	}
	record.text, record.tags = text, zzTagsOf(obj)
	for _, entry := range record.Managers {
		for path, keys := range entry.Keys { // a copied record is no key of anyone's
			if entry.Keys[path] = slices.DeleteFunc(keys, func(key string) bool { return key == zzRecordKey }); len(entry.Keys[path]) == 0 {
				delete(entry.Keys, path)
			}
		}
	}
	return record
}

// lists reports whether the record needs no write to list keys as the manager's.
func (r zzRecord) lists(manager string, keys zzOwnedKeys) bool {
	damaged := r.text != "" && r.Managers == nil
	return r.Version > zzRecordVersion || !damaged && maps.EqualFunc(r.Managers[manager].Keys, keys, slices.Equal)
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

// predatesFieldManagers reports whether some entry may have been written under the name of an operator's binary.
func (r zzRecord) predatesFieldManagers() bool {
	for _, entry := range r.Managers {
		if entry.Desired == nil {
			return true
		}
	}
	return false
}

// nextRecord returns the annotation to send with obj. A later release's record is left as it is.
func (c *zzCall) nextRecord(record zzRecord, obj client.Object) string {
	if record.Version > zzRecordVersion {
		return record.text
	}
	room := apivalidation.TotalAnnotationSizeLimitB - len(zzRecordKey)
	for key, value := range obj.GetAnnotations() {
		room -= len(key) + len(value)
	}
	// The record must never be what makes a write fail: it sheds the digests, then the keys.
	sums := c.desiredSums()
	full := zzRecordEntry{Keys: c.wish.owned, Frozen: zzNewFrozenDigests(sums.levels), Desired: sums.digests()}
	for _, entry := range []zzRecordEntry{full, {Keys: c.wish.owned}, {}} {
		if text := record.with(c.manager, entry); len(text) <= room {
			return text
		}
	}
	return ""
}

// with returns the text of the record with the manager's entry replaced. An empty record has none.
func (r zzRecord) with(manager string, entry zzRecordEntry) string {
	// Other managers' entries are carried over as they are, with any fields that this release does not know.
	entries := map[string]zzDoc{}
	if r.Managers != nil {
		entries = zzCompact(r.text).member("managers").members()
	}
	for name, other := range entries {
		if r.moved {
			members := other.members()
			members["carried"] = "true"
			entries[name] = zzObject(members)
		}
	}
	if entries[manager] = zzEncodeValue(entry); len(entry.Keys) == 0 && !entry.digested() {
		delete(entries, manager)
	}
	if len(entries) == 0 {
		return ""
	}
	text := `{"v":` + string(zzEncodeValue(zzRecordVersion))
	if r.Author != "" {
		text += `,"author":` + string(zzEncodeValue(r.Author))
	}
	if r.Copy != "" {
		text += `,"copy":` + string(zzEncodeValue(r.Copy))
	}
	return text + `,"managers":` + string(zzObject(entries)) + "}"
}

// recorded returns a shallow copy of obj with what every write adds: the record, the tags and the shared references.
func (c *zzCall) recorded(obj client.Object, record zzRecord) client.Object {
	obj = c.withRecord(obj, c.nextRecord(record, obj), record.tags)
	if c.addShared(obj); c.tag.key != "" {
		tags := map[string]string{c.tag.key: c.tag.value}
		for key, value := range record.tags {
			if tag := (zzTag{key, value}); key != c.tag.key && (tag.manager() != c.tag.manager() || !tag.lapsed(obj)) {
				tags[key] = value
			}
		}
		obj.SetLabels(zzReplaced(obj.GetLabels(), zzIsTag, tags))
	}
	return obj
}

// withRecord returns a shallow copy of obj with the given record and tags, which may be empty.
func (c *zzCall) withRecord(obj client.Object, record string, tags map[string]string) client.Object {
	var annotation map[string]string
	if record != "" {
		annotation = map[string]string{zzRecordKey: record}
	}
	obj = c.kind.shallow(obj)
	obj.SetLabels(zzReplaced(obj.GetLabels(), zzIsTag, tags))
	obj.SetAnnotations(zzReplaced(obj.GetAnnotations(), func(key string) bool { return key == zzRecordKey }, annotation))
	return obj
}
