package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// A new condition is copied whole, at any depth. So a status is merged from a copy of desired's in which each
// condition has a time.

func (g *generator) mergeStatus(s scope) []code {
	n := s.field.Slot.Base().Node
	if !n.Below.Transitions {
		return g.mergeField(s)
	}
	_, desired := g.values(s)
	stamped := pointerTo("stamped").dot(s.field.Var.Name())
	return append([]code{
		expr("stamped := zzShallow(desired)"),
		g.copyInto(n.Shape, desired, stamped),
		jen.Add(g.stampFunc(n)).Call(stamped.address()),
		expr("desired = stamped"),
	}, g.mergeField(s)...)
}

// stampFunc returns a func(v *T) that gives the present time to each condition within that has none.
func (g *generator) stampFunc(n *model.Node) code {
	return g.helper(helperKey{verb: stampVerb, node: n}, n.Shape, "", func(name code) code {
		v := pointerTo("v")
		var body []code
		switch n.Shape.Kind {
		case shapes.Struct:
			body = g.stampFields(n, v)
		case shapes.Pointer:
			body = when(same(v.value(), jen.Nil()).negated(), expr("$(*v)", g.stampFunc(n.Elem.Base().Node)))
		case shapes.Map:
			body = []code{expr("for key, value := range *v").Block(expr("$(&value)", g.stampFunc(n.Elem.Base().Node)), expr("(*v)[key] = value"))}
		default:
			body = []code{expr("for i := range *v").Block(expr("$(&(*v)[i])", g.stampFunc(n.Elem.Base().Node)))}
		}
		return function(name, []code{expr("v *$", g.typ(n.Shape.Type))}, nil, body...)
	})
}

func (g *generator) stampFields(n *model.Node, v operand) (body []code) {
	for _, f := range n.Fields {
		switch field, slot := v.dot(f.Var.Name()), f.Slot.Base(); {
		case slot.Transition:
			body = append(body, when(holds(expr("$()", field.dot("IsZero").value())), field.assign(timeOf(f, call("zzNow"))))...)
		case slot.Node.Below.Transitions:
			body = append(body, jen.Add(g.stampFunc(slot.Node)).Call(field.address()))
		}
	}
	return body
}

// timeOf fits a time to a field, which may be a pointer.
func timeOf(f *model.Field, time code) code {
	if f.Shape.Kind == shapes.Pointer {
		return call("zzPtr", time)
	}
	return time
}

// mergeTransition moves the time of a condition if its status is about to change.
func (g *generator) mergeTransition(n *model.Node, s scope) []code {
	i := slices.IndexFunc(n.Fields, func(f *model.Field) bool { return f.Slot.Base().Transition })
	if i < 0 {
		return nil
	}
	time, status := n.Fields[i], n.Fields[slices.IndexFunc(n.Fields, func(f *model.Field) bool { return f.JSON == "status" })]
	live, desired := g.values(s.at(time))
	from, to := live, desired
	if time.Shape.Kind == shapes.Pointer {
		from, to = live.deref(), desired.deref()
	}
	return when(g.equalSlot(status.Slot, s.at(status)).negated(), live.assign(timeOf(time, call("zzTransitionTime", from.value(), to.value()))))
}
