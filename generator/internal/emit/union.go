package emit

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/constants"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// A union needs code wherever a field that desired leaves unset stays: in an overlay, and under preserve.

// unionCode writes the code for the unions of one struct. The scope's second operand displaces members in the first.
type unionCode struct {
	*generator
	scope
	overlay bool
}

// step is a write that a union may need, and when it does. Without a write of its own, it clears the member.
type step struct {
	member model.UnionMember
	due    test
	write  code
}

// unions returns the struct's unions as far as the function has to see to them.
func (c unionCode) unions() (unions []model.Union) {
	for _, u := range c.owner.Unions {
		if u.Members = slices.DeleteFunc(slices.Clone(u.Members), func(m model.UnionMember) bool { return m.Ignored }); u.Selector != nil && u.Selector.Ignored {
			u.Selector = nil
		}
		rivals := len(u.Members) > 1 || len(u.Members) == 1 && u.Selector != nil
		if !u.Native && rivals && (slices.ContainsFunc(u.Members, c.stays) || c.choosesSelector(u)) {
			unions = append(unions, u)
		}
	}
	return unions
}

// stays reports whether a field would keep its value where the second operand leaves it unset.
func (c unionCode) stays(m model.UnionMember) bool { return c.overlay || m.Preserved }

// choosesSelector reports whether setting a member can move the selector, which would otherwise contradict it.
func (c unionCode) choosesSelector(u model.Union) bool {
	return u.Selector != nil && c.stays(*u.Selector) && !slices.ContainsFunc(u.Members, func(m model.UnionMember) bool { return m.Guessed })
}

func (c unionCode) member(holder operand, m model.UnionMember) operand {
	shape := c.shape
	for _, f := range m.Way {
		if shape.Kind == shapes.Pointer {
			holder, shape = holder.orZero(), shape.Elem
		}
		holder, shape = c.generator.field(holder, shape, f.Member), f.Shape
	}
	return holder
}

func (c unionCode) sets(holder operand, m model.UnionMember) test {
	return c.unset(m.Field().Shape, c.member(holder, m), shapes.Empty).negated()
}

// selector returns the value of a union's selector.
func (c unionCode) selector(holder operand, u model.Union) code {
	o := c.member(holder, *u.Selector)
	for s := u.Selector.Field().Shape; s.Kind == shapes.Pointer; s = s.Elem {
		o = o.deref()
	}
	return o.value()
}

func (c unionCode) selects(holder operand, u model.Union, m model.UnionMember) test {
	var tests []test
	for _, value := range m.Values {
		tests = append(tests, same(c.selector(holder, u), jen.Lit(value)))
	}
	return anyOf(tests)
}

// chosen tests that the second operand sets a member. For several members it reads a variable, which setup declares.
func (c unionCode) chosen(u model.Union, variable string) (setup []code, chosen test) {
	if len(u.Members) == 1 {
		return nil, c.sets(c.b, u.Members[0])
	}
	declaration := expr("$ := $", jen.Id(variable), c.sets(c.b, u.Members[0]).is)
	for _, m := range u.Members[1:] {
		declaration.Op("||").Line().Add(c.sets(c.b, m).is)
	}
	return []code{declaration}, holds(jen.Id(variable))
}

// displaced tests that the second operand displaces a member.
func (c unionCode) displaced(u model.Union, m model.UnionMember, chosen test) test {
	var causes []test
	if len(u.Members) > 1 {
		causes = append(causes, chosen)
	}
	if u.Selector != nil {
		other := c.sets(c.b, *u.Selector).and(c.selects(c.b, u, m).negated())
		if m.Guessed {
			other = other.and(same(c.selector(c.a, u), c.selector(c.b, u)).negated())
		}
		causes = append(causes, other)
	}
	return anyOf(causes).and(c.sets(c.b, m).negated())
}

// selectorStep moves a selector that contradicts the member which the second operand sets.
func (c unionCode) selectorStep(u model.Union, chosen test) step {
	choose := func(m model.UnionMember) code { return c.member(c.a, *u.Selector).assign(c.selectorValue(u, m)) }
	due := chosen.and(c.sets(c.b, *u.Selector).negated()).and(c.sets(c.a, *u.Selector))
	if m := u.Members[0]; len(u.Members) == 1 {
		return step{due: due.and(c.selects(c.a, u, m).negated()), write: choose(m)}
	}
	var agrees []test
	var cases []code
	for _, m := range u.Members {
		agrees = append(agrees, c.sets(c.b, m).and(c.selects(c.a, u, m)))
		cases = append(cases, jen.Case(c.sets(c.b, m).is).Block(choose(m)))
	}
	return step{due: due.and(anyOf(agrees).negated()), write: jen.Switch().Block(cases...)}
}

// selectorValue is what selects a member.
func (c unionCode) selectorValue(u model.Union, m model.UnionMember) code {
	var behind func(s *shapes.Shape) *constants.Value
	behind = func(s *shapes.Shape) *constants.Value {
		if s.Kind == shapes.Pointer {
			return &constants.Value{Shape: s, Items: []*constants.Value{behind(s.Elem)}}
		}
		return &constants.Value{Shape: s, Text: m.Values[0]}
	}
	return c.literal(behind(u.Selector.Field().Shape))
}

// each visits the steps of each union, with the statements that have to come before them.
func (c unionCode) each(visit func(setup []code, steps []step)) {
	for i, u := range c.unions() {
		variable := "chosen"
		if i > 0 {
			variable += strconv.Itoa(i + 1)
		}
		setup, chosen := c.chosen(u, variable)
		var steps []step
		for _, m := range u.Members {
			if c.stays(m) {
				steps = append(steps, step{member: m, due: c.displaced(u, m, chosen)})
			}
		}
		if c.choosesSelector(u) {
			steps = append(steps, c.selectorStep(u, chosen))
		}
		visit(setup, steps)
	}
}

// clear returns the statement, if one is needed, that clears the displaced members in the first operand.
func (c unionCode) clear() []code {
	if c.unions() == nil {
		return nil
	}
	return []code{c.call(chooseVerb, nil, func() (body []code) {
		c.each(func(setup []code, steps []step) {
			body = append(body, setup...)
			for _, s := range steps {
				if s.write != nil {
					body = append(body, when(s.due, s.write)...)
				} else {
					body = append(body, c.clearMember(s.member, s.due)...)
				}
			}
		})
		return body
	})}
}

// clearMember first copies the embedded structs on the way, in an overlay, which writes through none of the base's pointers.
func (c unionCode) clearMember(m model.UnionMember, due test) []code {
	var copies []code
	for i, f := range m.Way[:len(m.Way)-1] {
		if c.overlay && f.Shape.Kind == shapes.Pointer {
			embedded := c.member(c.a, model.UnionMember{Way: m.Way[:i+1]})
			copies = append(copies, embedded.assign(call("zzClonePtr", embedded.value())))
		}
	}
	// Some types have several spellings of unset, and one must not turn into another.
	if kind := m.Field().Shape.Kind; copies != nil || kind != shapes.Pointer && kind != shapes.Scalar {
		due = due.and(c.sets(c.a, m))
	}
	if copies == nil {
		return []code{call("zzClearIf", c.member(c.a, m).address(), due.is)}
	}
	return when(due, append(copies, call("zzClearIf", c.member(c.a, m).address(), jen.True()))...)
}

// counts reports whether a step that is due makes two objects differ.
func counts(s step) bool { return !s.member.Refilled }

// compared reports whether there is anything for settled to test.
func (c unionCode) compared() bool {
	return slices.ContainsFunc(c.unions(), func(u model.Union) bool {
		return c.choosesSelector(u) || slices.ContainsFunc(u.Members, func(m model.UnionMember) bool { return m.Preserved && !m.Refilled })
	})
}

// settled tests that clear has nothing to do.
func (c unionCode) settled() test {
	return holds(c.call(chosenVerb, jen.Bool(), func() (body []code) {
		var tests []test
		c.each(func(setup []code, steps []step) {
			if slices.ContainsFunc(steps, counts) {
				body = append(body, setup...)
			}
			for _, s := range steps {
				if s.write != nil {
					tests = append(tests, s.due.negated())
				} else if counts(s) {
					tests = append(tests, s.due.and(c.sets(c.a, s.member)).negated())
				}
			}
		})
		return append(body, chain(tests, make([]string, len(tests))))
	}))
}

func (c unionCode) call(verb verb, result code, body func() []code) code {
	params := c.scope
	params.owner = nil // no condition plays a part
	name := c.helper(helperKey{verb: verb, node: c.owner}, c.shape, "", func(name code) code {
		return function(name, c.signature(params), result, body()...)
	})
	return jen.Add(name).Call(c.a.address(), c.b.address())
}
