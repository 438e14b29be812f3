package policy

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// This file follows emit/validate.go step by step. Each function gives a string with the errors, which is empty if there are none.

const (
	immutable   = "field is immutable"
	comesOrGoes = immutable + ": it cannot be set or removed"
	membersMove = immutable + ": items cannot be added or removed"
)

// pick returns the slot as far as the scope goes by its conditions, or nil if there is nothing to check.
func (s scope) pick(slot *model.Slot) *model.Slot {
	if slot.Base().Delegated && !s.whole {
		return nil
	}
	if s.comparing {
		frozen := *slot.Base()
		frozen.Update, frozen.Args = model.Update{Frozen: true}, nil
		return &frozen
	}
	if slot = slot.ForUpdating(); !slot.Checks() {
		return nil
	}
	return slot
}

func (s scope) frozen(n *model.Node) bool { return s.comparing || n.Frozen }

func (b *builder) slot(slot *model.Slot, s scope) expr {
	defer b.enter(s)()
	switch slot = s.pick(slot); {
	case slot == nil:
		return fine
	case slot.Cond != nil:
		then, otherwise := b.slot(slot.Then, s), b.slot(slot.Else, s)
		if then == otherwise {
			return then
		}
		return ifElse(b.condition(*slot.Cond, s, slot.Base().Node.Shape), then, otherwise)
	case slot.Default != nil:
		return b.defaulted(slot, s)
	}
	u := slot.Update
	if u.Set == model.AsAnyChange && u.Unset == model.AsAnyChange {
		return b.content(slot, s)
	}
	was, is := b.isSet(slot.Node.Shape, s.values[0], s.inline(), u.Absent), b.isSet(slot.Node.Shape, s.values[1], s.inline(), u.Absent)
	removed := "cannot be removed once set"
	if u.GrowOnly {
		removed = "may only grow, and " + removed
	}
	errs, hadOne := b.content(slot, s), was
	if u.Set != model.AsAnyChange { // it is asked below
		hadOne = yes
	}
	switch u.Unset {
	case model.Refused:
		errs = ifElse(is, errs, s.refuse(hadOne, u.Says.Unset, u.Claims, removed))
	case model.Allowed:
		errs = ifElse(is, errs, fine)
	}
	switch u.Set {
	case model.Refused:
		return ifElse(was, errs, s.refuse(is, u.Says.Unset, u.Claims, "cannot be set after creation"))
	case model.Allowed:
		return ifElse(not(was), fine, errs)
	}
	return errs
}

// defaulted checks a slot's content, where unset stands for the default that each object has.
func (b *builder) defaulted(slot *model.Slot, s scope) expr {
	k := b.block(s)
	for side, word := range []string{"old", "new"} {
		v := b.withDefault(slot, s, side)
		if !slot.Node.Target().Shape.Kind.Leaf() || slot.Default.Func != nil {
			v.expr = k.let(word+"Value", v.expr)
		}
		s.values[side] = v
	}
	wasSet := yes
	if slot.Update.Set == model.Allowed {
		wasSet = b.isSet(slot.Node.Shape, s.values[0], s.inline(), slot.Update.Absent)
	}
	return k.in(ifElse(not(wasSet), fine, b.content(slot, s)))
}

// withDefault returns one of a slot's values with its default, if any, in place.
func (b *builder) withDefault(slot *model.Slot, s scope, side int) value {
	v, d := s.values[side], slot.Default
	if d == nil {
		return v
	}
	shape, filled := slot.Node.Shape, value{anyNull: v.anyNull}
	if d.Func != nil {
		filled = value{expr: b.derive(*d.Func, s, side, shape), nullable: shape.SentAsNull(), anyNull: true}
	} else {
		filled.expr = fromJSON(d.Value.JSON)
	}
	switch filled.defaulted = true; {
	case shape.Kind == shapes.Scalar:
		filled.expr = atom("optional.ofNonZeroValue($).orValue($)", dyn(v.or(null)), filled.expr)
	case shape.Kind == shapes.Pointer && v.optional && !v.nullable && !s.inline():
		filled.expr = v.or(filled.expr)
	default:
		filled.expr = ifElse(b.isSet(shape, v, s.inline(), d.StandsFor), dyn(v.or(null)), dyn(filled.expr))
	}
	return filled
}

// content checks the two values of a slot.
func (b *builder) content(slot *model.Slot, s scope) expr {
	u, n := slot.Update, slot.Node
	outer, shape := s, n.Shape
	if target := n.Target(); target.Normalize != nil && !target.Shape.Kind.Leaf() {
		return b.normalized(target, s.values[0])
	}
	s.answers = nil
	for _, arg := range slot.Args {
		s.answers = append(s.answers, func() expr { return b.condition(arg, outer, shape) })
	}
	if s.field != nil && s.field.NilIsZero {
		u, n = model.Update{Frozen: u.Frozen, Says: u.Says, Claims: u.Claims}, n.Elem.Node
	}
	if slot.SentCounts && s.comparing {
		sent := func(v value) expr { return b.isSet(n.Shape, v, false, shapes.OmittedZero) }
		return all(s.refuse(op(sent(s.values[0]), "!=", sent(s.values[1])), "", false, ""), b.node(n, u, s))
	}
	if !s.comparing && n.Below.Checks && n.RefusedWhole() {
		usual := immutable
		if u.Set == model.Allowed {
			usual = "cannot be changed once set"
		}
		return all(b.limits(n, u, s), s.refuse(b.differs(n, s), u.Says.Change, u.Claims, usual))
	}
	return b.node(n, u, s)
}

// node checks what is within two values, and the limits on their items.
func (b *builder) node(n *model.Node, u model.Update, s scope) expr {
	if n.Shape.Kind.Leaf() {
		if s.comparing {
			return s.refuse(b.differs(n, s), "", false, "")
		}
		return b.limits(n, u, s)
	}
	if !s.comparing && !n.Below.Checks {
		return b.limits(n, u, s)
	}
	if slices.Contains(s.above, n) {
		b.cannot("is of a recursive type")
		return fine
	}
	inner := s
	if inner.above = append(slices.Clip(s.above), n); u.Says.Change != "" || u.Claims && u.Frozen {
		inner.message = u.Says.Change
	}
	if n.Shape.Kind != shapes.Pointer {
		b.checkPlain(n.Shape)
	}
	switch n.Shape.Kind {
	case shapes.Struct:
		return b.fields(n, inner)
	case shapes.Pointer:
		return all(b.limits(n, u, s), b.pointer(n, inner))
	case shapes.Array:
		return b.array(n, inner)
	case shapes.Map:
		return b.entries(n, u, s, &inner)
	}
	return b.items(n, u, s, &inner)
}

// limits checks growOnly, noAddItem and noRemoveItem alone.
func (b *builder) limits(n *model.Node, u model.Update, s scope) expr {
	switch target := n.Target(); {
	case u.GrowOnly:
		before, after := b.leaf(target.Shape, s.values[0]), b.leaf(target.Shape, s.values[1])
		if target.Normalize != nil {
			before, after = b.normalized(target, s.values[0]), b.normalized(target, s.values[1])
		}
		falls := op(after, "<", before)
		if target.Shape.Kind == shapes.Quantity {
			falls = atom("$.isLessThan($)", after, before)
		}
		if target != n {
			falls = and(s.values[0].present(), falls)
		}
		return s.refuse(falls, u.Says.Shrink, u.Claims, "may only grow")
	case !u.NoAdd && !u.NoRemove:
		return fine
	case target.Shape.Kind == shapes.Map:
		return b.entries(target, u, s, nil)
	default:
		return b.items(target, u, s, nil)
	}
}

func (b *builder) pointer(n *model.Node, s scope) expr {
	was, is := b.isThere(n.Shape, s.values[0], s.inline()), b.isThere(n.Shape, s.values[1], s.inline())
	target := s
	if s.field != nil { // the target has no tags of its own
		field := *s.field
		field.NilIsZero, target.field = false, &field
	}
	errs := b.slot(n.Elem, target)
	if was == yes && is == yes {
		return errs
	}
	if s.frozen(n) {
		return ifElse(op(was, "!=", is), s.refuse(yes, "", false, comesOrGoes), ifElse(not(is), fine, errs))
	}
	return ifElse(not(and(was, is)), fine, errs)
}

func (b *builder) array(n *model.Node, s scope) expr {
	var errs []expr
	before, after := arrayItems(n.Shape, s.values[0]), arrayItems(n.Shape, s.values[1])
	for i := range after {
		errs = append(errs, b.slot(n.Elem, s.atItem(pair{before[i], after[i]}, text(number(i).text), number(i).text)))
	}
	return all(errs...)
}

// manyChecks is the number of a struct's checks from which it pays to compare its JSON first.
const manyChecks = 4

// part is the check of one field of a struct.
type part struct {
	at    scope
	check expr
}

func (b *builder) fields(n *model.Node, s scope) expr {
	var checks []expr
	var parts []part
	for _, f := range n.Fields {
		isKey := slices.ContainsFunc(s.keys, func(key model.Key) bool { return len(key.Way) == 1 && key.Field() == f })
		if isKey || s.pick(f.Slot) == nil {
			continue
		}
		at := b.atField(s, n.Shape, f)
		check := b.slot(f.Slot, at)
		if s.loops == 0 && !s.comparing && f.JSON != "" {
			check = b.variableFor(at, check)
		}
		if checks = append(checks, check); b.parts[check] != nil {
			parts = append(parts, b.parts[check]...)
		} else if check != fine {
			parts = append(parts, part{at, check})
		}
	}
	errs := all(checks...)
	if len(checks) >= manyChecks && s.field != nil && !s.inline() {
		errs = ifElse(identical(s.values[0], s.values[1]), fine, errs)
	}
	b.parts[errs] = parts
	return errs
}

func (b *builder) variableFor(s scope, check expr) expr {
	return b.define(s.pos, check, s.name(""), identifier(s.words...))
}

// longAtMost is the length beyond which a loop is split. The server's time to compile an expression grows with its square.
const longAtMost = 1500

// eachOf gives the errors of a loop. A long one outside any other becomes a variable for each field of its items.
func (b *builder) eachOf(s scope, errs expr, looped func(expr) expr) expr {
	if s.loops > 0 || len(errs.text) <= longAtMost || b.parts[errs] == nil {
		return looped(errs)
	}
	var variables []expr
	for _, p := range b.parts[errs] {
		variables = append(variables, b.variableFor(p.at, looped(p.check)))
	}
	return all(variables...)
}

// atField returns the scope of a field of the structs that are s's values.
func (b *builder) atField(s scope, holder *shapes.Shape, f *model.Field) scope {
	s.holders, s.holder, s.field, s.path = s.values, holder, f, s.under(f.JSON)
	s.words, s.depth, s.keys = append(slices.Clip(s.words), f.JSON), s.depth+1, nil
	if b.policy.SchemaOf(holder, f.Member).Own {
		s.pos = f.Pos
	}
	defer b.enter(s)()
	s.values = s.values.each(func(v value) value { return b.field(v, holder, f.Member) })
	return s
}
