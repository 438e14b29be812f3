// Package embedded indexes the Go source in templates: its declarations for the emitter, and the markers
// on its aliases for the plan.
package embedded

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/reconcilegen/reconcile-gen/templates"
)

// libFolder has the helpers. Other templates call zzOr as lib.Or.
const libFolder = "_src/lib"

// Index is the parsed source.
type Index struct {
	// Decls are in the order of the files and their lines.
	Decls   []*Decl
	ByName  map[string]*Decl
	Aliases []Alias
	// Lifecycles goes by the import path and name of a kind, joined by a dot.
	Lifecycles map[string]Lifecycle
}

// Decl is a top-level declaration.
type Decl struct {
	// File is the path of its file among the templates, such as "api/children.go".
	File  string
	Names []string
	// Receiver is the type of a method.
	Receiver string
	Doc      string
	Pieces   []Piece
	// Idents lists the unqualified identifiers that it mentions.
	Idents []string
}

// Piece is source text or, where Path is set, a name in another package.
type Piece struct {
	Text       string
	Path, Qual string
}

// Alias is a declaration that carries built-in rules.
type Alias struct {
	Name string
	// Target is the import path and name of the aliased type, joined by a dot.
	Target  string
	Markers []Line
}

// Line is a marker's text and position.
type Line struct {
	Text string
	Pos  token.Position
}

// Load parses the source, once. It is compiled into the program, so a fault in it is a bug, and panics.
var Load = sync.OnceValue(func() *Index {
	index := &Index{ByName: map[string]*Decl{}, Lifecycles: map[string]Lifecycle{}}
	for _, name := range must(fs.Glob(templates.Source, "_src/*/*.go")) {
		if strings.HasSuffix(name, "_test.go") || name == libFolder+"/export.go" || path.Dir(name) == engineFolder {
			continue
		}
		f := parse(name)
		for _, decl := range f.ast.Decls {
			if alias, ok := f.alias(decl); ok {
				index.Aliases = append(index.Aliases, alias)
				continue
			}
			d := f.decl(decl)
			d.File, index.Decls = strings.TrimPrefix(name, "_src/"), append(index.Decls, d)
			if kind, l, ok := lifecycle(d); ok {
				index.Lifecycles[kind] = l
			}
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil {
				d.Receiver = receiver(fn)
				continue
			}
			for _, name := range d.Names {
				index.ByName[name] = d
			}
		}
	}
	return index
})

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type file struct {
	ast     *ast.File
	fset    *token.FileSet
	src     string
	imports map[string]string
}

// read returns a template. A checkout on Windows may have CRLF, and the output must not depend on that.
func read(name string) string {
	return strings.ReplaceAll(string(must(templates.Source.ReadFile(name))), "\r\n", "\n")
}

func parse(name string) *file {
	f := &file{fset: token.NewFileSet(), src: read(name), imports: map[string]string{}}
	f.ast = must(parser.ParseFile(f.fset, strings.TrimPrefix(name, "_src/"), f.src, parser.ParseComments|parser.SkipObjectResolution))
	for _, spec := range f.ast.Imports {
		importPath := must(strconv.Unquote(spec.Path.Value))
		qual := path.Base(importPath)
		if spec.Name != nil {
			qual = spec.Name.Name
		}
		f.imports[qual] = importPath
	}
	return f
}

// qualified returns the piece for an expression such as corev1.Pod.
func (f *file) qualified(n ast.Node) (Piece, bool) {
	sel, ok := n.(*ast.SelectorExpr)
	if !ok {
		return Piece{}, false
	}
	pkg, ok := sel.X.(*ast.Ident)
	if !ok || f.imports[pkg.Name] == "" {
		return Piece{}, false
	}
	return Piece{Text: sel.Sel.Name, Path: f.imports[pkg.Name], Qual: pkg.Name}, true
}

func (f *file) alias(decl ast.Decl) (Alias, bool) {
	gen, ok := decl.(*ast.GenDecl)
	if !ok || gen.Tok != token.TYPE || gen.Doc == nil {
		return Alias{}, false
	}
	spec, ok := gen.Specs[0].(*ast.TypeSpec)
	if !ok || !spec.Assign.IsValid() {
		return Alias{}, false
	}
	target, _ := f.qualified(spec.Type)
	alias := Alias{Name: spec.Name.Name, Target: target.Path + "." + target.Text}
	for _, c := range gen.Doc.List {
		if text := strings.TrimSpace(strings.TrimPrefix(c.Text, "//")); strings.HasPrefix(text, "+") {
			alias.Markers = append(alias.Markers, Line{Text: text, Pos: f.fset.Position(c.Pos())})
		}
	}
	return alias, len(alias.Markers) > 0
}

func (f *file) decl(decl ast.Decl) *Decl {
	d := &Decl{}
	var doc *ast.CommentGroup
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		doc, d.Names = decl.Doc, []string{decl.Name.Name}
	case *ast.GenDecl:
		doc, d.Names = decl.Doc, declaredNames(decl)
	}
	from := decl.Pos()
	if doc != nil {
		from, d.Doc = doc.Pos(), doc.Text()
	}
	textUpTo := func(to token.Pos) {
		d.Pieces = append(d.Pieces, Piece{Text: f.src[from-f.ast.FileStart : to-f.ast.FileStart]})
	}
	ast.Inspect(decl, func(n ast.Node) bool {
		if piece, ok := f.qualified(n); ok {
			if strings.HasSuffix(piece.Path, libFolder) {
				piece = Piece{Text: "zz" + piece.Text}
				d.Idents = append(d.Idents, piece.Text)
			}
			textUpTo(n.Pos())
			d.Pieces, from = append(d.Pieces, piece), n.End()
			return false
		}
		if id, ok := n.(*ast.Ident); ok {
			d.Idents = append(d.Idents, id.Name)
		}
		return true
	})
	textUpTo(decl.End())
	return d
}

func declaredNames(decl *ast.GenDecl) []string {
	var names []string
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

// receiver returns the name of a method's type, which is the first identifier of the receiver's type.
func receiver(fn *ast.FuncDecl) string {
	for n := range ast.Preorder(fn.Recv.List[0].Type) {
		if id, ok := n.(*ast.Ident); ok {
			return id.Name
		}
	}
	return ""
}
