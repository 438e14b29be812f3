package ensure

import (
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/ensure/harness"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

func TestCases(t *testing.T) {
	all, err := cases.All()
	if err != nil {
		t.Fatal(err)
	}
	cases.Runner{Server: server.Server, New: harness.Ensure, Admit: server.Admit}.Test(t, all)
}
