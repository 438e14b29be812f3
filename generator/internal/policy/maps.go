package policy

import "github.com/reconcilegen/reconcile-gen/generator/internal/model"

// namedEntries returns the keys or items whose rules differ from the others'.
func namedEntries(n *model.Node) []*model.Entry {
	return n.NamedFor(model.Updating, model.Keying, model.Ordering, model.Defaulting, model.Normalizing, model.Delegating)
}

// byCase gives a test on an entry's slot under the conditions that were asked further out. One on the entry's own
// type needs both values, and so has no say in whether it may come or go.
func (b *builder) byCase(slot *model.Slot, s scope, test func(*model.Slot) expr) expr {
	switch slot = slot.ForUpdating(); {
	case slot.Cond == nil:
		return test(slot)
	case s.comparing || slot.Base().Delegated || slot.Cond.On != model.OnParam:
		return b.byCase(slot.Else, s, test)
	}
	return ifElse(s.answers[slot.Cond.Param](), b.byCase(slot.Then, s, test), b.byCase(slot.Else, s, test))
}

// isApart tests that an entry comes and goes by a rule of its own, and not as the others do.
func (b *builder) isApart(e *model.Entry, s scope) expr {
	return b.byCase(e.Slot, s, func(slot *model.Slot) expr {
		return truth(slot.Delegated && !s.whole || slot.Default != nil && slot.Default.ForAbsent || slot.Update.Entry.Own && !s.comparing)
	})
}

// comings gives the errors for an entry that has come, or gone.
func (b *builder) comings(e *model.Entry, s scope, came, went expr) expr {
	return b.byCase(e.Slot, s, func(slot *model.Slot) expr {
		switch u := slot.Update; {
		case s.comparing || slot.Delegated:
		case u.Entry.NoAdd:
			return s.refuse(or(came, went), u.EntryMessage(), true, comesOrGoes)
		case u.Entry.NoRemove:
			return s.refuse(went, u.EntryMessage(), true, "cannot be removed once set")
		}
		return fine
	})
}

func truth(holds bool) expr {
	if holds {
		return yes
	}
	return no
}

// membership gives the errors for items that have been added or removed. inner is nil if only the limits are checked.
func membership(n *model.Node, u model.Update, s scope, inner *scope, added, removed expr) expr {
	return all(
		s.refuse(and(truth(u.NoAdd), added), u.Says.Add, u.Claims, "items cannot be added"),
		s.refuse(and(truth(u.NoRemove), removed), u.Says.Remove, u.Claims, "items cannot be removed"),
		frozenly(n, inner, or(added, removed), membersMove))
}

// frozenly gives an error if cond holds and the members of a list or map are frozen.
func frozenly(n *model.Node, inner *scope, cond expr, detail string) expr {
	if inner == nil || !inner.frozen(n) {
		return fine
	}
	return inner.refuse(cond, "", false, detail)
}

// entries checks two maps.
func (b *builder) entries(n *model.Node, u model.Update, s scope, inner *scope) expr {
	b.checkPlain(n.Shape)
	k, key := b.block(s), s.local("key")
	before, after := k.let("old", s.values[0].or(noEntries)), k.let("new", s.values[1].or(noEntries))
	var isNamed, isApart []expr
	for _, e := range namedEntries(n) {
		isNamed = append(isNamed, op(key, "==", text(e.Key.Text)))
		isApart = append(isApart, and(isNamed[len(isNamed)-1], b.isApart(e, s)))
	}
	lacks := func(a, b expr) expr { return loop(b, "exists", key, not(or(or(isApart...), op(key, "in", a)))) }
	errs := []expr{membership(n, u, s, inner, lacks(before, after), lacks(after, before))}
	if inner == nil {
		return k.in(errs[0])
	}

	values := pair{s.values[0].item(atom("$[$]", before, key), n.Shape.Elem), s.values[1].item(atom("$[$]", after, key), n.Shape.Elem)}
	if others := b.slot(n.Elem, inner.atItem(values, atom("$.replace('\\n', ' ')", key)).inLoop()); others != fine {
		changed := and(not(or(isNamed...)), op(key, "in", before), op(values[0].expr, "!=", values[1].expr))
		errs = append(errs, b.eachOf(s, others, func(errs expr) expr { return atom("$.join()", loop(after, "map", key, changed, errs)) }))
	}
	for _, e := range namedEntries(n) {
		values := s.values.each(func(v value) value { return v.at(e.Key.Text, n.Shape.Elem.SentAsNull()) })
		at := inner.atItem(values, text(oneLine(e.Step[1:len(e.Step)-1])), e.Key.Text)
		was, is := atom("$.hasValue()", values[0].expr), atom("$.hasValue()", values[1].expr)
		if d := e.Slot.Base().Default; d != nil && d.ForAbsent {
			errs = append(errs, b.slot(e.Slot, at))
		} else {
			errs = append(errs, ifElse(and(was, is), b.slot(e.Slot, at), b.comings(e, at, is, was)))
		}
	}
	return k.in(all(errs...))
}
