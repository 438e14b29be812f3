// Package cases runs the table of cases in a scenario. A table has one case on each line:
//
//	type NAME                           the type that the following lines are about
//	equal  LIVE | DESIRED               EqualSpec holds
//	copy   LIVE | DESIRED               MergeInto changes live, into desired
//	merge  LIVE | DESIRED | MERGED      MergeInto changes live, into this
//	diff   LIVE | DESIRED | LINE ...    DiffSpec gives exactly these lines
//	allow  OLD | NEW                    ValidateUpdate gives no error
//	refuse OLD | NEW | PATH[: TEXT] ... ValidateUpdate refuses exactly these paths, with TEXT in the message
//	hides  OLD | NEW | TEXT ...         the objects differ, and no diff or error contains TEXT
//	leaves KIND PATH ... | ...          the every-leaf test; KIND is ignored, kept or mutable, and . is the root
//	allocates                           the type has a custom marshaler, and so may allocate
//
// An object is JSON, or a YAML flow mapping without its braces. A line that starts with # is a comment.
// Each pair must also obey the laws, and each object joins the random objects of the law checker.
package cases

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
)

// Runner runs the lines about one type.
type Runner func(t *testing.T, lines []string)

// Run runs a table. Types that it does not mention still go through the law checker.
func Run(t *testing.T, table string, types map[string]Runner) {
	lines, current := map[string][]string{}, ""
	for line := range strings.Lines(table) {
		line = strings.TrimSpace(line)
		if name, found := strings.CutPrefix(line, "type "); found {
			current = name
		} else if line != "" && line[0] != '#' {
			lines[current] = append(lines[current], line)
		}
	}
	for name := range lines {
		if types[name] == nil {
			t.Errorf("no functions were generated for %q", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		t.Run(name, func(t *testing.T) { types[name](t, lines[name]) })
	}
}

// For returns the runner of a type.
func For[T any](s laws.Subject[T]) Runner {
	return func(t *testing.T, lines []string) {
		var opts laws.Options[T]
		for _, line := range lines {
			verb, rest, _ := strings.Cut(line, " ")
			args := strings.Split(rest, "|")
			for i := range args {
				args[i] = strings.TrimSpace(args[i])
			}
			switch verb {
			case "allocates":
				opts.Allocates = true
			case "leaves":
				s.EveryLeaf(t, parseLeaves[T](t, args))
			default:
				live, desired := decode[T](t, args[0]), decode[T](t, args[1])
				if err := s.Verify(live, desired); err != nil {
					t.Errorf("%s\n%v", line, err)
				} else if err := check(t, s, verb, laws.Clone(live), desired, args[2:]); err != nil {
					t.Errorf("%s\n%v", line, err)
				}
				opts.Fixtures = append(opts.Fixtures, live, desired)
			}
		}
		s.Check(t, opts)
	}
}

func check[T any](t *testing.T, s laws.Subject[T], verb string, live, desired *T, want []string) error {
	diff, errs := s.Diff(live, desired), s.Validate(live, desired)
	switch verb {
	case "equal", "diff":
		if !slices.Equal(diff, want) {
			return fmt.Errorf("DiffSpec gives %s", strings.Join(append(diff, "."), " | "))
		}
	case "copy", "merge":
		merged := desired
		if verb == "merge" {
			merged = decode[T](t, want[0])
		}
		if changed := s.Merge(live, desired); !changed || encode(t, live) != encode(t, merged) {
			return fmt.Errorf("MergeInto returns %t, and live is %s", changed, encode(t, live))
		}
	case "allow", "refuse":
		matches := len(errs) == len(want)
		for i := 0; matches && i < len(want); i++ {
			path, text, _ := strings.Cut(want[i], ": ")
			matches = errs[i].Field == path && strings.Contains(errs[i].Detail, text)
		}
		if !matches {
			return fmt.Errorf("ValidateUpdate gives %v", errs)
		}
	case "hides":
		messages := fmt.Sprint(diff, errs)
		if len(diff) == 0 || slices.ContainsFunc(want, func(text string) bool { return strings.Contains(messages, text) }) {
			return fmt.Errorf("the messages are %s", messages)
		}
	default:
		return fmt.Errorf("unknown verb %q", verb)
	}
	return nil
}

func parseLeaves[T any](t *testing.T, args []string) laws.Leaves[T] {
	var want laws.Leaves[T]
	kinds := map[string]*laws.Paths{"ignored": &want.Ignored, "kept": &want.Kept, "mutable": &want.Mutable}
	for _, arg := range args {
		kind, paths, _ := strings.Cut(arg, " ")
		for _, path := range strings.Fields(paths) {
			if kinds[kind] == nil {
				t.Fatalf("unknown kind of leaf %q", kind)
			}
			*kinds[kind] = append(*kinds[kind], strings.TrimPrefix(path, "."))
		}
	}
	return want
}

func decode[T any](t *testing.T, text string) *T {
	t.Helper()
	document := []byte(text)
	if !strings.HasPrefix(text, "{") {
		var err error
		if document, err = yaml.YAMLToJSONStrict([]byte("{" + text + "}")); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
	}
	x, decoder := new(T), json.NewDecoder(strings.NewReader(string(document)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(x); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return x
}

func encode[T any](t *testing.T, x *T) string {
	t.Helper()
	document, err := json.Marshal(x)
	if err != nil {
		t.Fatal(err)
	}
	return string(document)
}
