package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"
)

// universe is a set of declarations, closed under the names that they use, and their types.
type universe struct {
	prog *Program
	// followed has the declarations to check, and says whether the names in each have been followed.
	followed map[*decl]bool
	// wanted are the names that have yet to be looked up.
	wanted   []reference
	packages map[*source]*types.Package
	declared map[ast.Expr]types.TypeAndValue
	errors   []types.Error
}

type reference struct {
	pkg  *source
	name string
}

func newUniverse(prog *Program) *universe {
	return &universe{
		prog:     prog,
		followed: map[*decl]bool{},
		packages: map[*source]*types.Package{},
		declared: map[ast.Expr]types.TypeAndValue{},
	}
}

// addMarked declares all types of a package, and follows those that a marker may concern. A controller's own
// struct, say, would lead to half of client-go.
func (u *universe) addMarked(s *source) {
	all := slices.ContainsFunc(s.files, func(f *file) bool { return f.hasMarker(f.syntax.FileStart, f.syntax.Package) })
	for _, f := range s.files {
		for _, d := range f.decls {
			if d.typeSpec == nil {
				continue
			}
			if _, known := u.followed[d]; !known {
				u.followed[d] = false
			}
			if all || d.hasMarker() {
				u.add(d)
			}
		}
	}
}

// follow looks up the wanted names, a wave at a time so that the packages of a wave are parsed together.
func (u *universe) follow() {
	for len(u.wanted) > 0 {
		wave := u.wanted
		u.wanted = nil
		sources := make([]*source, len(wave))
		for i, ref := range wave {
			sources[i] = ref.pkg
		}
		u.prog.parse(sources...)
		for _, ref := range wave {
			if d := ref.pkg.decls[ref.name]; d != nil {
				u.add(d)
			}
		}
	}
}

func (u *universe) add(d *decl) {
	if u.followed[d] {
		return
	}
	u.followed[d] = true
	u.want(d.file, d.node)
	if d.typeSpec == nil {
		return
	}
	s := d.file.owner
	for _, method := range s.methods[d.typeSpec.Name.Name] {
		if name := method.names[0].Name; name == deepCopyInto || slices.Contains(wireMethods, name) {
			u.add(method)
		}
	}
	if _, ok := d.typeSpec.Type.(*ast.InterfaceType); ok && strings.HasPrefix(d.typeSpec.Name.Name, "is") {
		u.addArms(s, d.typeSpec.Name.Name)
	}
	if d.file.marked {
		u.wantCallbacks(d)
	}
}

// addArms adds the types that a protobuf one-of may hold. Each has a method that is named after its interface.
func (u *universe) addArms(s *source, oneof string) {
	for receiver, methods := range s.methods {
		for _, method := range methods {
			if method.names[0].Name == oneof && s.decls[receiver] != nil {
				u.add(s.decls[receiver])
				u.add(method)
			}
		}
	}
}

var identifier = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

// wantCallbacks wants each function whose name is a word in one of a type's markers.
func (u *universe) wantCallbacks(d *decl) {
	s := d.file.owner
	from, to := d.extent()
	for _, c := range d.file.linesBetween(from, to) {
		if !strings.Contains(c.Text, "(") || !looksLikeMarker(c.Text) {
			continue
		}
		for _, word := range identifier.FindAllString(c.Text, -1) {
			if callback := s.decls[word]; callback != nil {
				if _, ok := callback.node.(*ast.FuncDecl); ok {
					u.add(callback)
				}
			}
		}
	}
}

// want notes every name that node uses outside function bodies.
func (u *universe) want(f *file, node ast.Node) {
	u.prog.references(f, node, func(ref reference) {
		if !ref.pkg.parsed || ref.pkg.decls[ref.name] != nil {
			u.wanted = append(u.wanted, ref)
		}
	})
}

// references calls found for each package in which a name in node may be declared.
func (p *Program) references(f *file, node ast.Node, found func(reference)) {
	ast.Inspect(node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt, *ast.CommentGroup:
			return false
		case *ast.Field:
			p.references(f, n.Type, found)
			return false
		case *ast.FuncDecl:
			p.references(f, n.Type, found)
			return false
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok {
				for _, s := range p.imported(f, x.Name) {
					found(reference{s, n.Sel.Name})
				}
			}
			p.references(f, n.X, found)
			return false
		case *ast.Ident:
			found(reference{f.owner, n.Name})
			if token.IsExported(n.Name) && f.owner.decls[n.Name] == nil {
				for _, s := range p.imported(f, ".") {
					found(reference{s, n.Name})
				}
			}
		}
		return true
	})
}

// imported returns the packages that a file imports under a name. Only "." can have several.
func (p *Program) imported(f *file, name string) []*source {
	var sources []*source
	for _, spec := range f.syntax.Imports {
		if f.owner.importName(spec) != name {
			continue
		}
		if listed := f.owner.Imports[importPath(spec)]; listed != nil {
			sources = append(sources, p.sources[listed.ID])
		}
	}
	return sources
}

// importName returns the name that an import declares. For a package that was not listed, it is a guess.
func (s *source) importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	if listed := s.Imports[importPath(spec)]; listed != nil && listed.Name != "" {
		return listed.Name
	}
	return path.Base(importPath(spec))
}
