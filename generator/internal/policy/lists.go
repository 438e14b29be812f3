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

func (b *builder) lists(n *model.Node, s scope) *lists {
	l := &lists{block: b.block(s), node: n}
	l.before, l.after = l.let("old", s.values[0].or(noItems)), l.let("new", s.values[1].or(noItems))
	l.indexes = l.let("indexes", l.indexesOf(l.after))
	return l
}

// items checks two lists. Without within, it checks only the limits.
func (b *builder) items(n *model.Node, s scope, within bool) verdict {
	b.checkPlain(n.Shape)
	l := b.lists(n, s)
	var errs verdict
	switch list := n.List; {
	case list.Pairing == model.ByKey:
		errs = l.keyed(within)
	case list.Pairing == model.ByValue && within && s.checks.Refuses(model.ChangesMembers) && !list.OrderedInUpdates():
		errs = b.membership(s, l.pairByContent().added(), l.removed())
	case within:
		errs = all(l.limits(), l.unkeyed())
	default:
		errs = l.limits()
	}
	return either(identical(s.values[0], s.values[1]), pass, l.around(errs))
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

// reordered tests that the paired items for which counts holds are in another order.
func (l *lists) reordered(indexes, counts expr) expr {
	partner := atom("$[$]", l.partners, l.at.local("i"))
	return not(atom("$.isSorted()", l.where(indexes, and(op(partner, ">=", number(0)), counts), atom("int($)", partner))))
}

// limits checks noAddItem and noRemoveItem on a list without keys.
func (l *lists) limits() verdict {
	if !l.at.checks.Refuses(model.AddsItem, model.RemovesItem) {
		return pass
	}
	added, removed := op(size(l.after), ">", size(l.before)), op(size(l.after), "<", size(l.before))
	if !l.node.List.Anonymous {
		added, removed = l.pairByContent().added(), l.removed()
	}
	return all(l.refuse(l.at, model.AddsItem, added), l.refuse(l.at, model.RemovesItem, removed))
}

// unkeyed checks the items of a list without keys. They pair by position, or else those that found no equal pair in order.
func (l *lists) unkeyed() verdict {
	i, fixed := l.at.local("i"), l.at.checks.Refuses(model.ChangesMembers)
	if l.node.List.Pairing == model.ByValue && !fixed {
		l.pairByContent()
		fresh := l.let("fresh", l.where(l.indexes, op(atom("$[$]", l.partners, i), "<", number(0)), i))
		gone := l.let("gone", l.where(l.indexesOf(l.before), not(op(i, "in", l.partners)), i))
		return l.eachPair(l.indexesOf(fresh), op(i, "<", size(gone)), atom("$[$]", gone, i), atom("$[$]", fresh, i))
	}
	resized := and(truth(fixed), op(size(l.before), "!=", size(l.after)))
	return either(resized, l.refuse(l.at, model.ChangesMembers, yes), l.eachPair(l.indexes, op(i, "<", size(l.before)), i, i))
}

// keyed checks two lists with keys.
func (l *lists) keyed(within bool) verdict {
	l.pairByKey()
	i, key := l.at.local("i"), l.at.local("key")
	partner, newKey := atom("$[$]", l.partners, i), atom("$[$]", l.keys[1], i)
	added, removed, moves := l.added(), l.removed(), yes
	var areApart, isFree []expr
	var own []verdict
	for _, e := range namedEntries(l.node) {
		literal := l.entryKey(e)
		areApart = append(areApart, and(op(key, "==", literal), isApart(e, l.at)))
		isFree = append(isFree, and(op(newKey, "==", literal), byCase(e.Slot, l.at, ifElse, func(slot *model.Slot) expr {
			return truth(slot.Delegated && !l.at.whole || slot.Update.Entry.Own && slot.Validation.Entry == nil && !l.at.comparing)
		})))
		if within {
			own = append(own, l.comingsOf(e, literal))
		}
	}
	if apart := or(areApart...); apart != no {
		others := func(keys expr) expr { return size(loop(keys, "filter", key, not(apart))) }
		kept := l.let("kept", others(l.where(l.indexes, op(partner, ">=", number(0)), newKey)))
		added, removed, moves = op(kept, "<", others(l.keys[1])), op(kept, "<", others(l.keys[0])), not(or(isFree...))
	}
	errs := l.membership(l.at, added, removed)
	if !within {
		return errs
	}
	return all(errs, l.refuse(l.at, model.Reorders, l.reordered(l.indexes, moves)), all(own...),
		l.eachPair(l.indexes, op(partner, ">=", number(0)), partner, i))
}

// comingsOf gives the errors for a named item that has come, or gone. literal is its key.
func (l *lists) comingsOf(e *model.Entry, literal expr) verdict {
	i, key := l.at.local("i"), l.at.local("key")
	count := func(side int) expr { return size(loop(l.keys[side], "filter", key, op(key, "==", literal))) }
	unpaired := func(side int, list expr) value { // the first with that key which the other side has no partner for
		having := l.where(l.indexesOf(list), op(atom("$[$]", l.keys[side], i), "==", literal), i)
		return l.at.values[side].index(list, atom("$[?$].orValue($)", having, count(1-side), size(list)), l.node.Shape.Elem)
	}
	at := l.at.atItem(pair{unpaired(0, l.before), unpaired(1, l.after)}, text(oneLine(e.Step[1:len(e.Step)-1])))
	if l.node.List.SecretKeys {
		at.path = l.at.path
	}
	return l.comings(e, at, op(count(1), ">", count(0)), op(count(1), "<", count(0)))
}

// eachPair checks the items at two indexes, which are given for each of the indexes for which cond holds.
func (l *lists) eachPair(indexes, cond, oldIndex, newIndex expr) verdict {
	item := l.at.local("item")
	values := pair{l.at.values[0].item(atom("$.old", item), l.node.Shape.Elem), l.at.values[1].item(atom("$.new", item), l.node.Shape.Elem)}
	at := l.at.atItem(values, atom("string($.index)", item)).inLoop()
	at.keys = l.node.List.Keys
	errs := l.slot(l.node.Elem, at)
	for _, e := range namedEntries(l.node) {
		errs = either(op(atom("$[$.index]", l.keys[1], item), "==", l.entryKey(e)), l.slot(e.Slot, at), errs)
	}
	if errs.passes() {
		return pass
	}
	before, after := atom("$[$]", l.before, oldIndex), atom("$[$]", l.after, newIndex)
	changed := l.where(indexes, and(cond, op(before, "!=", after)), mapOf(member("index", newIndex), member("old", before.asUntyped()), member("new", after.asUntyped())))
	if l.at.loops == 0 {
		changed = l.let("changed", changed)
	}
	return forEach(changed, item, yes, errs)
}
