package scenarios

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reconcilegen/reconcile-gen/test/internal/project"
)

// module is a scratch module, example.test, with the requirements of the examples.
type module struct{ *project.Project }

func newModule(t *testing.T) *module {
	t.Helper()
	m, checkout := &module{project.New(t)}, project.Checkout(t)
	m.Write("go.mod", strings.Replace(checkout.Read("examples/go.mod"), project.Module+"/examples", "example.test", 1))
	m.Write("go.sum", checkout.Read("examples/go.sum"))
	return m
}

// generate runs the generator in a folder of the module, and returns all that it prints and its exit status.
func (m *module) generate(t *testing.T, dir string, args ...string) (printed string, status int) {
	t.Helper()
	// The deadline is for a generator that hangs, which must not outlive the test.
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, project.Generator(t), args...)
	cmd.Dir = filepath.Join(m.Dir, dir)
	cmd.Env = append(cmd.Environ(), m.Env...)
	out, err := cmd.CombinedOutput()
	if exit := (*exec.ExitError)(nil); err != nil && !errors.As(err, &exit) {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func (m *module) mustGenerate(t *testing.T, args ...string) (printed string) {
	t.Helper()
	printed, status := m.generate(t, ".", args...)
	if status != 0 {
		t.Fatalf("exit status %d\n%s", status, printed)
	}
	return printed
}

const behaviourName = "behaviour_test.go"

var (
	equalMethod   = regexp.MustCompile(`(?m)^func \(\w+ \*([A-Z]\w*)\) EqualSpec\(`)
	equalFunction = regexp.MustCompile(`(?m)^func ([A-Z]\w*)EqualSpec\(`)
	testFunction  = regexp.MustCompile(`(?m)^func (Test\w+)\(`)
)

// checkBehaviour vets the scenarios' output and runs their cases. It links one test program for all.
func (m *module) checkBehaviour(t *testing.T, scenarios []*scenario, patterns []string) {
	m.copyPackage(t, "../internal/laws", "internal/laws")
	m.copyPackage(t, "cases", "scenarios/cases")
	var imports, tests strings.Builder
	for i, s := range scenarios {
		var subjects []string
		output := m.Read(filepath.Join(s.name, outputName))
		for _, match := range equalMethod.FindAllStringSubmatch(output, -1) {
			subjects = append(subjects, fmt.Sprintf("%q: cases.For(laws.Own[p%d.%[1]s]())", match[1], i))
		}
		for _, match := range equalFunction.FindAllStringSubmatch(output, -1) {
			subjects = append(subjects, fmt.Sprintf(
				"%q: cases.For(laws.Alias(%[2]sEqualSpec, %[2]sMergeInto, %[2]sDiffSpec, %[2]sValidateUpdate))",
				match[1], fmt.Sprintf("p%d.%s", i, match[1])))
		}
		table, _ := s.section("cases")
		fmt.Fprintf(&imports, "p%d %q\n", i, "example.test/"+s.name)
		fmt.Fprintf(&tests, "func Test_%s(t *testing.T) {\ncases.Run(t, %q, map[string]cases.Runner{%s})\n",
			s.name, table, strings.Join(subjects, ", "))
		if source, found := s.section(behaviourName); found {
			m.Write(filepath.Join("behaviour", s.name, "behaviour.go"), source)
			fmt.Fprintf(&imports, "b%d %q\n", i, "example.test/behaviour/"+s.name)
			for _, match := range testFunction.FindAllStringSubmatch(source, -1) {
				fmt.Fprintf(&tests, "t.Run(%q, b%d.%[1]s)\n", match[1], i)
			}
		}
		tests.WriteString("}\n")
	}
	m.Write("behaviour/all_test.go", fmt.Sprintf(
		"package behaviour\nimport (\n\"testing\"\n\"example.test/internal/laws\"\n\"example.test/scenarios/cases\"\n%s)\n%s",
		&imports, &tests))

	// Some scenarios have struct tags that vet objects to, on purpose.
	if out, err := m.Command("go", append([]string{"vet", "-structtag=false"}, patterns...)...).CombinedOutput(); err != nil {
		t.Errorf("go vet: %v\n%s", err, out)
	}
	if out, err := m.Command("go", "test", fmt.Sprintf("-race=%t", underRace()), "-vet=off", "./behaviour").CombinedOutput(); err != nil {
		t.Errorf("go test: %v\n%s", err, out)
	}
}

// copyPackage copies a package of the test module, without its tests.
func (m *module) copyPackage(t *testing.T, from, to string) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(from, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(file, "_test.go") {
			m.Write(filepath.Join(to, filepath.Base(file)), strings.ReplaceAll(string(source), project.Module+"/test", "example.test"))
		}
	}
}

func underRace() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
