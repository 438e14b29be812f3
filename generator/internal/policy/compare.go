package policy

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// differs tests that the two values of a node are not equal.
func (b *builder) differs(n *model.Node, s scope) expr {
	before, ok := b.normal(n, s, 0)
	if after, _ := b.normal(n, s, 1); ok {
		return op(before, "!=", after)
	}
	s.comparing, s.checks = true, comparison(n)
	return op(b.within(n, s).expr, "!=", fine)
}

// comparison finds each difference of a node's values, whatever may change there.
func comparison(n *model.Node) model.Validation {
	if n.Shape.Kind.Leaf() {
		return model.Validation{Checks: []model.Check{{Refuses: model.Differs}}}
	}
	checks := []model.Check{{Refuses: model.ComesOrGoes}, {Refuses: model.ChangesMembers}}
	if n.List.OrderedInUpdates() {
		checks = append(checks, model.Check{Refuses: model.Reorders})
	}
	return model.Validation{Checks: checks, Within: true}
}

// normal returns one of the values in a form that is the same for all that are equal. CEL can neither sort a list
// nor build a map, so some have none.
func (b *builder) normal(n *model.Node, s scope, side int) (form expr, ok bool) {
	v := s.values[side]
	if n.Normalize != nil {
		return b.normalized(n, v), true
	}
	if n.Shape.Kind.Leaf() {
		return b.leaf(n.Shape, v), true
	}
	if slices.Contains(s.above, n) || n.NamedFor(model.Defaulting, model.Keying, model.Ordering, model.Normalizing, model.Delegating) != nil {
		return null, false
	}
	s.above = append(slices.Clip(s.above), n)
	var parts []expr
	ok = true
	add := func(slot *model.Slot, s scope) {
		form, has := b.normalAt(slot, s, side)
		parts, ok = append(parts, dyn(form)), ok && has
	}
	switch n.Shape.Kind {
	case shapes.Pointer:
		if form, ok = b.normal(n.Elem.Node, s, side); s.field != nil && s.field.NilIsZero {
			return form, ok
		} else if isVerbatim(n.Elem) {
			return v.or(null), true
		}
		return ifElse(b.isThere(n.Shape, v, s.inline()), dyn(form), null), ok
	case shapes.Map:
		b.checkPlain(n.Shape)
		return v.or(noEntries), isVerbatim(n.Elem)
	case shapes.Slice:
		if b.checkPlain(n.Shape); isVerbatim(n.Elem) {
			return v.or(noItems), n.List.OrderedInUpdates()
		}
		x := s.local("x")
		item := v.item(x, n.Shape.Elem)
		form, ok = b.normalAt(n.Elem, s.atItem(pair{item, item}, fine).inLoop(), side)
		return loop(v.or(noItems), "map", x, form), ok && n.List.OrderedInUpdates()
	}
	b.checkPlain(n.Shape)
	for _, f := range n.Fields {
		if s.whole || !f.Slot.Base().Delegated {
			add(f.Slot, b.atField(s, n.Shape, f))
		}
	}
	for _, item := range arrayItems(n.Shape, v) {
		add(n.Elem, s.atItem(pair{item, item}, fine))
	}
	return listOf(parts...), ok
}

// normalAt is normal for a slot, with its default in place.
func (b *builder) normalAt(slot *model.Slot, s scope, side int) (form expr, ok bool) {
	defer b.enter(s)()
	if slot = slot.Base(); slot.Delegated && !s.whole {
		return yes, true
	}
	written := s.values[side]
	s.values[side] = b.withDefault(slot, s, side)
	if form, ok = b.normal(slot.Node, s, side); slot.SentCounts {
		form = listOf(dyn(b.isSet(slot.Node.Shape, written, false, shapes.OmittedZero)), dyn(form))
	}
	return form, ok
}

// isVerbatim reports whether the values in a slot have one spelling each.
func isVerbatim(slot *model.Slot) bool {
	slot = slot.Base()
	return slot.Default == nil && !slot.Delegated && slot.Node.Normalize == nil && !slot.Node.Shape.InMessage &&
		slices.Contains([]shapes.Kind{shapes.Scalar, shapes.Float, shapes.IntOrString}, slot.Node.Shape.Kind)
}
