package laws

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// Tracker is a Subject with the functions of the markers changes and hash.
type Tracker[T any] struct {
	Subject[T]
	// Changes returns a change set, whose type is T's own.
	Changes func(live, desired *T) any
	// Hashes has HashSpec under "", and that of each class. Each is a func(*T) string, or takes a key too.
	Hashes map[string]any
	// Initial says that T has initial values, in which objects with one hash may differ.
	Initial bool
}

// ChangesOf fits a generated function to a Tracker.
func ChangesOf[T, S any](changes func(live, desired *T) S) func(live, desired *T) any {
	return func(live, desired *T) any { return changes(live, desired) }
}

// Hash returns the hash of a class, or for "" that of the whole.
func (k Tracker[T]) Hash(class string, x *T) string {
	if keyed, ok := k.Hashes[class].(func(*T, []byte) string); ok {
		return keyed(x, []byte("key"))
	}
	return k.Hashes[class].(func(*T) string)(x)
}

// CheckTracking tests the laws of change sets and hashes, on the pairs of Check and on a change of each leaf.
func (k Tracker[T]) CheckTracking(t *testing.T, opts Options[T]) {
	t.Helper()
	source := newPairSource(opts)
	for round := range opts.rounds() {
		a, b := source.pair(round)
		if err := k.VerifyTracking(a, b); err != nil {
			for range 2 {
				a = reduce(a, func(x *T) bool { return k.VerifyTracking(x, b) != nil })
				b = reduce(b, func(x *T) bool { return k.VerifyTracking(a, x) != nil })
			}
			t.Fatalf("seed %d, round %d: %v\nlive:    %s\ndesired: %s", opts.Seed, round, k.VerifyTracking(a, b), Show(a), Show(b))
		}
	}
	filled := Filled[T]()
	for _, site := range Sites(reflect.ValueOf(filled)) {
		if site.IsLeaf() && site.IsCovered() && !(hasOwnMetadata[T]() && strings.HasPrefix(site.Path, "metadata.")) {
			if err := k.verifyLeaf(filled, site.WithTarget(Another(site.Target)).Interface().(*T)); err != nil {
				t.Errorf("a change of %s: %v", site.Path, err)
			}
		}
	}
}

// VerifyTracking returns the first law that a pair breaks.
func (k Tracker[T]) VerifyTracking(live, desired *T) error {
	before := [2]uint64{fingerprint(live), fingerprint(desired)}
	if _, err := k.verifyChanges(live, desired); err != nil {
		return err
	}
	a, b := hashedPart(live), hashedPart(desired)
	equal := k.Equal(a, b) && k.Equal(b, a)
	for class := range k.Hashes {
		switch same := k.Hash(class, a) == k.Hash(class, b); {
		case equal && !same:
			return fmt.Errorf("the objects are equal, but their hashes of the class %q differ", class)
		case class == "" && same && !equal && !k.Initial:
			return fmt.Errorf("the objects have one hash, but differ in %q and %q", k.Diff(a, b), k.Diff(b, a))
		}
		k.Hash(class, live)
	}
	if before != [2]uint64{fingerprint(live), fingerprint(desired)} {
		return fmt.Errorf("a change set or a hash wrote to an argument")
	}
	return nil
}

// verifyChanges holds a change set against DiffSpec, and returns the flags that it sets.
func (k Tracker[T]) verifyChanges(live, desired *T) (flags map[string]bool, _ error) {
	set, diff := reflect.ValueOf(k.Changes(live, desired)), k.Diff(live, desired)
	flags, classes, line := map[string]bool{}, map[string]bool{}, 0
	for field, value := range set.Fields() {
		if value.Kind() == reflect.Bool && value.Bool() {
			flags[strings.Replace(field.Name, "Other", "", 1)] = true
		}
	}
	var last string
	for i, change := range set.FieldByName("Fields").Seq2() {
		path := change.FieldByName("Path").String()
		classes[change.FieldByName("Class").String()] = true
		if line < len(diff) && strings.HasPrefix(diff[line], path+": ") {
			line++
		} else if i.Int() == 0 || path != last {
			return nil, fmt.Errorf("the changes are %v, and DiffSpec is %q", set, diff)
		}
		last = path
	}
	classes[""] = classes[""] && flags[""] // a volatile value has no class, and sets no flag
	maps.DeleteFunc(classes, func(_ string, is bool) bool { return !is })
	if line != len(diff) || !maps.Equal(flags, classes) || (len(flags) == 0) != k.Equal(live, desired) {
		return nil, fmt.Errorf("the changes are %+v, DiffSpec is %q, and EqualSpec is %t", set, diff, k.Equal(live, desired))
	}
	return flags, nil
}

// verifyLeaf checks that a change of one leaf moves the hash of the whole, and those of the classes that it sets.
func (k Tracker[T]) verifyLeaf(before, after *T) error {
	flags, err := k.verifyChanges(before, after)
	if err != nil {
		return err
	}
	back, err := k.verifyChanges(after, before)
	maps.Copy(flags, back)
	for _, class := range slices.Sorted(maps.Keys(k.Hashes)) {
		if moved := k.Hash(class, before) != k.Hash(class, after); moved != (flags[class] || class == "" && len(flags) > 0) {
			return fmt.Errorf("it sets %v, and that the hash of the class %q moves is %t", flags, class, moved)
		}
	}
	return err
}

func hasOwnMetadata[T any]() bool {
	_, found := reflect.TypeFor[T]().FieldByName("ObjectMeta")
	return found
}

// hashedPart returns a copy without the object's own metadata. A nil list or map in a map becomes an empty one: nil equals
// both that and a missing key, which differ, so no hash could agree with EqualSpec on it.
func hashedPart[T any](x *T) *T {
	x = Clone(x)
	if hasOwnMetadata[T]() {
		reflect.ValueOf(x).Elem().FieldByName("ObjectMeta").SetZero()
	}
	walk(reflect.ValueOf(x).Elem(), "", func(s spot) bool {
		if m := s.value; m.Kind() == reflect.Map {
			for key, item := range m.Seq2() {
				if item.Kind() == reflect.Slice && item.IsNil() {
					m.SetMapIndex(key, reflect.MakeSlice(item.Type(), 0, 0))
				} else if item.Kind() == reflect.Map && item.IsNil() {
					m.SetMapIndex(key, reflect.MakeMap(item.Type()))
				}
			}
		}
		return true
	})
	return x
}
