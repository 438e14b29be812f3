package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// A diff is between live and its merged copy, so it needs no defaults and knows nothing of preserve.

// diffRoot returns the func(zzDiff, live, merged *T) of a selected type, which zzDiffLines runs.
func (g *generator) diffRoot(root *model.Root) code {
	slot := root.Slot.Base()
	if reportsAsHolder(slot) {
		return g.diffStruct(slot.Node)
	}
	return g.diffHelper(helperKey{verb: diffVerb, slot: slot}, slot.Node.Shape, "AsMarked", func(live, merged operand) []code {
		return []code{g.diffSlot(slot, nil, jen.Id("d"), live, merged)}
	})
}

// diffStatus is diffRoot for the status.
func (g *generator) diffStatus(root *model.Root) code {
	n, status := root.Slot.Base().Node, root.StatusField()
	return g.diffHelper(helperKey{verb: diffVerb, node: n, slot: status.Slot}, n.Shape, "WholeStatus", func(live, merged operand) []code {
		return g.diffFields(n, []*model.Field{status}, live, merged)
	})
}

func (g *generator) diffHelper(key helperKey, s *shapes.Shape, suffix string, body func(live, merged operand) []code) code {
	return g.helper(key, s, suffix, func(name code) code {
		return function(name, []code{expr("d zzDiff, live, merged *$", g.typ(s.Type))}, nil, body(pointerTo("live"), pointerTo("merged"))...)
	})
}

func (g *generator) diffStruct(n *model.Node) code {
	return g.diffHelper(helperKey{verb: diffVerb, node: n}, n.Shape, "", func(live, merged operand) []code {
		return g.diffFields(n, n.SpecFields(), live, merged)
	})
}

func (g *generator) diffFields(n *model.Node, fields []*model.Field, live, merged operand) (body []code) {
	for _, f := range fields {
		slot, d := f.Slot.Base(), expr("d")
		if slot.Ignore && f.Shape.Target().Kind == shapes.Unsupported {
			continue
		}
		if g.enterField(f); f.JSON != "" {
			d = expr("d.at($)", jen.Lit(f.JSON))
		}
		a, b := g.field(live, n.Shape, f.Member), g.field(merged, n.Shape, f.Member)
		body = append(body, g.diffSlot(slot, f, d, a, b))
		if slot.Default != nil && slot.Default.StandsFor == shapes.NilOnly {
			body = append(body, diffEmpties(d, a, b))
		}
	}
	return body
}

// diffEmpties tells nil from empty, in a list or map whose default stands for nil only.
func diffEmpties(d code, live, merged operand) code {
	a, b := live.value(), merged.value()
	return expr("if len($)+len($) == 0 && ($ == nil) != ($ == nil)", a, b, a, b).Block(
		expr("zzReport($, zzUnless($ == nil, $), zzUnless($ == nil, $))", d, a, live.address(), b, merged.address()))
}

// diffSlot returns the statement that reports a slot's differences to d. The field is nil for an item.
func (g *generator) diffSlot(slot *model.Slot, f *model.Field, d code, live, merged operand) code {
	n := slot.Node
	d = classed(hiding(d, slot, n.Shape.Kind != shapes.Struct || f != nil && f.OmitZero), slot)
	if n.Elem != nil && diffEntriesOf(n) == nil {
		d = g.withParts(d, n, n.Elem.Base())
	}
	if shown := g.diffShown(n, f, d, live, merged); shown != nil {
		return shown
	}
	diff := func(name string, more ...code) code {
		return call(name, append([]code{d, live.value(), merged.value()}, more...)...)
	}
	switch kind := n.Shape.Kind; {
	case kind == shapes.Struct && (slot.SentCounts || slot.Default != nil && slot.Default.StandsFor == shapes.OmittedZero):
		zero := func(v operand) code { return g.unset(n.Shape, v, shapes.OmittedZero).is }
		return call("zzDiffOmitted", d, live.address(), merged.address(), zero(live), zero(merged), g.diffStruct(n))
	case kind == shapes.Struct:
		return jen.Add(g.diffStruct(n)).Call(d, live.address(), merged.address())
	case kind.Leaf() && isComparable(n) && f != nil:
		return diff("zzDiffField")
	case kind.Leaf() && f != nil && leafEqual(n) != "" && !n.Shape.Lock:
		return diff("zzDiffLeaf", jen.Id(leafEqual(n)))
	case kind.Leaf():
		shown := func(v operand) code {
			if f == nil {
				return v.address()
			}
			return call("zzUnless", g.unset(n.Shape, v, shapes.Empty).is, v.address())
		}
		differs := g.equalNode(n, exact, nil, live, merged).negated()
		return jen.If(differs.is).Block(call("zzReport", d, shown(live), shown(merged)))
	case nilIsZero(f):
		return jen.Add(g.diffItems(n)).Call(d, live.orZero().address(), merged.orZero().address())
	case f != nil && f.Witness != nil:
		witness := live.orZero()
		for _, step := range f.Witness {
			witness = witness.dot(step.Var.Name())
		}
		return diff("zzDiffEmbedded", jen.Lit(f.ErrorName), witness.address(), g.diffItems(n))
	case kind == shapes.Pointer && plainLeaf(n.Elem):
		return diff("zzDiffValue")
	case kind == shapes.Pointer:
		return g.forPointer("zzDiffPtr", n.Shape).Call(d, live.value(), merged.value(), g.diffItems(n))
	case kind == shapes.Map && diffEntriesOf(n) != nil:
		return diff("zzDiffByKey", g.diffEntries(n))
	case diffEntriesOf(n) != nil:
		return diff("zzDiffPairs", g.keyFunc(n), g.shownLabel(n), g.diffEntries(n))
	case kind == shapes.Map:
		return diff("zzDiffMap", g.diffItems(n))
	case kind == shapes.Array:
		return call("zzDiffList", d, live.sliced(), merged.sliced(), g.diffItems(n))
	case len(n.List.Keys) == 1 && n.List.Keys[0].Field().Shape.Kind == shapes.Scalar && !n.List.Keys[0].Field().Shape.Enum && !n.List.SecretKeys &&
		!n.List.Keys[0].Normalized():
		return diff("zzDiffKeyed", jen.Lit(n.List.Keys[0].Name), g.keyFunc(n), g.diffItems(n))
	case n.List.Pairing == model.ByKey:
		return diff("zzDiffLabeled", g.keyFunc(n), g.shownLabel(n), g.diffItems(n))
	case plainLeaf(n.Elem):
		return diff("zzDiffValueList")
	case n.List.Pairing == model.ByValue || n.Shape.Elem.Kind.Leaf():
		return diff("zzDiffWholeList", g.equalNode(n, exact, nil, live, merged).code())
	default:
		return diff("zzDiffList", g.diffItems(n))
	}
}

// hiding tells d what it may show of a slot. whole says that the slot's value can stand in a line as a whole.
func hiding(d code, slot *model.Slot, whole bool) code {
	if slot.Hidden {
		return expr("$.hidden()", d)
	}
	if slot.Shown {
		d = expr("$.revealed()", d)
	}
	if whole && slot.Node.Below.Hidden {
		d = expr("$.partlyHidden()", d)
	}
	return d
}

// reportsAsHolder reports whether a slot is hidden exactly if what holds it is, and is in the same class.
func reportsAsHolder(s *model.Slot) bool {
	return !s.Hidden && !s.Shown && s.Class == "" && !s.Volatile
}

// plainLeaf reports whether a slot holds a leaf that == compares, and has no say in how it is reported.
func plainLeaf(s *model.Slot) bool {
	s = s.Base()
	return s.Node.Shape.Kind.Leaf() && isComparable(s.Node) && reportsAsHolder(s)
}

// diffItems returns a function that reports the differences of two items.
func (g *generator) diffItems(n *model.Node) code { return g.diffItemsIn(n, n.Elem.Base()) }

// diffItemsIn is diffItems for one of the node's slots.
func (g *generator) diffItemsIn(n *model.Node, item *model.Slot) code {
	switch {
	case plainLeaf(item):
		return jen.Id("zzDiffValue")
	case leafEqual(item.Node) != "" && reportsAsHolder(item) && item.Node.Shape.WellKnown == shapes.NotWellKnown:
		return expr("zzDiffBy[$]($)", g.typ(item.Node.Shape.Type), jen.Id(leafEqual(item.Node)))
	case item.Node.Shape.Kind == shapes.Struct && reportsAsHolder(item):
		return g.diffStruct(item.Node)
	}
	return g.diffHelper(helperKey{verb: diffVerb, node: n, slot: item}, n.Shape.Elem, "Item", func(live, merged operand) []code {
		return []code{g.diffSlot(item, nil, jen.Id("d"), asItem(n, live), asItem(n, merged))}
	})
}
