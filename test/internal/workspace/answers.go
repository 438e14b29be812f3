package workspace

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// overlay replaces source files for one build, so that a test can decide what conditions and derived defaults
// return. Such a function first looks its name up in the variable Answers, which its package gains.
type overlay struct {
	w       *Workspace
	Replace map[string]string
}

func (o *overlay) put(path, source string) {
	name := fmt.Sprintf("_overlay/%d.go", len(o.Replace))
	o.w.Write(name, source)
	o.Replace[path] = filepath.Join(o.w.Dir, name)
}

// addAnswers changes the named functions of the package in dir, and reports whether it has any.
func (o *overlay) addAnswers(t *testing.T, dir string, names []string) (found bool) {
	var pkg string
	for _, path := range goFiles(t, dir) {
		original, positions := read(t, path), token.NewFileSet()
		file, err := parser.ParseFile(positions, path, original, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		offset := func(pos token.Pos) int { return positions.Position(pos).Offset }
		source := original
		for _, decl := range slices.Backward(file.Decls) {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Recv == nil && slices.Contains(names, f.Name.Name) {
				result, start := f.Type.Results.List[0].Type, offset(f.Body.Lbrace)+1
				source = fmt.Sprintf("%s if answer, ok := Answers[%q].(%s); ok { return answer }; %s",
					source[:start], f.Name.Name, original[offset(result.Pos()):offset(result.End())], source[start:])
			}
		}
		if source != original {
			pkg = file.Name.Name
			o.put(path, source)
		}
	}
	if pkg != "" {
		o.put(filepath.Join(dir, "answers.go"), "package "+pkg+"\n\nvar Answers map[string]any\n")
	}
	return pkg != ""
}

// flag returns the argument that makes the go command use the overlay.
func (o *overlay) flag(t *testing.T) string {
	document, err := json.Marshal(o)
	if err != nil {
		t.Fatal(err)
	}
	o.w.Write("_overlay/overlay.json", string(document))
	return "-overlay=" + filepath.Join(o.w.Dir, "_overlay/overlay.json")
}

func goFiles(t *testing.T, dir string) []string {
	files, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
