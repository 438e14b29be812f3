package emit

import (
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
	"k8s.io/gengo/v2/namer"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// This file asks conditions, and hands their answers and the selected objects down to the helpers that need them.

// paramNames names a node's parameters after their conditions.
func paramNames(n *model.Node) []string {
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

// params returns what a function with this scope takes after its operands.
func (s scope) params() []code {
	if s.takesRoots() {
		return append(s.answers(), jen.Id("oldRoot"), jen.Id("newRoot"))
	}
	return s.answers()
}

func (s scope) takesRoots() bool {
	return s.view == validating && s.owner != nil && s.owner.Root != nil
}

// paramDecls declares the params.
func (g *generator) paramDecls(s scope) (decls []code) {
	if answers := s.answers(); len(answers) > 0 {
		decls = append(decls, jen.List(answers...).Bool())
	}
	if s.takesRoots() {
		decls = append(decls, expr("oldRoot, newRoot *$", g.typ(s.owner.Root)))
	}
	return decls
}

// roots returns the selected objects as pointers to a type. In the root's own scope they are the operands.
func (g *generator) roots(s scope, as types.Type) []code {
	names, have := []string{s.a.text, s.b.text}, s.shape.Type
	if s.owner != nil {
		names, have = []string{"oldRoot", "newRoot"}, s.owner.Root
	}
	if types.Identical(have, as) {
		return []code{jen.Id(names[0]), jen.Id(names[1])}
	}
	return []code{expr("(*$)($)", g.typ(as), jen.Id(names[0])), expr("(*$)($)", g.typ(as), jen.Id(names[1]))}
}

// answers returns the names of the owner's parameters that the view consults.
func (s scope) answers() []code {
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
	return append([]code{expr("$, $ $", jen.Id(s.a.text), jen.Id(s.b.text), t)}, g.paramDecls(s)...)
}

// cond evaluates a condition.
func (g *generator) cond(c model.Cond, s scope, shape *shapes.Shape) code {
	a, b, holder := s.a, s.b, s.shape
	switch c.On {
	case model.OnParam:
		return jen.Id(paramNames(s.owner)[c.Param])
	case model.OnValue:
		for a, b = g.values(s); shape.Kind == shapes.Pointer; shape = shape.Elem {
			a, b = a.orZero(), b.orZero()
		}
		holder = shape
	}
	if c.Kind == model.DesiredCond {
		return g.callFunc(c.Func, holder, b)
	}
	if c.Func.Root != nil {
		return g.name(c.Func.Pkg, c.Func.Name).Call(append(g.roots(s, c.Func.Root), g.subjects(c.Func, holder, a, b)...)...)
	}
	return g.callFunc(c.Func, holder, a, b)
}

// branchOn evaluates the condition that a slot branches on.
func (g *generator) branchOn(slot *model.Slot, s scope) test {
	return holds(g.cond(*slot.Cond, s, slot.Base().Node.Shape))
}

// args evaluates the conditions that a slot hands down to its node.
func (g *generator) args(slot *model.Slot, s scope) []code {
	var args []code
	for _, c := range slot.Args {
		if s.view.consults(c.Kind) {
			args = append(args, g.cond(c, s, slot.Node.Shape))
		}
	}
	if s.view == validating && slot.Node.Root != nil {
		args = append(args, g.roots(s, slot.Node.Root)...)
	}
	return args
}

// callFunc calls a function that a marker names, with pointers to values of the given shape.
func (g *generator) callFunc(f model.Func, shape *shapes.Shape, operands ...operand) code {
	if f.Pkg == nil {
		return call(f.Name, g.subjects(f, shape, operands...)...)
	}
	return g.name(f.Pkg, f.Name).Call(g.subjects(f, shape, operands...)...)
}

func (g *generator) subjects(f model.Func, shape *shapes.Shape, operands ...operand) (args []code) {
	for _, o := range operands {
		arg := o.address()
		if f.Subject != nil && !types.Identical(f.Subject, shape.Type) {
			arg = expr("(*$)($)", g.typ(f.Subject), arg)
		}
		args = append(args, arg)
	}
	return args
}

// normalized is a value as the node's function makes it, if it has one.
func (g *generator) normalized(n *model.Node, v operand) operand {
	if n.Normalize == nil {
		return v
	}
	return operand{text: "$", helpers: []func() code{func() code { return g.callNormalize(n, v.value()) }}}.addressable(n.Shape)
}

func (g *generator) callNormalize(n *model.Node, value code) code {
	f := n.Normalize
	if types.Identical(f.Subject, n.Shape.Type) {
		return g.name(f.Pkg, f.Name).Call(value)
	}
	return expr("$($($($)))", g.typ(n.Shape.Type), g.name(f.Pkg, f.Name), g.typ(f.Subject), value)
}
