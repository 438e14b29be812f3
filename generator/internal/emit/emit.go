// Package emit turns a plan into Go source. There is a file for each generated function, and none of them
// knows a Kubernetes kind: they read the plan, and call the code in templates by name.
//
// The functions agree by construction. MergeInto does nothing if EqualSpec holds, and DiffSpec compares
// live with a merged copy.
package emit

import (
	"go/token"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/diag"
	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// generator emits one package.
type generator struct {
	pkg      *plan.Package
	problems diag.List
	// pos is the field or type whose code is being written.
	pos token.Position

	// public holds what users call. It is the helper that all others are reached from.
	public  *helper
	current *helper
	helpers map[helperKey]*helper
	queue   []*helper
	// imports has the name that each imported package would like.
	imports map[string]string
	wanted  []string
}

// File returns the formatted source for a package, from its package clause on.
func File(pkg *plan.Package) ([]byte, diag.List) {
	g := &generator{pkg: pkg, helpers: map[helperKey]*helper{}, imports: map[string]string{}}
	g.public = &helper{code: jen.Null()}
	g.current = g.public
	for _, root := range pkg.Roots {
		g.pos = root.Pos
		g.functions(root)
		if root.Ensure {
			g.ensure(root)
		}
	}
	g.writeHelpers()

	decls := []code{g.public.code}
	mentioned := map[string]bool{}
	g.public.addIdents(mentioned)
	for _, h := range g.nameHelpers(g.distinctHelpers()) {
		decls = append(decls, h.code)
		h.addIdents(mentioned)
	}
	library := g.library(mentioned)
	g.checkPredeclared(mentioned)
	if len(g.problems) > 0 {
		return nil, g.problems.Sorted()
	}

	file := g.newFile()
	for _, decl := range append(decls, library...) {
		file.Op(boundary).Add(decl).Line()
	}
	var source strings.Builder
	err := file.Render(&source)
	var out []byte
	if err == nil {
		out, err = tidy(source.String())
	}
	if err != nil {
		g.problems.Addf(pkg.Roots[0].Pos, "the generated code is not valid Go: %v; please report this as a bug", err)
	}
	return out, g.problems
}

// declare adds a declaration that users call, with its doc comment.
func (g *generator) declare(doc string, decl code) {
	g.public.code.Comment(doc).Line().Add(decl).Line().Line()
}
