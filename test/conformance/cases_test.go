package conformance

import (
	"os"
	"slices"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

func TestCases(t *testing.T) {
	all := slices.DeleteFunc(must(cases.All())(t), func(c cases.Case) bool { return c.NeedsEnsure })
	cases.Runner{Server: stockServer(t), New: reconcileAnyKind}.Test(t, all)
}

func TestDualStackCases(t *testing.T) {
	text := must(os.ReadFile("testdata/dual-stack-cases.yaml"))(t)
	cases.Runner{Server: extendedServer(t), New: reconcileAnyKind}.Test(t, must(cases.Parse(text))(t))
}
