// Package docs compiles the Go snippets of the README and the manual, and checks their links.
//
// The blocks of a page form one package, on which reconcile-gen runs. A block needs no package clause and no
// imports. An HTML comment before it may say more:
//
//	<!-- go: func(live *appsv1.Deployment) error -->  the block is the body of such a function
//	<!-- go: fields -->                               the block is the fields of a selected struct
//	<!-- go: from examples/api/v1/types.go -->        the block is an excerpt of that file; "// ..." skips lines
//	<!-- go: package NAME -->                         the blocks from here on form a package, which later ones know as NAME
//	<!-- go: hidden                                   the lines up to the end of the comment are declarations
package docs

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/project"
)

func pages(t *testing.T, checkout *project.Project) []string {
	t.Helper()
	names, err := fs.Glob(os.DirFS(checkout.Dir), "docs/*.md")
	if err != nil || len(names) == 0 {
		t.Fatalf("found no manual: %v", err)
	}
	return append(names, "README.md")
}

func TestSnippets(t *testing.T) {
	checkout, generator := project.Checkout(t), project.Generator(t)
	for _, page := range pages(t, checkout) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			for _, problem := range check(t, generator, checkout.With(t).Read(page)) {
				t.Errorf("%s: %s", page, problem)
			}
		})
	}
}

func TestBrokenSnippetsAreNoticed(t *testing.T) {
	generator := project.Generator(t)
	for page, want := range map[string]string{
		"\n<!-- go: func(d *appsv1.Deployment) -->\n```go\nd.Spec.Replica = nil\n```\n":  "line 4:8: d.Spec.Replica undefined",
		"\n\n<!-- go: fields -->\n```go\n// +reconcile:mutabel\nA int\n```\n":            "line 5:4: ",
		"<!-- go: from markers/markers.go -->\n```go\npackage markers\ntype Gone\n```\n": `lacks "type Gone"`,
		"<!-- go: skip -->\n": "unknown directive",
	} {
		if got := strings.Join(check(t, generator, page), "\n"); !strings.Contains(got, want) {
			t.Errorf("the page\n%s\ngives %q, want %q", page, got, want)
		}
	}
}

// check returns what is wrong with the snippets of a page.
func check(t *testing.T, generator, page string) []string {
	t.Helper()
	all, err := blocks(page)
	if err != nil {
		return []string{err.Error()}
	}
	var problems []string
	checkout, scratch := project.Checkout(t), project.New(t)
	sources := map[string][]string{}
	for _, b := range all {
		if name, ok := strings.CutPrefix(b.directive, "from "); ok {
			if line, missing := firstMissing(b.code, checkout.Read(name)); missing {
				problems = append(problems, fmt.Sprintf("line %d: %s lacks %q at that point", b.line, name, line))
			}
			continue
		}
		source := b.source(slices.Collect(maps.Keys(sources)))
		sources[b.group] = append(sources[b.group], source)
		scratch.Write(fmt.Sprintf("%s/block%d.go", b.group, b.line), source)
	}
	if len(sources) == 0 {
		return problems
	}
	for group, files := range sources {
		scratch.Write(group+"/zz_generated.deepcopy.go", deepCopies(files))
	}
	return append(problems, compile(scratch, checkout, generator)...)
}

var (
	blockFile = regexp.MustCompile(`[\w-]+/block\d+\.go:`)
	// excused matches what is no fault in a snippet.
	excused = regexp.MustCompile(`^# |declared and not used|imported (as \w+ )?and not used`)
)

// compile generates and builds in scratch, with the dependencies of the checkout.
func compile(scratch, checkout *project.Project, generator string) []string {
	scratch.Env = []string{"GOWORK=" + filepath.Join(scratch.Dir, "go.work")}
	scratch.Write("go.mod", "module "+scratchModule+"\n\ngo 1.26\n")
	scratch.Write("go.work.sum", checkout.Read("go.work.sum"))
	modules := strings.Split(strings.TrimSpace(checkout.Run("go", "list", "-m", "-f", "{{.Dir}}")), "\n")
	scratch.Run("go", append([]string{"work", "init", "."}, modules...)...)

	output, err := scratch.Command(generator, "./...").CombinedOutput()
	if err == nil {
		output, err = scratch.Command("go", "build", "-gcflags=-e", "./...").CombinedOutput()
	}
	if err != nil && len(output) == 0 {
		return []string{err.Error()}
	}
	var problems []string
	for line := range strings.Lines(string(output)) {
		if err != nil && !excused.MatchString(line) {
			problems = append(problems, blockFile.ReplaceAllString(strings.TrimSpace(line), "line "))
		}
	}
	return problems
}
