package policy

import "github.com/reconcilegen/reconcile-gen/generator/internal/model"

// lists are the two values of a list, and how their items pair.
type lists struct {
	*block
	node          *model.Node
	before, after expr
	// indexes are those of the new list.
	indexes expr
	// keys has a list of keys for each side. partners has, for each new item, the index of an old one or -1.
	keys     [2]expr
	partners expr
}

// items checks two lists. inner is nil if only the limits are checked.
func (b *builder) items(n *model.Node, u model.Update, s scope, inner *scope) expr {
	b.checkPlain(n.Shape)
	l := &lists{block: b.block(s), node: n}
	l.before, l.after = l.let("old", s.values[0].or(noItems)), l.let("new", s.values[1].or(noItems))
	l.indexes = l.let("indexes", l.indexesOf(l.after))
	var errs expr
	switch list := n.List; {
	case list.Pairing == model.ByKey:
		errs = l.keyed(u, inner)
	case list.Pairing == model.ByValue && inner != nil && inner.frozen(n) && !list.OrderedInUpdates():
		errs = membership(n, u, s, inner, l.pairByContent().added(), l.removed())
	default:
		errs = all(l.limits(u), l.unkeyed(inner))
	}
	return ifElse(identical(s.values[0], s.values[1]), fine, l.in(errs))
}

func (l *lists) indexesOf(list expr) expr {
	i := l.at.local("i")
	return loop(indexesOf(list), "filter", i, op(i, "<", size(list)))
}

// where maps the indexes for which a condition holds.
func (l *lists) where(indexes, cond, value expr) expr {
	if i := l.at.local("i"); value == i {
		return loop(indexes, "filter", i, cond)
	}
	return loop(indexes, "map", l.at.local("i"), cond, value)
}

func (l *lists) paired() expr {
	return size(loop(l.partners, "filter", l.at.local("i"), op(l.at.local("i"), ">=", number(0))))
}

func (l *lists) added() expr { return op(number(-1), "in", l.partners) }

func (l *lists) removed() expr { return op(l.paired(), "<", size(l.before)) }

// limits checks noAddItem and noRemoveItem on a list without keys.
func (l *lists) limits(u model.Update) expr {
	switch {
	case !u.NoAdd && !u.NoRemove:
		return fine
	case l.node.List.Anonymous:
		return membership(l.node, u, l.at, nil, op(size(l.after), ">", size(l.before)), op(size(l.after), "<", size(l.before)))
	}
	return membership(l.node, u, l.at, nil, l.pairByContent().added(), l.removed())
}

// unkeyed checks the items of a list without keys. They pair by position, or else those that found no equal pair in order.
func (l *lists) unkeyed(inner *scope) expr {
	if inner == nil {
		return fine
	}
	i := l.at.local("i")
	if l.node.List.Pairing == model.ByValue && !inner.frozen(l.node) {
		l.pairByContent()
		fresh := l.let("fresh", l.where(l.indexes, op(atom("$[$]", l.partners, i), "<", number(0)), i))
		gone := l.let("gone", l.where(l.indexesOf(l.before), not(op(i, "in", l.partners)), i))
		return l.eachPair(*inner, l.indexesOf(fresh), op(i, "<", size(gone)), atom("$[$]", gone, i), atom("$[$]", fresh, i))
	}
	errs := l.eachPair(*inner, l.indexes, op(i, "<", size(l.before)), i, i)
	if resized := frozenly(l.node, inner, yes, membersMove); resized != fine {
		return ifElse(op(size(l.before), "!=", size(l.after)), resized, errs)
	}
	return errs
}

// keyed checks two lists with keys.
func (l *lists) keyed(u model.Update, inner *scope) expr {
	l.pairByKey()
	i, key := l.at.local("i"), l.at.local("key")
	partner, newKey := atom("$[$]", l.partners, i), atom("$[$]", l.keys[1], i)
	added, removed, moves := l.added(), l.removed(), yes
	var isApart, isFree, own []expr
	for _, e := range namedEntries(l.node) {
		literal := l.entryKey(e)
		isApart = append(isApart, and(op(key, "==", literal), l.isApart(e, l.at)))
		isFree = append(isFree, and(op(newKey, "==", literal), l.byCase(e.Slot, l.at, func(slot *model.Slot) expr {
			entry := slot.Update.Entry
			return truth(slot.Delegated && !l.at.whole || entry.Own && !entry.NoAdd && !entry.NoRemove && !l.at.comparing)
		})))
		if inner != nil {
			count := func(keys expr) expr { return size(loop(keys, "filter", key, op(key, "==", literal))) }
			at := inner.atItem(pair{}, text(oneLine(e.Step[1:len(e.Step)-1])))
			if l.node.List.SecretKeys {
				at.path = inner.path
			}
			own = append(own, l.comings(e, at, op(count(l.keys[1]), ">", count(l.keys[0])), op(count(l.keys[1]), "<", count(l.keys[0]))))
		}
	}
	if apart := or(isApart...); apart != no {
		others := func(keys expr) expr { return size(loop(keys, "filter", key, not(apart))) }
		kept := l.let("kept", others(l.where(l.indexes, op(partner, ">=", number(0)), newKey)))
		added, removed, moves = op(kept, "<", others(l.keys[1])), op(kept, "<", others(l.keys[0])), not(or(isFree...))
	}
	errs := membership(l.node, u, l.at, inner, added, removed)
	if inner == nil {
		return errs
	}
	moved := no
	if l.node.List.OrderedInUpdates() {
		moved = not(atom("$.isSorted()", l.where(l.indexes, and(op(partner, ">=", number(0)), moves), atom("int($)", partner))))
	}
	return all(errs, frozenly(l.node, inner, moved, immutable+": items cannot be reordered"), all(own...),
		l.eachPair(*inner, l.indexes, op(partner, ">=", number(0)), partner, i))
}

// eachPair checks the items at two indexes, which are given for each of the indexes for which cond holds.
func (l *lists) eachPair(inner scope, indexes, cond, oldIndex, newIndex expr) expr {
	item := l.at.local("item")
	values := pair{l.at.values[0].item(atom("$.old", item), l.node.Shape.Elem), l.at.values[1].item(atom("$.new", item), l.node.Shape.Elem)}
	at := inner.atItem(values, atom("string($.index)", item)).inLoop()
	at.keys = l.node.List.Keys
	errs := l.slot(l.node.Elem, at)
	for _, e := range namedEntries(l.node) {
		errs = ifElse(op(atom("$[$.index]", l.keys[1], item), "==", l.entryKey(e)), l.slot(e.Slot, at), errs)
	}
	if errs == fine {
		return fine
	}
	before, after := atom("$[$]", l.before, oldIndex), atom("$[$]", l.after, newIndex)
	changed := l.where(indexes, and(cond, op(before, "!=", after)), mapOf(member("index", newIndex), member("old", before.asUntyped()), member("new", after.asUntyped())))
	if l.at.loops == 0 {
		changed = l.let("changed", changed)
	}
	return l.eachOf(l.at, errs, func(errs expr) expr { return atom("$.join()", loop(changed, "map", item, errs)) })
}
