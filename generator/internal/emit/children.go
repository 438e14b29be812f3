package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

const clientPackage = "sigs.k8s.io/controller-runtime/pkg/client"

// children declares a method for each alias, and after the last selected type those that concern them all.
func (g *generator) children(children []*model.Child) {
	var aliases, cases []code
	for _, child := range children {
		var names []code
		for _, root := range child.Aliases {
			fate := "Prune leaves its kind alone."
			if child.Pruned && slices.Contains(child.WithData, root) {
				fate = "Prune deletes it after a pass that does not."
			} else if child.Pruned {
				fate = "Prune deletes it after a pass that does not, unless it holds data."
			}
			g.enterRoot(root)
			g.ensureMethod(root, "c *Children", "c.zzPass", "Ensure"+root.Decl.Name(), kindName(root), "ensures a child of the owner. "+fate)
			aliases = append(aliases,
				expr("{Kind: $, Pruned: $, WithData: $}", jen.Id(kindName(root)), jen.Lit(child.Pruned), jen.Lit(slices.Contains(child.WithData, root))))
			names = append(names, jen.Lit(root.Decl.Name()))
		}
		first := child.Aliases[0]
		body := expr("return c.zzPass.EnsureAny(ctx, $, desired, opts)", jen.Id(kindName(first)))
		if len(names) > 1 {
			body = expr("return c.zzPass.RefuseType(desired, $)", jen.List(names...))
		}
		cases = append(cases, jen.Case(jen.Op("*").Add(g.name(first.Decl.Pkg(), first.Decl.Name()))).Block(body))
	}
	g.declareTable("zzChildAliases", "has the aliases that Children ensures.", expr("$([]$$)", g.engine("NewChildAliases"), g.engine("ChildAlias"), onePerLine(aliases...)))

	g.enterRoot(g.pkg.Roots[len(g.pkg.Roots)-1])
	object := g.qual(clientPackage, "client", "Object")
	g.declare("Children starts a pass over the children of owner. Ensure each that it should have, and then call Prune.",
		expr("func (e *Ensurer) Children(owner $) *Children", object).Block(expr("return &Children{e.zzEngine.Children(owner, zzChildAliases)}")))
	g.declare("Ensure calls the method for desired's type, which must have exactly one alias. With an error, live is nil.",
		expr("func (c *Children) Ensure(\nctx $, desired $, opts ...EnsureOption,\n) (live $, result EnsureResult, err error)",
			g.qual("context", "context", "Context"), object, object,
		).Block(expr("switch desired.(type)").Block(cases...), expr("return c.zzPass.RefuseType(desired)")))
}
