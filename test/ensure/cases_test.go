package ensure

import (
	"slices"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/ensure/harness"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

func TestCases(t *testing.T) {
	all, err := cases.All()
	if err != nil {
		t.Fatal(err)
	}
	all = slices.DeleteFunc(all, func(c cases.Case) bool { return c.NotForEnsure })
	cases.Runner{Server: server.Server, New: harness.Ensure, Admit: server.SetRule}.Test(t, all)
}
