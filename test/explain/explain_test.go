// Package explain holds what the explain command and the doc comments say against what the generated functions do, for
// the types of the examples and of the scenarios.
package explain

import (
	"slices"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/project"
	"github.com/reconcilegen/reconcile-gen/test/internal/workspace"
)

func TestExplainTellsTheTruth(t *testing.T) {
	w := workspace.New(t)
	scenarios := w.WriteScenarios(t)
	w.Run(w.Generator, scenarios...)
	packages := w.Packages(t, append(scenarios, project.Module+"/examples/...", project.Module+"/zz_generated_examples/...")...)
	packages = slices.DeleteFunc(packages, func(pkg workspace.Package) bool { return strings.Contains(pkg.Path, "/internal/reconcilegen") })
	tally := w.CheckClaims(t, packages)

	// The test must not pass for want of types, or of rules that it understood.
	types := 0
	for _, pkg := range packages {
		types += len(pkg.Types)
	}
	if t.Logf("%d verdicts on %d types", tally.Total(), types); types < 100 || tally.Total() < 150_000 {
		t.Error("that is too few")
	}
	for _, verdict := range verdicts {
		if tally[verdict] == 0 {
			t.Errorf("no rule led to the verdict %q", verdict)
		}
	}
}

var verdicts = []string{
	"change: noticed", "change: not noticed", "change: refused", "change: not refused", "change: hidden", "change: not hidden",
	"clear: noticed", "clear: not noticed", "clear: refused", "clear: not refused", "clear: left alone by a merge",
	"set for the first time: noticed", "set: noticed", "set: not noticed", "set: refused", "set: not refused",
	"lower: refused", "lower: not refused",
	"add an item: noticed", "add an item: not noticed", "add an item: refused", "add an item: not refused", "add an item: named by the keys",
	"remove an item: noticed", "remove an item: not noticed", "remove an item: refused", "remove an item: not refused",
	"reorder: noticed", "reorder: not noticed", "omit the default: not noticed", "spell the default: not noticed",
	"add a key of the server's: not noticed", "use the other spelling: noticed",
	"leave out a preserved member of a union: noticed",
	"read the doc comment: the same rule", "read the doc comment: the same phrase",
	"clear an embedded struct: refused", "swap an embedded struct for its default: not noticed",
}
