package load

import (
	"go/ast"
	"go/token"
	"strconv"
)

// file is a parsed source file.
type file struct {
	owner  *source
	tokens *token.File
	syntax *ast.File
	text   []byte
	marked bool
	decls  []*decl
	// definitions has each package-level type and each of its struct fields, by the position that go/types gives
	// it. It is filled on first use.
	definitions map[token.Pos]definition
}

// decl is the smallest part of a file that can be type-checked apart from the rest.
type decl struct {
	file  *file
	node  ast.Decl
	names []*ast.Ident
	// typeSpec is set for a type, and group is the declaration that it stands in.
	typeSpec *ast.TypeSpec
	group    *ast.GenDecl
	// receiver is set for a method.
	receiver string
}

func newFile(owner *source, tokens *token.File, syntax *ast.File, text []byte) *file {
	f := &file{owner: owner, tokens: tokens, syntax: syntax, text: text, decls: split(syntax)}
	for _, d := range f.decls {
		d.file = f
	}
	return f
}

// split returns a file's declarations: types one by one, constants by the group for the sake of iota.
func split(syntax *ast.File) []*decl {
	var decls []*decl
	for _, node := range syntax.Decls {
		switch node := node.(type) {
		case *ast.FuncDecl:
			d := &decl{node: node, names: []*ast.Ident{node.Name}}
			if node.Recv != nil {
				d.receiver = "_"
				if len(node.Recv.List) > 0 {
					d.receiver = baseName(node.Recv.List[0].Type).Name
				}
			}
			decls = append(decls, d)
		case *ast.GenDecl:
			values := &decl{node: node}
			for _, spec := range node.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					alone := &ast.GenDecl{TokPos: node.TokPos, Tok: token.TYPE, Specs: []ast.Spec{spec}}
					decls = append(decls, &decl{node: alone, names: []*ast.Ident{spec.Name}, typeSpec: spec, group: node})
				case *ast.ValueSpec:
					values.names = append(values.names, spec.Names...)
				}
			}
			if values.names != nil {
				decls = append(decls, values)
			}
		}
	}
	return decls
}

// baseName returns the type name in a receiver or an embedded field.
func baseName(expr ast.Expr) *ast.Ident {
	for {
		switch e := ast.Unparen(expr).(type) {
		case *ast.Ident:
			return e
		case *ast.SelectorExpr:
			return e.Sel
		case *ast.StarExpr:
			expr = e.X
		case *ast.IndexExpr:
			expr = e.X
		case *ast.IndexListExpr:
			expr = e.X
		default:
			return &ast.Ident{NamePos: expr.Pos(), Name: "_"}
		}
	}
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // a malformed path has been reported as a syntax error
	return path
}
