//go:build slow

package install

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/project"
)

// TestWithTheOldestGo runs the README's command in the checkout, with a Go that may not fetch a newer one.
func TestWithTheOldestGo(t *testing.T) {
	oldest := os.Getenv("OLDEST_GO")
	if oldest == "" {
		t.Fatal(`OLDEST_GO must be the path of Go 1.24's go command; "make test-install" sets it`)
	}
	checkout, bin := project.Checkout(t), t.TempDir()
	install := regexp.MustCompile(`(?m)^.*go install \./cmd/reconcile-gen`).FindString(checkout.Read("README.md"))
	checkout.Env = []string{
		"PATH=" + filepath.Dir(oldest) + string(os.PathListSeparator) + os.Getenv("PATH"), "GOROOT=", "GOTOOLCHAIN=local", "GOBIN=" + bin,
	}
	checkout.Run("sh", "-ec", install)

	// The parser of Go 1.24 knows no method with type parameters.
	p := project.New(t)
	p.Write("go.mod", "module example.test/newer\n\ngo 1.26\n")
	p.Write("types.go", "package newer\n\n// +reconcile:generate\ntype Root struct{ Name string }\n")
	p.Run(filepath.Join(bin, "reconcile-gen"))
	p.Write("methods.go", "package newer\n\nfunc (Root) As[T any]() {}\n")
	out, err := p.Command(filepath.Join(bin, "reconcile-gen")).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "built with go1.24") || !strings.Contains(string(out), "rebuild it with go1.26 or later") {
		t.Errorf("newer syntax gives %q and %v", out, err)
	}
}
