package policy

import "slices"

// verdict is the CEL of some checks. It gives their errors as a string, which is empty if there are none.
type verdict struct {
	expr
	// halve returns two verdicts of similar length that have the same errors between them. It is nil for a single check.
	halve func() (verdict, verdict)
	// handed has the values whose checks are left to the table.
	handed []handover
}

// pass refuses nothing.
var pass = verdict{expr: fine}

func (v verdict) passes() bool { return v.expr == fine && v.handed == nil }

func (v verdict) same(other verdict) bool {
	return v.expr == other.expr && slices.Equal(v.handed, other.handed)
}

// within puts a verdict into a loop, a guard or a binding. Each of its halves and handovers gets its own copy of that.
func (v verdict) within(errs func(expr) expr, rows func(handover) handover) verdict {
	outer := pass
	if v.expr != fine {
		outer.expr = errs(v.expr)
	}
	for _, h := range v.handed {
		outer.handed = append(outer.handed, rows(h))
	}
	if v.halve != nil && outer.expr != fine {
		outer.halve = func() (verdict, verdict) {
			a, b := v.halve()
			return a.within(errs, rows), b.within(errs, rows)
		}
	}
	return outer
}

// all gives the errors of several verdicts. A chain of plus signs would count against the depth that the server allows.
func all(verdicts ...verdict) verdict {
	var parts []verdict
	var texts []expr
	joined := pass
	for _, v := range verdicts {
		if joined.handed = append(joined.handed, v.handed...); v.expr != fine {
			parts, texts = append(parts, verdict{expr: v.expr, halve: v.halve}), append(texts, v.expr)
		}
	}
	switch len(parts) {
	case 0:
	case 1:
		joined.expr, joined.halve = parts[0].expr, parts[0].halve
	default:
		joined.expr, joined.halve = atom("$.join()", listOf(texts...)), func() (verdict, verdict) { return halves(parts) }
	}
	return joined
}

// halves divides two verdicts or more where half of their text is behind.
func halves(parts []verdict) (verdict, verdict) {
	total := 0
	for _, part := range parts {
		total += len(part.text)
	}
	middle, before := 0, 0
	for ; 2*(before+len(parts[middle].text)) < total; middle++ {
		before += len(parts[middle].text)
	}
	length := len(parts[middle].text)
	if 3*length > 2*total && parts[middle].halve != nil {
		a, b := parts[middle].halve()
		return all(append(slices.Clone(parts[:middle]), a)...), all(append([]verdict{b}, parts[middle+1:]...)...)
	}
	if middle == 0 || middle < len(parts)-1 && 2*before+length < total {
		middle++
	}
	return all(parts[:middle]...), all(parts[middle:]...)
}

// either picks one of two verdicts.
func either(cond expr, then, otherwise verdict) verdict {
	switch {
	case cond == yes || then.same(otherwise):
		return then
	case cond == no:
		return otherwise
	}
	branch := func(v verdict, pick func(e, none expr) expr) verdict {
		return v.within(func(e expr) expr { return pick(e, fine) }, func(h handover) handover { return h.with(pick(h.rows, noItems), 0) })
	}
	both := all(
		branch(then, func(e, none expr) expr { return ifElse(cond, e, none) }),
		branch(otherwise, func(e, none expr) expr { return ifElse(cond, none, e) }))
	both.expr = ifElse(cond, then.expr, otherwise.expr)
	return both
}

// forEach gives a verdict on each item of a list, or key of a map, for which the filter holds.
func forEach(list, item, filter expr, v verdict) verdict {
	looped := func(body expr) expr {
		if filter == yes {
			return loop(list, "map", item, body)
		}
		return loop(list, "map", item, filter, body)
	}
	return v.within(func(e expr) expr { return atom("$.join()", looped(e)) }, func(h handover) handover { return h.with(looped(h.rows), 1) })
}

// around is in for a verdict.
func (k *block) around(v verdict) verdict {
	return v.within(k.in, func(h handover) handover { return h.with(k.in(h.rows), 0) })
}
