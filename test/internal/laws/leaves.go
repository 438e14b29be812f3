package laws

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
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
	// Mirrored are the leaves whose refusal names a second field as well, since one stands in for the other.
	Mirrored Paths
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
		fillLeaf(v, 0)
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

// Another returns a copy of a value from Filled in which every leaf differs. Numbers are greater.
func Another(v reflect.Value) reflect.Value {
	other := cloneValue(v)
	change := func(s spot) bool {
		if isLeaf(s.value.Type()) {
			before := show(s.value)
			if fillLeaf(s.value, 1); show(s.value) == before {
				fillLeaf(s.value, 0)
			}
		}
		return true
	}
	change(spot{value: other})
	walk(other, "", change)
	return other
}

func fillLeaf(v reflect.Value, choice int) {
	setLeaf(v, words, []int64{11, 12}, func(int) int { return choice })
}

// The parts of an object that ValidateUpdate disregards, and those among them that are still compared.
var (
	machinery = Paths{"apiVersion", "kind", "metadata", "status"}
	compared  = Paths{"metadata.labels", "metadata.annotations", "metadata.finalizers", "metadata.ownerReferences"}
)

// IsCovered reports whether the site is or holds anything that the functions look at.
func (s *Site) IsCovered() bool {
	isCompared, _ := compared.match(s.Path)
	return !s.isMachinery() || isCompared || s.Path == "metadata" && s.Target.Type() == reflect.TypeFor[metav1.ObjectMeta]()
}

// isMachinery reports whether the site is in the type, metadata or status of a selected object or list of objects.
func (s *Site) isMachinery() bool {
	root := s
	for root.Parent != nil {
		root = root.Parent
	}
	selected, _ := machinery.match(s.Path)
	t := root.Value.Addr().Type()
	return selected && (t.Implements(reflect.TypeFor[metav1.Object]()) || t.Implements(reflect.TypeFor[metav1.ListInterface]()))
}

// EveryLeaf changes each leaf of a filled object in turn, then clears each field in turn. It fails
// if a change goes unnoticed, and also if one is noticed that want excepts.
func (s Subject[T]) EveryLeaf(t *testing.T, want Leaves[T]) {
	t.Helper()
	if concurrentOnly {
		return
	}
	live := Filled[T]()
	if want.Prepare != nil {
		want.Prepare(live)
	}
	unmatched := slices.Concat(want.Ignored, want.Kept, want.Mutable, want.Mirrored)
	selects := func(paths Paths, path string) bool {
		selected, entry := paths.match(path)
		unmatched = slices.DeleteFunc(unmatched, func(e string) bool { return e == entry })
		return selected
	}
	object := func(variant reflect.Value) *T { return variant.Interface().(*T) }
	changed := 0
	for _, site := range Sites(reflect.ValueOf(live)) {
		path, isMeta := site.Path, site.isMachinery()
		if site.IsLeaf() {
			changed++
			desired := object(site.WithTarget(Another(site.Target)))
			refusals := 1
			if isMeta || selects(want.Mutable, path) {
				refusals = 0
			} else if selects(want.Mirrored, path) {
				refusals = 2
			}
			s.checkRefused(t, path, live, desired, refusals)
			from, to := live, desired
			if site.IsFlag() { // the other way would be to clear it
				from, to = to, from
			}
			s.checkNoticed(t, "changing", path, from, to, site.IsCovered() && !selects(want.Ignored, path))
		}
		if site.IsRemovable() && !strings.HasPrefix(path, "metadata.ownerReferences[*]") {
			excepted := isMeta || selects(want.Ignored, path) || selects(want.Kept, path)
			s.checkNoticed(t, "clearing", path, live, object(site.Cleared()), !excepted)
		}
	}
	if changed == 0 {
		t.Error("the type has no leaves")
	}
	if len(unmatched) > 0 {
		t.Errorf("these paths decide nothing: %q", unmatched)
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
	if want && !slices.ContainsFunc(diff, func(line string) bool { return Concerns(line, path) }) {
		t.Errorf("%s %s: DiffSpec names another place: %q", verb, path, diff)
	}
}

func (s Subject[T]) checkRefused(t *testing.T, path string, oldObj, newObj *T, want int) {
	t.Helper()
	switch errs := s.Validate(oldObj, newObj); {
	case len(errs) != want:
		t.Errorf("changing %s: want %d errors; ValidateUpdate gives %v", path, want, errs)
	case want > 0 && !slices.ContainsFunc(errs, func(err *field.Error) bool { return within(path, anyIndex(err.Field)) }):
		t.Errorf("changing %s: ValidateUpdate names another place: %v", path, errs)
	}
}

// Concerns reports whether a line of a diff, or the text of an error, is about a path or about what is round it or in it.
func Concerns(message, path string) bool {
	at, _, _ := strings.Cut(anyIndex(message), ": ")
	return within(path, at) || within(at, path)
}

var index = regexp.MustCompile(`\[[^]]*]`)

func anyIndex(path string) string { return index.ReplaceAllString(path, "[*]") }
