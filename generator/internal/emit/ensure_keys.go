package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/layout"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// keySums returns the statements that hash the keys in some parts of an object.
func (g *generator) keySums(parts []layout.Part) (sums []code) {
	for _, part := range parts {
		switch value := jen.Id("in" + part.Selector); {
		case part.PlainMap:
			sums = append(sums, expr("$(out, $)", g.engine("SumKeys"), value))
		case part.PlainList != nil:
			sums = append(sums, expr("$(out, $, $)", g.engine("SumItems"), value, g.keyFunc(part.PlainList)))
		case part.Selector == "":
			sums = append(sums, expr("$(out, in)", g.engine("SumValue")))
		default:
			sums = append(sums, expr("$(out, &$)", g.engine("SumValue"), value))
		}
	}
	return sums
}

// fieldSums returns the statements that hash which of a struct's shared fields are set, and the keys inside them. A field
// that a built-in rule takes for a part of another, such as a Secret's stringData, counts as that one does.
func (g *generator) fieldSums(of *shapes.Shape, fields []*model.Field) []code {
	var set, sums []code
	for _, f := range fields {
		part := f.Slot.Base().PartOf != ""
		if !part && !layout.HoldsKeys(f.Slot) {
			continue
		}
		if of.InMessage {
			return []code{expr("$(out, in)", g.engine("SumValue"))}
		}
		v := g.field(pointerTo("in"), of, f.Member)
		if f.Shape.Kind != shapes.Struct && f.Shape.Kind != shapes.Map {
			set = append(set, g.unset(f.Shape, v, shapes.Empty).negated().code())
		}
		for _, n := range nodesOf(f.Slot) {
			sums = append(sums, g.valueSums(n, v)...)
		}
	}
	if set == nil {
		return sums
	}
	return append([]code{expr("out.Fields").Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: len(set) > 2}, set...)}, sums...)
}

// valueSums returns the statements that hash the keys inside a value. Rare shapes go through JSON.
func (g *generator) valueSums(n *model.Node, v operand) []code {
	inner := slices.ContainsFunc(n.Slots(), func(s *model.Slot) bool { return !s.Base().Node.Target().Shape.Kind.Leaf() && layout.HoldsKeys(s) })
	switch kind, elem := n.Shape.Kind, n.Shape.Elem; {
	case n.Target().Shape.Kind.Leaf():
		return nil
	case kind == shapes.Struct:
		return []code{expr("$(out, $)", g.structSums(n), v.address())}
	case kind == shapes.Pointer && elem.Kind == shapes.Struct:
		return []code{expr("$(out, $)", g.structSums(n.Target()), v.value())}
	case kind == shapes.Map && !inner:
		return []code{expr("$(out, $)", g.engine("SumKeys"), v.value())}
	case kind == shapes.Slice && n.List.Pairing == model.ByPosition && !inner:
		return nil
	case kind != shapes.Slice || n.List.Pairing == model.ByValue || elem.Kind != shapes.Struct:
		return when(g.unset(n.Shape, v, shapes.Empty).negated(), expr("$(out, $)", g.engine("SumValue"), v.address()))
	}
	var sums []code
	if n.List.Pairing == model.ByKey {
		sums = append(sums, expr("$(out, $, $)", g.engine("SumItems"), v.value(), g.keyFunc(n)))
	}
	for _, item := range nodesOf(slices.DeleteFunc(n.Slots(), func(s *model.Slot) bool { return !layout.HoldsKeys(s) })...) {
		sums = append(sums, expr("$(out, $, $)", g.engine("SumEach"), v.value(), g.structSums(item)))
	}
	return sums
}

func (g *generator) structSums(n *model.Node) code {
	return g.helper(helperKey{verb: keysVerb, node: n}, n.Shape, "", func(name code) code {
		params := []code{expr("out *$", g.engine("KeySum")), expr("in *$", g.typ(n.Shape.Type))}
		return function(name, params, nil, when(same(jen.Id("in"), jen.Nil()).negated(), g.fieldSums(n.Shape, n.Fields)...)...)
	})
}

// nodesOf returns each node that the slots have under any of their conditions.
func nodesOf(slots ...*model.Slot) (nodes []*model.Node) {
	for _, slot := range slots {
		for _, s := range slot.Cases() {
			if !slices.Contains(nodes, s.Node) {
				nodes = append(nodes, s.Node)
			}
		}
	}
	return nodes
}
