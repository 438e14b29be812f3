package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"
	"k8s.io/gengo/v2/namer"

	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// inOrder reports whether the order of a list's items counts.
func inOrder(n *plan.Node, v view) bool {
	if v == comparingUpdate || v == validating {
		return n.List.OrderedInUpdates()
	}
	return n.List.Ordered
}

// pairing returns the zzPairing of a list. One without keys pairs by value.
func (g *generator) pairing(n *plan.Node, v view) code {
	var p *jen.Statement
	switch {
	case n.List.Pairing == plan.ByKey:
		p = call("zzByKey", g.keyFunc(n))
	case holdsComparable(n.Elem):
		p = expr("zzByValue[$]()", g.typ(n.Shape.Elem.Type))
	case v == validating || v == comparingUpdate:
		p = call("zzByContent", g.hashItems(n), g.equalItems(n, comparingUpdate, nil))
	default:
		p = call("zzByContent", g.hashItems(n), g.equalItems(n, exact, nil))
	}
	if inOrder(n, v) {
		p.Op(".inOrder()")
	}
	switch {
	case v != merging || !n.Keep:
	case n.KeepOnly != "":
		p.Add(expr(".keepingOnly($)", jen.Id(n.KeepOnly)))
	default:
		p.Op(".keepingOthers()")
	}
	return p
}

// key is one key field of an item, with its default in place.
type key struct {
	name  string
	shape *plan.Shape
	value operand
}

// keys returns the keys of the item that v points to, after the statements that fill in their defaults.
func (g *generator) keys(n *plan.Node) (setup []code, keys []key) {
	for i, way := range n.List.Keys {
		holder, shape := pointerTo("v"), n.Shape.Elem
		for j, f := range way {
			for ; shape.Kind == plan.Pointer; shape = shape.Elem {
				holder = holder.orZero()
			}
			if j < len(way)-1 {
				holder, shape = holder.dot(f.Var.Name()), f.Shape
			}
		}
		f := keyField(way)
		k := key{name: f.JSON, shape: f.Shape, value: holder.dot(f.Var.Name())}
		if slot := f.Slot.Base(); slot.Default != nil {
			filled := local(fmt.Sprint("key", i+1), f.Shape)
			name := jen.Id(filled.text)
			switch value, pointer := scalarDefault(slot); {
			case pointer:
				k.shape = k.shape.Elem
				setup = append(setup, expr("$ := zzPtrOr($, $)", name, k.value.value(), g.literal(value)))
			case value != nil:
				setup = append(setup, expr("$ := zzOr($, $)", name, k.value.value(), g.literal(value)))
			default:
				def := g.defaultOf(slot, scope{shape: shape, field: f}, holder, holder)
				setup = append(setup, expr("$ := $", name, k.value.passed(f.Shape)))
				setup = append(setup, when(g.defaults(slot, filled), expr("$ = $", name, def))...)
			}
			k.value = filled
		}
		keys = append(keys, k)
	}
	return setup, keys
}

// keyWords tells apart the helpers for one type under different keys.
func keyWords(n *plan.Node) string {
	words := "By"
	for _, way := range n.List.Keys {
		words += namer.IC(keyField(way).Var.Name())
	}
	return words
}

// keyFunc returns a function from an item to a comparable key.
func (g *generator) keyFunc(n *plan.Node) code {
	return g.helper(helperKey{verb: keyVerb, node: n}, n.Shape.Elem, "", func(name code) code {
		setup, keys := g.keys(n)
		var value, typ code
		for _, k := range slices.Backward(keys) {
			v, t := g.comparable(k.shape, k.value)
			if value != nil {
				v, t = call("zzKeyOf", v, value), expr("zzKeyPair[$, $]", t, typ)
			}
			value, typ = v, t
		}
		return function(name, []code{expr("v *$", g.typ(n.Shape.Elem.Type))}, typ, append(setup, jen.Return(value))...)
	})
}

// comparable turns a leaf, or a pointer to one, into something that is == exactly when the leaves are equal.
func (g *generator) comparable(s *plan.Shape, v operand) (value, typ code) {
	switch s.Kind {
	case plan.Pointer:
		value, typ = g.comparable(s.Elem, v.orZero())
		return expr("zzKeyOf($ != nil, $)", v.value(), value), expr("zzKeyPair[bool, $]", typ)
	case plan.Scalar, plan.Duration:
		return v.value(), g.typ(s.Type)
	case plan.IntOrString:
		return call("zzKeyIntOrString", v.value()), g.typ(s.Type)
	case plan.Quantity:
		return call("zzKeyQuantity", v.value()), jen.Id("zzQuantityKey")
	case plan.Float:
		return call("zzKeyFloat", v.value()), jen.Uint64()
	case plan.Time:
		return expr("$()", v.dot("Unix").value()), jen.Int64()
	case plan.MicroTime:
		return expr("$()", v.dot("UnixMicro").value()), jen.Int64()
	default:
		return canonicalText(s, v), jen.String()
	}
}

// canonicalText returns a string that is the same for equal leaves.
func canonicalText(s *plan.Shape, v operand) code {
	switch s.Kind {
	case plan.Bytes:
		return expr("string($)", v.value())
	case plan.RawMessage:
		return call("zzCanonicalJSON", v.value())
	case plan.RawJSON:
		return call("zzCanonicalJSON", v.dot("Raw").value())
	case plan.RawExtension:
		return expr("zzCanonicalJSON(zzRawOf($))", v.value())
	default:
		return expr("zzCanonicalJSON(zzMarshal($))", v.passed(s))
	}
}

func keyField(way []*plan.Field) *plan.Field { return way[len(way)-1] }

// labelFunc returns a function that names an item in a path.
func (g *generator) labelFunc(n *plan.Node) code {
	return g.helper(helperKey{verb: labelVerb, node: n}, n.Shape.Elem, "", func(name code) code {
		setup, keys := g.keys(n)
		label := expr("$ + zzWord($)", jen.Lit(keys[0].name+"="), keys[0].value.passed(keys[0].shape))
		for _, k := range keys[1:] {
			label.Add(expr("+ $ + zzWord($)", jen.Lit(","+k.name+"="), k.value.passed(k.shape)))
		}
		return function(name, []code{expr("v *$", g.typ(n.Shape.Elem.Type))}, jen.String(), append(setup, jen.Return(label))...)
	})
}
