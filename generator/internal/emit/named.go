package emit

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// This file is for maps and keyed lists whose entries are not all alike. One helper gives each its rule, and the
// helpers for two items switch on the key.

// named returns the entries that have rules of their own in a view.
func named(n *model.Node, v view) []*model.Entry { return n.NamedFor(v.aspects()...) }

// byEntry reports whether some entries of a node are not like the others, by name or because they are null.
func byEntry(n *model.Node, v view) bool { return named(n, v) != nil || n.NullIsAbsent }

// nullFunc returns a function that reports whether the server would drop a value from a map, or nil if it keeps all.
func (g *generator) nullFunc(n *model.Node) code {
	if !n.NullIsAbsent {
		return jen.Nil()
	}
	switch s := n.Shape.Elem; s.Kind {
	case shapes.Pointer:
		return jen.Id("zzNilPtr")
	case shapes.Slice, shapes.Bytes:
		return jen.Id("zzNilList")
	case shapes.Map:
		return jen.Id("zzNilMap")
	default:
		return expr("func(v $) bool { return $ }", g.typ(s.Type), g.unset(s, operand{text: "v"}, shapes.NilOnly).is)
	}
}

// asStored returns a map without the nulls for which the other has no entry.
func (g *generator) asStored(n *model.Node, m, other operand) code {
	if !n.NullIsAbsent {
		return m.value()
	}
	return call("zzWithoutNulls", m.value(), other.value(), g.nullFunc(n))
}

func (g *generator) equalNamed(n *model.Node, v view, args []code, a, b operand) test {
	rule, equal := g.ruleFunc(n, v, args), g.equalEntries(n, v, args)
	if n.Shape.Kind == shapes.Map {
		return holds(call("zzEqualByKey", a.value(), b.value(), rule, g.nullFunc(n), equal))
	}
	return holds(call("zzEqualByItem", a.value(), b.value(), g.pairingAlone(n, v), rule, equal))
}

func (g *generator) equalEntries(n *model.Node, v view, args []code) code {
	s := itemScope(v, n, n.Shape.Kind == shapes.Map && !n.Shape.Elem.Lock)
	return g.entryHelper(equalVerb, s, args, jen.Bool(), func() []code {
		return g.switchOnKey(n, named(n, v), s.b, func(slot *model.Slot) []code { return []code{jen.Return(g.equalSlot(slot, s).code())} })
	})
}

func (g *generator) mergeNamed(n *model.Node, args []code, live, desired operand) code {
	s := itemScope(merging, n, false)
	rule, copyInto := g.ruleFunc(n, merging, args), g.copyFunc(n.Shape.Elem)
	merge := g.entryHelper(mergeVerb, s, args, nil, func() []code {
		return g.switchOnKey(n, named(n, merging), s.b, func(slot *model.Slot) []code { return g.mergeSlot(slot, s) })
	})
	if n.Shape.Kind == shapes.Map {
		return call("zzMergeByKey", live.address(), desired.value(), rule, g.nullFunc(n), g.equalEntries(n, merging, args), merge, copyInto)
	}
	return call("zzMergeByItem", live.address(), desired.value(), g.pairingAlone(n, merging), rule, merge, copyInto)
}

func (g *generator) validateNamed(n *model.Node, args []code, oldObj, newObj operand, membership code) code {
	s := itemScope(validating, n, n.Shape.Kind == shapes.Map && !n.Shape.Elem.Lock)
	validate := g.entryHelper(validateVerb, s, args, jen.Id("zzErrors"), func() []code {
		checks := g.switchOnKey(n, named(n, validating), s.b, func(slot *model.Slot) []code { return g.validateSlot(slot, s) })
		return returningErrs(append([]code{expr("var errs zzErrors")}, checks...))
	})
	if n.Shape.Kind == shapes.Map {
		return call("zzValidateByKey", g.asStored(n, oldObj, newObj), g.asStored(n, newObj, oldObj), membership, g.limitFunc(n, args), validate)
	}
	return call("zzValidateByItem", oldObj.value(), newObj.value(), g.pairing(n, validating), membership, g.limitFunc(n, args), g.shownLabel(n), validate)
}

// diffAspects are those that decide the code of a diff.
var diffAspects = append(exact.aspects(), model.Hiding, model.Classifying)

// diffEntriesOf returns the entries that a diff treats unlike the others.
func diffEntriesOf(n *model.Node) (entries []*model.Entry) {
	for _, e := range n.Named {
		if s := e.Slot.Base(); slices.Contains(n.NamedFor(diffAspects...), e) || e.Decides[model.Ignoring] && (s.Volatile || s.Node.Below.Volatile) {
			entries = append(entries, e)
		}
	}
	return entries
}

// diffEntries returns a function that reports two entries, of which one may be missing.
func (g *generator) diffEntries(n *model.Node) code {
	return g.helper(helperKey{verb: diffVerb, node: n}, n.Shape.Elem, itemWord(n), func(name code) code {
		params := slices.Concat([]code{expr("d zzDiff")}, g.keyParam(n), []code{expr("live, merged *$", g.typ(n.Shape.Elem.Type))})
		diffs := g.switchOnKey(n, diffEntriesOf(n), pointerTo("zzOr(merged, live)"), func(slot *model.Slot) []code {
			d := classed(hiding(expr("d.apart()"), slot.Base(), true), slot.Base())
			d = g.withParts(d, n, slot.Base())
			return []code{call("zzDiffPtr", d, jen.Id("live"), jen.Id("merged"), g.diffItemsIn(n, slot.Base()))}
		})
		return function(name, params, nil, diffs...)
	})
}

// entryHelper is itemHelper, except that the function for a map takes the key first.
func (g *generator) entryHelper(verb verb, item scope, args []code, result code, body func() []code) code {
	n := item.owner
	name := g.helper(helperKey{verb: verb, view: item.view, node: n}, n.Shape.Elem, itemWord(n), func(name code) code {
		return function(name, append(g.keyParam(n), g.signature(item)...), result, body()...)
	})
	if n.Shape.Kind != shapes.Map {
		return g.withArgs(name, item, args, result)
	}
	outer := item
	outer.owner, outer.a.text, outer.b.text = nil, "a", "b" // the arguments may mention the outer operands
	fn := closure(name, append(g.keyParam(n), g.signature(outer)...), expr("key, a, b"), args, result)
	if item.a.pointer && result != nil {
		return call("zzByKeyAndAddress", fn)
	}
	return fn
}

func (g *generator) keyParam(n *model.Node) []code {
	if m, ok := n.Shape.Type.Underlying().(*types.Map); ok {
		return []code{expr("key $", g.typ(m.Key()))}
	}
	return nil
}

// switchOnKey returns the statements for each entry, and for all others. A list's key is that of item.
func (g *generator) switchOnKey(n *model.Node, entries []*model.Entry, item operand, body func(*model.Slot) []code) []code {
	if len(entries) == 0 {
		return body(n.Elem)
	}
	key, cases := code(jen.Id("key")), []code{}
	if n.Shape.Kind != shapes.Map {
		key = jen.Add(g.keyFunc(n)).Call(item.address())
	} else if entries[0].Key.Shape.Kind == shapes.Marshaler {
		key = call("zzText", key)
	}
	for _, e := range entries {
		cases = append(cases, jen.Case(g.entryKey(n, e)).Block(body(e.Slot)...))
	}
	if others := body(n.Elem); len(others) > 0 {
		cases = append(cases, jen.Default().Block(others...))
	}
	return []code{jen.Switch(key).Block(cases...)}
}

func (g *generator) entryKey(n *model.Node, e *model.Entry) code {
	switch kind := e.Key.Shape.Kind; {
	case kind == shapes.Marshaler:
		return jen.Lit(e.Key.Text)
	case n.Shape.Kind == shapes.Map:
		return g.literal(e.Key)
	case len(e.Values) == 1 && e.Values[0] != nil && e.Values[0].Shape.Kind == shapes.Scalar && !n.List.Keys[0].Normalized():
		return g.literal(e.Values[0])
	case kind == shapes.Pointer:
		return jen.Add(g.keyFunc(n)).Call(call("zzPtr", g.literal(e.Key)))
	}
	return jen.Add(g.keyFunc(n)).Call(expr("&$", g.literal(e.Key)))
}

// ruleFunc returns a function from a key or an item to its zzRule.
func (g *generator) ruleFunc(n *model.Node, v view, args []code) code {
	if named(n, v) == nil && (v != merging || n.Elem.Bare() || n.NullIsAbsent) {
		if v == merging && n.Keep {
			return jen.Id("zzAllKept")
		}
		return jen.Id("zzAllExact")
	}
	return g.verdictFunc(ruleVerb, n, v, args, "zzRule", func(slot *model.Slot) string { return ruleOf(n, slot, v) })
}

func ruleOf(n *model.Node, slot *model.Slot, v view) string {
	rule, keeps := "zzExact", v == merging
	kept := keeps && (slot.Presence == model.Kept || slot.Presence == model.AsOthers && n.Keep)
	switch uncompared := keeps && (slot.Ignore || slot.Initial); {
	case keeps && slot.Presence == model.Left:
		return "zzIgnored"
	case kept && slot.Presence == model.AsOthers && n.KeepOnly != "":
		return "zzKeptIf(" + n.KeepOnly + "(item))"
	case kept && uncompared:
		rule = "zzInitial"
	case kept:
		rule = "zzKept"
	case uncompared:
		rule = "zzUncompared"
	}
	if slot.Default != nil && slot.Default.ForAbsent {
		rule += " | zzDefaulted"
	}
	return rule
}

// limitFunc returns a function from a key or an item to its zzLimit.
func (g *generator) limitFunc(n *model.Node, args []code) code {
	return g.verdictFunc(limitVerb, n, validating, args, "zzLimit", func(slot *model.Slot) string {
		is, check := "zzAsOthers", slot.Validation.Entry
		switch {
		case slot.Default != nil && slot.Default.ForAbsent:
			is = "zzAbsentIsDefault"
		case check != nil && check.Refuses == model.ComesOrGoes:
			is = "zzMayNeither"
		case check != nil:
			is = "zzMayOnlyCome"
		case slot.Update.Entry.Own:
			is = "zzMayComeAndGo"
		}
		if check != nil && check.Wording != (model.Wording{}) {
			is += ", says: " + wording(check.Wording, slot.Validation)
		}
		return "zzLimit{is: " + is + "}"
	})
}

// verdictFunc returns a function that gives a constant for each key or item.
func (g *generator) verdictFunc(verb verb, n *model.Node, v view, args []code, result string, verdict func(*model.Slot) string) code {
	s, operand, param := itemScope(v, n, false), "key", g.keyParam(n)
	if param == nil {
		operand, param = "item", []code{expr("item *$", g.typ(n.Shape.Elem.Type))}
	}
	var decide func(slot *model.Slot) []code
	decide = func(slot *model.Slot) []code {
		// A condition on the item's own type is asked with both values at hand, and so not here.
		for slot = v.pick(slot); slot.Cond != nil && slot.Cond.On != model.OnParam; {
			slot = v.pick(slot.Else)
		}
		if !slices.ContainsFunc(slot.Cases(), func(c *model.Slot) bool { return verdict(c) != verdict(slot.Base()) }) {
			return []code{jen.Return(jen.Id(verdict(slot.Base())))}
		}
		return append(when(g.branchOn(slot, s), decide(slot.Then)...), decide(slot.Else)...)
	}
	name := g.helper(helperKey{verb: verb, view: v, node: n}, n.Shape.Elem, itemWord(n), func(name code) code {
		return function(name, slices.Concat(param, g.paramDecls(s)), jen.Id(result), g.switchOnKey(n, named(n, v), pointerTo("item"), decide)...)
	})
	return closure(name, param, jen.Id(operand), args, jen.Id(result))
}

// customRule is the last argument of a built-in rule's functions.
func (g *generator) customRule(slot *model.Slot, s scope) code {
	if slot.Node.Shape.Kind != shapes.Map {
		return jen.Lit(s.view == merging && slot.Preserve)
	}
	return g.ruleFunc(slot.Node, s.view, g.args(slot, s))
}
