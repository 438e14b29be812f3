package policy

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// The sizes up to which a list can be reordered within the server's cost limit, whatever its keys and duplicates.
const (
	pairedAtMost = 500
	// The steps for a list within another are all under one limit.
	nestedAtMost = 400
	// Items without a normal form are compared with each other.
	comparedAtMost = 15
)

// asKey makes a search cost the same for each item: the server would charge a string by its length, and a list by
// its content. A quantity that stands alone in an optional loses its type on the way.
func asKey(shape *shapes.Shape, parts ...expr) expr {
	if len(parts) == 1 && shape.Kind == shapes.Scalar {
		return atom("optional.of($)", parts[0])
	}
	for i := range parts {
		parts[i] = dyn(parts[i])
	}
	return atom("optional.of($)", listOf(parts...))
}

func (l *lists) pairByKey() {
	x := l.at.local("x")
	for side, list := range []expr{l.before, l.after} {
		l.keys[side] = l.let([]string{"oldKeys", "newKeys"}[side], loop(list, "map", x, l.keyOf(l.at.values[side].item(x, l.node.Shape.Elem))))
	}
	l.pair()
	l.noteSearch(pairedAtMost)
}

func (l *lists) entryKey(e *model.Entry) expr {
	item := value{members: map[string]value{}}
	for i, key := range l.node.List.Keys {
		holder := item
		for j, f := range key.Way {
			if _, known := holder.members[f.JSON]; f.JSON == "" {
				continue
			} else if j == len(key.Way)-1 && e.Values[i] != nil {
				holder.members[f.JSON] = value{expr: dyn(fromJSON(e.Values[i].JSON))}
			} else if j < len(key.Way)-1 && !known {
				holder.members[f.JSON] = value{expr: noEntries, members: map[string]value{}}
			}
			holder = holder.members[f.JSON]
		}
	}
	return l.keyOf(item)
}

// keyOf returns an item's keys, with their defaults in place.
func (l *lists) keyOf(item value) expr {
	var parts []expr
	for _, key := range l.node.List.Keys {
		s, holder := l.at.atItem(pair{item, item}, fine).inLoop(), l.node.Shape.Elem.Target()
		for _, f := range key.Way {
			s = l.atField(s, holder, f)
			v := l.withDefault(f.Slot.Base(), s, 0)
			s.values, holder = pair{v, v}, f.Shape.Target()
		}
		s.above = nil
		form, _ := l.normal(key.Field().Slot.Base().Node, s, 0) // it is a leaf
		parts = append(parts, form)
	}
	return asKey(l.node.List.Keys[0].Field().Shape, parts...)
}

// pairByContent pairs equal items. Where those that are left over get checked against each other, the pairs must
// be Go's, and so go by the fields too that are left to a webhook.
func (l *lists) pairByContent() *lists {
	if l.partners.text != "" {
		return l
	}
	x, y, elem := l.at.local("x"), l.at.local("y"), l.node.Shape.Elem
	at := func(a, b value) scope {
		s := l.at.atItem(pair{a, b}, fine).inLoop()
		s.comparing, s.whole = true, s.whole || !s.comparing && l.at.pick(l.node.Elem) != nil && !l.node.Frozen
		if !slices.Contains(s.above, l.node) {
			s.above = append(slices.Clip(s.above), l.node)
		}
		return s
	}
	limit := pairedAtMost
	for side, list := range []expr{l.before, l.after} {
		item := l.at.values[side].item(x, elem)
		key, ok := l.normalAt(l.node.Elem, at(item, item), side)
		if !ok { // an item's key is then the first equal one of both lists
			same := op(l.slot(l.node.Elem, at(l.at.values[side].item(y, elem), item)).expr, "==", fine)
			key, limit = atom("$.indexOf(true)", loop(op(l.before, "+", l.after), "map", y, same)), comparedAtMost
		}
		l.keys[side] = l.let([]string{"oldKeys", "newKeys"}[side], loop(list, "map", x, asKey(elem, key)))
	}
	l.pair()
	l.noteSearch(limit)
	return l
}

// pair finds the partners. Items with the same key pair in order.
func (l *lists) pair() {
	oldKeys, newKeys, i, key := l.keys[0], l.keys[1], l.at.local("i"), l.at.local("key")
	beyond := op(i, ">=", size(oldKeys))
	inStep := loop(l.indexes, "all", i, or(beyond, op(atom("$[$]", oldKeys, i), "==", atom("$[$]", newKeys, i))))
	byPosition := loop(l.indexes, "map", i, ifElse(beyond, number(-1), i))

	// An item's ID is the index of the first old one with its key. To count duplicates, the IDs are written out with
	// six characters each, since the server charges much less for searching a string than for a loop.
	k := l.builder.block(l.at)
	ids := func(keys expr) expr { return loop(keys, "map", key, atom("$.indexOf($)", oldKeys, key)) }
	written := func(ids expr) expr {
		return atom("$.join()", loop(ids, "map", key, atom("string($ + 20000) + ','", key)))
	}
	newIDs := k.let("newIDs", ids(newKeys))
	oldText, newText := k.let("oldText", written(k.let("oldIDs", ids(oldKeys)))), k.let("newText", written(newIDs))
	id, nth, rest := atom("$[$]", newIDs, i), l.at.local("nth"), l.at.local("rest")
	word := atom("string($ + 20000) + ','", id)
	position := atom("(size($) - size($)) / 6 - 1", oldText, rest)
	duplicate := atom("$.orValue(-1)", loop(atom("$.split($, $ + 1)[?$]", oldText, word, nth, nth), "optMap", rest, position))
	searched := loop(l.indexes, "map", i, bind(nth, size(atom("$.substring(0, 6 * $).split($)", newText, i, word)),
		ifElse(op(nth, "==", number(1)), id, duplicate)))
	if l.at.loops == 0 {
		searched = k.let("search", searched)
	}
	l.partners = l.let("partners", ifElse(inStep, byPosition, k.in(searched)))
}

func (l *lists) noteSearch(limit int) {
	if l.at.loops > 0 {
		limit = min(limit, nestedAtMost)
	}
	l.searches = append(l.searches, search{l.at, l.partners, limit})
}

// search is a list that may take quadratic time.
type search struct {
	at       scope
	partners expr
	limit    int
}

// checkSizes points out the lists that may grow too long to be reordered.
func (b *builder) checkSizes(used func(expr) bool) {
	for _, s := range b.searches {
		schema := model.Schema{MaxItems: -1, Own: true}
		if s.at.field != nil {
			schema = b.policy.SchemaOf(s.at.holder, s.at.field.Member)
		}
		const risk = "the policy may exceed the server's cost limit, and refuse the update, if a list %s has more than %d items and they move; "
		switch {
		case schema.MaxItems >= 0 && schema.MaxItems <= s.limit || !used(s.partners):
		case schema.Own:
			b.notices.Addf(s.at.pos, risk+"write +kubebuilder:validation:MaxItems=%[2]d or less, or +reconcile:policy=false", "here", s.limit)
		default:
			b.notices.Addf(s.at.pos, risk+"if that can happen, write +reconcile:policy=false", "within this library's type", s.limit)
		}
	}
}
