package embedded

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/templates"
)

const engineFolder = "_src/reconcilegen"

// EnginePath is the import path of Ensure's engine among the templates.
const EnginePath = "github.com/reconcilegen/reconcile-gen/templates/" + engineFolder

// Engine returns the source of Ensure's engine without its tests, by each file's path within it.
func Engine() map[string]string {
	files := map[string]string{}
	for _, pattern := range []string{"/*.go", "/*/*.go"} {
		for _, name := range must(fs.Glob(templates.Source, engineFolder+pattern)) {
			if !strings.HasSuffix(name, "_test.go") {
				files[strings.TrimPrefix(name, engineFolder+"/")] = read(name)
			}
		}
	}
	return files
}

// Lifecycle is a variable that tells Ensure about one built-in kind.
type Lifecycle struct {
	Name string
	// HoldsData repeats the field of that name, on which it depends what Prune does with the kind.
	HoldsData bool
}

// lifecycle reads a declaration of the form "var name = reconcilegen.Lifecycle[*corev1.Kind]{...}", and returns the
// kind's import path and name, joined by a dot.
func lifecycle(d *Decl) (kind string, l Lifecycle, ok bool) {
	names := slices.DeleteFunc(slices.Clone(d.Pieces), func(p Piece) bool { return p.Path == "" })
	if len(names) != 2 || names[0].Path != EnginePath || names[0].Text != "Lifecycle" {
		return "", l, false
	}
	return names[1].Path + "." + names[1].Text, Lifecycle{Name: d.Names[0], HoldsData: slices.Contains(d.Idents, "HoldsData")}, true
}
