// Package random generates code for random marked types, and checks that it compiles, obeys the laws and does
// what explain says.
//
// The name of a type starts with its seed. "go test -seed=N -families=1" tries that seed alone, and shows its source.
package random

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/project"
	"github.com/reconcilegen/reconcile-gen/test/internal/randomtypes"
	"github.com/reconcilegen/reconcile-gen/test/internal/workspace"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first family of types")
	count     = flag.Uint64("families", 6, "the number of families, each with two selected types")
)

// perPackage is the number of families that share a package, and so its helpers.
const perPackage = 25

func TestRandomTypes(t *testing.T) {
	var families []randomtypes.Family
	for i := range *count {
		families = append(families, randomtypes.New(*firstSeed+i))
	}
	for batch := range slices.Chunk(families, perPackage) {
		t.Run(batch[0].Root, func(t *testing.T) {
			t.Parallel()
			w := workspace.New(t)
			w.Write("api/types.go", randomtypes.File("api", batch))
			if len(batch) == 1 {
				t.Log(w.Read("api/types.go"))
			}
			w.Write("controller/kinds.go", ensured(batch))
			w.Run(w.Generator, "./api", "./controller")
			w.Run("go", "vet", "./api", "./controller")

			packages := w.Packages(t, "./api")
			if types := packages[0].Types; len(types) != 2*len(batch) {
				t.Fatalf("%d families gave functions for %v", len(batch), types)
			}
			w.CheckLaws(t, packages[0])
			w.Check(t, overlayChecks(batch))
			t.Logf("%d verdicts on explain", w.CheckClaims(t, packages).Total())
		})
	}
}

// ensured returns a package that ensures the whole objects among the families.
func ensured(families []randomtypes.Family) string {
	source := fmt.Sprintf("package controller\n\nimport %q\n\nvar _ api.Status\n", workspace.Module+"/api")
	for _, f := range families {
		if f.Object {
			source += fmt.Sprintf("\n// +reconcile:ensure\ntype %s = api.%[1]s\n", f.Root)
		}
	}
	return source
}

// overlayChecks returns a test of each family's overlay.
func overlayChecks(families []randomtypes.Family) string {
	source := fmt.Sprintf("package checks\nimport (\n\"testing\"\n%q\n%q\n)\n", workspace.Module+"/api", project.Module+"/test/internal/laws")
	for _, f := range families {
		source += fmt.Sprintf("func Test%s(t *testing.T) { laws.Overlay[api.%[1]s](api.%[1]sOverlay).Check(t, laws.Options[api.%[1]s]{}) }\n", f.Alias)
	}
	return source
}
