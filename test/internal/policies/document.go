package policies

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation"
)

// document returns an object as a client might send it, with metadata that the server takes.
func document[T any](typed *T, random *rand.Rand) (*unstructured.Unstructured, bool) {
	dropNullEntries(reflect.ValueOf(typed))
	data, err := json.Marshal(typed)
	obj := &unstructured.Unstructured{}
	if err != nil || utiljson.Unmarshal(data, &obj.Object) != nil {
		return nil, false
	}
	labels, annotations := obj.GetLabels(), obj.GetAnnotations()
	for _, m := range []map[string]string{labels, annotations} {
		maps.DeleteFunc(m, func(key, value string) bool {
			return validation.IsQualifiedName(key) != nil || validation.IsValidLabelValue(value) != nil
		})
	}
	delete(obj.Object, "metadata")
	delete(obj.Object, "items") // the API machinery would take it for a list
	if random.IntN(2) == 0 {
		respell(obj.Object, random)
	}
	obj.SetLabels(labels)
	obj.SetAnnotations(annotations)
	return obj, true
}

// dropNullEntries does to maps what a CRD with a schema would.
func dropNullEntries(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		dropNullEntries(v.Elem())
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() || field.Anonymous {
				dropNullEntries(value)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			dropNullEntries(v.Index(i))
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			if data, _ := json.Marshal(v.MapIndex(key).Interface()); string(data) == "null" {
				v.SetMapIndex(key, reflect.Value{})
			} else {
				dropNullEntries(v.MapIndex(key))
			}
		}
	}
}

var spellings = map[string]string{"1": "1000m", "1Gi": "1024Mi", "2": "0.002k", "0": "0Mi", "0s": "0h", "1s": "1000ms", "30s": "0.5m", "1m0s": "60s"}

// respell leaves out some zero values, and writes some quantities, durations and times in another way. Where that
// changes the meaning, it is one more edit.
func respell(value any, random *rand.Rand) any {
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			value[name] = respell(value[name], random)
			if data, _ := json.Marshal(value[name]); slices.Contains([]string{"null", `""`, "0", "false", "[]", "{}"}, string(data)) && random.IntN(4) == 0 {
				delete(value, name)
			}
		}
	case []any:
		for i := range value {
			value[i] = respell(value[i], random)
		}
	case string:
		if at, isTime := strings.CutSuffix(value, "Z"); isTime && len(value) >= len("2006-01-02T15:04:05Z") {
			return at + "+00:00"
		}
		if other, ok := spellings[value]; ok && random.IntN(3) == 0 {
			return other
		}
	}
	return value
}
