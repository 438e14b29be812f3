package emit

import (
	"path"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/embedded"
	"github.com/reconcilegen/reconcile-gen/generator/internal/layout"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// ensurer declares the methods of every alias that asks for Ensure. The kinds share one table of layouts.
func (g *generator) ensurer(e *model.Ensurer) {
	g.wanted = e.API
	table := layout.Plan(e.Roots, typeWord)
	for _, root := range e.Roots {
		g.enterRoot(root)
		g.ensureObject(root, table.Roots[root].Object)
		if root.Status {
			g.ensureStatus(root, table.Roots[root].Status)
		}
	}
	g.declareTable("zzLayouts", "tells Ensure which fields are maps, keyed lists, preserved, immutable or sensitive.", g.layoutTable(table.Structs))
	if e.Children != nil {
		g.children(e.Children)
	}
}

// engine refers to a name of Ensure's engine, such as "NewKind", or of one of its parts, such as "layout.Entry".
func (g *generator) engine(name string) *jen.Statement {
	if part, name, inPart := strings.Cut(name, "."); inPart {
		return g.qual(g.enginePath+"/"+part, part, name)
	}
	return g.qual(g.enginePath, path.Base(embedded.EnginePath), name)
}

func kindName(root *model.Root) string { return "zzKindOf" + root.Decl.Name() }

func (g *generator) ensureObject(root *model.Root, entry layout.Entry) {
	name := root.Decl.Name()
	fields := g.kindFields(root, name, model.EqualSpec, model.MergeInto, g.diffRoot(root), entry, layout.KeysOf(root, false))
	if root.Lifecycle != "" {
		fields = append(fields, expr("Lifecycle: $", jen.Id(root.Lifecycle)))
	}
	g.declareKind(root, kindName(root), name, fields)
	g.ensureMethod(root, "e *Ensurer", "e.zzEngine", "Ensure"+name, kindName(root),
		"creates the object, or patches it if it differs from desired, and returns it as it then is.")
}

func (g *generator) ensureStatus(root *model.Root, entry layout.Entry) {
	name, kind := root.Decl.Name(), "zzStatusKindOf"+root.Decl.Name()
	fields := g.kindFields(root, name+" status", model.EqualStatus, model.MergeStatusInto, g.diffStatus(root), entry, layout.KeysOf(root, true))
	g.declareKind(root, kind, "the status of "+name, append(fields, expr("Status: true")))
	g.ensureMethod(root, "e *Ensurer", "e.zzEngine", "Ensure"+name+"Status", kind,
		"patches the status subresource if it differs from desired's, and returns the object as it then is.")
}

func (g *generator) declareKind(root *model.Root, name, about string, fields []code) {
	g.declareTable(name, "is what Ensure knows about "+about+".",
		expr("$(&$[*$]$)", g.engine("NewKind"), g.engine("Alias"), g.name(root.Decl.Pkg(), root.Decl.Name()), onePerLine(fields...)))
}

func (g *generator) kindFields(root *model.Root, name, equal, merge string, diff code, entry layout.Entry, keys layout.Keys) []code {
	t := g.name(root.Decl.Pkg(), root.Decl.Name())
	fields := []code{
		expr("Name: $", jen.Lit(name)),
		expr("Shallow: $", shallowCopy(root, t)),
		expr("Equal: $", g.aliasFunc(root, equal)),
		expr("Merge: $", g.aliasFunc(root.Quiet(), merge)),
		expr("Validate: $", g.aliasFunc(root, model.ValidateUpdate)),
		expr("Diff: func(live, merged *$) []string", t).Block(expr("return zzDiffLines(live, merged, $)", diff)),
		expr("Layouts: &zzLayouts"),
		expr("Layout: $$", g.engine("layout.Entry"), g.layoutEntry(entry)),
	}
	if entry.Of != nil && entry.Of.Holds&layout.Volatile != 0 {
		s := newScope(merging, nil, root.Slot.Base().Node.Shape)
		fields = append(fields, expr("Refresh: func(live, desired *$)", t).Block(g.mergeRoot(root, merge, s)...))
	}
	if sums := append(g.keySums(keys.Parts), g.fieldSums(root.Slot.Base().Node.Shape, keys.Fields)...); sums != nil {
		fields = append(fields, expr("Keys: func(out *$, in *$)", g.engine("KeySum"), t).Block(sums...))
	}
	if root.Builtin {
		fields = append(fields, expr("Builtin: true"))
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

func (g *generator) ensureMethod(root *model.Root, receiver, caller, name, kind, doc string) {
	t := g.name(root.Decl.Pkg(), root.Decl.Name())
	g.declare(name+" "+doc,
		expr("func ($) $(\nctx $, desired *$, opts ...EnsureOption,\n) (live *$, result EnsureResult, err error)",
			jen.Id(receiver), jen.Id(name), g.qual("context", "context", "Context"), t, t,
		).Block(expr("return $(ctx, $, $, desired, opts)", g.engine("Ensure"), jen.Id(caller), jen.Id(kind))))
}

// declareTable adds a variable to the support file.
func (g *generator) declareTable(name, doc string, value code) {
	if at, taken := g.pkg.Source.Names[name]; taken {
		g.problems.Addf(at, "%s clashes with the generated one of that name; rename it, or generate in another package", name)
	}
	g.declareSupport(name+" "+doc, expr("var $ = $", jen.Id(name), value))
}

func onePerLine(items ...code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, items...)
}
