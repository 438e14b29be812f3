package laws

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Paths selects fields by JSON path, with [*] for items and map values. A path takes in all below it,
// "" is the whole object, a leading ! excludes, and the longest match wins.
type Paths []string

// match returns whether a path is selected, and the entry that decides it.
func (p Paths) match(path string) (selected bool, entry string) {
	longest := -1
	for _, candidate := range p {
		prefix, excluded := strings.CutPrefix(candidate, "!")
		if len(prefix) > longest && within(path, prefix) {
			longest, selected, entry = len(prefix), !excluded, candidate
		}
	}
	return selected, entry
}

func within(path, prefix string) bool {
	rest, found := strings.CutPrefix(path, prefix)
	return found && (prefix == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Leaves says where markers make exceptions. A whole object's own metadata and status need no mention.
type Leaves[T any] struct {
	// Ignored are the leaves where a change is no difference.
	Ignored Paths
	// Kept are the further fields where it is no difference if desired leaves them unset.
	Kept Paths
	// Mutable are the leaves that ValidateUpdate lets change. Numbers are changed upwards.
	Mutable Paths
	// SkipRemovals and SkipUpdates leave out the checks that Kept and Mutable describe.
	SkipRemovals, SkipUpdates bool
	// Prepare adjusts the filled object, for rules that depend on its values.
	Prepare func(*T)
}

// Filled returns an object in which every field is set, and every list and map has one item.
// A recursive type is entered twice.
func Filled[T any]() *T {
	x := new(T)
	fillAll(reflect.ValueOf(x).Elem(), map[reflect.Type]int{})
	return x
}

func fillAll(v reflect.Value, entered map[reflect.Type]int) {
	t := v.Type()
	if isLeaf(t) {
		setLeaf(v, words, []int64{11}, func(int) int { return 0 })
		return
	}
	if t.Kind() != reflect.Struct && entered[t.Elem()] == 2 {
		return
	}
	entered[t]++
	defer func() { entered[t]-- }()
	switch t.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		fillAll(v.Elem(), entered)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(t, 1, 1))
		fillAll(v.Index(0), entered)
	case reflect.Array:
		for i := range v.Len() {
			fillAll(v.Index(i), entered)
		}
	case reflect.Map:
		key, item := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		fillAll(key, entered)
		fillAll(item, entered)
		v.Set(reflect.MakeMap(t))
		v.SetMapIndex(key, item)
	case reflect.Struct:
		for _, m := range members(v) {
			fillAll(m.value, entered)
		}
	}
}

// changeLeaf gives a leaf another value.
func changeLeaf(s spot) {
	before := show(s.value)
	for _, choice := range []int{1, 0} {
		setLeaf(s.value, words, []int64{11, 12}, func(int) int { return choice })
		if show(s.value) != before {
			return
		}
	}
}

// EveryLeaf changes each leaf of a filled object in turn, then clears each field in turn. It fails
// if a change goes unnoticed, and also if one is noticed that want excepts.
func (s Subject[T]) EveryLeaf(t *testing.T, want Leaves[T]) {
	t.Helper()
	live := Filled[T]()
	if want.Prepare != nil {
		want.Prepare(live)
	}
	unmatched := slices.Concat(want.Ignored, want.Kept, want.Mutable)
	selects := func(paths Paths, path string) bool {
		selected, entry := paths.match(path)
		unmatched = slices.DeleteFunc(unmatched, func(e string) bool { return e == entry })
		return selected
	}
	var uncovered, objectMeta Paths
	if _, whole := any(live).(metav1.Object); whole {
		objectMeta = Paths{"apiVersion", "kind", "metadata", "status"}
		uncovered = append(Paths{
			"!metadata.labels", "!metadata.annotations", "!metadata.finalizers", "!metadata.ownerReferences",
		}, objectMeta...)
	}

	changed := 0
	for desired, path := range variants(live, wholeValues(), changeLeaf) {
		changed++
		s.checkNoticed(t, "changing", path, live, desired, !selects(uncovered, path) && !selects(want.Ignored, path))
		if !want.SkipUpdates {
			s.checkRefused(t, path, live, desired, !selects(objectMeta, path) && !selects(want.Mutable, path))
		}
	}
	if changed == 0 {
		t.Error("the type has no leaves")
	}
	if !want.SkipRemovals {
		for desired, path := range variants(live, removable, func(s spot) { s.value.SetZero() }) {
			if !strings.HasPrefix(path, "metadata.ownerReferences[*]") {
				excepted := selects(objectMeta, path) || selects(want.Ignored, path) || selects(want.Kept, path)
				s.checkNoticed(t, "clearing", path, live, desired, !excepted)
			}
		}
	}
	if len(unmatched) > 0 {
		t.Errorf("these paths decide nothing: %q", unmatched)
	}
}

// wholeValues picks the leaves. Of a custom marshaler it picks none: only its author knows which
// of its fields are sent.
func wholeValues() func(spot) bool {
	marshaler := ""
	return func(s spot) bool {
		t := s.value.Type()
		if !isLeaf(t) && marshalsItself(t) {
			marshaler = s.path
		}
		return isLeaf(t) && t.Kind() != reflect.Interface && (marshaler == "" || !within(s.path, marshaler))
	}
}

// removable picks the fields that can be unset. A struct that is not behind a pointer is always there.
func removable(s spot) bool {
	return s.field && isSet(s) && (s.value.Kind() != reflect.Struct || isLeaf(s.value.Type()))
}

// variants yields a copy of x for each spot that pick accepts, with that spot changed.
func variants[T any](x *T, pick func(spot) bool, change func(spot)) func(func(*T, string) bool) {
	return func(yield func(*T, string) bool) {
		for number := 0; ; number++ {
			variant, path := Clone(x), ""
			found := edit(reflect.ValueOf(variant).Elem(), number, pick, func(s spot) {
				path = s.path
				change(s)
			})
			if !found || !yield(variant, path) {
				return
			}
		}
	}
}

func (s Subject[T]) checkNoticed(t *testing.T, verb, path string, live, desired *T, want bool) {
	t.Helper()
	diff, merged := s.Diff(live, desired), Clone(live)
	if equal, changed := s.Equal(live, desired), s.Merge(merged, desired); equal == want || changed != want || (len(diff) > 0) != want {
		t.Errorf("%s %s: want noticed = %t; EqualSpec %t, MergeInto %t, DiffSpec %q", verb, path, want, equal, changed, diff)
		return
	}
	if !s.Equal(merged, desired) {
		t.Errorf("%s %s: after MergeInto, still %q", verb, path, s.Diff(merged, desired))
	}
	related := func(line string) bool {
		at, _, _ := strings.Cut(anyIndex(line), ": ")
		return within(path, at) || within(at, path)
	}
	if want && !slices.ContainsFunc(diff, related) {
		t.Errorf("%s %s: DiffSpec names another place: %q", verb, path, diff)
	}
}

func (s Subject[T]) checkRefused(t *testing.T, path string, oldObj, newObj *T, want bool) {
	t.Helper()
	switch errs := s.Validate(oldObj, newObj); {
	case (len(errs) > 0) != want:
		t.Errorf("changing %s: want refused = %t; ValidateUpdate gives %v", path, want, errs)
	case want && (len(errs) > 1 || !within(path, anyIndex(errs[0].Field))):
		t.Errorf("changing %s: ValidateUpdate names another place: %v", path, errs)
	}
}

var index = regexp.MustCompile(`\[[^]]*]`)

func anyIndex(path string) string { return index.ReplaceAllString(path, "[*]") }
