// Package released upgrades projects that were written against earlier releases.
//
// Each folder in testdata is named after a release's commit. Its project has the output that the release generated,
// and printed has what its programs printed then. Neither may change. If a program now prints anything else, mend the
// generator, or give the break an upgrade step, both in CHANGELOG.md and in the release's test.
package released

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reconcilegen/reconcile-gen/test/internal/workspace"
)

// release is a commit, and what it takes to upgrade the project that was written against it.
type release struct {
	commit string
	// arguments are those with which the project runs the generator.
	arguments []string
	steps     []step
}

// step is an upgrade step, as an edit to one file.
type step struct{ file, old, edited string }

// mark puts a marker above an alias.
func mark(alias, marker string) step {
	return step{"controller/kinds.go", "type " + alias + " =", "// " + marker + "\ntype " + alias + " ="}
}

var showConfigMaps = mark("ConfigMap", `+reconcile:sensitive("data")=false`)

// checkout is a copy of a release's project, with today's generator on the PATH.
type checkout struct {
	*workspace.Workspace
	release
	t *testing.T
}

func (r release) checkOut(t *testing.T) checkout {
	w := workspace.New(t)
	if err := os.CopyFS(w.Dir, os.DirFS(filepath.Join("testdata", r.commit, "project"))); err != nil {
		t.Fatal(err)
	}
	w.Env = append(w.Env, "PATH="+filepath.Dir(w.Generator)+string(os.PathListSeparator)+os.Getenv("PATH"))
	return checkout{w, r, t}
}

// in returns the same checkout for use in a subtest.
func (c checkout) in(t *testing.T) checkout {
	return checkout{&workspace.Workspace{Project: c.With(t), Generator: c.Generator}, c.release, t}
}

// asReleased returns the project with the release's output. Its programs show that the expected text is the
// release's, with today's dependencies too.
func (r release) asReleased(t *testing.T) checkout {
	c := r.checkOut(t)
	if c.Command(c.Generator, append([]string{"--verify", "paths=./..."}, r.arguments...)...).Run() == nil {
		t.Fatal("the output in testdata is today's; restore the release's")
	}
	return c
}

// eachUpgrade takes the steps and regenerates the project, in each way that a user might, and tests the result.
func (r release) eachUpgrade(t *testing.T, test func(checkout)) {
	for _, way := range []struct {
		name     string
		generate func(checkout)
	}{
		{"all packages", checkout.generateAll},
		{"a shared engine", func(c checkout) { c.generate("internal/engine", "paths=./...", "engineDir=internal/engine") }},
		{"go generate in one package", checkout.generateController},
	} {
		t.Run(way.name, func(t *testing.T) {
			c := r.checkOut(t)
			c.takeSteps()
			way.generate(c)
			test(c)
		})
	}
}

func (c checkout) takeSteps() {
	for _, s := range c.steps {
		source := c.Read(s.file)
		if !strings.Contains(source, s.old) {
			c.t.Fatalf("%s lacks %q", s.file, s.old)
		}
		c.Write(s.file, strings.Replace(source, s.old, s.edited, 1))
	}
}

const defaultEngine = "controller/internal/reconcilegen"

func (c checkout) generateAll() { c.generate(defaultEngine, "paths=./...") }

// generate runs the generator, which must write the engine to a folder and leave nothing stale.
func (c checkout) generate(engine string, arguments ...string) {
	arguments = append(arguments, c.arguments...)
	c.Run(c.Generator, arguments...)
	c.Run(c.Generator, append(arguments, "--verify")...)
	c.Run("go", "list", "./"+engine)
}

// generateController leaves the package of the API with the release's output.
func (c checkout) generateController() {
	const other = "api/zz_generated.reconcile.go"
	before := c.Read(other)
	c.Write("controller/generate.go", "package controller\n\n//go:generate reconcile-gen\n")
	c.Run("go", "generate", "./controller")
	c.Run(c.Generator, "--verify", "./controller")
	if c.Run("go", "list", "./"+defaultEngine); c.Read(other) != before {
		c.t.Errorf("%s has changed", other)
	}
}

// goRun runs one of the project's commands, and returns what it prints.
func (c checkout) goRun(command string, arguments ...string) string {
	c.t.Helper()
	return c.Run("go", append([]string{"run", workspace.Unoptimised, "./cmd/" + command}, arguments...)...)
}

// expect compares text with what was printed with the release.
func (c checkout) expect(name, got string) {
	c.t.Helper()
	want, err := os.ReadFile(filepath.Join("testdata", c.commit, "printed", name+".txt"))
	if err != nil {
		c.t.Fatal(err)
	}
	if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
		c.t.Errorf("%s (-released +now):\n%s", name, diff)
	}
}
