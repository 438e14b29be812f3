package emit

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// deepCopies reports whether to call a type's DeepCopyInto. Those of named lists and maps turn nil into empty.
func deepCopies(s *shapes.Shape) bool {
	_, isStruct := s.Type.Underlying().(*types.Struct)
	return isStruct && s.DeepCopy || s.Kind == shapes.Quantity || s.Kind == shapes.RawExtension || s.Kind == shapes.RawJSON
}

// assigns reports whether to copy by assignment. A user's struct gets a helper even while that would do, so that
// its first pointer or list changes one place.
func assigns(s *shapes.Shape) bool {
	return s.Plain && !s.Lock && (s.Kind != shapes.Struct || s.Library)
}

// copyInto returns a statement that copies a value whole. No rule plays a part in that.
func (g *generator) copyInto(s *shapes.Shape, in, out operand) code {
	assign := out.assign
	switch {
	case assigns(s):
		return assign(in.value())
	case deepCopies(s):
		return expr("$($)", in.dot("DeepCopyInto").value(), out.address())
	case s.Inside != nil:
		return g.copyInto(s.Inside, in, out)
	case s.Kind == shapes.Bytes, s.Kind == shapes.RawMessage, s.Kind == shapes.Slice && assigns(s.Elem):
		return assign(g.qual("slices", "slices", "Clone").Call(in.value()))
	case s.Kind == shapes.Map && assigns(s.Elem):
		return assign(g.qual("maps", "maps", "Clone").Call(in.value()))
	case s.Kind == shapes.Pointer && assigns(s.Elem):
		return assign(call("zzClonePtr", in.value()))
	case s.Kind == shapes.Slice:
		return assign(call("zzCopyList", in.value(), g.copyFunc(s.Elem)))
	case s.Kind == shapes.Map:
		return assign(call("zzCopyMap", in.value(), g.copyFunc(s.Elem)))
	case s.Kind == shapes.Pointer:
		return assign(call("zzCopyPtr", in.value(), g.copyFunc(s.Elem)))
	default:
		return jen.Add(g.copyFunc(s)).Call(in.address(), out.address())
	}
}

// copyFunc returns a func(in, out *T).
func (g *generator) copyFunc(s *shapes.Shape) code {
	switch {
	case assigns(s):
		return jen.Id("zzCopyValue")
	case deepCopies(s) && g.canName(s.Type):
		return expr("(*$).DeepCopyInto", g.typ(s.Type))
	case deepCopies(s):
		return jen.Id("zzDeepCopy")
	case s.Inside != nil:
		return g.copyFunc(s.Inside)
	case s.Optional:
		return jen.Id("zzCopyOptional")
	case s.Kind == shapes.Marshaler || s.Kind == shapes.Unsupported:
		return jen.Id("zzCopyMarshaled")
	}
	return g.helper(helperKey{verb: copyVerb, shape: s}, s, "", func(name code) code {
		in, out := pointerTo("in"), pointerTo("out")
		var body []code
		switch s.Kind {
		case shapes.Struct:
			body = g.copyFields(s, in, out)
		case shapes.Array:
			body = []code{expr("for i := range in").Block(g.copyInto(s.Elem, operand{text: "in[i]"}, operand{text: "out[i]"}))}
		default:
			body = []code{g.copyInto(s, in, out)}
		}
		return function(name, []code{expr("in, out *$", g.typ(s.Type))}, nil, body...)
	})
}

// copyFields leaves out a field that is not serialised and cannot be copied: sharing it would be worse.
func (g *generator) copyFields(s *shapes.Shape, in, out operand) []code {
	extras := slices.DeleteFunc(slices.Clone(s.Extras), func(m *shapes.Member) bool { return !m.Shape.Copyable() })
	fromZero := s.Sealed || s.Lock || len(extras) < len(s.Extras)
	body := []code{expr("*out = *in")}
	if fromZero {
		body = []code{expr("*out = ${}", g.typ(s.Type))}
	}
	for _, m := range slices.Concat(s.Members, extras) {
		if (fromZero || !assigns(m.Shape)) && !onlyLock(m.Shape) {
			body = append(body, g.copyInto(m.Shape, g.stored(in, s, m), g.stored(out, s, m)))
		}
	}
	return body
}

// stored is field for a copy, which is exact.
func (g *generator) stored(holder operand, of *shapes.Shape, m *shapes.Member) operand {
	o := g.field(holder, of, m)
	o.via = ""
	return o
}

// onlyLock reports whether a value is a lock with nothing in it to copy. A copy starts with a new one.
func onlyLock(s *shapes.Shape) bool {
	return s.Lock && s.Kind == shapes.Struct && !s.DeepCopy && len(s.Members)+len(s.Extras) == 0
}

// snapshot returns a function that makes a copy of live for MergeInto to write to.
func (g *generator) snapshot(n *model.Node) code {
	return g.helper(helperKey{verb: snapshotVerb, node: n}, n.Shape, "", func(name code) code {
		t, live, merged := g.typ(n.Shape.Type), pointerTo("live"), operand{text: "merged"}
		var body []code
		if n.Shape.DeepCopy {
			body = []code{expr("var merged $", t), g.copyInto(n.Shape, live, merged)}
		} else {
			body = g.copyCovered(n, live, merged)
		}
		return function(name, []code{expr("live *$", t)}, expr("*$", t), append(body, jen.Return(merged.address()))...)
	})
}

// copyCovered declares merged as a copy of live that shares no memory with it in the fields that are covered.
func (g *generator) copyCovered(n *model.Node, live, merged operand) []code {
	body := []code{expr("merged := *live")}
	if n.Shape.Lock {
		body = []code{expr("var merged $", g.typ(n.Shape.Type))}
	}
	for _, m := range slices.Concat(n.Shape.Members, n.Shape.Extras) {
		in, out := g.stored(live, n.Shape, m), g.stored(merged, n.Shape, m)
		covered := slices.ContainsFunc(n.Fields, func(f *model.Field) bool { return f.Member == m })
		switch {
		case covered && !assigns(m.Shape), m.Shape.Lock && !onlyLock(m.Shape) && m.Shape.Copyable():
			body = append(body, g.copyInto(m.Shape, in, out))
		case n.Shape.Lock && !m.Shape.Lock:
			body = append(body, out.assign(in.value()))
		}
	}
	return body
}
