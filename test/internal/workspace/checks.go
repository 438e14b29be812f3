package workspace

import (
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/claims"
	"github.com/reconcilegen/reconcile-gen/test/internal/project"
)

// program is the source of a test that calls generated code.
type program struct{ imports, body strings.Builder }

// use imports a package under a name.
func (p *program) use(name, path string) { fmt.Fprintf(&p.imports, "%s %q\n", name, path) }

func (p *program) subtest(pkg Package, typ Type, code string) {
	fmt.Fprintf(&p.body, "t.Run(%q, func(t *testing.T) { %s })\n", path.Base(pkg.Path)+"."+typ.Name, code)
}

func (w *Workspace) run(t *testing.T, p *program, flags ...string) {
	t.Helper()
	p.use("laws", project.Module+"/test/internal/laws")
	w.Check(t, fmt.Sprintf("package checks\nimport (\n\"testing\"\n%s)\nfunc Test(t *testing.T) {\n%s}\n", &p.imports, &p.body), flags...)
}

// Check runs the source of a test, which may import the scratch module's packages and this repository's internal ones.
func (w *Workspace) Check(t *testing.T, source string, flags ...string) {
	t.Helper()
	w.Write("checks/checks_test.go", source)
	// The program itself runs little code, and is compiled much faster without optimising.
	args := []string{"test", "./checks", "-count=1", "-timeout=20m", "-vet=off", "-gcflags=-N -l"}
	if out, err := w.Command("go", append(args, flags...)...).CombinedOutput(); err != nil {
		t.Errorf("go test: %v\n%s", err, out)
	}
}

// CheckLaws puts each selected type of a package through the law checker.
func (w *Workspace) CheckLaws(t *testing.T, pkg Package) {
	t.Helper()
	var p program
	p.use("p", pkg.Path)
	for _, typ := range pkg.Types {
		p.subtest(pkg, typ, fmt.Sprintf("%s.Check(t, laws.Options[p.%s]{Words: []string{\"c\", \"c\"}, Numbers: []int64{3, 3}})", typ.subject("p"), typ.Name))
	}
	w.run(t, &p)
}

var (
	whenArgument = regexp.MustCompile(`when: "(\w+)"`)
	// functionName finds every word of explain that may name a function.
	functionName = regexp.MustCompile(`\b(?:when|and|default from|for which)(?: not)? (\w+)`)
)

func submatches(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// CheckClaims runs explain for each selected type of the packages, and holds what it says against behaviour.
// The packages must include those that declare their conditions.
func (w *Workspace) CheckClaims(t *testing.T, packages []Package) (tally claims.Tally) {
	t.Helper()
	var p program
	p.use("claims", project.Module+"/test/internal/claims")
	var functions []string
	var checks program
	for i, pkg := range packages {
		var conditions []string
		for _, file := range goFiles(t, pkg.Dir) {
			conditions = append(conditions, submatches(whenArgument, read(t, file))...)
		}
		functions = append(functions, conditions...)
		for _, typ := range pkg.Types {
			text := w.Run(w.Generator, "explain", pkg.Dir, typ.Name)
			functions = append(functions, submatches(functionName, text)...)
			checks.subtest(pkg, typ, fmt.Sprintf("claims.Check(t, %s, claims.Explained{Name: %q, Text: %q, Comment: %q, OtherComments: %q, "+
				"Own: %q, Conditions: %#v, Answers: answers}, tally)", typ.subject(fmt.Sprint("p", i)), typ.Name, text,
				typ.comment(t, pkg, "ValidateUpdate"), typ.comment(t, pkg, "EqualSpec")+typ.comment(t, pkg, "DiffSpec"), pkg.Module, conditions))
		}
	}
	p.body.WriteString("answers, tally := map[string]any{}, claims.Tally{}\n")
	o := &overlay{w: w, Replace: map[string]string{}}
	for i, pkg := range packages {
		answers := o.addAnswers(t, pkg.Dir, functions)
		if answers {
			fmt.Fprintf(&p.body, "p%d.Answers = answers\n", i)
		}
		if answers || len(pkg.Types) > 0 {
			p.use(fmt.Sprint("p", i), pkg.Path)
		}
	}
	p.body.WriteString(checks.body.String() + `if err := tally.Save("tally.json"); err != nil { t.Error(err) }`)
	w.run(t, &p, o.flag(t), Unoptimised)
	if err := json.Unmarshal([]byte(read(t, filepath.Join(w.Dir, "checks/tally.json"))), &tally); err != nil {
		t.Fatal(err)
	}
	return tally
}
