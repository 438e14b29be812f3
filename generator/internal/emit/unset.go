package emit

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// unset tests that a value is unset.
func (g *generator) unset(s *plan.Shape, v operand, meaning plan.Emptiness) test {
	switch info := s.BasicInfo(); {
	case meaning == plan.OmittedZero && s.HasIsZero(), s.Kind == plan.Quantity, s.Kind == plan.Time, s.Kind == plan.MicroTime:
		return holds(expr("$()", v.dot("IsZero").value()))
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
	case plan.Pointer:
		return same(v.value(), jen.Nil())
	case plan.Slice, plan.Map, plan.Bytes:
		if meaning != plan.Empty {
			return same(v.value(), jen.Nil())
		}
		return same(jen.Len(v.value()), jen.Lit(0))
	case plan.Duration:
		return same(v.dot("Duration").value(), jen.Lit(0))
	case plan.IntOrString:
		return holds(call("zzUnsetIntOrString", v.value()))
	case plan.RawMessage:
		return holds(call("zzUnsetJSON", v.value()))
	case plan.RawJSON:
		return holds(call("zzUnsetJSON", v.dot("Raw").value()))
	case plan.RawExtension:
		return holds(call("zzUnsetJSON", call("zzRawOf", v.value())))
	case plan.Struct, plan.Array:
		return holds(jen.Add(g.unsetFunc(s, min(meaning, plan.NilOnly))).Call(v.address()))
	}
	if s.Lock {
		return holds(call("zzEqualMarshaled", v.address(), jen.New(g.typ(s.Type))))
	}
	return holds(call("zzUnsetMarshaled", v.value()))
}

// unsetFunc returns a function that tests all the fields of a struct, or all the items of an array.
func (g *generator) unsetFunc(s *plan.Shape, meaning plan.Emptiness) code {
	verb := unsetVerb
	if meaning != plan.Empty {
		verb = zeroVerb
	}
	return g.helper(helperKey{verb: verb, shape: s}, s, "", func(name code) code {
		params := []code{expr("v *$", g.typ(s.Type))}
		if s.Kind == plan.Array {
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
func (g *generator) defaults(slot *plan.Slot, v operand) test {
	return g.unset(slot.Node.Shape, v, slot.Default.StandsFor)
}

// vacant tests that live has no value yet at a slot.
func (g *generator) vacant(slot *plan.Slot, s scope) test {
	live, _ := g.values(s)
	switch shape := slot.Node.Shape; {
	case slot.Custom.View != "": // which may allocate
		return holds(call(slot.Custom.Equal, s.a.address(), jen.New(g.typ(s.shape.Type)), jen.Id("zzAllExact")))
	case nilIsZero(s.field):
		return g.unset(shape.Elem, live.orZero(), plan.Empty)
	case slot.Default != nil:
		return g.defaults(slot, live)
	default:
		return g.unset(shape, live, plan.Empty)
	}
}
