package policy

import "github.com/reconcilegen/reconcile-gen/generator/internal/model"

// namedEntries returns the keys or items whose rules differ from the others'.
func namedEntries(n *model.Node) []*model.Entry {
	return n.NamedFor(model.Updating, model.Keying, model.Ordering, model.Defaulting, model.Normalizing, model.Delegating)
}

// byCase gives something for an entry's slot under the conditions that were asked further out, between which choose
// picks. One on the entry's own type needs both values, and so has no say in whether it may come or go.
func byCase[T any](slot *model.Slot, s scope, choose func(cond expr, then, otherwise T) T, give func(*model.Slot) T) T {
	switch slot = slot.ForUpdating(); {
	case slot.Cond == nil:
		return give(slot)
	case s.comparing || slot.Base().Delegated || slot.Cond.On != model.OnParam:
		return byCase(slot.Else, s, choose, give)
	}
	return choose(s.answers[slot.Cond.Param](), byCase(slot.Then, s, choose, give), byCase(slot.Else, s, choose, give))
}

// isApart tests that an entry comes and goes by a rule of its own, and not as the others do.
func isApart(e *model.Entry, s scope) expr {
	return byCase(e.Slot, s, ifElse, func(slot *model.Slot) expr {
		return truth(slot.Delegated && !s.whole || slot.Default != nil && slot.Default.ForAbsent || slot.Update.Entry.Own && !s.comparing)
	})
}

// comings gives the errors for an entry that has come, or gone.
func (b *builder) comings(e *model.Entry, s scope, came, went expr) verdict {
	return byCase(e.Slot, s, either, func(slot *model.Slot) verdict {
		check, at := slot.Validation.Entry, s.atSlot(slot)
		if at.comesOrGoes = true; check == nil || s.comparing || slot.Delegated {
			return pass
		}
		return b.refusal(at, check, or(and(truth(check.Refuses == model.ComesOrGoes), came), went))
	})
}

func truth(holds bool) expr {
	if holds {
		return yes
	}
	return no
}

// membership gives the errors for items that have been added or removed.
func (b *builder) membership(s scope, added, removed expr) verdict {
	return all(b.refuse(s, model.AddsItem, added), b.refuse(s, model.RemovesItem, removed), b.refuse(s, model.ChangesMembers, or(added, removed)))
}

// entries checks two maps. Without within, it checks only the limits.
func (b *builder) entries(n *model.Node, s scope, within bool) verdict {
	b.checkPlain(n.Shape)
	k, key := b.block(s), s.local("key")
	before, after := k.let("old", s.values[0].or(noEntries)), k.let("new", s.values[1].or(noEntries))
	var isNamed, apart []expr
	for _, e := range namedEntries(n) {
		isNamed = append(isNamed, op(key, "==", text(e.Key.Text)))
		apart = append(apart, and(isNamed[len(isNamed)-1], isApart(e, s)))
	}
	lacks := func(a, b expr) expr { return loop(b, "exists", key, not(or(or(apart...), op(key, "in", a)))) }
	errs := []verdict{b.membership(s, lacks(before, after), lacks(after, before))}
	if !within {
		return k.around(errs[0])
	}

	s.inMap = true
	values := pair{s.values[0].item(atom("$[$]", before, key), n.Shape.Elem), s.values[1].item(atom("$[$]", after, key), n.Shape.Elem)}
	changed := and(not(or(isNamed...)), op(key, "in", before), op(values[0].expr, "!=", values[1].expr))
	errs = append(errs, forEach(after, key, changed, b.slot(n.Elem, s.atItem(values, atom("$.replace('\\n', ' ')", key)).inLoop())))
	for _, e := range namedEntries(n) {
		values := s.values.each(func(v value) value { return v.at(e.Key.Text, n.Shape.Elem.SentAsNull()) })
		at := s.atItem(values, text(oneLine(e.Step[1:len(e.Step)-1])), e.Key.Text)
		was, is := atom("$.hasValue()", values[0].expr), atom("$.hasValue()", values[1].expr)
		if d := e.Slot.Base().Default; d != nil && d.ForAbsent {
			errs = append(errs, b.slot(e.Slot, at))
		} else {
			errs = append(errs, either(and(was, is), b.slot(e.Slot, at), b.comings(e, at, is, was)))
		}
	}
	return k.around(all(errs...))
}
