package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// This file is for protobuf messages. Each choice of a one-of is read and written as if it were a pointer field.

// wellKnownEquals has the templates' func(a, b *T) bool for the well-known messages.
var wellKnownEquals = map[shapes.WellKnown]string{
	shapes.Wrapper:        "zzEqualWrapped",
	shapes.FloatWrapper:   "zzEqualWrappedFloat",
	shapes.BytesWrapper:   "zzEqualWrappedBytes",
	shapes.ProtoDuration:  "zzEqualSeconds",
	shapes.ProtoTimestamp: "zzEqualSeconds",
	shapes.ProtoStruct:    "zzEqualProtoStruct",
	shapes.ProtoValue:     "zzEqualProtoValue",
	shapes.ProtoList:      "zzEqualProtoList",
}

func (g *generator) arm(holder operand, of *shapes.Shape, m *shapes.Member) operand {
	return operand{
		text:    "$(" + holder.addressSource() + ")",
		helpers: slices.Concat([]func() code{func() code { return g.armGetter(of, m) }}, holder.helpers),
		set:     func(value code) code { return jen.Add(g.armSetter(of, m)).Call(holder.address(), value) },
	}
}

// armGetter returns a function from a message to one choice, which is nil unless it is made.
func (g *generator) armGetter(of *shapes.Shape, m *shapes.Member) code {
	return g.helper(helperKey{verb: getVerb, member: m}, of, m.Var.Name(), func(name code) code {
		value := expr("&arm.$", jen.Id(m.Var.Name()))
		if m.Arm.Direct {
			value = expr("zzOrZero(arm.$)", jen.Id(m.Var.Name())) // a nil message is sent as an empty one
		}
		return function(name, []code{expr("m *$", g.typ(of.Type))}, g.typ(m.Shape.Type),
			expr("if arm, _ := m.$.(*$); arm != nil", jen.Id(m.Arm.Oneof.Name()), g.typ(m.Arm.Wrapper)).Block(jen.Return(value)),
			jen.Return(jen.Nil()))
	})
}

// armSetter returns a function that makes one choice. Given nil, it leaves any other alone.
func (g *generator) armSetter(of *shapes.Shape, m *shapes.Member) code {
	return g.helper(helperKey{verb: setVerb, member: m}, of, m.Var.Name(), func(name code) code {
		oneof, value := jen.Id(m.Arm.Oneof.Name()), pointerTo("v")
		value.pointer = !m.Arm.Direct
		return function(name, []code{expr("m *$, v $", g.typ(of.Type), g.typ(m.Shape.Type))}, nil,
			expr("if v != nil").Block(expr("m.$ = $", oneof, g.armLiteral(m, value.value()))).
				Else().Add(expr("if $(m) != nil", g.armGetter(of, m))).Block(expr("m.$ = nil", oneof)))
	})
}

func (g *generator) armLiteral(m *shapes.Member, value code) code {
	return expr("&${$: $}", g.typ(m.Arm.Wrapper), jen.Id(m.Var.Name()), value)
}

// shownAs returns a function that gives a leaf as protobuf's JSON has it, where encoding/json would not. Else it is nil.
func (g *generator) shownAs(s *shapes.Shape) code {
	method := func(name string) code { return expr("(*$).$", g.typ(s.Type), jen.Id(name)) }
	switch known := s.WellKnown; {
	case s.Enum:
		return method("String")
	case known == shapes.Wrapper || known == shapes.FloatWrapper || known == shapes.BytesWrapper:
		return method("GetValue")
	case known == shapes.ProtoTimestamp:
		return method("AsTime")
	case known == shapes.ProtoDuration:
		return jen.Id("zzSeconds")
	}
	return nil
}

// diffShown is diffSlot for such a leaf, a pointer to one and a list of enums. For anything else it returns nil.
func (g *generator) diffShown(n *model.Node, f *model.Field, d code, live, merged operand) code {
	switch s := n.Shape; {
	case s.Enum && f != nil:
		set := func(v operand) code { return expr("zzUnless($ == 0, $)", v.value(), v.address()) }
		return call("zzDiffAs", d, set(live), set(merged), jen.Id("zzEqualValue"), g.shownAs(s))
	case s.Kind == shapes.Slice && s.Elem.Enum:
		return call("zzDiffWholeList", d, call("zzEnumNames", live.value()), call("zzEnumNames", merged.value()), g.equalNode(n, exact, nil, live, merged).code())
	case s.Kind == shapes.Pointer && s.InMessage:
		if as := g.shownAs(s.Elem); as != nil {
			return call("zzDiffAs", d, live.value(), merged.value(), g.equalItems(n, exact, nil), as)
		}
	}
	return nil
}
