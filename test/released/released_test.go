// Package released runs a project that was written against the release, commit 6da5786.
//
// testdata/project is frozen, with the single output file that the release generated in each package.
// testdata/printed has what its programs printed then. If they now print anything else, mend the generator.
package released

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reconcilegen/reconcile-gen/test/internal/workspace"
)

func TestProgramsKeepWorking(t *testing.T) {
	w := workspace.New(t)
	if err := os.CopyFS(w.Dir, os.DirFS("testdata/project")); err != nil {
		t.Fatal(err)
	}
	w.Env = append(w.Env, "PATH="+filepath.Dir(w.Generator)+string(os.PathListSeparator)+os.Getenv("PATH"))
	expect := func(name, program string, args ...string) {
		t.Run(name, func(t *testing.T) {
			want, err := os.ReadFile(filepath.Join("testdata/printed", filepath.Base(name)+".txt"))
			if err != nil {
				t.Fatal(err)
			}
			got := w.With(t).Run(program, args...)
			if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
				t.Errorf("-released +now:\n%s", diff)
			}
		})
	}
	useGeneratedCode := func(stage string) {
		expect(stage+"/functions", "go", "run", workspace.Unoptimised, "./cmd/functions")
		expect(stage+"/ensure", "go", "run", workspace.Unoptimised, "./cmd/ensure")
	}
	generate := []string{"headerFile=hack/boilerplate.go.txt,year=2026", "paths=./..."}

	// This shows that the expected text is the release's, with today's dependencies too.
	useGeneratedCode("as released")
	if w.Command(w.Generator, append(generate, "--verify")...).Run() == nil {
		t.Fatal("the output in testdata is today's; restore the release's")
	}

	if out, err := w.Command(w.Generator, generate...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	w.Run(w.Generator, append(generate, "--verify")...)
	useGeneratedCode("regenerated")
	expect("library", "go", "run", "./cmd/library")
	expect("flags", "bash", "hack/flags.sh")
}
