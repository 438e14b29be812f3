//go:build slow

// Package corpus generates for every root type of well-known API modules, and checks the result.
// It downloads them, so it runs only under "make corpus".
package corpus

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/project"
)

// corpus has, for each module, the folder of its API packages and the fewest root types that it should have.
var corpus = []struct {
	name, module, version, apis string
	atLeast                     int
	// marshalers says that some types have a JSON form of their own, which costs allocations to compare.
	marshalers bool
}{
	{"kubernetes", "k8s.io/api", "v0.37.2", "", 150, false},
	{"gateway", "sigs.k8s.io/gateway-api", "v1.6.3", "/apis", 10, false},
	{"prometheus", "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring", "v0.95.2", "", 10, false},
	{"clusterapi", "sigs.k8s.io/cluster-api/api", "v1.14.2", "", 30, true},
	{"certmanager", "github.com/cert-manager/cert-manager", "v1.21.3", "/pkg/apis", 6, false},
	{"istio", "istio.io/client-go", "v1.32.0", "/pkg/apis", 30, false},
}

func TestCorpus(t *testing.T) {
	checkout, generator := project.Checkout(t), project.Generator(t)
	for _, c := range corpus {
		t.Run(c.name, func(t *testing.T) {
			p := project.New(t)
			// The module starts from the tests' own, so it may import the checker of the laws.
			p.Write("go.mod", strings.ReplaceAll(checkout.Read("test/go.mod"), "=> ..", "=> "+checkout.Dir))
			p.Write("go.sum", checkout.Read("test/go.sum"))
			if err := os.CopyFS(filepath.Join(p.Dir, "internal/laws"), os.DirFS("../internal/laws")); err != nil {
				t.Fatal(err)
			}
			pattern := c.module + c.apis + "/..."
			p.Run("go", "get", c.module+"@"+c.version)
			p.Env = append(p.Env, "GOFLAGS=-mod=mod -buildvcs=false")

			count := 0
			for line := range strings.Lines(p.Run("go", "list", "-f", "{{.ImportPath}} {{.Dir}}", pattern)) {
				path, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
				if roots := rootTypes(t, dir); len(roots) > 0 {
					count += len(roots)
					selectAll(p, filepath.Join("apis", strings.TrimPrefix(path, c.module)), path, roots, c.marshalers)
				}
			}
			if count < c.atLeast {
				t.Fatalf("found only %d root types", count)
			}
			t.Logf("%d root types", count)

			p.Run(generator, "./apis/...")
			p.Run(generator, "--verify", "./apis/...")
			if unformatted := p.Run("gofmt", "-l", "apis"); unformatted != "" {
				t.Errorf("gofmt would change\n%s", unformatted)
			}
			p.Run("go", "vet", "./apis/...")
			p.Run("go", "test", "./apis/...")
			p.Run(filepath.Join(checkout.Dir, "bin/golangci-lint"), "run", "--allow-parallel-runners", "--tests=false",
				"--config", filepath.Join(checkout.Dir, ".golangci.yml"), "--enable-only=staticcheck,unused", "./apis/...")
		})
	}
}

// selectAll writes a package that selects each root type twice: by an alias, which is mutable and follows the
// built-in rules, and by a declared type, which is frozen. Its test checks the laws for both.
func selectAll(p *project.Project, dir, path string, roots []string, allocates bool) {
	var source, test strings.Builder
	fmt.Fprintf(&source, "package selected\n\nimport api %q //nolint:staticcheck // It may be deprecated.\n", path)
	fmt.Fprintf(&test, "package selected\n\nimport (\n\t\"testing\"\n\n\t%q\n)\n", project.Module+"/test/internal/laws")
	for _, name := range roots {
		fmt.Fprintf(&source, `
// +reconcile:generate
type %[1]s = api.%[1]s //nolint:staticcheck // It may be deprecated.

// +reconcile:generate
type Own%[1]s api.%[1]s //nolint:staticcheck // It may be deprecated.
`, name)
		fmt.Fprintf(&test, `
func Test%[1]s(t *testing.T) {
	laws.Alias(%[1]sEqualSpec, %[1]sMergeInto, %[1]sDiffSpec, %[1]sValidateUpdate).Check(t, laws.Options[%[1]s]{Rounds: 30, Allocates: %[2]t})
	laws.Own[Own%[1]s]().Check(t, laws.Options[Own%[1]s]{Rounds: 30, Allocates: %[2]t})
}
`, name, allocates)
	}
	p.Write(filepath.Join(dir, "selected.go"), source.String())
	p.Write(filepath.Join(dir, "selected_test.go"), test.String())
}

// rootTypes returns the exported structs of a package that have both TypeMeta and ObjectMeta, and the types
// that are declared as such a struct of another API version.
func rootTypes(t *testing.T, dir string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	var roots, redeclared, lists []string
	for _, name := range files {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.TypeSpec)
			if !ok || !spec.Name.IsExported() {
				continue
			}
			switch _, foreign := spec.Type.(*ast.SelectorExpr); {
			case foreign:
				redeclared = append(redeclared, spec.Name.Name)
			case has(spec, "TypeMeta") && has(spec, "ObjectMeta"):
				roots = append(roots, spec.Name.Name)
			case has(spec, "ListMeta"):
				lists = append(lists, spec.Name.Name)
			}
		}
	}
	for _, name := range redeclared {
		if slices.Contains(lists, name+"List") {
			roots = append(roots, name)
		}
	}
	return roots
}

func has(spec *ast.TypeSpec, fieldType string) bool {
	st, ok := spec.Type.(*ast.StructType)
	return ok && slices.ContainsFunc(st.Fields.List, func(f *ast.Field) bool {
		return strings.HasSuffix(types.ExprString(f.Type), "."+fieldType)
	})
}
