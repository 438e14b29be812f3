package emit

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/generator/internal/embedded"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
)

// The emitters and the built-in rules name templates in strings, where the compiler cannot follow.

// engineFields are the fields in which Ensurer and Children hold the engine's values.
var engineFields = []string{"zzEngine", "zzPass"}

func TestTemplatesDeclareEachNameOnce(t *testing.T) {
	index := embedded.Load()
	for _, d := range index.Decls {
		for _, name := range d.Names {
			if d.Receiver == "" && name != "_" && index.ByName[name] != d {
				t.Errorf("%s is declared twice", name)
			}
			if d.Receiver == "" && !token.IsExported(name) && !strings.HasPrefix(name, "zz") {
				t.Errorf("%s does not start with zz", name)
			}
		}
		for _, name := range d.Idents {
			if strings.HasPrefix(name, "zz") && index.ByName[name] == nil && !slices.Contains(engineFields, name) && details[name] == "" {
				t.Errorf("%s uses %s, which no template declares", d.Names[0], name)
			}
		}
	}
}

func TestEveryTemplateThatAnEmitterNamesExists(t *testing.T) {
	index := embedded.Load()
	exists := func(name string) bool {
		return slices.ContainsFunc(index.Decls, func(d *embedded.Decl) bool { return slices.Contains(d.Names, name) })
	}
	// The emitters declare these themselves.
	others := []string{"zzLayouts", "zzKindOf", "zzStatusKindOf", "zzChildAliases"}
	named := regexp.MustCompile(`\b(zz[A-Z]\w*)|(?:errs|\bd|\$|^")\.([a-z]\w+)`)
	count := 0
	for pos, literal := range stringLiterals(t) {
		for _, match := range named.FindAllStringSubmatch(literal, -1) {
			if name := match[1] + match[2]; !exists(name) && details[name] == "" && !slices.Contains(others, name) && !slices.Contains(engineFields, name) {
				t.Errorf("%s: no template declares %s", pos, name)
			}
			count++
		}
	}
	if count < 100 {
		t.Errorf("only %d names were found", count)
	}
}

func TestTemplatesNeedNoReflectionAndNoRuntime(t *testing.T) {
	for name, source := range Engine("example.test/engine") {
		if found := regexp.MustCompile(`"(reflect|unsafe|github.com/[^"]*)"`).Find(source); found != nil {
			t.Errorf("%s imports %s", name, found)
		}
	}
	for _, d := range embedded.Load().Decls {
		for _, piece := range d.Pieces {
			if piece.Path == "reflect" || piece.Path == "unsafe" || strings.Contains(piece.Path, "reconcile-gen") && !strings.HasPrefix(piece.Path, embedded.EnginePath) {
				t.Errorf("%s imports %s", d.Names[0], piece.Path)
			}
		}
	}
}

func TestEveryFunctionThatARuleNamesExists(t *testing.T) {
	index := embedded.Load()
	for _, alias := range index.Aliases {
		for _, line := range alias.Markers {
			m, err := marker.Builtin.Parse(line.Text)
			if err != nil {
				t.Fatalf("%s: %v", line.Pos, err)
			}
			for arg, name := range m.Args {
				if arg != marker.PartOfArg && index.ByName[name] == nil {
					t.Errorf("%s: no template declares %s", line.Pos, name)
				}
			}
		}
	}
}

// TestEveryTemplateCanBeReached stands in for the linter, to which all templates look unused.
func TestEveryTemplateCanBeReached(t *testing.T) {
	index := embedded.Load()
	texts := slices.Collect(maps.Values(stringLiterals(t)))
	for _, alias := range index.Aliases {
		for _, line := range alias.Markers {
			texts = append(texts, line.Text)
		}
	}
	for _, lifecycle := range index.Lifecycles {
		texts = append(texts, lifecycle.Name)
	}
	mentioned := map[string]bool{}
	for _, word := range regexp.MustCompile(`\w+`).FindAllString(strings.Join(texts, " "), -1) {
		mentioned[word] = true
	}
	for name := range index.ByName {
		mentioned[name] = mentioned[name] || token.IsExported(name) // these come with the Ensurer
	}
	maps.DeleteFunc(mentioned, func(_ string, is bool) bool { return !is })
	reached := reachable(mentioned, slices.Collect(maps.Keys(mentioned)))
	for _, d := range index.Decls {
		if len(d.Names) > 0 && d.Names[0] != "_" && !reached[d] {
			t.Errorf("no emitter or rule leads to %s", strings.TrimPrefix(d.Receiver+"."+d.Names[0], "."))
		}
	}
}

// TestEnsureComesWithAllOfItsAPI catches an option that the emitter forgets to ask for.
func TestEnsureComesWithAllOfItsAPI(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "../../../examples/operator/controller/zz_generated.reconcile_support.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	emitted := map[string]bool{}
	for node := range ast.Preorder(file) {
		if id, ok := node.(*ast.Ident); ok {
			emitted[id.Name] = true
		}
	}
	for _, d := range embedded.Load().Decls {
		for _, name := range d.Names {
			if strings.HasPrefix(d.File, "api/") && token.IsExported(name) && !emitted[name] {
				t.Errorf("the example controller lacks %s", name)
			}
		}
	}
}

func stringLiterals(t *testing.T) map[token.Position]string {
	t.Helper()
	names, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	literals, fset := map[token.Position]string{}, token.NewFileSet()
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(fset, name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				literals[fset.Position(literal.Pos())] = literal.Value
			}
		}
	}
	return literals
}
