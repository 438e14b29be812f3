// Package policy tests the generated admission policies on a real API server, without any webhook.
package policy

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/randomtypes"
	"github.com/reconcilegen/reconcile-gen/test/internal/workspace"
)

var (
	rounds    = flag.Int("rounds", 40, "the number of random updates for each type")
	firstSeed = flag.Uint64("seed", 4, "the seed of the first family of random types")
	count     = flag.Uint64("families", 3, "the number of families, each with two selected types")
)

// withoutPolicy has the scenario types that the generator refuses: they are recursive, marshal themselves or call other
// functions. Those of conditions_root take a root that is no custom resource.
var withoutPolicy = []string{
	"conditions_root.Alias", "conditions_root.Copy", "conditions_root.Root", "corner_types.Zeroes", "defaults.Root",
	"defaults_recursive.Chain", "defaults_recursive.Route", "defaults_recursive.Tree", "equal_allocations.Tree", "lists_recursive.Level",
	"shape_embeds.Embeds", "shape_generics.Generic", "shape_locks.Others", "shape_locks.Root", "shape_marshalers.Custom", "shape_optional.Root",
	"shape_recursion.Tree", "unfinished.Root",
}

func TestScenarioTypes(t *testing.T) {
	w := workspace.New(t)
	scenarios := w.WriteScenarios(t)
	w.Run(w.Generator, scenarios...)
	outcome := w.CheckPolicies(t, w.Packages(t, scenarios...), *rounds)
	if got := slices.Sorted(maps.Keys(outcome.Without)); !slices.Equal(got, withoutPolicy) {
		t.Errorf("these types can have no policy: %q\nwant %q\nbecause %q", got, withoutPolicy, outcome.Without)
	}
	if t.Logf("%d types: %+v", outcome.Checked, outcome.Tally); outcome.Checked < 90 || outcome.Refused < 10**rounds {
		t.Error("that is too few")
	}
	if outcome.TooCostly > 0 {
		t.Error("some updates cost too much")
	}
}

func TestRandomTypes(t *testing.T) {
	var families []randomtypes.Family
	for i := range *count {
		families = append(families, randomtypes.NewFinite(*firstSeed+i))
	}
	for batch := range slices.Chunk(families, 25) {
		t.Run(batch[0].Root, func(t *testing.T) {
			w := workspace.New(t)
			w.Write("api/types.go", randomtypes.File("api", batch))
			if len(batch) == 1 {
				t.Log(w.Read("api/types.go"))
			}
			w.Run(w.Generator, "./api")
			outcome := w.CheckPolicies(t, w.Packages(t, "./api"), *rounds)
			for name, why := range outcome.Without {
				if t.Log(name, why); !strings.Contains(why, "which the server takes too long to compile") {
					t.Fail()
				}
			}
			if t.Logf("%d types: %+v", outcome.Checked, outcome.Tally); outcome.Allowed == 0 || outcome.Refused == 0 {
				t.Error("that is too few")
			}
			if outcome.TooCostly > outcome.Refused/4 {
				t.Error("too many updates cost too much")
			}
		})
	}
}
