// Package workspace sets up a scratch module beside this repository's own, generates code in it, and runs
// checks on that code. Since the types do not exist when a test is compiled, the checks are a second test program.
package workspace

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/project"
)

// Module is the path of the scratch module.
const Module = "example.test"

// Unoptimised is a flag for the go command that compiles the scratch module's packages much faster.
const Unoptimised = "-gcflags=" + Module + "/...=-N -l"

// checksModule lies below the test module's path, and so may import its internal packages.
const checksModule = project.Module + "/test/checks"

// Workspace is the scratch module. Its packages may import whatever the repository's modules do.
type Workspace struct {
	*project.Project
	// Generator is the path of reconcile-gen, built from this checkout.
	Generator string
}

// New returns an empty workspace.
func New(t *testing.T) *Workspace {
	t.Helper()
	w, checkout := &Workspace{Project: project.New(t), Generator: project.Generator(t)}, project.Checkout(t)
	w.Env = []string{"GOWORK=" + filepath.Join(w.Dir, "go.work")}
	version, _, _ := strings.Cut(checkout.Read("go.work"), "\n")
	w.Write("go.mod", "module "+Module+"\n"+version+"\n")
	w.Write("checks/go.mod", "module "+checksModule+"\n"+version+"\n")
	w.Write("go.work", version+"\nuse (\n.\n./checks\n"+checkout.Run("go", "list", "-m", "-f", `{{printf "%q" .Dir}}`)+")\n")
	w.Write("go.work.sum", checkout.Read("go.work.sum"))
	return w
}
