package laws

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// spot is a serialised place in an object.
type spot struct {
	value reflect.Value // settable
	// path has JSON names, with [*] for an item or a map value.
	path string
	// field says that the spot is a struct field with a name on the wire.
	field bool
}

// walk visits the spots below v, parents first. It does not descend where visit returns false.
func walk(v reflect.Value, path string, visit func(spot) bool) {
	step := func(s spot) {
		if visit(s) {
			walk(s.value, s.path, visit)
		}
	}
	if isLeaf(v.Type()) {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			step(spot{value: v.Elem(), path: path})
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			step(spot{value: v.Index(i), path: path + "[*]"})
		}
	case reflect.Map:
		for _, key := range sortedKeys(v) {
			item := reflect.New(v.Type().Elem()).Elem()
			item.Set(v.MapIndex(key))
			step(spot{value: item, path: path + "[*]"})
			v.SetMapIndex(key, item)
		}
	case reflect.Struct:
		for _, m := range members(v) {
			if m.name == "" {
				step(spot{value: m.value, path: path})
			} else {
				step(spot{value: m.value, path: strings.TrimPrefix(path+"."+m.name, "."), field: true})
			}
		}
	}
}

// member is a serialised field of a struct value. An inline struct has no name.
type member struct {
	name  string
	value reflect.Value
}

func members(v reflect.Value) []member {
	var found []member
	for i := range v.NumField() {
		f := v.Type().Field(i)
		tag := f.Tag.Get("json")
		name, _, _ := strings.Cut(tag, ",")
		target := f.Type
		if target.Kind() == reflect.Pointer {
			target = target.Elem()
		}
		inline := f.Anonymous && name == "" && target.Kind() == reflect.Struct
		switch {
		case tag == "-":
		case inline && !f.IsExported() && f.Type.Kind() == reflect.Struct:
			found = append(found, members(v.Field(i))...)
		case !f.IsExported():
		case inline:
			found = append(found, member{value: v.Field(i)})
		default:
			found = append(found, member{name: cmp.Or(name, f.Name), value: v.Field(i)})
		}
	}
	return found
}

// isLeaf reports whether values of a type are compared whole.
func isLeaf(t reflect.Type) bool {
	if _, known := knownLeaves[t]; known {
		return true
	}
	switch t.Kind() {
	case reflect.Slice:
		return t.Elem().Kind() == reflect.Uint8
	case reflect.Pointer, reflect.Array, reflect.Map, reflect.Struct:
		return false
	}
	return true
}

// marshalsItself reports whether a type has its own JSON or text form.
func marshalsItself(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(reflect.TypeFor[json.Marshaler]()) || p.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

func sortedKeys(m reflect.Value) []reflect.Value {
	keys := m.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return keys
}

// edit applies change to the spot with the given number among those that pick accepts, and reports
// whether there is one.
func edit(root reflect.Value, number int, pick func(spot) bool, change func(spot)) bool {
	walk(root, "", func(s spot) bool {
		if number >= 0 && pick(s) {
			if number == 0 {
				change(s)
			}
			number--
		}
		return number >= 0
	})
	return number < 0
}

func isSet(s spot) bool { return !s.value.IsZero() }

// reduce clears as much of x as it can while interesting holds.
func reduce[T any](x *T, interesting func(*T) bool) *T {
	for number := 0; ; {
		smaller := Clone(x)
		if !edit(reflect.ValueOf(smaller).Elem(), number, isSet, func(s spot) { s.value.SetZero() }) {
			return x
		}
		if interesting(smaller) {
			x = smaller
		} else {
			number++
		}
	}
}
