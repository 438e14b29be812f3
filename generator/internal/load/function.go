package load

import (
	"bytes"
	"cmp"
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

// Function is the source of a function that a marker names, or of one that is called from there. It is not type-checked.
type Function struct {
	Decl *ast.FuncDecl
	// Pkg is the package of the former.
	Pkg *types.Package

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
	return f.prog.Const(f.Pkg, cmp.Or(pkgPath, f.file.owner.ID), name)
}

// Library reports whether the function is in a versioned dependency.
func (f *Function) Library() bool { return f.file.owner.library() }

// Find returns a function, or a method of the named type, in the package with the given path, or in the function's own if
// that is empty. It returns nil for the standard library, whose source differs from one machine to the next.
func (f *Function) Find(pkgPath, receiver, name string) *Function {
	s := f.prog.sources[cmp.Or(pkgPath, f.file.owner.ID)]
	if s == nil || s.Module == nil {
		return nil
	}
	among := func(files []*file) *Function {
		for _, file := range files {
			for _, d := range file.decls {
				if decl, ok := d.node.(*ast.FuncDecl); ok && d.receiver == receiver && decl.Name.Name == name {
					return &Function{Decl: decl, Pkg: f.Pkg, prog: f.prog, file: file}
				}
			}
		}
		return nil
	}
	f.prog.parse(s)
	if found := among(s.files); found != nil {
		return found
	}
	return among(f.prog.skippedFiles(s, name))
}

// skippedFiles parses those of a library's files that have a word in them, and were left out since they declare no type.
func (p *Program) skippedFiles(s *source, word string) []*file {
	if files, known := s.skipped[word]; known {
		return files
	}
	var files []*file
	for _, name := range slices.Sorted(slices.Values(s.GoFiles)) {
		if IsOutput(filepath.Base(name)) || slices.ContainsFunc(s.files, func(f *file) bool { return f.tokens.Name() == name }) {
			continue
		}
		r := &reading{owner: s, name: name}
		if r.read(); bytes.Contains(r.text, []byte(word)) {
			r.parse(p.Fset, false)
		}
		if r.problems == nil && r.file != nil { // a function that cannot be read is one that is not found
			files = append(files, r.file)
		}
	}
	s.skipped[word] = files
	return files
}

// Scalar returns a stand-in for a type that the function spells, if that is a bool, a number or a string. It has the
// type's name and what that is made of, and no methods.
func (f *Function) Scalar(typ ast.Expr) types.Type {
	if params := f.Decl.Type.TypeParams; params != nil {
		for _, param := range params.List {
			if slices.ContainsFunc(param.Names, func(name *ast.Ident) bool { return name.Name == types.ExprString(typ) }) {
				return nil
			}
		}
	}
	return f.prog.scalar(f.file, typ, map[*decl]bool{})
}

func (p *Program) scalar(in *file, typ ast.Expr, seen map[*decl]bool) types.Type {
	s, name := in.owner, ""
	switch typ := ast.Unparen(typ).(type) {
	case *ast.Ident:
		if predeclared, ok := types.Universe.Lookup(typ.Name).(*types.TypeName); ok && s.decls[typ.Name] == nil {
			if basic, ok := predeclared.Type().(*types.Basic); ok {
				return basic
			}
		}
		name = typ.Name
	case *ast.SelectorExpr:
		if imported := p.imported(in, types.ExprString(typ.X)); imported != nil {
			s, name = imported[0], typ.Sel.Name
			p.parse(s)
		}
	}
	d := s.decls[name]
	if d == nil || d.typeSpec == nil || seen[d] {
		return nil
	}
	seen[d] = true
	base := p.scalar(d.file, d.typeSpec.Type, seen)
	if base == nil || d.typeSpec.Assign.IsValid() {
		return base
	}
	return types.NewNamed(types.NewTypeName(token.NoPos, types.NewPackage(s.ID, s.Name), name, nil), base.Underlying(), nil)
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
