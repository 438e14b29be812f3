package paths

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// Choice is a value that may depend on conditions. No condition occurs twice on the way to a value,
// and none that makes no difference.
type Choice[T comparable] struct {
	value T
	// cond decides between then and otherwise. If it is nil, value holds.
	cond            *model.Cond
	then, otherwise *Choice[T]
}

// Only returns a choice that depends on nothing.
func Only[T comparable](value T) *Choice[T] { return &Choice[T]{value: value} }

func either[T comparable](cond *model.Cond, then, otherwise *Choice[T]) *Choice[T] {
	if then.equal(otherwise) {
		return otherwise
	}
	return &Choice[T]{cond: cond, then: then, otherwise: otherwise}
}

func cases(s *model.Slot) *Choice[*model.Slot] {
	if s.Cond == nil {
		return Only(s)
	}
	return either(s.Cond, cases(s.Then).given(s.Cond, true), cases(s.Else).given(s.Cond, false))
}

// Expand replaces each value by a further choice.
func Expand[T, U comparable](c *Choice[T], f func(T) *Choice[U]) *Choice[U] {
	if c.cond == nil {
		return f(c.value)
	}
	return either(c.cond, Expand(c.then, f).given(c.cond, true), Expand(c.otherwise, f).given(c.cond, false))
}

// given returns what is left once a condition is decided.
func (c *Choice[T]) given(cond *model.Cond, holds bool) *Choice[T] {
	switch {
	case c.cond == nil:
		return c
	case !sameFunc(c.cond, cond):
		return either(c.cond, c.then.given(cond, holds), c.otherwise.given(cond, holds))
	case holds:
		return c.then
	}
	return c.otherwise
}

// sameFunc takes a function as one condition, however far out it is asked. That keeps a recursive type's choices finite.
func sameFunc(a, b *model.Cond) bool { return a.Func.Name == b.Func.Name && a.Func.Pkg == b.Func.Pkg }

func (c *Choice[T]) equal(other *Choice[T]) bool {
	if c.cond == nil || other.cond == nil {
		return c.cond == other.cond && c.value == other.value
	}
	return sameFunc(c.cond, other.cond) && c.then.equal(other.then) && c.otherwise.equal(other.otherwise)
}

// Base returns the value when no condition holds.
func (c *Choice[T]) Base() T {
	for c.cond != nil {
		c = c.otherwise
	}
	return c.value
}

// Guard lists the conditions that lead to a value.
type Guard struct{ Holds, Fails []*model.Cond }

// Each visits the values in order of precedence: the first whose conditions all hold is the one.
func (c *Choice[T]) Each(visit func(T, Guard)) { c.eachBelow(Guard{}, visit) }

func (c *Choice[T]) eachBelow(g Guard, visit func(T, Guard)) {
	if c.cond == nil {
		visit(c.value, g)
		return
	}
	c.then.eachBelow(Guard{Holds: append(slices.Clip(g.Holds), c.cond), Fails: g.Fails}, visit)
	c.otherwise.eachBelow(Guard{Holds: g.Holds, Fails: append(slices.Clip(g.Fails), c.cond)}, visit)
}
