package load

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Function is the source of a function that a marker names. Its body is not type-checked.
type Function struct {
	Decl *ast.FuncDecl
	Pkg  *types.Package

	prog *Program
	file *file
}

// Source returns that of a function that Func has found.
func (p *Program) Source(pkg *types.Package, name string) *Function {
	d := p.sources[pkg.Path()].decls[name]
	return &Function{Decl: d.node.(*ast.FuncDecl), Pkg: pkg, prog: p, file: d.file}
}

// Position returns where a part of the function is.
func (f *Function) Position(node ast.Node) token.Position { return f.prog.Fset.Position(node.Pos()) }

// Import returns the path of the package that the function's file imports under a name, or "".
func (f *Function) Import(name string) string {
	for _, spec := range f.file.syntax.Imports {
		if f.file.owner.importName(spec) == name {
			return importPath(spec)
		}
	}
	return ""
}

// Declares reports whether the function's package declares a name.
func (f *Function) Declares(name string) bool { return f.file.owner.decls[name] != nil }

// Const returns the value of a constant in the package with the given path, or in the function's own if that is empty.
func (f *Function) Const(pkgPath, name string) (constant.Value, bool) {
	return f.prog.Const(f.Pkg, pkgPath, name)
}

// PackageTags returns the comment lines in a package's files that start with a plus sign. As in controller-gen,
// one that is about the package may stand anywhere, also in a file that declares no type.
func (p *Program) PackageTags(pkg *types.Package) (tags []string) {
	for _, name := range slices.Sorted(slices.Values(p.sources[pkg.Path()].GoFiles)) {
		text, err := os.ReadFile(name)
		if err != nil || IsOutput(filepath.Base(name)) { // parse has reported the error
			continue
		}
		syntax, _ := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
		for _, group := range syntax.Comments {
			for _, c := range group.List {
				if line := strings.TrimSpace(strings.TrimPrefix(c.Text, "//")); strings.HasPrefix(line, "+") {
					tags = append(tags, line)
				}
			}
		}
	}
	return tags
}
