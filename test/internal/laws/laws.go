// Package laws checks the laws of the generated functions for any selected type, on seeded random
// objects and on fixtures. It uses reflection, and so shares no code with what it checks.
package laws

import (
	"cmp"
	"fmt"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Subject is the four functions of one type. The first argument is always the object that exists.
type Subject[T any] struct {
	Equal    func(live, desired *T) bool
	Merge    func(live, desired *T) bool
	Diff     func(live, desired *T) []string
	Validate func(oldObj, newObj *T) field.ErrorList
}

// Alias returns the subject for an alias's functions.
func Alias[T any](
	equal, merge func(live, desired *T) bool,
	diff func(live, desired *T) []string,
	validate func(oldObj, newObj *T) field.ErrorList,
) Subject[T] {
	return Subject[T]{Equal: equal, Merge: merge, Diff: diff, Validate: validate}
}

// Status returns the subject for the status functions. They have no diff of their own.
func Status[T any](equal, merge func(live, desired *T) bool, validate func(oldObj, newObj *T) field.ErrorList) Subject[T] {
	return Alias(equal, merge, func(live, desired *T) []string {
		if equal(live, desired) {
			return nil
		}
		return []string{"status: differs"}
	}, validate)
}

// Generated is a pointer to a declared type with the generated methods.
type Generated[T any] interface {
	*T
	EqualSpec(live *T) bool
	MergeInto(live *T) bool
	DiffSpec(live *T) []string
	ValidateUpdate(oldObj *T) field.ErrorList
}

// Own returns the subject for a declared type's methods.
func Own[T any, P Generated[T]]() Subject[T] {
	return Subject[T]{
		Equal:    func(live, desired *T) bool { return P(desired).EqualSpec(live) },
		Merge:    func(live, desired *T) bool { return P(desired).MergeInto(live) },
		Diff:     func(live, desired *T) []string { return P(desired).DiffSpec(live) },
		Validate: func(oldObj, newObj *T) field.ErrorList { return P(newObj).ValidateUpdate(oldObj) },
	}
}

// Options tunes Check. The zero value is a quick run.
type Options[T any] struct {
	// Rounds is the number of random pairs: 300 unless set. LAWS_ROUNDS overrides it, for a longer search.
	Rounds int
	Seed   uint64
	// Fixtures are checked against each other, and are the starting point of every third pair.
	// Their values join the pools of their fields, so a defaulted fixture makes defaults occur.
	Fixtures []*T
	// Words and Numbers join the pools of all strings and numbers.
	Words   []string
	Numbers []int64
	// Allocates exempts a type that holds a custom marshaler from the allocation check.
	Allocates bool
}

// concurrentOnly leaves out all that the race detector has no say in.
var concurrentOnly = os.Getenv("LAWS_CONCURRENT_ONLY") != ""

func (opts Options[T]) rounds() int {
	if rounds, err := strconv.Atoi(os.Getenv("LAWS_ROUNDS")); err == nil {
		return rounds
	}
	return cmp.Or(opts.Rounds, 300)
}

// Check tests the laws on pairs that are independent, mutated or thinned copies of each other.
// It counts allocations, so it must not run in a parallel test.
func (s Subject[T]) Check(t *testing.T, opts Options[T]) {
	t.Helper()
	opts.Rounds = opts.rounds()
	source := newPairSource(opts)
	if concurrentOnly {
		for round := 0; round < opts.Rounds; round += 10 {
			s.readConcurrently(source.pair(round))
		}
		return
	}
	for i, live := range opts.Fixtures {
		for j, desired := range opts.Fixtures {
			if err := s.Verify(live, desired); err != nil {
				t.Fatalf("fixtures %d and %d: %v", i, j, err)
			}
		}
		if !opts.Allocates {
			s.CheckAllocations(t, live, Clone(live))
		}
	}
	equal := 0
	for round := range opts.Rounds {
		live, desired := source.pair(round)
		if err := s.Verify(live, desired); err != nil {
			live, desired = s.shrink(live, desired)
			t.Fatalf("seed %d, round %d: %v\nlive:    %s\ndesired: %s",
				opts.Seed, round, s.Verify(live, desired), Show(live), Show(desired))
		}
		if s.Equal(live, desired) {
			equal++
		}
		if round%10 == 0 {
			s.readConcurrently(live, desired)
		}
		if round%10 == 1 && !opts.Allocates {
			live = encoded(live)
			s.CheckAllocations(t, live, Clone(live))
		}
	}
	if equal == 0 || equal == opts.Rounds && reflect.TypeFor[T]().Size() > 0 {
		t.Errorf("%d of %d pairs were equal, so one side of the laws went untested", equal, opts.Rounds)
	}
}

// Verify returns the first law that a pair breaks. It works on copies.
func (s Subject[T]) Verify(live, desired *T) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("law 5: panic: %v\n%s", r, debug.Stack())
		}
	}()
	live, desired = Clone(live), Clone(desired)
	liveBefore, desiredBefore := fingerprint(live), fingerprint(desired)
	for _, x := range []*T{live, desired} {
		if err := s.verifyReflexive(x); err != nil {
			return err
		}
	}
	equal, diff := s.Equal(live, desired), s.Diff(live, desired)
	if equal != (len(diff) == 0) {
		return fmt.Errorf("law 2: EqualSpec is %t, and DiffSpec is %q", equal, diff)
	}
	if err := s.verifyMessages(live, desired, diff); err != nil {
		return err
	}
	if fingerprint(live) != liveBefore || fingerprint(desired) != desiredBefore {
		return fmt.Errorf("law 3: EqualSpec, DiffSpec or ValidateUpdate wrote to an argument")
	}

	switch changed := s.Merge(live, desired); {
	case changed == equal:
		return fmt.Errorf("law 2: EqualSpec is %t, and MergeInto returns %t; DiffSpec is %q", equal, changed, diff)
	case changed == (fingerprint(live) == liveBefore):
		return fmt.Errorf("law 2: MergeInto returns %t, and live is now %s", changed, Show(live))
	case fingerprint(desired) != desiredBefore:
		return fmt.Errorf("law 3: MergeInto wrote to desired, which is now %s", Show(desired))
	case !s.Equal(live, desired):
		return fmt.Errorf("law 1: after MergeInto, still %q\nmerged:  %s", s.Diff(live, desired), Show(live))
	}
	if path, found := shared(live, desired); found {
		return fmt.Errorf("law 3: after MergeInto, live%s shares memory with desired", path)
	}
	merged := fingerprint(live)
	if diff := s.Diff(live, desired); len(diff) > 0 || s.Merge(live, desired) || fingerprint(live) != merged {
		return fmt.Errorf("law 2: after MergeInto, EqualSpec holds, but DiffSpec (%q) or MergeInto disagrees", diff)
	}
	return nil
}

func (s Subject[T]) verifyReflexive(x *T) error {
	for _, same := range []*T{x, Clone(x)} {
		if !s.Equal(x, same) {
			return fmt.Errorf("law 1: an object differs from itself: %q", s.Diff(x, same))
		}
		if errs := s.Validate(x, same); len(errs) > 0 {
			return fmt.Errorf("law 4: an update that changes nothing is refused: %v", errs)
		}
	}
	return nil
}

// verifyMessages checks what is promised of the form of diffs and errors.
func (s Subject[T]) verifyMessages(live, desired *T, diff []string) error {
	if again := s.Diff(live, desired); !slices.Equal(diff, again) {
		return fmt.Errorf("DiffSpec is not stable: %q, then %q", diff, again)
	}
	for _, line := range diff {
		if strings.ContainsAny(line, "\r\n") || !strings.Contains(line, ": ") {
			return fmt.Errorf("DiffSpec gives a malformed line: %q", line)
		}
	}
	errs := s.Validate(live, desired)
	sameError := func(a, b *field.Error) bool { return a.Error() == b.Error() }
	if again := s.Validate(live, desired); !slices.EqualFunc(errs, again, sameError) {
		return fmt.Errorf("ValidateUpdate is not stable: %v, then %v", errs, again)
	}
	seen := map[string]bool{}
	for _, err := range errs {
		if err.Type != field.ErrorTypeForbidden && err.Type != field.ErrorTypeInvalid || seen[err.Field] {
			return fmt.Errorf("ValidateUpdate must give one Forbidden or Invalid error for each path: %v", errs)
		}
		seen[err.Field] = true
	}
	return nil
}

// readConcurrently gives the race detector the chance to see a write that leaves no trace.
func (s Subject[T]) readConcurrently(live, desired *T) {
	var wg sync.WaitGroup
	for range 3 {
		own := Clone(live)
		wg.Go(func() {
			s.Equal(live, desired)
			s.Diff(live, desired)
			s.Validate(live, desired)
			s.Merge(own, desired)
		})
	}
	wg.Wait()
}

// CheckAllocations fails unless the objects are equal, and EqualSpec and MergeInto allocate nothing on them.
func (s Subject[T]) CheckAllocations(t *testing.T, live, desired *T) {
	t.Helper()
	if !s.Equal(live, desired) {
		t.Fatalf("the objects differ: %q", s.Diff(live, desired))
	}
	allocates := func(live, desired *T) bool {
		return testing.AllocsPerRun(5, func() { s.Equal(live, desired); s.Merge(live, desired) }) > 0
	}
	if allocates(live, desired) {
		small := reduce(live, func(x *T) bool { return allocates(x, Clone(x)) })
		t.Fatalf("EqualSpec or MergeInto allocates on equal objects\nlive: %s", Show(small))
	}
}

// encoded returns x without the parts of Kubernetes' types that only a marshaler can compare.
func encoded[T any](x *T) *T {
	x = Clone(x)
	walk(reflect.ValueOf(x).Elem(), "", func(s spot) bool {
		if raw, ok := reflect.TypeAssert[*runtime.RawExtension](s.value.Addr()); ok {
			raw.Object = nil
		}
		if s.value.Type() == reflect.TypeFor[*metav1.FieldsV1]() {
			s.value.SetZero()
		}
		return true
	})
	return x
}

// shrink cuts a pair that breaks a law down to what makes it do so.
func (s Subject[T]) shrink(live, desired *T) (smallLive, smallDesired *T) {
	for range 2 {
		live = reduce(live, func(x *T) bool { return s.Verify(x, desired) != nil })
		desired = reduce(desired, func(x *T) bool { return s.Verify(live, x) != nil })
	}
	return live, desired
}
