package load

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"slices"
	"strings"
)

// Declared returns the right-hand side of a type's declaration as it is written: B for "type A B".
// It returns nil for a type without source, such as a predeclared one.
func (p *Program) Declared(obj *types.TypeName) types.Type {
	f, at := p.definition(obj)
	if f == nil {
		return nil
	}
	return p.checked.declared[at.typ].Type
}

// TypeError says why the type of a field or a type declaration is invalid. It is empty if the type is valid,
// whatever the state of the fields of a struct within it.
func (p *Program) TypeError(obj types.Object) string {
	f, at := p.definition(obj)
	if f == nil || !invalid(obj.Type(), map[*types.Named]bool{}) {
		return ""
	}
	if why := p.cause(f, obj.Pos(), at.typ, map[*decl]bool{}); why != "" {
		return why
	}
	return "invalid type " + types.ExprString(at.typ)
}

func invalid(t types.Type, seen map[*types.Named]bool) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		for arg := range named.TypeArgs().Types() {
			if invalid(arg, seen) {
				return true
			}
		}
		// A generic type can have endlessly many instances, but they share one declaration.
		if seen[named.Origin()] {
			return false
		}
		seen[named.Origin()] = true
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() == types.Invalid
	case *types.Map:
		return invalid(u.Key(), seen) || invalid(u.Elem(), seen)
	case interface{ Elem() types.Type }:
		return invalid(u.Elem(), seen)
	}
	return false
}

// cause looks for the error behind an invalid type: in its own text, in its imports, and then in the
// declarations that it names.
func (p *Program) cause(f *file, start token.Pos, typ ast.Expr, seen map[*decl]bool) string {
	var named []reference
	p.references(f, typ, func(ref reference) { named = append(named, ref) })
	for _, ref := range named {
		if why := ref.pkg.listError(); why != "" {
			return fmt.Sprintf("cannot import %q: %s", ref.pkg.ID, why)
		}
	}
	for _, err := range p.checked.errors {
		if min(start, typ.Pos()) <= err.Pos && err.Pos < typ.End() {
			message, _, _ := strings.Cut(err.Msg, "\n")
			return message
		}
	}
	for _, spec := range f.syntax.Imports {
		used := slices.Contains(named, reference{f.owner, f.owner.importName(spec)})
		if why := p.importError(f.owner, importPath(spec)); used && why != "" {
			return fmt.Sprintf("cannot import %q: %s", importPath(spec), why)
		}
	}
	for _, ref := range named {
		d := ref.pkg.decls[ref.name]
		if d == nil || d.typeSpec == nil || seen[d] {
			continue
		}
		seen[d] = true
		if why := p.cause(d.file, d.typeSpec.Pos(), d.typeSpec.Type, seen); why != "" {
			return why
		}
	}
	return ""
}

// Const returns the value of a constant in the package with the given path, or in from if the path is empty.
func (p *Program) Const(from *types.Package, pkgPath, name string) (constant.Value, bool) {
	if pkgPath == "" {
		pkgPath = from.Path()
	}
	if p.sources[pkgPath] == nil && isImportPath(pkgPath) {
		// A comment may name a package that no file imports.
		if _, err := p.list([]string{pkgPath}); err != nil {
			return nil, false
		}
	}
	s := p.sources[pkgPath]
	if s == nil {
		return nil, false
	}
	// A value does not depend on the identity of types, so it can come from a small universe of its own.
	u := newUniverse(p)
	u.wanted = []reference{{s, name}}
	u.follow()
	c, ok := u.check(s).Scope().Lookup(name).(*types.Const)
	if !ok || c.Val().Kind() == constant.Unknown {
		return nil, false
	}
	return c.Val(), true
}

// isImportPath keeps the text of a comment from reaching the go command as a flag, a query or a wildcard.
func isImportPath(path string) bool {
	return !strings.ContainsAny(path, "=@ ") && !strings.Contains(path, "..") && !strings.ContainsAny(path[:1], "-./")
}

// Func returns the package-level function of that name, if a marker on a reached type of the package names it.
func (p *Program) Func(pkg *types.Package, name string) *types.Func {
	fn, _ := pkg.Scope().Lookup(name).(*types.Func)
	return fn
}

// FuncDoc returns the doc comment of a function that Func has found.
func (p *Program) FuncDoc(fn *types.Func) string {
	return p.sources[fn.Pkg().Path()].decls[fn.Name()].node.(*ast.FuncDecl).Doc.Text()
}

// Library reports whether a package is in the standard library or in a versioned dependency, vendored or not.
func (p *Program) Library(pkg *types.Package) bool {
	if pkg == nil {
		return true // predeclared
	}
	s := p.sources[pkg.Path()]
	return s == nil || s.library()
}

// HasDeepCopyInto reports whether func (*T) DeepCopyInto(*T) is declared in a library, or by hand.
// The answer is the same before and after controller-gen has run on the user's packages.
func (p *Program) HasDeepCopyInto(t *types.Named) bool {
	if t.Obj().Pkg() == nil {
		return false
	}
	s := p.sources[t.Obj().Pkg().Path()]
	for method := range t.Methods() {
		if method.Name() != deepCopyInto {
			continue
		}
		sig, pointer := method.Signature(), types.NewPointer(t)
		return sig.Params().Len() == 1 && sig.Results().Len() == 0 &&
			types.Identical(sig.Recv().Type(), pointer) && types.Identical(sig.Params().At(0).Type(), pointer) &&
			(s.library() || !ast.IsGenerated(p.files[p.Fset.File(method.Pos())].syntax))
	}
	return s.library() && p.DeclaresMethod(t, deepCopyInto)
}

// DeclaresMethod reports whether a type has one of the scanned methods of its own, be it in a file that was not
// parsed or that BuildTag hides.
func (p *Program) DeclaresMethod(t *types.Named, method string) bool {
	s := p.sources[t.Obj().Pkg().Path()]
	if s.scanned == nil {
		p.scan(s)
	}
	return s.scanned[t.Obj().Name()+"."+method]
}

func (p *Program) scan(s *source) {
	s.scanned = map[string]bool{}
	for _, name := range slices.Concat(s.GoFiles, s.IgnoredFiles) {
		if strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, ".pb.go") {
			continue
		}
		text, err := os.ReadFile(name)
		if err != nil {
			p.Problems.Addf(token.Position{Filename: name}, "%v", err)
		}
		if slices.Contains(s.GoFiles, name) || hiddenByTag(text) {
			scanMethods(text, s.scanned)
		}
	}
}
