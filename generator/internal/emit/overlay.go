package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/explain"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// An overlay writes to the selected struct itself, and to nothing that it points to: a pointer's target, a list or a map
// is copied before it changes. So a shallow copy of the base is enough to try the overlay out.

func overlayDoc(root *model.Root) string {
	lines := explain.Summary(root.ForOverlay(), explain.Spec, model.Overriding, model.Uniting)
	return "writes what override sets into base. If it returns errors, base is as it was." + table(lines)
}

func (g *generator) overlayRoot(slot *model.Slot, s scope) []code {
	body := when(same(s.b.address(), jen.Nil()), jen.Return(jen.Nil()))
	if !denies(slot) {
		return slices.Concat(body, g.overlaySlot(slot, s), []code{jen.Return(jen.Nil())})
	}
	trial := s
	trial.a = pointerTo("result")
	return slices.Concat(body,
		[]code{expr("result := zzShallow(base)")}, g.overlaySlot(slot, trial),
		[]code{expr("var errs zzErrors")}, g.denySlot(slot, newScope(denying, nil, s.shape)),
		[]code{expr("if len(errs) == 0").Block(expr("zzCopyValue(result, base)")), expr("return errs.onePerPath()")})
}

// hasJSON reports whether a value has a JSON form to overlay.
func hasJSON(s *shapes.Shape) bool {
	for range model.MaxDepth { // a named list may be its own item
		if s.Elem != nil {
			s = s.Elem
		}
	}
	return s.Kind != shapes.Unsupported
}

// overlaySlot returns the statements that overlay the two values of a slot.
func (g *generator) overlaySlot(slot *model.Slot, s scope) []code {
	base, override := g.values(s)
	n, shape := slot.Node, slot.Node.Shape
	takeUnless := func(meaning shapes.Emptiness) []code {
		return when(g.unset(shape, override, meaning).negated(), g.copyInto(shape, override, base))
	}
	whole := shape.Kind.Leaf() || shape.Kind == shapes.Array
	switch {
	case s.field == nil && (whole || slot.Override == model.Replaced && shape.Kind == shapes.Struct && s.owner != nil):
		return []code{g.copyInto(shape, override, base)} // an item or a target is set by being there
	case slot.Override == model.Replaced:
		return takeUnless(shapes.NilOnly)
	case shape.Kind == shapes.Scalar:
		return []code{expr("$ = zzOr($, $)", base.value(), override.value(), base.value())}
	case whole, shape.Kind == shapes.Slice && n.Overlay.Pairing == model.ByPosition:
		return takeUnless(shapes.Empty)
	case s.field != nil && s.field.Arm != nil:
		return when(g.unset(shape, override, shapes.Empty).negated(), base.update(func(arm operand) []code { return []code{g.overlayNode(n, arm, override)} })...)
	}
	return []code{g.overlayNode(n, base, override)}
}

// overlayNode returns the statement that overlays a struct, a pointer, a map or a list whose items pair.
func (g *generator) overlayNode(n *model.Node, base, override operand) code {
	overlay := func(name string, more ...code) code {
		return call(name, append([]code{base.address(), override.value()}, more...)...)
	}
	kind, item := n.Shape.Kind, n.Shape.Elem
	switch {
	case kind == shapes.Struct:
		return jen.Add(g.overlayStruct(n)).Call(base.address(), override.address())
	case kind == shapes.Pointer && item.Kind.Leaf() && assigns(item):
		return overlay("zzOverlayValuePtr")
	case kind == shapes.Pointer:
		return overlay("zzOverlayPtr", g.overlayItems(n), g.copyFunc(item))
	case kind == shapes.Map && item.Kind == shapes.Scalar:
		return overlay("zzAddValues")
	case kind == shapes.Map:
		return overlay("zzOverlayMap", g.overlayItems(n), g.copyFunc(item))
	case n.Overlay.Pairing == model.ByValue && n.Overlay.Append:
		return overlay("zzAppendOthers", g.pairingAlone(n, exact), g.copyFunc(item))
	case n.Overlay.Pairing == model.ByValue:
		return overlay("zzOverlayList", g.valueKey(n), newItems(n), g.overlayItems(n), g.copyFunc(item))
	case n.Overlay.KeyFunc != "":
		return overlay("zzOverlayListBy", jen.Id(n.Overlay.KeyFunc), newItems(n), g.overlayItems(n), g.copyFunc(item))
	}
	return overlay("zzOverlayList", g.keyFuncIn(overlaying, n, n.Overlay.Keys), newItems(n), g.overlayItems(n), g.copyFunc(item))
}

// valueKey returns the key function of a list of single values.
func (g *generator) valueKey(n *model.Node) code { return expr("zzDeref[$]", g.typ(n.Shape.Elem.Type)) }

func newItems(n *model.Node) code {
	if n.Overlay.Append {
		return jen.Id("zzNewLast")
	}
	return jen.Id("zzNewFirst")
}

func (g *generator) overlayStruct(n *model.Node) code {
	return g.helper(helperKey{verb: overlayVerb, view: overlaying, node: n}, n.Shape, "", func(name code) code {
		s := newScope(overlaying, n, n.Shape)
		body := unionCode{generator: g, scope: s, overlay: true}.clear()
		for _, f := range n.Fields {
			if g.enterField(f); hasJSON(f.Shape) {
				body = append(body, g.overlaySlot(f.Slot, s.at(f))...)
			}
		}
		return function(name, g.signature(s), nil, body...)
	})
}

// overlayItems returns a function that overlays two items, or two targets of a pointer. That of a map takes the key first.
func (g *generator) overlayItems(n *model.Node) code {
	item, entries := n.Elem.Node.Shape, named(n, overlaying)
	if n.Shape.Kind != shapes.Map && entries == nil {
		if item.Kind.Leaf() && assigns(item) {
			return jen.Id("zzMergeValue")
		}
		if item.Kind == shapes.Struct && n.Elem.Override != model.Replaced {
			return g.overlayStruct(n.Elem.Node)
		}
	}
	s := newScope(overlaying, n, n.Shape.Elem)
	return g.entryHelper(overlayVerb, s, nil, nil, func() []code {
		return g.switchOnKey(n, entries, s.b, func(slot *model.Slot) []code { return g.overlaySlot(slot, s) })
	})
}
