package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// view says which of the rules a function goes by.
type view int

const (
	// merging follows preserve and ignore, and their conditions.
	merging view = iota
	// exact disregards them.
	exact
	// comparingUpdate is exact, and lets pass the new order that a CRD's validation would.
	comparingUpdate
	// validating follows the conditions of update markers.
	validating
	// overlaying goes by the tree of an overlay, and denying compares its result with the base.
	overlaying
	denying
)

func (v view) consults(kind model.CondKind) bool {
	return v == merging && kind != model.UpdateCond || v == validating && kind == model.UpdateCond
}

// aspects are those that decide the code of a view.
func (v view) aspects() []model.Aspect {
	aspects := []model.Aspect{model.Keying, model.Ordering, model.Defaulting, model.Normalizing}
	switch v {
	case merging:
		return append([]model.Aspect{model.Ignoring, model.Preserving}, aspects...)
	case validating:
		return append(aspects, model.Updating)
	case overlaying, denying:
		return []model.Aspect{model.Overriding}
	}
	return aspects
}

// names are those of a function's two operands.
func (v view) names() (a, b string) {
	switch v {
	case validating:
		return "oldObj", "newObj"
	case overlaying:
		return "base", "override"
	case denying:
		return "base", "result"
	}
	return "live", "desired"
}

// pick skips the conditions that make no difference to the view.
func (v view) pick(s *model.Slot) *model.Slot {
	switch v {
	case merging:
		return s.ForMerging()
	case validating:
		return s.ForUpdating()
	}
	return s.Base()
}

// scope is what the code for a slot can see.
type scope struct {
	view view
	// owner is the node that has the slot, and whose parameters are in reach. It is nil for a root.
	owner *model.Node
	// a and b are the structs that hold field, or else the slot's own values. Their type is that of shape.
	a, b  operand
	shape *shapes.Shape
	field *model.Field
}

// newScope is the scope of a function whose operands are pointers.
func newScope(v view, owner *model.Node, shape *shapes.Shape) scope {
	a, b := v.names()
	return scope{view: v, owner: owner, a: pointerTo(a), b: pointerTo(b), shape: shape}
}

func (s scope) at(f *model.Field) scope {
	s.field = f
	return s
}

func (s scope) as(v view) scope {
	s.view = v
	return s
}

// values returns the two values of the slot.
func (g *generator) values(s scope) (a, b operand) {
	if s.field == nil {
		return s.a, s.b
	}
	return g.field(s.a, s.shape, s.field.Member), g.field(s.b, s.shape, s.field.Member)
}

// viewedValues is values, but takes a map that a built-in rule fills from other fields as the server would have it.
func (g *generator) viewedValues(slot *model.Slot, s scope) (a, b operand) {
	if slot.Custom.View == "" {
		return g.values(s)
	}
	return s.a.through(slot.Custom.View), s.b.through(slot.Custom.View)
}

// jsonName is the slot's step in a path.
func (s scope) jsonName() string {
	if s.field == nil {
		return ""
	}
	return s.field.JSON
}

// errorName is the step in the path of an error about the slot as a whole.
func (s scope) errorName() string {
	if s.field == nil {
		return ""
	}
	return s.field.ErrorName
}

// withArgs turns a helper for the items of a node into a function of just two operands.
func (g *generator) withArgs(fn code, item scope, args []code, result code) code {
	item.owner, item.a.text, item.b.text = nil, "a", "b" // the arguments may mention the outer operands
	return closure(fn, g.signature(item), expr("a, b"), args, result)
}

// closure returns a function that passes its operands on to fn, followed by the args.
func closure(fn code, params []code, operands code, args []code, result code) code {
	if len(args) == 0 {
		return fn
	}
	body := jen.Add(fn).Call(append([]code{operands}, args...)...)
	if result == nil {
		return jen.Func().Params(params...).Block(body)
	}
	return jen.Func().Params(params...).Add(result).Block(jen.Return(body))
}

// itemScope is the scope of the helper for a node's items. Those of a map are passed by value where
// byValue is set, since taking their address would allocate.
func itemScope(v view, n *model.Node, byValue bool) scope {
	s := newScope(v, n, n.Shape.Elem)
	s.a.pointer, s.b.pointer = !byValue, !byValue
	s.a, s.b = asItem(n, s.a), asItem(n, s.b)
	return s
}

// indexed is the scope of the items of two arrays, within a loop over i.
func (s scope) indexed() scope {
	s.a, s.b, s.shape = operand{text: s.a.text + "[i]"}, operand{text: s.b.text + "[i]"}, s.shape.Elem
	return s
}
