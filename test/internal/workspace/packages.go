package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Package is a package and its selected types.
type Package struct {
	Module, Path, Dir string
	Types             []Type
}

// Type is a selected type with exported functions.
type Type struct {
	Name  string
	Alias bool
}

// subject returns Go code for the type's laws.Subject, given the name under which its package is imported.
func (typ Type) subject(pkg string) string {
	if typ.Alias {
		return fmt.Sprintf("laws.Alias(%[1]sEqualSpec, %[1]sMergeInto, %[1]sDiffSpec, %[1]sValidateUpdate)", pkg+"."+typ.Name)
	}
	return fmt.Sprintf("laws.Own[%s.%s]()", pkg, typ.Name)
}

// comment returns the doc comment of one of the type's functions.
func (typ Type) comment(t *testing.T, pkg Package, function string) string {
	head := `\(\w+ \*` + typ.Name + `\) ` + function
	if typ.Alias {
		head = typ.Name + function
	}
	return regexp.MustCompile(`(?m)(?:^//.*\n)+func ` + head + `\(`).FindString(read(t, filepath.Join(pkg.Dir, "zz_generated.reconcile.go")))
}

var equalSpec = regexp.MustCompile(`(?m)^func (?:\(\w+ \*([A-Z]\w*)\) |([A-Z]\w*))EqualSpec\(`)

// Packages returns the packages that patterns name, less those of a generated engine.
func (w *Workspace) Packages(t *testing.T, patterns ...string) (packages []Package) {
	t.Helper()
	for line := range strings.Lines(w.Run("go", append([]string{"list", "-f", "{{.Module.Path}} {{.ImportPath}} {{.Dir}}"}, patterns...)...)) {
		words := strings.SplitN(strings.TrimSpace(line), " ", 3)
		pkg := Package{Module: words[0], Path: words[1], Dir: words[2]}
		if strings.Contains(pkg.Path, "/internal/reconcilegen") {
			continue
		}
		// The exported functions are in this file, whatever others there are.
		source, err := os.ReadFile(filepath.Join(pkg.Dir, "zz_generated.reconcile.go"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Fatal(err)
		}
		for _, match := range equalSpec.FindAllStringSubmatch(string(source), -1) {
			pkg.Types = append(pkg.Types, Type{Name: match[1] + match[2], Alias: match[2] != ""})
		}
		packages = append(packages, pkg)
	}
	return packages
}
