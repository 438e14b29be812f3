package bench

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/project"
)

func TestDeploymentAndServiceStayReviewable(t *testing.T) {
	lines := slices.Collect(strings.Lines(project.Checkout(t).Read("zz_generated_examples/workload/zz_generated.reconcile.go")))
	if len(lines) > 4000 {
		t.Errorf("the output has %d lines, want at most 4000", len(lines))
	}
	for i, line := range lines {
		if len(line) > 121 {
			t.Errorf("line %d has %d bytes, want at most 120", i+1, len(line)-1)
		}
	}
	t.Logf("%d lines", len(lines))
}

const growingTypes = `package api

// +reconcile:generate
type Root struct {
	Name  string
	Count *int32
	Own   Item
	// +reconcile:mutable
	Free *Item
	// +reconcile:listKey=ID
	Items []Item
}

type Item struct {
	ID string
	NEW
}
`

func TestOneMoreFieldIsASmallDiff(t *testing.T) {
	generator := project.Generator(t)
	generate := func(t *testing.T, field string) string {
		t.Helper()
		p := project.New(t)
		p.Write("go.mod", "module example.test/api\n\ngo 1.24\n")
		p.Write("types.go", strings.Replace(growingTypes, "NEW", field, 1))
		p.Run(generator)
		return p.Read("zz_generated.reconcile.go")
	}
	declarations := regexp.MustCompile(`(?m)^func \w+`)
	before := generate(t, "")
	for _, field := range []string{"Extra string", "Extra bool", "Extra *int32"} {
		t.Run(field, func(t *testing.T) {
			after := generate(t, field)
			if changed := linesOnlyIn(before, after) + linesOnlyIn(after, before); changed == 0 || changed > 10 {
				t.Errorf("%d lines changed, want 1 to 10", changed)
			}
			if was, is := declarations.FindAllString(before, -1), declarations.FindAllString(after, -1); !slices.Equal(was, is) {
				t.Errorf("the functions changed from\n%v to\n%v", was, is)
			}
		})
	}
}

func linesOnlyIn(a, b string) (count int) {
	left := map[string]int{}
	for line := range strings.Lines(b) {
		left[line]++
	}
	for line := range strings.Lines(a) {
		if left[line]--; left[line] < 0 {
			count++
		}
	}
	return count
}
