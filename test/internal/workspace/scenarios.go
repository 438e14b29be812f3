package workspace

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// WriteScenarios writes the input of each scenario that is meant to generate, and returns their patterns.
func (w *Workspace) WriteScenarios(t *testing.T) (patterns []string) {
	files, err := filepath.Glob("../scenarios/testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		// The probes find a field by its JSON name, and so cannot tell several of one name apart.
		ambiguous := filepath.Base(file) == "shape_ambiguous.txtar"
		if ambiguous || slices.ContainsFunc(archive.Files, func(f txtar.File) bool { return f.Name == "errors" }) {
			continue
		}
		name := strings.TrimSuffix(filepath.Base(file), ".txtar")
		for _, f := range archive.Files {
			if filepath.Ext(f.Name) == ".go" && !strings.HasSuffix(f.Name, "_test.go") {
				w.Write(filepath.Join(name, f.Name), string(f.Data))
			}
		}
		patterns = append(patterns, "./"+name+"/...")
	}
	return patterns
}
