package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// function declares a helper function. The result may be nil.
func function(name code, params []code, result code, body ...code) code {
	return jen.Func().Add(name).Params(params...).Add(result).Block(body...)
}

// slotHelper returns a helper that has the same scope as its caller, for a slot that needs more than a line.
func (g *generator) slotHelper(verb verb, slot *model.Slot, s scope, result code, body func(scope) []code) code {
	suffix := "Value"
	if s.field != nil {
		suffix = s.field.Var.Name()
	}
	if slot.Cond != nil {
		suffix += "When"
	}
	return g.scopedHelper(helperKey{verb: verb, slot: slot}, suffix, s, result, body)
}

// markedHelper returns a helper for one field of a library's struct. So the reviewed file shows what a user's
// marker decides, and not all the other fields.
func (g *generator) markedHelper(verb verb, s scope, result code, body func(scope) []code) code {
	return g.scopedHelper(helperKey{verb: verb, slot: s.field.Slot, marked: true}, s.field.Var.Name()+"AsMarked", s, result, body)
}

func (g *generator) scopedHelper(key helperKey, suffix string, s scope, result code, body func(scope) []code) code {
	key.view, key.node = s.view, s.owner
	if !s.view.usesParams(key.slot) && (s.view != validating || key.slot.Root() == nil) {
		s.owner = nil
	}
	inner := newScope(s.view, s.owner, s.shape).at(s.field)
	name := g.helper(key, s.shape, suffix, func(name code) code {
		return function(name, g.signature(inner), result, body(inner)...)
	})
	return jen.Add(name).Call(append([]code{s.a.address(), s.b.address()}, s.params()...)...)
}

func (v view) usesParams(slot *model.Slot) bool {
	if slot = v.pick(slot); slot.Cond != nil {
		return slot.Cond.On == model.OnParam || v.usesParams(slot.Then) || v.usesParams(slot.Else)
	}
	return slices.ContainsFunc(slot.Args, func(c model.Cond) bool { return c.On == model.OnParam && v.consults(c.Kind) })
}

// itemHelper returns a function of two items of a node.
func (g *generator) itemHelper(verb verb, item scope, args []code, result code, body func() []code) code {
	n := item.owner
	name := g.helper(helperKey{verb: verb, view: item.view, node: n}, n.Shape.Elem, itemWord(n), func(name code) code {
		return function(name, g.signature(item), result, body()...)
	})
	fn := g.withArgs(name, item, args, result)
	if n.Shape.Kind == shapes.Map && item.a.pointer && result != nil { // the templates compare a map's values by value
		return call("zzByAddress", fn)
	}
	return fn
}

func itemWord(n *model.Node) string {
	if n.Shape.Kind == shapes.Map {
		return "Entry"
	}
	return "Item"
}
