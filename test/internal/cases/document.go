package cases

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Value is any JSON value, as encoding/json decodes it.
type Value = any

// Document is an object as JSON.
type Document map[string]Value

// Edits maps JSON pointers to new values. Null removes the entry, an index one past the end appends,
// and missing parents are created. They apply in the order of their pointers.
type Edits map[string]Value

// DocumentOf returns the JSON form of obj.
func DocumentOf(obj runtime.Object) (Document, error) {
	data, err := json.Marshal(obj)
	if err != nil {
		return nil, err
	}
	var doc Document
	return doc, json.Unmarshal(data, &doc)
}

// Object returns the document as the Go type of its kind. An unknown field is an error.
func (d Document) Object(scheme *runtime.Scheme) (client.Object, error) {
	data, err := json.Marshal(d)
	if err != nil {
		return nil, err
	}
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
	decoded, kind, err := decoder.Decode(data, nil, nil)
	if err != nil {
		return nil, err
	}
	obj, ok := decoded.(client.Object)
	if !ok {
		return nil, fmt.Errorf("%s has no metadata", kind)
	}
	return obj, nil
}

// Get returns the value at a JSON pointer, or nil if there is none.
func (d Document) Get(pointer string) Value {
	var at Value = map[string]Value(d)
	for _, token := range tokens(pointer) {
		switch parent := at.(type) {
		case map[string]Value:
			at = parent[token]
		case []Value:
			i, err := strconv.Atoi(token)
			if err != nil || i < 0 || i >= len(parent) {
				return nil
			}
			at = parent[i]
		default:
			return nil
		}
	}
	return at
}

// Apply returns an edited copy of doc.
func (e Edits) Apply(doc Document) (Document, error) {
	edited := runtime.DeepCopyJSON(doc)
	for _, pointer := range slices.Sorted(maps.Keys(e)) {
		if !strings.HasPrefix(pointer, "/") {
			return nil, fmt.Errorf("%q is not a JSON pointer to a field", pointer)
		}
		if _, err := set(edited, tokens(pointer), runtime.DeepCopyJSONValue(e[pointer])); err != nil {
			return nil, fmt.Errorf("%s: %w", pointer, err)
		}
	}
	return edited, nil
}

// set puts value at path below at, and returns what replaces at.
func set(at Value, path []string, value Value) (Value, error) {
	if len(path) == 0 {
		return value, nil
	}
	switch parent := at.(type) {
	case nil:
		if value == nil {
			return nil, nil
		}
		return set(map[string]Value{}, path, value)
	case map[string]Value:
		child, err := set(parent[path[0]], path[1:], value)
		if parent[path[0]] = child; child == nil {
			delete(parent, path[0])
		}
		return parent, err
	case []Value:
		i, err := strconv.Atoi(path[0])
		if err != nil || i < 0 || i > len(parent) {
			return nil, fmt.Errorf("%q is no index into %d items", path[0], len(parent))
		}
		if i == len(parent) {
			parent = append(parent, nil)
		}
		if parent[i], err = set(parent[i], path[1:], value); parent[i] == nil {
			parent = slices.Delete(parent, i, i+1)
		}
		return parent, err
	default:
		return nil, fmt.Errorf("%v has no field %q", at, path[0])
	}
}

var unescape = strings.NewReplacer("~1", "/", "~0", "~")

func tokens(pointer string) []string {
	parts := strings.Split(pointer, "/")[1:]
	for i, part := range parts {
		parts[i] = unescape.Replace(part)
	}
	return parts
}
