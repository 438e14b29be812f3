package policy

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// This file prints the Validation of each slot.

// pick returns the slot as far as the scope goes by its conditions, or nil if there is nothing to check.
func (s scope) pick(slot *model.Slot) *model.Slot {
	if slot.Base().Delegated && !s.whole {
		return nil
	}
	if s.comparing {
		compared := *slot.Base()
		compared.Validation, compared.Args = comparison(compared.Node), nil
		return &compared
	}
	if slot = slot.ForUpdating(); !slot.Checks() {
		return nil
	}
	return slot
}

func (b *builder) slot(slot *model.Slot, s scope) verdict {
	defer b.enter(s)()
	switch slot = s.pick(slot); {
	case slot == nil:
		return pass
	case slot.Cond != nil:
		then, otherwise := b.slot(slot.Then, s), b.slot(slot.Else, s)
		if then.same(otherwise) {
			return then
		}
		return either(b.condition(*slot.Cond, s, slot.Base().Node.Shape), then, otherwise)
	}
	s = s.atSlot(slot)
	v, k := slot.Validation, b.block(s)
	if slot.Default != nil {
		for side, word := range []string{"old", "new"} {
			value := b.withDefault(slot, s, side)
			if !slot.Node.Target().Shape.Kind.Leaf() || slot.Default.Func != nil {
				value.expr = k.let(word+"Value", value.expr)
			}
			s.values[side] = value
		}
	}
	isSet := func(side int, word string) expr {
		set := b.isSet(slot.Node.Shape, s.values[side], s.inline(), slot.Update.Absent)
		if !fits(set.text) {
			return k.let(word, set)
		}
		return set
	}
	errs := b.content(slot, s)
	switch {
	case v.NeedsOld && v.NeedsNew:
		is := isSet(1, "isSet")
		errs = either(isSet(0, "wasSet"), either(is, errs, b.refuse(s, model.Clears, yes)), b.refuse(s, model.Sets, is))
	case v.NeedsNew:
		errs = either(isSet(1, "isSet"), errs, b.refuse(s, model.Clears, isSet(0, "wasSet")))
	case v.NeedsOld && v.Refuses(model.Sets):
		errs = either(isSet(0, "wasSet"), errs, b.refuse(s, model.Sets, isSet(1, "isSet")))
	case v.NeedsOld:
		errs = either(not(isSet(0, "wasSet")), pass, errs)
	}
	return k.around(all(b.refuse(s, model.Updates, yes), errs))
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
func (b *builder) content(slot *model.Slot, s scope) verdict {
	n, outer := slot.Node, s
	if !s.checks.ReadsContent() {
		return pass
	}
	if target := n.Target(); target.Normalize != nil && !target.Shape.Kind.Leaf() {
		b.normalized(target, s.values[0]) // which says that it cannot
		return pass
	}
	s.answers = nil
	for _, arg := range slot.Args {
		s.answers = append(s.answers, func() expr { return b.condition(arg, outer, slot.Node.Shape) })
	}
	if s.field != nil && s.field.NilIsZero {
		n = n.Elem.Node
	}
	var errs []verdict
	if slot.SentCounts && s.comparing {
		sent := func(v value) expr { return b.isSet(n.Shape, v, false, shapes.OmittedZero) }
		errs = append(errs, differsIf(op(sent(s.values[0]), "!=", sent(s.values[1]))))
	}
	if !s.checks.Within || n.Shape.Kind == shapes.Pointer { // or else they are found while the items are paired
		errs = append(errs, b.limits(n, s))
	}
	if s.checks.Refuses(model.Differs) {
		errs = append(errs, b.refuse(s, model.Differs, b.differs(n, s)))
	}
	if s.checks.Within {
		errs = append(errs, b.within(n, s))
	}
	return all(errs...)
}

// within checks the fields, the items or the target of two values.
func (b *builder) within(n *model.Node, s scope) verdict {
	if slices.Contains(s.above, n) {
		b.cannot("is of a recursive type")
		return pass
	}
	if s.above = append(slices.Clip(s.above), n); n.Shape.Kind != shapes.Pointer {
		b.checkPlain(n.Shape)
	}
	switch n.Shape.Kind {
	case shapes.Struct:
		return b.fields(n, s)
	case shapes.Pointer:
		return b.pointer(n, s)
	case shapes.Array:
		return b.array(n, s)
	case shapes.Map:
		return b.entries(n, s, true)
	}
	return b.items(n, s, true)
}

// limits checks growOnly, noAddItem and noRemoveItem alone.
func (b *builder) limits(n *model.Node, s scope) verdict {
	switch target := n.Target(); {
	case s.checks.Refuses(model.Shrinks):
		before, _ := b.normal(target, s, 0)
		after, _ := b.normal(target, s, 1)
		falls := op(after, "<", before)
		if target.Shape.Kind == shapes.Quantity {
			falls = atom("$.isLessThan($)", after, before)
		}
		if target != n {
			falls = and(s.values[0].present(), falls)
		}
		return b.refuse(s, model.Shrinks, falls)
	case !s.checks.Refuses(model.AddsItem, model.RemovesItem):
		return pass
	case target.Shape.Kind == shapes.Map:
		return b.entries(target, s, false)
	default:
		return b.items(target, s, false)
	}
}

func (b *builder) pointer(n *model.Node, s scope) verdict {
	was, is := b.isThere(n.Shape, s.values[0], s.inline()), b.isThere(n.Shape, s.values[1], s.inline())
	target := s
	if s.field != nil { // the target has no tags of its own
		field := *s.field
		field.NilIsZero, target.field = false, &field
	}
	errs := b.slot(n.Elem, target)
	switch {
	case was == yes && is == yes:
		return errs
	case s.checks.Refuses(model.ComesOrGoes):
		return either(op(was, "!=", is), b.refuse(s, model.ComesOrGoes, yes), either(not(is), pass, errs))
	}
	return either(not(and(was, is)), pass, errs)
}

func (b *builder) array(n *model.Node, s scope) verdict {
	var errs []verdict
	before, after := arrayItems(n.Shape, s.values[0]), arrayItems(n.Shape, s.values[1])
	for i := range after {
		errs = append(errs, b.slot(n.Elem, s.atItem(pair{before[i], after[i]}, text(number(i).text), number(i).text)))
	}
	return all(errs...)
}

// manyChecks is the number of a struct's checks from which it pays to compare its JSON first.
const manyChecks = 4

func (b *builder) fields(n *model.Node, s scope) verdict {
	fields := slices.DeleteFunc(slices.Clone(n.Fields), func(f *model.Field) bool {
		isKey := slices.ContainsFunc(s.keys, func(key model.Key) bool { return len(key.Way) == 1 && key.Field() == f })
		return isKey || s.pick(f.Slot) == nil
	})
	fields, handed := b.handOver(n, fields, s)
	var checks []verdict
	for _, f := range fields {
		at := b.atField(s, n.Shape, f)
		check := b.slot(f.Slot, at)
		if s.loops == 0 && !s.comparing && f.JSON != "" {
			check = b.variableFor(at, check)
		}
		checks = append(checks, check)
	}
	errs := all(checks...)
	if len(checks) >= manyChecks && s.field != nil && !s.inline() {
		errs = either(identical(s.values[0], s.values[1]), pass, errs)
	}
	return all(errs, handed)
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
