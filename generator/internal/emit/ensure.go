package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// ensurer declares the methods of every alias that asks for Ensure. The kinds share one table of layouts.
func (g *generator) ensurer(e *model.Ensurer) {
	g.wanted = e.API
	places, layouts := planLayouts(e.Roots)
	for _, root := range e.Roots {
		g.enterRoot(root)
		g.ensureObject(root, places[root].object)
		if root.Status {
			g.ensureStatus(root, places[root].status)
		}
	}
	g.declareTable("zzLayouts", "tells Ensure which fields are maps, keyed lists, preserved, frozen or sensitive.", layoutTable(layouts))
	if e.Children != nil {
		g.children(e.Children)
	}
}

func kindName(root *model.Root) string { return "zzKindOf" + root.Decl.Name() }

func (g *generator) ensureObject(root *model.Root, place layoutEntry) {
	name, t := root.Decl.Name(), g.name(root.Decl.Pkg(), root.Decl.Name())
	fields := g.kindFields(root, name, model.EqualSpec, model.MergeInto, g.diffRoot(root), place)
	if sums := g.keySums(root); sums != nil {
		fields = append(fields, expr("keys: func(sum *zzKeySum, in *$)", t).Block(sums...))
	}
	fields = append(fields, lifecycleFields(root.Lifecycle)...)
	g.declareTable(kindName(root), "is what Ensure knows about "+name+".", expr("zzUntyped(&zzTyped[*$]$)", t, onePerLine(fields...)))
	g.ensureMethod(root, "e *Ensurer", "Ensure"+name, kindName(root),
		"creates the object, or patches it if it differs from desired, and returns it as it then is.")
}

func (g *generator) ensureStatus(root *model.Root, place layoutEntry) {
	name, kind := root.Decl.Name(), "zzStatusKindOf"+root.Decl.Name()
	fields := append(g.kindFields(root, name+" status", model.EqualStatus, model.MergeStatusInto, g.diffStatus(root), place), expr("run: zzRunStatus"))
	g.declareTable(kind, "is what Ensure knows about the status of "+name+".",
		expr("zzUntyped(&zzTyped[*$]$)", g.name(root.Decl.Pkg(), name), onePerLine(fields...)))
	g.ensureMethod(root, "e *Ensurer", "Ensure"+name+"Status", kind,
		"patches the status subresource if it differs from desired's, and returns the object as it then is.")
}

func (g *generator) kindFields(root *model.Root, name, equal, merge string, diff code, place layoutEntry) []code {
	t := g.name(root.Decl.Pkg(), root.Decl.Name())
	fields := []code{
		expr("name: $", jen.Lit(name)),
		expr("shallow: $", shallowCopy(root, t)),
		expr("equal: $", g.aliasFunc(root, equal)),
		expr("merge: $", g.aliasFunc(root, merge)),
		expr("validate: $", g.aliasFunc(root, model.ValidateUpdate)),
		expr("diff: func(live, merged *$) []string", t).Block(expr("return zzDiffLines(live, merged, $)", diff)),
		expr("layouts: &zzLayouts"),
		expr("layout: zzLayoutEntry$", place.literal()),
	}
	if root.Builtin {
		fields = append(fields, expr("builtin: true"))
	}
	return fields
}

// shallowCopy returns a func(*T) *T. A generic one is slow to compile, as it brings a copy of each promoted method, but
// only that gets a lock past go vet.
func shallowCopy(root *model.Root, t code) code {
	if root.Slot.Base().Node.Shape.Lock {
		return expr("zzShallow[$]", t)
	}
	return expr("func(obj *$) *$", t, t).Block(
		expr("var out $", t), jen.If(expr("obj != nil")).Block(expr("out = *obj")), expr("return &out"))
}

func (g *generator) ensureMethod(root *model.Root, receiver, name, kind, doc string) {
	t := g.name(root.Decl.Pkg(), root.Decl.Name())
	g.declare(name+" "+doc,
		expr("func ($) $(\nctx $, desired *$, opts ...EnsureOption,\n) (live *$, result EnsureResult, err error)",
			jen.Id(receiver), jen.Id(name), g.qual("context", "context", "Context"), t, t,
		).Block(expr("return zzEnsure(ctx, $, $, desired, opts)", jen.Id(receiver[:1]), jen.Id(kind))))
}

// declareTable adds a variable to the support file.
func (g *generator) declareTable(name, doc string, value code) {
	if at, taken := g.pkg.Source.Names[name]; taken {
		g.problems.Addf(at, "%s clashes with the generated one of that name; rename it, or generate in another package", name)
	}
	g.declareSupport(name+" "+doc, expr("var $ = $", jen.Id(name), value))
}

func lifecycleFields(l model.Lifecycle) (fields []code) {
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
