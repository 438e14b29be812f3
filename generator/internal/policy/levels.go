package policy

import (
	"slices"
	"strconv"
)

// This file walks the table. CEL has no recursion, so there is a variable for each level of nesting. It has a row for
// each pair of values there whose JSON differs, and none of its code names a field. The checks then judge all rows at once.

var (
	row            = atom("row")
	rowRule        = atom("row.rule")
	rowDescription = atom("dyn(variables)[row.rule]").asUntyped()
	rowOld, rowNew = value{nullable: true}.named("row.old"), value{nullable: true}.named("row.new")
	rowValues      = pair{rowOld, rowNew}
	rowPath        = atom("row.path")
	rowPartners    = atom("row.partners")
)

func rowOf(path, rule expr, values pair, more ...expr) expr {
	return mapOf(append([]expr{member("path", path), member("rule", rule), member("old", values[0].or(null)), member("new", values[1].or(null))}, more...)...)
}

// walk gives the errors of what was handed over to the table.
func (b *builder) walk(handed []handover) verdict {
	if handed == nil {
		return pass
	}
	var first, levels, paired []expr
	var current, reached []*tableRule
	for _, h := range handed {
		rows := b.define(b.policy.Pos, h.rows, "rows")
		for range h.depth {
			rows = b.flatten(rows, "rows")
		}
		first, current = append(first, rows), append(current, h.rule)
	}
	for rows := b.gather(first, "level1"); ; {
		levels = append(levels, rows)
		var below []*tableRule
		kinds := map[ruleKind]bool{}
		for _, rule := range current {
			reached, below, kinds[rule.kind] = withRules(reached, rule), withRules(below, rule.below...), true
		}
		if current = below; below == nil {
			break
		}
		next := loop(rows, "map", row, children(kinds))
		if kinds[keyedRule] {
			lists := b.define(b.policy.Pos, b.pairRows(rows), "level"+strconv.Itoa(len(levels))+"Paired")
			paired, next = append(paired, lists), op(dyn(next), "+", dyn(loop(lists, "map", row, itemRows(atom("$[i]", rowPartners)))))
		}
		name := "level" + strconv.Itoa(len(levels)+1)
		rows = b.flatten(b.define(b.policy.Pos, next, name+"Parts"), name)
	}
	for _, rule := range reached {
		b.descriptions = append(b.descriptions, rule.variables(b.policy.Pos)...)
	}
	keyed := slices.DeleteFunc(slices.Clone(reached), func(rule *tableRule) bool { return rule.kind != keyedRule })
	others := slices.DeleteFunc(reached, func(rule *tableRule) bool { return rule.kind == keyedRule })
	return all(b.judge(levels, others, "changedValues"), b.judge(paired, keyed, "changedLists"))
}

func withRules(set []*tableRule, rules ...*tableRule) []*tableRule {
	for _, rule := range rules {
		if !slices.Contains(set, rule) {
			set = append(set, rule)
		}
	}
	return set
}

// judge applies to each row the check of its rule.
func (b *builder) judge(levels []expr, rules []*tableRule, name string) verdict {
	var checks []verdict
	names := map[expr][]expr{}
	for _, rule := range rules {
		if names[rule.check.expr] == nil {
			checks = append(checks, rule.check)
		}
		names[rule.check.expr] = append(names[rule.check.expr], text(rule.name))
	}
	for i, check := range checks {
		checks[i] = either(op(rowRule, "in", listOf(names[check.expr]...)), check, pass)
	}
	if levels == nil {
		return pass
	}
	return b.variableFor(scope{pos: b.policy.Pos, words: []string{name, "errors"}}, forEach(b.gather(levels, name), row, yes, all(checks...)))
}

func isKind(kind ruleKind) expr { return atom("$.startsWith($)", rowRule, text(string(kind))) }

// children gives the rows below one, unless that is of a keyed list. It knows only the kinds that the level can have.
func children(kinds map[ruleKind]bool) expr {
	is := func(kind ruleKind) expr { return and(truth(kinds[kind]), isKind(kind)) }
	field := atom("field")
	values := rowValues.each(func(v value) value { return value{expr: atom("$[?field[0]]", v.expr), optional: true} })
	fields := loop(rowDescription, "map", field, not(identical(values[0], values[1])),
		rowOf(concat(rowPath, text("."), atom("field[0]")), atom("field[1]").asUntyped(), values))
	return ifElse(or(is(structRule), and(is(pointerRule), rowOld.present(), rowNew.present())), fields,
		ifElse(and(is(listRule), op(size(rowOld.or(noItems)), "==", size(rowNew.or(noItems)))), itemRows(atom("i")), noItems))
}

// itemRows gives the rows of a list's items. partner is the index of the old item that pairs with the new one at i.
func itemRows(partner expr) expr {
	i := atom("i")
	values := pair{{expr: atom("$[$]", rowOld.expr, partner).asUntyped()}, {expr: atom("$[$]", rowNew.expr, i).asUntyped()}}
	changed := and(op(i, "<", size(rowNew.or(noItems))), or(truth(partner == i), op(partner, ">=", number(0))), not(identical(values[0], values[1])))
	return loop(indexesOf(rowNew.or(noItems)), "map", i, changed,
		rowOf(concat(rowPath, text("["), atom("string(i)"), text("]")), atom("$.items", rowDescription).asUntyped(), values))
}

// pairRows gives the rows of keyed lists, each with the partners of its items.
func (b *builder) pairRows(rows expr) expr {
	l := b.lists(nil, scope{values: rowValues, loops: 1})
	x, key := atom("x"), atom("key")
	for side, list := range []expr{l.before, l.after} {
		parts := loop(atom("$.keys", rowDescription), "map", key, atom("optional.ofNonZeroValue(x[?key[0]].orValue(dyn(null))).orValue(key[1])"))
		l.keys[side] = l.let([]string{"oldKeys", "newKeys"}[side], loop(list, "map", x, atom("optional.of($)", parts)))
	}
	l.pair()
	return loop(rows, "map", row, isKind(keyedRule), rowOf(rowPath, rowRule, rowValues, member("partners", l.in(l.partners))))
}

// gather joins lists of rows.
func (b *builder) gather(lists []expr, name string) expr {
	if len(lists) == 1 {
		return lists[0]
	}
	parts := make([]expr, len(lists))
	for i, list := range lists {
		parts[i] = dyn(list)
	}
	return b.flatten(b.define(b.policy.Pos, listOf(parts...), name+"Parts"), name)
}

// flatten joins the lists in a list. CEL can join only strings, so it writes down where each item is, and looks it up.
func (b *builder) flatten(lists expr, name string) expr {
	i, j, at := atom("i"), atom("j"), atom("at")
	list := atom("$[i]", dyn(lists))
	places := loop(indexesOf(list), "map", j, op(j, "<", size(list)), atom("string(i * 10000 + j) + ','"))
	written := loop(indexesOf(lists), "map", i, and(op(i, "<", size(lists)), op(size(list), ">", number(0))), atom("$.join()", places))
	found := loop(atom("$.join().split(',')", written), "map", at, op(at, "!=", fine), atom("$[int(at) / 10000][int(at) % 10000]", dyn(lists)))
	return b.define(b.policy.Pos, found, name)
}
