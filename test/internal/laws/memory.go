package laws

import (
	"fmt"
	"hash/maphash"
	"math"
	"reflect"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Clone returns an exact deep copy: nil stays nil, and empty stays empty. Every slice gets spare
// capacity, where a careless append shows.
func Clone[T any](x *T) *T {
	clone := *x
	detach(reflect.ValueOf(&clone).Elem())
	return &clone
}

func cloneValue(v reflect.Value) reflect.Value {
	clone := reflect.New(v.Type()).Elem()
	clone.Set(v)
	detach(clone)
	return clone
}

// detach replaces all that v refers to by copies.
func detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(cloneValue(v.Elem()).Addr())
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(cloneValue(v.Elem()))
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice && !v.IsNil() {
			clone := reflect.MakeSlice(v.Type(), v.Len(), v.Len()+1)
			reflect.Copy(clone, v)
			v.Set(clone)
		}
		for i := range v.Len() {
			detach(v.Index(i))
		}
	case reflect.Map:
		if !v.IsNil() {
			clone := reflect.MakeMapWithSize(v.Type(), v.Len())
			for key, item := range v.Seq2() {
				clone.SetMapIndex(key, cloneValue(item))
			}
			v.Set(clone)
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[resource.Quantity]() {
			q, _ := reflect.TypeAssert[resource.Quantity](v)
			v.Set(reflect.ValueOf(q.DeepCopy()))
			return
		}
		for i := range v.NumField() {
			if f := v.Field(i); f.CanSet() || f.Kind() == reflect.Struct && v.Type().Field(i).Anonymous {
				detach(f)
			}
		}
	}
}

// isZone reports whether v is a time zone or an IP address's zone. Those are shared by design.
func isZone(v reflect.Value) bool {
	return v.Type() == reflect.TypeFor[*time.Location]() || v.Kind() == reflect.Pointer && v.Type().Elem().PkgPath() == "net/netip" && !v.CanInterface()
}

// isBookkeeping reports whether v is the state of a protobuf message, which marshaling it writes to.
func isBookkeeping(v reflect.Value) bool {
	return v.Type().Name() == "MessageState" && v.Type().PkgPath() == "google.golang.org/protobuf/internal/impl"
}

var hashSeed = maphash.MakeSeed()

// fingerprint changes with any write to x: it covers addresses, unexported fields and spare capacity.
func fingerprint[T any](x *T) uint64 { return hashValue(reflect.ValueOf(x).Elem()) }

func hashValue(v reflect.Value) uint64 {
	sum := uint64(v.Kind())
	mix := func(part uint64) { sum = maphash.Comparable(hashSeed, [2]uint64{sum, part}) }
	switch {
	case isBookkeeping(v):
	case v.Kind() == reflect.Pointer:
		mix(uint64(v.Pointer()))
		if !v.IsNil() && !isZone(v) {
			mix(hashValue(v.Elem()))
		}
	case v.Kind() == reflect.Interface && !v.IsNil():
		mix(hashValue(v.Elem()))
	case v.Kind() == reflect.Slice:
		mix(uint64(v.Pointer()))
		mix(uint64(v.Len()))
		v = v.Slice(0, v.Cap())
		fallthrough
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			mix(hashValue(v.Index(i)))
		}
	case v.Kind() == reflect.Map:
		mix(uint64(v.Pointer()))
		for key, item := range v.Seq2() {
			sum += maphash.Comparable(hashSeed, [2]uint64{hashValue(key), hashValue(item)})
		}
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			mix(hashValue(v.Field(i)))
		}
	case v.Kind() == reflect.String:
		mix(maphash.String(hashSeed, v.String()))
	case v.CanInt():
		mix(uint64(v.Int()))
	case v.CanUint():
		mix(v.Uint())
	case v.CanFloat():
		mix(math.Float64bits(v.Float()))
	case !v.IsZero():
		mix(1)
	}
	return sum
}

// shared returns a place in a that refers to memory which b refers to as well.
func shared[T any](a, b *T) (path string, found bool) {
	inB := map[uintptr]bool{}
	addresses(reflect.ValueOf(b), nil, func(address uintptr, _ []string) { inB[address] = true })
	addresses(reflect.ValueOf(a), nil, func(address uintptr, at []string) {
		if !found && inB[address] {
			path, found = strings.Join(at, "."), true
		}
	})
	return path, found
}

// addresses yields the address of every map, and of every value behind a pointer or in a slice.
func addresses(v reflect.Value, path []string, yield func(uintptr, []string)) {
	if isBookkeeping(v) {
		return
	}
	if v.CanAddr() && v.Type().Size() > 0 {
		yield(v.Addr().Pointer(), path)
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() && !isZone(v) {
			addresses(v.Elem(), path, yield)
		}
	case reflect.Slice, reflect.Array:
		all := v
		if v.Kind() == reflect.Slice {
			all = v.Slice(0, v.Cap())
		}
		for i := range all.Len() {
			addresses(all.Index(i), path, yield)
		}
	case reflect.Map:
		if !v.IsNil() {
			yield(v.Pointer(), path)
		}
		for _, item := range v.Seq2() {
			addresses(item, path, yield)
		}
	case reflect.Struct:
		if path == nil {
			path = []string{""}
		}
		for i := range v.NumField() {
			addresses(v.Field(i), append(path, v.Type().Field(i).Name), yield)
		}
	}
}

// Show writes an object on one line, without its zero fields. Unlike JSON it tells nil from empty,
// and takes any value.
func Show[T any](x *T) string { return show(reflect.ValueOf(x).Elem()) }

func show(v reflect.Value) string {
	if v.CanInterface() {
		switch x := v.Interface().(type) {
		case resource.Quantity:
			clone := x.DeepCopy()
			return clone.String()
		case time.Time:
			return x.Format(time.RFC3339Nano)
		}
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map:
		if v.IsNil() {
			return "nil"
		}
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return "&" + show(v.Elem())
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice && isLeaf(v.Type()) {
			return fmt.Sprintf("%q", v.Bytes())
		}
		for i := range v.Len() {
			parts = append(parts, show(v.Index(i)))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case reflect.Map:
		for _, key := range sortedKeys(v) {
			parts = append(parts, show(key)+": "+show(v.MapIndex(key)))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if !v.Field(i).IsZero() && !isBookkeeping(v.Field(i)) {
				parts = append(parts, v.Type().Field(i).Name+": "+show(v.Field(i)))
			}
		}
	case reflect.String:
		return fmt.Sprintf("%q", v.String())
	default:
		return fmt.Sprint(v)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
