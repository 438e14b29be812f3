package paste

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/workspace"
	"github.com/reconcilegen/reconcile-gen/test/paste/api"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/workload"
)

// pasted has an alias for each random pair, which ignores the paths of their diff, and a check of each.
type pasted struct {
	aliases, checks strings.Builder
	paths, named    int
}

func addPairs[T any](p *pasted, typ string, rounds int, diff func(live, desired *T) []string) {
	for round := range rounds {
		paths := Paths(diff(Pair[T](round)))
		if len(paths) == 0 {
			continue
		}
		p.aliases.WriteString("\n// +reconcile:generate\n")
		for _, path := range paths {
			fmt.Fprintf(&p.aliases, "// +reconcile:ignore(%q)\n", path)
			p.paths, p.named = p.paths+1, p.named+min(1, strings.Count(path, "["))
		}
		fmt.Fprintf(&p.aliases, "type Pair%d = %s\n", p.paths, typ)
		fmt.Fprintf(&p.checks, "check(t, pasted.Pair%dDiffSpec, %d)\n", p.paths, round)
	}
}

func TestEveryPathOfADiffIsAMarkerPath(t *testing.T) {
	var p pasted
	addPairs(&p, "api.Keys", 60, func(live, desired *api.Keys) []string { return desired.DiffSpec(live) })
	addPairs(&p, "appsv1.Deployment", 16, workload.DeploymentDiffSpec)
	if t.Logf("%d paths, %d with named steps", p.paths, p.named); p.named < 300 {
		t.Error("that is too few")
	}

	w := workspace.New(t)
	w.Write("pasted/kinds.go", `package pasted
import (
	"github.com/reconcilegen/reconcile-gen/test/paste/api"
	appsv1 "k8s.io/api/apps/v1"
)
`+p.aliases.String())
	w.Run(w.Generator, "./pasted")
	w.Check(t, `package checks
import (
	"testing"

	"example.test/pasted"
	"github.com/reconcilegen/reconcile-gen/test/paste"
)
func check[T any](t *testing.T, diff func(live, desired *T) []string, round int) {
	if left := paste.Paths(diff(paste.Pair[T](round))); left != nil {
		t.Errorf("round %d of %T: still differs at %q", round, new(T), left)
	}
}
func Test(t *testing.T) {
`+p.checks.String()+"}\n", workspace.Unoptimised)
}
