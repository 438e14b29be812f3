package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// ensure declares the Ensure method of every alias that asks for one, when it is called for the last of
// them: the kinds share one table of layouts.
func (g *generator) ensure(root *plan.Root) {
	roots := slices.DeleteFunc(slices.Clone(g.pkg.Roots), func(r *plan.Root) bool { return !r.Ensure })
	if root != roots[len(roots)-1] {
		return
	}
	g.want("NewEnsurer", "WithManager", "WithOwner", "WithRecreate", "WithDryRun")
	places, layouts := planLayouts(roots)
	for i, root := range roots {
		g.enterRoot(root)
		g.ensureMethod(root, places[i])
	}
	g.declareTable("zzLayouts", "tells Ensure which fields are maps, keyed lists, preserved, frozen or sensitive.", layoutTable(layouts))
}

func (g *generator) ensureMethod(root *plan.Root, place layoutEntry) {
	name := root.Decl.Name()
	t, kind := g.name(root.Decl.Pkg(), name), "zzKindOf"+name
	fields := []code{
		expr("name: $", jen.Lit(name)),
		expr("shallow: zzShallow[$]", t),
		expr("equal: $", g.aliasFunc(root, plan.EqualSpec)),
		expr("merge: $", g.aliasFunc(root, plan.MergeInto)),
		expr("validate: $", g.aliasFunc(root, plan.ValidateUpdate)),
		expr("diff: func(live, merged *$) []string", t).Block(expr("return zzDiffLines(live, merged, $)", g.diffRoot(root))),
	}
	if sums := keySums(root); sums != nil {
		fields = append(fields, expr("keys: func(sum *zzKeySum, in *$)", t).Block(sums...))
	}
	fields = append(fields, expr("layouts: zzLayouts"), expr("layout: zzLayoutEntry$", place.literal()))
	fields = append(fields, lifecycleFields(root.Lifecycle)...)
	g.declareTable(kind, "is what Ensure knows about "+name+".", expr("zzTyped[*$]$.untyped()", t, onePerLine(fields...)))
	g.declare("Ensure"+name+" creates the object, or patches it if it differs from desired, and returns it as it then is.",
		expr("func (e *Ensurer) $(\nctx $, desired *$, opts ...EnsureOption,\n) (live *$, result EnsureResult, err error)",
			jen.Id("Ensure"+name), g.qual("context", "context", "Context"), t, t,
		).Block(expr("return zzEnsure(ctx, e, $, desired, opts)", jen.Id(kind))))
}

// declareTable adds a variable to the support file.
func (g *generator) declareTable(name, doc string, value code) {
	if at, taken := g.pkg.Source.Names[name]; taken {
		g.problems.Addf(at, "%s clashes with the generated one of that name; rename it, or generate in another package", name)
	}
	g.declareSupport(name+" "+doc, expr("var $ = $", jen.Id(name), value))
}

func lifecycleFields(l plan.Lifecycle) (fields []code) {
	add := func(set bool, field string, value code) {
		if set {
			fields = append(fields, expr("$: $", jen.Id(field), value))
		}
	}
	add(l.HoldsData, "holdsData", jen.True())
	add(l.Sealed != "", "sealed", jen.Id(l.Sealed))
	add(l.Untie != "", "untie", jen.Id(l.Untie))
	add(l.Exclusive != "", "exclusive", jen.Id(l.Exclusive))
	add(l.Expandable.Path != "", "expandable", jen.Lit(l.Expandable.Path))
	add(l.Expandable.Path != "", "expands", jen.Id(l.Expandable.When))
	add(l.Lasting.Path != "", "lasting", jen.Lit(l.Lasting.Path))
	add(l.Lasting.Path != "", "lasts", jen.Id(l.Lasting.When))
	add(l.Contested.Path != "", "contested", jen.Lit(l.Contested.Path))
	add(l.Contested.Path != "", "contests", jen.Id(l.Contested.When))
	return fields
}

func onePerLine(items ...code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, items...)
}
