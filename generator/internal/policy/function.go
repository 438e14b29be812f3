package policy

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/cel"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// This file calls the functions that markers name: by the user's cel:, or else by their translation.

// condition evaluates one of an update marker. shape is that of the slot.
func (b *builder) condition(c model.Cond, s scope, shape *shapes.Shape) expr {
	subjects, subject := s.holders, s.holder
	switch {
	case c.Kind != model.UpdateCond:
		return no // nothing asks for it
	case c.On == model.OnParam:
		return s.answers[c.Param]()
	case c.On == model.OnValue || s.field == nil:
		subjects, subject = s.values, shape.Target()
	}
	var answer expr
	if twin := b.twin(c.Func, cel.Names{"self": subject, "oldSelf": subject, "object": b.root, "oldObject": b.root}, boolShape); twin != "" {
		answer = bind(atom("oldSelf"), b.self(subjects[0], subject), bind(atom("self"), b.self(subjects[1], subject), users(twin)))
	} else {
		args := []operand{pointerTo(subject, subjects[0]), pointerTo(subject, subjects[1])}
		if c.Func.Root != nil {
			args = append([]operand{pointerTo(b.root, objects[0]), pointerTo(b.root, objects[1])}, args...)
		}
		answer = b.call(c.Func, "when", args, func(t *translator, result ast.Expr) expr { return t.scalar(result).expr })
	}
	if s.loops == 0 {
		return b.define(c.Func.Pos, answer, identifier(c.Func.Name), s.name(c.Func.Name))
	}
	return answer
}

// derive evaluates a derived default for one side, and gives its JSON.
func (b *builder) derive(f model.Func, s scope, side int, shape *shapes.Shape) expr {
	holder := s.holders[side]
	switch twin := b.twin(f, cel.Names{"self": s.holder, "object": b.root}, shape); {
	case f.Pkg == nil:
		b.cannot("has a built-in rule")
		return null
	case twin == "":
		return b.call(f, "func", []operand{pointerTo(s.holder, holder)}, func(t *translator, result ast.Expr) expr {
			if shape.Kind == shapes.Scalar {
				return t.json(result, shape)
			}
			return dyn(t.json(result, shape))
		})
	case side == 0:
		return bind(atom("self"), b.self(holder, s.holder), bind(objects[1].expr, objects[0].expr, users(twin)))
	default:
		return bind(atom("self"), b.self(holder, s.holder), users(twin))
	}
}

// normalized evaluates the function that a value is compared by.
func (b *builder) normalized(n *model.Node, v value) expr {
	f := *n.Normalize
	if n.Shape.Kind != shapes.Scalar {
		b.cannot("is normalized by " + f.Name + ", and is no string, integer or bool")
		return null
	}
	if twin := b.twin(f, cel.Names{"self": n.Shape}, n.Shape); twin != "" {
		return bind(atom("self"), b.leaf(n.Shape, v), users(twin))
	}
	return b.call(f, "func", []operand{{shape: n.Shape, json: v}}, func(t *translator, result ast.Expr) expr { return t.json(result, n.Shape) })
}

var boolShape = &shapes.Shape{Type: types.Typ[types.Bool], Kind: shapes.Scalar}

// twin returns the CEL that the user wrote for a function, or "". The server would take a field that is misspelt for
// one that is unset, so it is checked here against what it may read and what it must give.
func (b *builder) twin(f model.Func, names cel.Names, result *shapes.Shape) string {
	source, pos := b.policy.Twin(f)
	if source == "" {
		return ""
	}
	if err := cel.Check(source, names, result); err != nil {
		b.problems.Addf(pos, "cel: %v", err)
	}
	return source
}

// self is a value as a user's CEL sees it. One that is not there is empty.
func (b *builder) self(v value, shape *shapes.Shape) expr {
	switch shape.Kind {
	case shapes.Struct, shapes.Map:
		return v.or(noEntries)
	case shapes.Slice, shapes.Array:
		return v.or(noItems)
	case shapes.Scalar:
		return b.leaf(shape, v)
	}
	return v.or(null)
}

// users encloses a user's expression, which may end in a comment.
func users(source string) expr {
	if strings.Contains(source, "//") && strings.HasSuffix(marker.CELCode(source+"x"), " ") {
		source += "\n"
	}
	return expr{text: "(" + source + ")"}
}

// call translates a function. arg is the marker's argument that names it.
func (b *builder) call(f model.Func, arg string, args []operand, result func(*translator, ast.Expr) expr) expr {
	source := b.policy.Source(f)
	translation, err := b.translate(source, args, result)
	var refusal *untranslatable
	if errors.As(err, &refusal) {
		b.problems.Addf(source.Position(refusal.node), "%s cannot be translated for the policy of %s: %v; write cel: \"expression\" beside %s: at %s, "+
			"or leave the field to a webhook with +reconcile:policy=false", f.Name, b.policy.Kind, err, arg, f.Pos)
	}
	return translation
}

// untranslatable is Go outside the subset.
type untranslatable struct {
	node ast.Node
	why  string
}

func (u *untranslatable) Error() string {
	if e, ok := u.node.(ast.Expr); ok {
		return fmt.Sprintf("%q %s", types.ExprString(e), u.why)
	}
	return "this statement " + u.why
}
