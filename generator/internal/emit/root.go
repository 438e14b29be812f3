package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/explain"
	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

const fieldPackage = "k8s.io/apimachinery/pkg/util/validation/field"

// functions declares the four functions of a selected type.
func (g *generator) functions(root *plan.Root) {
	shape := root.Slot.Base().Node.Shape
	merge, update := newScope(merging, nil, shape), newScope(validating, nil, shape)
	equal := callRoot(root, "EqualSpec", jen.Id("live"))

	g.declareRoot(root, "EqualSpec", "reports whether live already is what desired asks for."+table(explain.Summary(root, merging.aspects()...)), merge,
		jen.Bool(),
		jen.Return(g.equalSlot(root.Slot, merge).code()))

	g.declareRoot(root, "MergeInto", "writes into live what differs from desired, and reports whether anything did.", merge,
		jen.Params(jen.Id("changed").Bool()),
		slices.Concat(when(holds(equal), jen.Return(jen.False())), g.mergeSlot(root.Slot, merge), []code{jen.Return(jen.True())})...)

	g.declareRoot(root, "DiffSpec", "returns a line for each change that merging desired would make to live."+table(explain.Summary(root, plan.Hiding)), merge,
		jen.Index().String(),
		append(when(holds(equal), jen.Return(jen.Nil())),
			expr("merged := $(live)", g.snapshot(root.Slot.Base().Node)),
			callRoot(root, "MergeInto", jen.Id("merged")),
			jen.Return(call("zzDiffLines", jen.Id("live"), jen.Id("merged"), g.diffRoot(root))),
		)...)

	body := []code{jen.Return(jen.Nil())}
	if checks := g.validateSlot(root.Slot, update); len(checks) > 0 {
		body = slices.Concat([]code{expr("var errs zzErrors")}, checks, []code{expr("return errs.onePerPath()")})
	}
	g.declareRoot(root, "ValidateUpdate", "returns the changes from oldObj to newObj that are not allowed."+updateTable(root), update,
		g.qual(fieldPackage, "field", "ErrorList"), body...)
}

// declareRoot declares a function of an alias, or a method of the second operand.
func (g *generator) declareRoot(root *plan.Root, name, doc string, s scope, result code, body ...code) {
	a, b, t := jen.Id(s.a.text), jen.Id(s.b.text), jen.Id("*"+root.Decl.Name())
	head := expr("func ($ $) $($ $)", b, t, jen.Id(name), a, t)
	if root.Alias {
		name = root.Decl.Name() + name
		head = expr("func $($, $ $)", jen.Id(name), a, b, t)
	}
	g.declare(name+" "+doc, head.Add(result).Block(body...))
}

// callRoot calls one of the functions with desired.
func callRoot(root *plan.Root, name string, live code) code {
	if root.Alias {
		return jen.Id(root.Decl.Name()+name).Call(live, jen.Id("desired"))
	}
	return jen.Id("desired." + name).Call(live)
}
