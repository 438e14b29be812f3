package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// A denied value is compared between the base and the overlay's result, so it does not matter how an override gets
// at it. A parent that one side lacks counts as empty there.

func denies(slot *model.Slot) bool { return slot.Override == model.Denied || slot.Node.Below.Denies }

// denySlot returns the statements that add the denied changes at and below a slot to errs.
func (g *generator) denySlot(slot *model.Slot, s scope) []code {
	if !denies(slot) || !hasJSON(slot.Node.Shape) {
		return nil
	}
	base, result := g.values(s)
	if slot.Override == model.Denied {
		return []code{call("errs.denyUnless", jen.Lit(s.errorName()), g.equalNode(slot.Node, exact, nil, base, result).code())}
	}
	return []code{addUnder(s, g.denyNode(slot.Node, base, result))}
}

// denyNode returns the errors within two values of a node.
func (g *generator) denyNode(n *model.Node, base, result operand) code {
	switch n.Shape.Kind {
	case shapes.Struct:
		return jen.Add(g.denyStruct(n)).Call(base.address(), result.address())
	case shapes.Pointer:
		return g.denyNode(n.Elem.Node, base.orZero(), result.orZero())
	case shapes.Map:
		return call("zzDenyInMap", base.value(), result.value(), g.denyItems(n))
	case shapes.Array:
		return call("zzDenyInList", base.sliced(), result.sliced(), g.denyItems(n))
	}
	keys := n.DenyKeys()
	if keys == nil {
		return call("zzDenyInList", base.value(), result.value(), g.denyItems(n))
	}
	label := code(jen.Nil())
	if n.List.Pairing == model.ByKey {
		label = g.shownLabel(n)
	}
	return call("zzDenyInKeyed", base.value(), result.value(), g.keyFuncIn(denying, n, keys), label, g.denyItems(n))
}

func (g *generator) denyStruct(n *model.Node) code {
	return g.helper(helperKey{verb: denyVerb, view: denying, node: n}, n.Shape, "", func(name code) code {
		s := newScope(denying, n, n.Shape)
		var body []code
		for _, f := range n.Fields {
			g.enterField(f)
			body = append(body, g.denySlot(f.Slot, s.at(f))...)
		}
		return function(name, g.signature(s), errsResult, returningErrs(body)...)
	})
}

// denyItems returns a function that checks two items, of which one may be nil. That of a map takes the key first.
func (g *generator) denyItems(n *model.Node) code {
	return g.helper(helperKey{verb: denyVerb, view: denying, node: n}, n.Shape.Elem, itemWord(n), func(name code) code {
		s := newScope(denying, n, n.Shape.Elem)
		checks := g.switchOnKey(n, named(n, denying), pointerTo("zzOr(result, base)"), func(slot *model.Slot) (body []code) {
			if slot.Override == model.Denied {
				body = append(body, call("errs.denyUnless", jen.Lit(""), expr("(base == nil) == (result == nil)")))
			}
			filled := s
			filled.a, filled.b = pointerTo("zzOrZero(base)"), pointerTo("zzOrZero(result)")
			return append(body, g.denySlot(slot, filled)...)
		})
		return function(name, append(g.keyParam(n), g.signature(s)...), errsResult, returningErrs(checks)...)
	})
}
