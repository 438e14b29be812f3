package overlay

import (
	"math/rand/v2"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// filler makes objects from so few values that the keys of two often meet.
type filler struct {
	*rand.Rand
	density float64
	// repeats lets the items of a list share a key.
	repeats bool
}

// words has the values of the string fields that select or pair something, and so are set more often. All others are a letter.
var words = map[string][]string{
	"type": {"RollingUpdate", "OnDelete", "Localhost", "Unconfined"}, "operator": {"Equal", "Exists"}, "protocol": {"TCP", "UDP"},
	"name": {"a", "b", "c", "d", "e"},
}

func random[T any](f filler) *T {
	x := new(T)
	f.fill(reflect.ValueOf(x).Elem(), "")
	return x
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// leaf returns a value of a type that has its own JSON form, or nil for any other type.
func (f filler) leaf(t reflect.Type) any {
	switch n := 1 + f.IntN(4); t {
	case reflect.TypeFor[resource.Quantity]():
		return *resource.NewQuantity(int64(n), resource.DecimalSI)
	case reflect.TypeFor[intstr.IntOrString]():
		return intstr.Parse([]string{"", "1", "2", "a", "b"}[n])
	case reflect.TypeFor[metav1.Time]():
		return metav1.Unix(int64(n), 0)
	case reflect.TypeFor[metav1.FieldsV1]():
		return metav1.FieldsV1{}
	}
	return nil
}

func (f filler) fill(v reflect.Value, name string) {
	if leaf := f.leaf(v.Type()); leaf != nil {
		v.Set(reflect.ValueOf(leaf))
		return
	}
	switch v.Kind() {
	case reflect.String:
		pool := words[name]
		if pool == nil {
			pool = []string{"a", "b", "c", "d", "e"}
		}
		v.SetString(pool[f.IntN(len(pool))])
	case reflect.Bool:
		v.SetBool(f.IntN(2) == 0)
	case reflect.Int32, reflect.Int64:
		v.SetInt(1 + f.Int64N(5))
	case reflect.Pointer:
		if v.Type().Elem() != reflect.TypeFor[metav1.FieldsV1]() {
			v.Set(reflect.New(v.Type().Elem()))
			f.fill(v.Elem(), name)
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range f.IntN(3) {
			key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			f.fill(key, "")
			f.fill(value, "")
			v.SetMapIndex(key, value)
		}
	case reflect.Slice:
		f.fillList(v, "", f.IntN(3))
	default:
		f.fillFields(v)
	}
}

func (f filler) fillFields(v reflect.Value) {
	for i := range v.NumField() {
		switch field := v.Type().Field(i); {
		case strings.Contains(field.Tag.Get("patchStrategy"), "merge") && f.Float64() < 3*f.density:
			f.repeats = f.repeats && field.Type.Elem().Kind() == reflect.Struct
			f.fillList(v.Field(i), field.Tag.Get("patchMergeKey"), f.IntN(5))
		case field.Type.Kind() == reflect.Struct && f.leaf(field.Type) == nil, words[jsonName(field)] != nil && f.IntN(3) == 0,
			field.Tag.Get("patchStrategy") == "" && f.Float64() < f.density:
			f.fill(v.Field(i), jsonName(field))
		}
	}
}

// fillList gives each item its merge key, without which a strategic merge patch fails.
func (f filler) fillList(list reflect.Value, mergeKey string, tries int) {
	list.Set(reflect.MakeSlice(list.Type(), 0, tries))
	seen := map[any]bool{}
	for range tries {
		item := reflect.New(list.Type().Elem()).Elem()
		f.fill(item, "")
		if key := fieldNamed(item, mergeKey); key.Kind() != reflect.Struct {
			f.fill(key, mergeKey)
			if seen[key.Interface()] && (!f.repeats || f.IntN(4) > 0) {
				continue
			}
			seen[key.Interface()] = true
		}
		list.Set(reflect.Append(list, item))
	}
}

// fieldNamed returns a struct's field by its JSON name, or for no name the value itself.
func fieldNamed(v reflect.Value, name string) reflect.Value {
	if name == "" {
		return v
	}
	for _, field := range reflect.VisibleFields(v.Type()) {
		if jsonName(field) == name {
			return v.FieldByIndex(field.Index)
		}
	}
	panic(v.Type().String() + " has no field " + name)
}
