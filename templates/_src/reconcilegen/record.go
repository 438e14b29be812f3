package reconcilegen

import (
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// nextRecord returns the annotation to send with obj. A later release's record is left as it is.
func (c *call) nextRecord(rec record.Record, obj client.Object) string {
	if rec.Version > record.Version {
		return rec.Text
	}
	room := apivalidation.TotalAnnotationSizeLimitB - len(record.Annotation)
	for key, value := range obj.GetAnnotations() {
		room -= len(key) + len(value)
	}
	// The record must never be what makes a write fail: it sheds the digests, then the keys.
	sums := c.desiredSums()
	full := record.Entry{Keys: c.normal.owned, Frozen: record.NewImmutableDigests(sums.Levels), Desired: sums.Digests()}
	for _, entry := range []record.Entry{full, {Keys: c.normal.owned}, {}} {
		if text := rec.With(c.manager, entry); len(text) <= room {
			return text
		}
	}
	return ""
}

// recorded returns a shallow copy of obj with what every write adds: the record, the tags and the shared references.
func (c *call) recorded(obj client.Object, rec record.Record) client.Object {
	obj = c.withRecord(obj, c.nextRecord(rec, obj), rec.Labels)
	if c.addShared(obj); c.label.Key != "" {
		tags := map[string]string{c.label.Key: c.label.Value}
		for key, value := range rec.Labels {
			if tag := (record.Label{Key: key, Value: value}); key != c.label.Key && (tag.Manager() != c.label.Manager() || !tag.Lapsed(obj)) {
				tags[key] = value
			}
		}
		obj.SetLabels(record.Replaced(obj.GetLabels(), record.IsLabel, tags))
	}
	return obj
}

// withRecord returns a shallow copy of obj with the given record and tags, which may be empty.
func (c *call) withRecord(obj client.Object, rec string, tags map[string]string) client.Object {
	var annotation map[string]string
	if rec != "" {
		annotation = map[string]string{record.Annotation: rec}
	}
	obj = c.kind.Shallow(obj)
	obj.SetLabels(record.Replaced(obj.GetLabels(), record.IsLabel, tags))
	obj.SetAnnotations(record.Replaced(obj.GetAnnotations(), func(key string) bool { return key == record.Annotation }, annotation))
	return obj
}
