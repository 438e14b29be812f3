package emit

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// emptiness is a meaning of unset.
type emptiness int

const (
	// goUnset is nil, empty, or a zero value that is not behind a pointer.
	goUnset emptiness = iota
	// nilOnly is the same, except that an empty list or map is set.
	nilOnly
	// omittedZero is what omitzero leaves out: nilOnly, unless the type has an IsZero method.
	omittedZero
)

// unset tests that a value is unset.
func (g *generator) unset(s *plan.Shape, v operand, meaning emptiness) test {
	switch info := s.BasicInfo(); {
	case meaning == omittedZero && s.HasIsZero(), s.Kind == plan.Quantity, s.Kind == plan.Time, s.Kind == plan.MicroTime:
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
		if meaning != goUnset {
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
		return holds(jen.Add(g.unsetFunc(s, min(meaning, nilOnly))).Call(v.address()))
	default:
		return holds(call("zzUnsetMarshaled", v.value()))
	}
}

// unsetFunc returns a function that tests all the fields of a struct, or all the items of an array.
func (g *generator) unsetFunc(s *plan.Shape, meaning emptiness) code {
	verb := unsetVerb
	if meaning != goUnset {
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
			tests = append(tests, g.unset(m.Shape, pointerTo("v").dot(m.Var.Name()), meaning))
		}
		return function(name, params, jen.Bool(), chain(tests, slices.Repeat([]string{""}, len(tests))))
	})
}

// defaults tests that a value stands for its slot's default.
func (g *generator) defaults(slot *plan.Slot, v operand) test {
	s, meaning := slot.Node.Shape, goUnset
	switch {
	case slot.Default.NilOnly:
		meaning = nilOnly
	case slot.Default.Schema && s.Kind == plan.Struct:
		meaning = omittedZero
	}
	return g.unset(s, v, meaning)
}

// unsent tests that a field is left out of the JSON, or null in it.
func (g *generator) unsent(f *plan.Field, v operand) test {
	switch {
	case f.OmitEmpty && f.Shape.Kind != plan.Struct:
		return g.unset(f.Shape, v, goUnset)
	case f.OmitZero:
		return g.unset(f.Shape, v, omittedZero)
	}
	return g.unset(f.Shape, v, nilOnly)
}
