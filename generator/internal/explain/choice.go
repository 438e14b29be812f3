package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// choice is a value that may depend on conditions. No condition occurs twice on the way to a value,
// and none that makes no difference.
type choice[T comparable] struct {
	value T
	// cond names the function that decides between then and otherwise. If it is empty, value holds.
	cond            string
	then, otherwise *choice[T]
}

func only[T comparable](value T) *choice[T] { return &choice[T]{value: value} }

func either[T comparable](cond string, then, otherwise *choice[T]) *choice[T] {
	then, otherwise = then.given(cond, true), otherwise.given(cond, false)
	if then.equal(otherwise) {
		return otherwise
	}
	return &choice[T]{cond: cond, then: then, otherwise: otherwise}
}

func cases(s *plan.Slot) *choice[*plan.Slot] {
	if s.Cond == nil {
		return only(s)
	}
	return either(s.Cond.Func.Name, cases(s.Then), cases(s.Else))
}

// expand replaces each value by a further choice.
func expand[T, U comparable](c *choice[T], f func(T) *choice[U]) *choice[U] {
	if c.cond == "" {
		return f(c.value)
	}
	return either(c.cond, expand(c.then, f), expand(c.otherwise, f))
}

// given returns what is left once a condition is decided.
func (c *choice[T]) given(cond string, holds bool) *choice[T] {
	switch {
	case c.cond == "":
		return c
	case c.cond == cond && holds:
		return c.then
	case c.cond == cond:
		return c.otherwise
	}
	then, otherwise := c.then.given(cond, holds), c.otherwise.given(cond, holds)
	if then.equal(otherwise) {
		return otherwise
	}
	return &choice[T]{cond: c.cond, then: then, otherwise: otherwise}
}

func (c *choice[T]) equal(other *choice[T]) bool {
	if c.cond == "" || c.cond != other.cond {
		return c.cond == other.cond && c.value == other.value
	}
	return c.then.equal(other.then) && c.otherwise.equal(other.otherwise)
}

// base returns the value when no condition holds.
func (c *choice[T]) base() T {
	for c.cond != "" {
		c = c.otherwise
	}
	return c.value
}

// each visits the values in order of precedence: the first whose conditions all hold is the one.
func (c *choice[T]) each(visit func(T, guard)) { c.eachBelow(guard{}, visit) }

func (c *choice[T]) eachBelow(g guard, visit func(T, guard)) {
	if c.cond == "" {
		visit(c.value, g)
		return
	}
	c.then.eachBelow(guard{holds: append(slices.Clip(g.holds), c.cond), fails: g.fails}, visit)
	c.otherwise.eachBelow(guard{holds: g.holds, fails: append(slices.Clip(g.fails), c.cond)}, visit)
}

// guard lists the conditions that lead to a value.
type guard struct {
	holds, fails []string
	// last marks the final one of several rules, which needs no list of what failed.
	last bool
}

// text returns a phrase to put before a rule. format is applied to each function's name.
func (g guard) text(format string) string {
	var parts []string
	for _, name := range g.holds {
		parts = append(parts, fmt.Sprintf(format, name))
	}
	if g.last && len(parts) == 0 {
		return "otherwise: "
	}
	for _, name := range g.fails {
		parts = append(parts, "not "+fmt.Sprintf(format, name))
	}
	if len(parts) == 0 {
		return ""
	}
	return "when " + strings.Join(parts, " and ") + ": "
}
