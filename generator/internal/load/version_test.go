package load

import (
	"strings"
	"testing"
)

func TestNewerSyntaxGivesAHintToRebuild(t *testing.T) {
	const source = "package m\n\ntype T struct{ A ?int }\n" // in a module that says go 1.24
	defer func(actual string) { builtWith = actual }(builtWith)
	for _, c := range []struct{ builtWith, constraint, want string }{
		{"go1.23.4", "", "reconcile-gen was built with go1.23.4, so if this is newer syntax, rebuild it with go1.24 or later"},
		{"go1.24.2", "//go:build go1.26\n\n", "reconcile-gen was built with go1.24.2, so if this is newer syntax, rebuild it with go1.26 or later"},
		{"go1.24.0", "", ""},
		{"go1.24rc1", "", ""},
		{"go1.26.1", "", ""},
		{"devel", "", ""},
	} {
		builtWith = c.builtWith
		prog, err := Packages(module(t, "-- a.go --\n"+c.constraint+source), []string{"."})
		if err != nil || len(prog.Problems) != 1 {
			t.Fatalf("built with %s: got the error %v, want one problem", c.builtWith, err)
		}
		if _, hint, _ := strings.Cut(prog.Problems[0].Message, "; "); hint != c.want {
			t.Errorf("built with %s: got %q, want the hint %q", c.builtWith, prog.Problems[0].Message, c.want)
		}
	}
}
