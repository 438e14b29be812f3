// Package scenarios runs the generator as a user would, on the one-file scenarios in testdata.
//
// A scenario is a txtar archive. Its comment says what it shows. Its files are the input, in a package
// example.test/NAME, except for these:
//
//	errors              what the run must print as it fails
//	notices             what the run must print as it succeeds
//	golden              what it must write to zz_generated.reconcile.go
//	golden support      the same for zz_generated.reconcile_support.go
//	tables              the rules that the doc comments in the first of those list
//	explain ARGUMENTS   what the explain command must print
//	cases               how the output must behave, in the form that package cases describes
//	behaviour_test.go   the same as Go tests, in a package of their own
//
// Output is always compiled and vetted, and every selected type goes through the law checker.
// "go test -update" rewrites errors, notices, golden, tables and explain where they stand.
package scenarios

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scenarios")

const (
	outputName  = "zz_generated.reconcile.go"
	supportName = "zz_generated.reconcile_support.go"
)

type scenario struct {
	name, file string
	archive    *txtar.Archive
}

func TestScenarios(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	m := newModule(t)
	var generated []*scenario
	for _, file := range files {
		s := readScenario(t, file)
		t.Run(s.name, func(t *testing.T) {
			if s.run(t, m) {
				generated = append(generated, s)
			}
		})
	}
	if len(generated) == 0 {
		return
	}
	var patterns []string
	for _, s := range generated {
		patterns = append(patterns, "./"+s.name+"/...")
	}

	// One run over all scenarios, in another folder, must agree with the single runs.
	moved := newModule(t)
	for _, s := range generated {
		if err := os.CopyFS(filepath.Join(moved.Dir, s.name), os.DirFS(filepath.Join(m.Dir, s.name))); err != nil {
			t.Fatal(err)
		}
	}
	moved.Env = append(moved.Env, "GOMAXPROCS=1", "TZ=Asia/Tokyo", "LC_ALL=tr_TR.UTF-8")
	if out, status := moved.generate(t, ".", append([]string{"--verify"}, patterns...)...); status != 0 {
		t.Errorf("the output is not reproducible:\n%s", out)
	}

	m.checkBehaviour(t, generated, patterns)
}

func readScenario(t *testing.T, file string) *scenario {
	t.Helper()
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return &scenario{name: strings.TrimSuffix(filepath.Base(file), ".txtar"), file: file, archive: archive}
}

func (s *scenario) section(name string) (content string, found bool) {
	for _, f := range s.archive.Files {
		if f.Name == name {
			return string(f.Data), true
		}
	}
	return "", false
}

// run generates, compares what the scenario expects, and reports whether there is output to compile.
func (s *scenario) run(t *testing.T, m *module) bool {
	p := m.With(t)
	for _, f := range s.archive.Files {
		if filepath.Ext(f.Name) == ".go" && f.Name != behaviourName {
			p.Write(filepath.Join(s.name, f.Name), string(f.Data))
		}
	}
	printed, status := m.generate(t, s.name, "./...")
	output, err := os.ReadFile(filepath.Join(m.Dir, s.name, outputName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}

	if _, bad := s.section("errors"); bad {
		if status != 1 {
			t.Fatalf("exit status %d, want 1\n%s", status, printed)
		}
		if before, _ := s.section(outputName); string(output) != before {
			t.Errorf("a run that failed changed %s", outputName)
		}
		s.expect(t, "errors", printed)
		return false
	}
	if status != 0 {
		t.Fatalf("exit status %d\n%s", status, printed)
	}
	s.expect(t, "notices", printed)
	for _, f := range s.archive.Files {
		switch args := strings.Fields(f.Name); {
		case f.Name == "golden":
			s.expect(t, f.Name, string(output))
		case f.Name == "golden support":
			s.expect(t, f.Name, p.Read(filepath.Join(s.name, supportName)))
		case f.Name == "tables":
			s.expect(t, f.Name, tables(string(output)))
		case args[0] == "explain":
			printed, _ := m.generate(t, s.name, args...)
			s.expect(t, f.Name, printed)
		}
	}
	return true
}

var docTable = regexp.MustCompile(`(?m)^// (\w+) .*\n//\n((?://\t.*\n)+)`)

// tables returns each table of rules in the doc comments, below the name of its function.
func tables(source string) string {
	var out strings.Builder
	for _, match := range docTable.FindAllStringSubmatch(source, -1) {
		out.WriteString(match[1] + "\n" + strings.ReplaceAll(match[2], "//\t", "\t"))
	}
	return out.String()
}

// expect compares text with a section. One that is left out stands for no text.
func (s *scenario) expect(t *testing.T, name, got string) {
	t.Helper()
	want, found := s.section(name)
	if got == want {
		return
	}
	if !*update || !found {
		t.Errorf("%s (-want +got):\n%s", name, cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n")))
		return
	}
	for i, f := range s.archive.Files {
		if f.Name == name {
			s.archive.Files[i].Data = []byte(got)
		}
	}
	if err := os.WriteFile(s.file, txtar.Format(s.archive), 0o666); err != nil {
		t.Fatal(err)
	}
}
