package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/explain"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

const fieldPackage = "k8s.io/apimachinery/pkg/util/validation/field"

// rootFunction is one of the functions of a selected type.
type rootFunction struct {
	verb   verb
	view   view
	doc    func() string
	result func() code
	body   func(s scope) []code
}

func (g *generator) rootFunction(root *model.Root, name string) rootFunction {
	isBool, changed := func() code { return jen.Bool() }, func() code { return expr("(changed bool)") }
	says := func(text string, part explain.Part, aspects ...model.Aspect) func() string {
		return func() string { return text + table(explain.Summary(root, part, aspects...)) }
	}
	unless := func(equal string, result code) []code {
		return when(holds(g.callRoot(root, equal, "live")), jen.Return(result))
	}
	switch name {
	case model.EqualSpec:
		return rootFunction{equalVerb, merging, says("reports whether live already is what desired asks for.", explain.Spec, merging.aspects()...), isBool,
			func(s scope) []code { return []code{jen.Return(g.equalSlot(root.Compared, s).code())} }}
	case model.MergeInto:
		return rootFunction{mergeVerb, merging, says("writes into live what differs from desired, and reports whether anything did.", explain.Spec), changed,
			func(s scope) []code {
				return slices.Concat(unless(model.EqualSpec, jen.False()), g.mergeRoot(root, name, s), []code{jen.Return(jen.True())})
			}}
	case model.DiffSpec:
		return rootFunction{diffVerb, merging, says("returns a line for each change that merging desired would make to live.", explain.Spec, model.Hiding),
			func() code { return jen.Index().String() },
			func(scope) []code {
				return slices.Concat(unless(model.EqualSpec, jen.Nil()), g.mergedCopy(root),
					[]code{jen.Return(call("zzDiffLines", jen.Id("live"), jen.Id("merged"), g.diffRoot(root)))})
			}}
	case model.Changes:
		return rootFunction{diffVerb, merging, says("returns the changes that merging desired would make to live, and their classes.", explain.Spec, model.Classifying),
			func() code { return jen.Id(changeSetName(root)) },
			func(scope) []code {
				return slices.Concat(unless(model.EqualSpec, expr("${}", jen.Id(changeSetName(root)))), g.mergedCopy(root), g.changeSet(root))
			}}
	case model.Overlay:
		return rootFunction{overlayVerb, overlaying, func() string { return overlayDoc(root) },
			func() code { return g.qual(fieldPackage, "field", "ErrorList") },
			func(s scope) []code { return g.overlayRoot(root.Overlay, s) }}
	case model.EqualStatus:
		return rootFunction{equalVerb, merging, says("reports whether live's status already is what desired asks for.", explain.Status, merging.aspects()...), isBool,
			func(s scope) []code {
				return []code{jen.Return(g.equalField(s.at(root.Compared.StatusField())).code())}
			}}
	case model.MergeStatusInto:
		return rootFunction{mergeVerb, merging, says("writes into live's status what differs from desired's, and reports whether anything did.", explain.Status), changed,
			func(s scope) []code {
				return slices.Concat(unless(model.EqualStatus, jen.False()), g.mergeRoot(root, name, s), []code{jen.Return(jen.True())})
			}}
	}
	return rootFunction{validateVerb, validating, func() string {
		return "returns the changes from oldObj to newObj that are not allowed." + updateTable(root)
	},
		func() code { return g.qual(fieldPackage, "field", "ErrorList") },
		func(s scope) []code {
			if checks := g.validateSlot(root.Slot, s); len(checks) > 0 {
				return slices.Concat([]code{expr("var errs zzErrors")}, checks, []code{expr("return errs.onePerPath()")})
			}
			return []code{jen.Return(jen.Nil())}
		}}
}

// mergeRoot returns what MergeInto or MergeStatusInto does once it has found a difference.
func (g *generator) mergeRoot(root *model.Root, name string, s scope) []code {
	if name == model.MergeStatusInto {
		return g.mergeStatus(s.at(root.StatusField()))
	}
	return g.mergeSlot(root.Slot, s)
}

// mergedCopy declares merged, a copy of live with desired merged into it.
func (g *generator) mergedCopy(root *model.Root) []code {
	return []code{expr("merged := $(live)", g.snapshot(root.Slot.Base().Node)), g.callRoot(root, model.MergeInto, "merged")}
}

// functions declares the functions of an alias, or the methods of a declared type, whose receiver is the second operand.
func (g *generator) functions(root *model.Root) {
	for _, name := range root.Functions {
		switch name {
		case model.HashSpec:
			g.hashFunctions(root)
			continue
		case model.Changes:
			g.declareChangeSet(root)
		}
		f := g.rootFunction(root, name)
		s := newScope(f.view, nil, root.Slot.Base().Node.Shape)
		name = root.FunctionName(name)
		a, b, t := jen.Id(s.a.text), jen.Id(s.b.text), jen.Id("*"+root.Decl.Name())
		head := expr("func ($ $) $($ $)", b, t, jen.Id(name), a, t)
		if root.Alias {
			head = expr("func $($, $ $)", jen.Id(name), a, b, t)
		}
		g.declare(name+" "+f.doc(), head.Add(f.result()).Block(f.body(s)...))
	}
}

// aliasFunc returns one of the functions of an alias. One that users do not get is a helper, as it is for a declared type.
func (g *generator) aliasFunc(root *model.Root, name string) code {
	if slices.Contains(root.Functions, name) {
		return jen.Id(root.Decl.Name() + name)
	}
	f, shape := g.rootFunction(root, name), root.Slot.Base().Node.Shape
	key, suffix := helperKey{verb: f.verb, slot: root.Slot, shape: shape, marked: true}, "Whole"
	if name == model.EqualStatus || name == model.MergeStatusInto {
		key.slot, suffix = root.StatusField().Slot, "WholeStatus"
	}
	return g.helper(key, shape, suffix, func(name code) code {
		s := newScope(f.view, nil, shape)
		return function(name, g.signature(s), f.result(), f.body(s)...)
	})
}

// callRoot calls one of the functions with desired.
func (g *generator) callRoot(root *model.Root, name, live string) code {
	if !root.Alias && slices.Contains(root.Functions, name) {
		return jen.Id("desired." + name).Call(jen.Id(live))
	}
	return jen.Add(g.aliasFunc(root, name)).Call(jen.Id(live), jen.Id("desired"))
}
