// Package emit turns a plan into Go source. There is a file for each generated function, and none of them
// knows a Kubernetes kind: they read the plan, and call the code in templates by name.
//
// The functions agree by construction. MergeInto does nothing if EqualSpec holds, and DiffSpec compares
// live with a merged copy.
package emit

import (
	"go/token"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/diag"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// generator emits one package.
type generator struct {
	pkg        *model.Package
	enginePath string
	problems   diag.List
	// pos is the field or type whose code is being written. use is the same by name.
	pos token.Position
	use *use

	// exported holds what users call, for each selected type. All helpers are reached from there.
	exported map[*model.Root]*helper
	// support holds the declarations of the support file that have a fixed name.
	support *helper
	current *helper
	helpers map[helperKey]*helper
	queue   []*helper
	// imports has the name that each imported package would like.
	imports map[string]string
	// wanted has the exported declarations of the templates, which no mention brings in.
	wanted []string
}

// Output is the formatted source of a package's two files, each from its package clause on.
type Output struct {
	// Reviewed has the exported functions, and the code that the user's own types and markers decide.
	Reviewed []byte
	Support  []byte
}

// Package emits a package that selects at least one type.
// enginePath is the import path of its Ensure engine.
func Package(pkg *model.Package, enginePath string) (Output, diag.List) {
	g := &generator{
		pkg: pkg, enginePath: enginePath, exported: map[*model.Root]*helper{}, support: &helper{code: jen.Null()},
		helpers: map[helperKey]*helper{}, imports: map[string]string{},
	}
	fixed := []*helper{g.support}
	for _, root := range pkg.Roots {
		g.exported[root] = &helper{code: jen.Null(), reviewed: true}
		fixed = append(fixed, g.exported[root])
		g.enterRoot(root)
		g.functions(root)
	}
	if pkg.Ensurer != nil {
		g.ensurer(pkg.Ensurer)
	}
	g.writeHelpers()
	for _, h := range slices.Concat(fixed, g.queue) {
		h.render()
	}

	helpers := g.nameHelpers(g.distinctHelpers())
	mentioned := map[string]bool{}
	for _, h := range slices.Concat(fixed, helpers) {
		h.addIdents(mentioned)
	}
	library := g.library(mentioned)
	g.checkPredeclared(mentioned)
	if len(g.problems) > 0 {
		return Output{}, g.problems.Sorted()
	}
	out := Output{Reviewed: g.file(append(g.reviewedDecls(), g.libraryFields()...)), Support: g.file(append(g.supportDecls(helpers), library...))}
	return out, g.problems
}

// enterRoot makes a selected type the one whose code is being written.
func (g *generator) enterRoot(root *model.Root) {
	g.current, g.pos, g.use = g.exported[root], root.Pos, &use{name: root.Decl.Name()}
}

// enterField does the same for a field of the current helper's struct.
func (g *generator) enterField(f *model.Field) {
	g.pos, g.use = f.Pos, &use{name: f.Var.Name(), from: g.current.use}
}

// declare adds a declaration that users call to the current type's part of the reviewed file.
func (g *generator) declare(doc string, decl code) { g.current.add(doc, decl) }

// declareSupport adds a declaration with a fixed name to the support file.
func (g *generator) declareSupport(doc string, decl code) { g.support.add(doc, decl) }

func (g *generator) file(decls []code) []byte {
	file := g.newFile()
	for _, decl := range decls {
		file.Op(boundary).Add(decl).Line()
	}
	var source strings.Builder
	err := file.Render(&source)
	var out []byte
	if err == nil {
		out, err = tidy(source.String())
	}
	if err != nil {
		g.problems.Addf(g.pkg.Roots[0].Pos, "the generated code is not valid Go: %v; please report this as a bug", err)
	}
	return out
}
