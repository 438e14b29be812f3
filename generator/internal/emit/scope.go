package emit

import (
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
	"k8s.io/gengo/v2/namer"

	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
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
)

func (v view) consults(kind plan.CondKind) bool {
	return v == merging && kind != plan.UpdateCond || v == validating && kind == plan.UpdateCond
}

// aspects are those that decide the code of a view.
func (v view) aspects() []plan.Aspect {
	aspects := []plan.Aspect{plan.Keying, plan.Ordering, plan.Defaulting}
	switch v {
	case merging:
		return append([]plan.Aspect{plan.Ignoring, plan.Preserving}, aspects...)
	case validating:
		return append(aspects, plan.Updating)
	}
	return aspects
}

// names are those of a function's two operands.
func (v view) names() (a, b string) {
	if v == validating {
		return "oldObj", "newObj"
	}
	return "live", "desired"
}

// pick skips the conditions that make no difference to the view.
func (v view) pick(s *plan.Slot) *plan.Slot {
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
	owner *plan.Node
	// a and b are the structs that hold field, or else the slot's own values. Their type is that of shape.
	a, b  operand
	shape *plan.Shape
	field *plan.Field
}

// newScope is the scope of a function whose operands are pointers.
func newScope(v view, owner *plan.Node, shape *plan.Shape) scope {
	a, b := v.names()
	return scope{view: v, owner: owner, a: pointerTo(a), b: pointerTo(b), shape: shape}
}

func (s scope) at(f *plan.Field) scope {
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
func (g *generator) viewedValues(slot *plan.Slot, s scope) (a, b operand) {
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

// paramNames names a node's parameters after their conditions.
func paramNames(n *plan.Node) []string {
	var names []string
	for _, param := range n.Params {
		name := "if" + namer.IC(strings.TrimPrefix(param.Func.Name, "zz"))
		if slices.Contains(names, name) {
			name += strconv.Itoa(len(names))
		}
		names = append(names, name)
	}
	return names
}

// params returns the names of the owner's parameters that the view consults.
func (s scope) params() []code {
	if s.owner == nil {
		return nil
	}
	var params []code
	for i, name := range paramNames(s.owner) {
		if s.view.consults(s.owner.Params[i].Kind) {
			params = append(params, jen.Id(name))
		}
	}
	return params
}

// signature declares the operands and parameters of a function that has this scope.
func (g *generator) signature(s scope) []code {
	t := g.typ(s.shape.Type)
	if s.a.pointer {
		t = expr("*$", t)
	}
	decls := []code{expr("$, $ $", jen.Id(s.a.text), jen.Id(s.b.text), t)}
	if params := s.params(); len(params) > 0 {
		decls = append(decls, jen.List(params...).Bool())
	}
	return decls
}

// cond evaluates a condition.
func (g *generator) cond(c plan.Cond, s scope, shape *plan.Shape) code {
	a, b, holder := s.a, s.b, s.shape
	switch c.On {
	case plan.OnParam:
		return jen.Id(paramNames(s.owner)[c.Param])
	case plan.OnValue:
		for a, b = g.values(s); shape.Kind == plan.Pointer; shape = shape.Elem {
			a, b = a.orZero(), b.orZero()
		}
		holder = shape
	}
	if c.Kind == plan.DesiredCond {
		return g.callFunc(c.Func, holder, b)
	}
	return g.callFunc(c.Func, holder, a, b)
}

// branchOn evaluates the condition that a slot branches on.
func (g *generator) branchOn(slot *plan.Slot, s scope) test {
	return holds(g.cond(*slot.Cond, s, slot.Base().Node.Shape))
}

// args evaluates the conditions that a slot hands down to its node.
func (g *generator) args(slot *plan.Slot, s scope) []code {
	var args []code
	for _, c := range slot.Args {
		if s.view.consults(c.Kind) {
			args = append(args, g.cond(c, s, slot.Node.Shape))
		}
	}
	return args
}

// callFunc calls a function that a marker names, with pointers to values of the given shape.
func (g *generator) callFunc(f plan.Func, shape *plan.Shape, operands ...operand) code {
	var args []code
	for _, o := range operands {
		arg := o.address()
		if f.Subject != nil && !types.Identical(f.Subject, shape.Type) {
			arg = expr("(*$)($)", g.typ(f.Subject), arg)
		}
		args = append(args, arg)
	}
	if f.Pkg == nil {
		return call(f.Name, args...)
	}
	return g.name(f.Pkg, f.Name).Call(args...)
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
func itemScope(v view, n *plan.Node, byValue bool) scope {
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
