package emit

import (
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/embedded"
)

// library returns the declarations of the templates that the generated code reaches, and adds their
// identifiers to those mentioned.
func (g *generator) library(mentioned map[string]bool) (decls []code) {
	// Any other name in the generated code may be a user's type or field.
	ours := slices.DeleteFunc(slices.Collect(maps.Keys(mentioned)), func(name string) bool { return !strings.HasPrefix(name, "zz") })
	reached := reachable(mentioned, append(ours, g.wanted...))
	for _, d := range embedded.Load().Decls {
		if reached[d] {
			decls = append(decls, g.copyDecl(d))
		}
	}
	return append(decls, detailDecls(mentioned)...)
}

// reachable follows the templates from some of their names. An unexported method comes along with its type only
// if its name is mentioned too.
func reachable(mentioned map[string]bool, from []string) map[*embedded.Decl]bool {
	index := embedded.Load()
	reached := map[*embedded.Decl]bool{}
	var mention func(names []string)
	reach := func(d *embedded.Decl) {
		if d != nil && !reached[d] {
			reached[d] = true
			mention(d.Idents)
		}
	}
	mention = func(names []string) {
		for _, name := range names {
			mentioned[name] = true
			reach(index.ByName[name])
		}
	}
	mention(from)
	for count := -1; count != len(reached); {
		count = len(reached)
		for _, d := range index.Decls {
			if d.Receiver != "" && reached[index.ByName[d.Receiver]] && (token.IsExported(d.Names[0]) || mentioned[d.Names[0]]) {
				reach(d)
			}
		}
	}
	return reached
}

func (g *generator) copyDecl(d *embedded.Decl) code {
	for _, name := range d.Names {
		if at, taken := g.pkg.Source.Names[name]; taken && d.Receiver == "" {
			g.problems.Addf(at, "%s clashes with the generated one of that name; rename it, or generate in another package", name)
		}
	}
	s := jen.Null()
	for _, piece := range d.Pieces {
		switch part, inEngine := strings.CutPrefix(piece.Path, embedded.EnginePath); {
		case piece.Path == "":
			s.Op(piece.Text)
		case inEngine:
			s.Add(g.qual(g.enginePath+part, piece.Qual, piece.Text))
		default:
			s.Add(g.qual(piece.Path, piece.Qual, piece.Text))
		}
	}
	return s
}
