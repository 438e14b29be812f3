package emit

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// unset tests that a value is unset.
func (g *generator) unset(s *shapes.Shape, v operand, meaning shapes.Emptiness) test {
	switch info := s.BasicInfo(); {
	case meaning == shapes.OmittedZero && s.HasIsZero(), s.Kind == shapes.Quantity, s.Kind == shapes.Time, s.Kind == shapes.MicroTime:
		return holds(expr("$()", v.dot("IsZero").value()))
	case s.Optional:
	case info&types.IsBoolean != 0 && s.Type == types.Typ[types.Bool]:
		return holds(v.value()).negated()
	case info&types.IsBoolean != 0:
		return holds(expr("bool($)", v.value())).negated()
	case info&types.IsString != 0:
		return same(v.value(), jen.Lit(""))
	case info != 0:
		return same(v.value(), jen.Lit(0))
	}
	switch s.Kind {
	case shapes.Pointer:
		return same(v.value(), jen.Nil())
	case shapes.Slice, shapes.Map, shapes.Bytes:
		if meaning != shapes.Empty {
			return same(v.value(), jen.Nil())
		}
		return same(jen.Len(v.value()), jen.Lit(0))
	case shapes.Duration:
		return same(v.dot("Duration").value(), jen.Lit(0))
	case shapes.IntOrString:
		return holds(call("zzUnsetIntOrString", v.value()))
	case shapes.RawMessage:
		return holds(call("zzUnsetJSON", v.value()))
	case shapes.RawJSON:
		return holds(call("zzUnsetJSON", v.dot("Raw").value()))
	case shapes.RawExtension:
		return holds(call("zzUnsetJSON", call("zzRawOf", v.value())))
	case shapes.Struct, shapes.Array:
		return holds(jen.Add(g.unsetFunc(s, min(meaning, shapes.NilOnly))).Call(v.address()))
	}
	if s.Optional {
		return holds(call("zzUnsetJSON", call("zzSent", v.passed(s))))
	}
	if s.Lock {
		return holds(call("zzEqualMarshaled", v.address(), jen.New(g.typ(s.Type))))
	}
	return holds(call("zzUnsetMarshaled", v.value()))
}

// unsetFunc returns a function that tests all the fields of a struct, or all the items of an array.
func (g *generator) unsetFunc(s *shapes.Shape, meaning shapes.Emptiness) code {
	verb := unsetVerb
	if meaning != shapes.Empty {
		verb = zeroVerb
	}
	return g.helper(helperKey{verb: verb, shape: s}, s, "", func(name code) code {
		params := []code{expr("v *$", g.typ(s.Type))}
		if s.Kind == shapes.Array {
			set := g.unset(s.Elem, operand{text: "v[i]"}, meaning).negated()
			return function(name, params, jen.Bool(), expr("for i := range v").Block(when(set, jen.Return(jen.False()))...), jen.Return(jen.True()))
		}
		var tests []test
		for _, m := range s.Members {
			tests = append(tests, g.unset(m.Shape, g.field(pointerTo("v"), s, m), meaning))
		}
		return function(name, params, jen.Bool(), chain(tests, slices.Repeat([]string{""}, len(tests))))
	})
}

// defaults tests that a value stands for its slot's default.
func (g *generator) defaults(slot *model.Slot, v operand) test {
	return g.unset(slot.Node.Shape, v, slot.Default.StandsFor)
}

// vacant tests that live has no value yet at a slot.
func (g *generator) vacant(slot *model.Slot, s scope) test {
	live, _ := g.values(s)
	switch shape := slot.Node.Shape; {
	case slot.Custom.View != "": // which may allocate
		return holds(call(slot.Custom.Equal, s.a.address(), jen.New(g.typ(s.shape.Type)), jen.Id("zzAllExact")))
	case nilIsZero(s.field):
		return g.unset(shape.Elem, live.orZero(), shapes.Empty)
	case slot.Default != nil:
		return g.defaults(slot, live)
	default:
		return g.unset(shape, live, shapes.Empty)
	}
}
