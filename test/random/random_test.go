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
	count     = flag.Uint64("families", 6, "the number of families, each with two selected types; an odd seed adds one with hashes")
)

// perPackage is the number of families that share a package, and so its helpers.
const perPackage = 25

func TestRandomTypes(t *testing.T) {
	var families []randomtypes.Family
	for i := range *count {
		families = append(families, randomtypes.New(*firstSeed+i))
		if (*firstSeed+i)%2 == 1 {
			families = append(families, randomtypes.NewTracked(*firstSeed+i))
		}
	}
	for batch := range slices.Chunk(families, perPackage) {
		t.Run(batch[0].Root, func(t *testing.T) {
			t.Parallel()
			w := workspace.New(t)
			w.Write("api/types.go", randomtypes.File("api", batch))
			if *count == 1 {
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
			w.Check(t, furtherChecks(batch))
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

// furtherChecks returns a test of each family's overlay, and of its change set and hashes if it has them.
func furtherChecks(families []randomtypes.Family) string {
	source := fmt.Sprintf("package checks\nimport (\n\"testing\"\n%q\n%q\n)\n", workspace.Module+"/api", project.Module+"/test/internal/laws")
	for _, f := range families {
		source += fmt.Sprintf("func Test%s(t *testing.T) { laws.Overlay[api.%[1]s](api.%[1]sOverlay).Check(t, laws.Options[api.%[1]s]{}) }\n", f.Alias)
		if f.Classes == nil {
			continue
		}
		hashes := fmt.Sprintf(`"": api.%sHashSpec`, f.Alias)
		for _, class := range f.Classes {
			hashes += fmt.Sprintf(", %q: api.%sHash%[1]s", class, f.Alias)
		}
		source += fmt.Sprintf(tracking, f.Alias, hashes)
	}
	return source
}

const tracking = `func Test%sTracking(t *testing.T) {
	laws.Tracker[api.%[1]s]{
		Subject: laws.Alias(api.%[1]sEqualSpec, api.%[1]sMergeInto, api.%[1]sDiffSpec, api.%[1]sValidateUpdate),
		Changes: laws.ChangesOf(api.%[1]sChanges), Hashes: map[string]any{%[2]s},
	}.CheckTracking(t, laws.Options[api.%[1]s]{Words: []string{"c", "c", "cb"}, Numbers: []int64{3, 3}})
}
`
