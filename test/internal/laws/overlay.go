package laws

import (
	"fmt"
	"reflect"
	"runtime/debug"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Overlay is the overlay function of one type.
type Overlay[T any] func(base, override *T) field.ErrorList

// OwnOverlay returns the Overlay for a declared type's method.
func OwnOverlay[T any](method func(override, base *T) field.ErrorList) Overlay[T] {
	return func(base, override *T) field.ErrorList { return method(override, base) }
}

// Check tests what an overlay promises, on the same pairs as Subject.Check.
func (overlay Overlay[T]) Check(t *testing.T, opts Options[T]) {
	t.Helper()
	source, applied := newPairSource(opts), 0
	for round := range opts.rounds() {
		base, override := source.pair(round)
		if err := overlay.Verify(base, override); err != nil {
			for range 2 {
				base = reduce(base, func(x *T) bool { return overlay.Verify(x, override) != nil })
				override = reduce(override, func(x *T) bool { return overlay.Verify(base, x) != nil })
			}
			t.Fatalf("seed %d, round %d: %v\nbase:     %s\noverride: %s", opts.Seed, round, overlay.Verify(base, override), Show(base), Show(override))
		}
		if overlay(base, override) == nil {
			applied++
		}
	}
	if applied == 0 {
		t.Error("every override was denied")
	}
}

// Verify returns the first promise that a pair breaks. It works on copies.
func (overlay Overlay[T]) Verify(base, override *T) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v\n%s", r, debug.Stack())
		}
	}()
	base, override = Clone(base), Clone(override)
	baseBefore, overrideBefore := fingerprint(base), fingerprint(override)
	sharer := new(T)
	reflect.ValueOf(sharer).Elem().Set(reflect.ValueOf(base).Elem())
	if errs := overlay(base, new(T)); errs != nil || fingerprint(base) != baseBefore {
		return fmt.Errorf("an empty override gives %v and %s", errs, Show(base))
	}
	if errs := overlay(base, Clone(base)); errs != nil {
		return fmt.Errorf("the base's own values are denied: %v", errs)
	}
	reflect.ValueOf(base).Elem().Set(reflect.ValueOf(sharer).Elem())

	switch errs := overlay(base, override); {
	case fingerprint(override) != overrideBefore:
		return fmt.Errorf("the override was written to, and is now %s", Show(override))
	case fingerprint(sharer) != baseBefore:
		return fmt.Errorf("an object that shared the base's memory is now %s", Show(sharer))
	case errs != nil && fingerprint(base) != baseBefore:
		return fmt.Errorf("in spite of %v, the base is now %s", errs, Show(base))
	case errs != nil:
		return nil
	}
	if path, found := shared(base, override); found {
		return fmt.Errorf("base%s shares memory with the override", path)
	}
	once := Show(base)
	if errs := overlay(base, override); errs != nil || Show(base) != once {
		return fmt.Errorf("a second time gives %v and\n          %s\nafter:    %s", errs, Show(base), once)
	}
	return nil
}
