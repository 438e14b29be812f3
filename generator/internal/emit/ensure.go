package emit

import (
	"go/types"
	"slices"
	"strings"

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
	if at, taken := g.pkg.Source.Names["zzLayouts"]; taken {
		g.problems.Addf(at, "zzLayouts clashes with the generated one of that name; rename it, or generate in another package")
	}
	g.declareSupport("zzLayouts tells Ensure which fields are maps, keyed lists, preserved, frozen or sensitive.",
		expr("var zzLayouts = $", layoutTable(layouts)))
}

func (g *generator) ensureMethod(root *plan.Root, place layoutEntry) {
	name := root.Decl.Name()
	t := g.name(root.Decl.Pkg(), name)
	var copies []code
	for _, selector := range ownable(root.Slot, map[*plan.Slot][]string{}) {
		copies = append(copies, expr("$ = $", jen.Id("out"+selector), jen.Id("in"+selector)))
	}
	kind := expr("zzKind[$]", t).Add(onePerLine(
		expr("name: $", jen.Lit(name)),
		expr("equal: $", jen.Id(name+"EqualSpec")),
		expr("merge: $", jen.Id(name+"MergeInto")),
		expr("validate: $", jen.Id(name+"ValidateUpdate")),
		expr("diff: func(live, merged *$) []string", t).Block(expr("return zzDiffLines(live, merged, $)", g.diffRoot(root))),
		expr("ownable: func(out, in *$)", t).Block(copies...),
		expr("layouts: zzLayouts"),
		expr("layout: zzPlace$", place.literal()),
	))
	g.declare("Ensure"+name+" creates the object, or patches it if it differs from desired, and returns it as it then is.",
		expr("func (e *Ensurer) $(\nctx $, desired *$, opts ...EnsureOption,\n) (live *$, result EnsureResult, err error)",
			jen.Id("Ensure"+name), g.qual("context", "context", "Context"), t, t,
		).Block(jen.Return(call("zzEnsure", expr("ctx, e, desired, opts"), kind))))
}

func onePerLine(items ...code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, items...)
}

// ownableAtMost is the most fields that ownable picks from a struct before it takes the struct whole.
const ownableAtMost = 12

// ownable returns selectors for the parts of a struct that hold preserved maps or lists. Ensure encodes
// only these to find the keys that desired owns, which keeps a call that has nothing to do cheap.
func ownable(slot *plan.Slot, known map[*plan.Slot][]string) []string {
	selectors, found := known[slot]
	if found {
		return selectors
	}
	for _, s := range trackedCases(slot) {
		for _, f := range s.Node.Fields {
			if !holdsKept(f.Slot, map[*plan.Node]bool{}) {
				continue
			}
			inner := []string{""}
			if f.Shape.Kind == plan.Struct {
				inner = ownable(f.Slot, known)
			}
			if len(inner) > ownableAtMost && f.Var.Exported() {
				inner = []string{""}
			}
			for _, selector := range inner {
				if selector == "" || !promotes(s.Node.Shape.Type, f.Var, strings.Split(selector, ".")[1]) {
					selector = "." + f.Var.Name() + selector
				}
				if !slices.Contains(selectors, selector) {
					selectors = append(selectors, selector)
				}
			}
		}
	}
	known[slot] = selectors
	return selectors
}

// promotes reports whether a struct gets the named field from its embedded one.
func promotes(holder types.Type, embedded *types.Var, name string) bool {
	_, index, _ := types.LookupFieldOrMethod(holder, true, embedded.Pkg(), name)
	return len(index) > 1 && holder.Underlying().(*types.Struct).Field(index[0]).Name() == embedded.Name()
}

// holdsKept reports whether there is a preserved map or list at or below a slot.
func holdsKept(slot *plan.Slot, seen map[*plan.Node]bool) bool {
	return slices.ContainsFunc(trackedCases(slot), func(s *plan.Slot) bool {
		if s.Ignore || seen[s.Node] || !s.Node.Below.Keeps {
			return false
		}
		seen[s.Node] = true
		return keepsOthers(s.Node) || slices.ContainsFunc(s.Node.Slots(), func(s *plan.Slot) bool { return holdsKept(s, seen) })
	})
}
