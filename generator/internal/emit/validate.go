package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// This file prints the Validation of each slot.

var errsResult = expr("(errs zzErrors)")

func addUnder(s scope, errs code) code {
	return call("errs.addUnder", jen.Lit(s.jsonName()), errs)
}

func returningErrs(body []code) []code {
	return append(body, jen.Return(jen.Id("errs")))
}

// validateSlot returns the statements that add a slot's refusals to errs.
func (g *generator) validateSlot(slot *model.Slot, s scope) []code {
	slot = validating.pick(slot)
	switch {
	case !slot.Checks():
		return nil
	case slot.Cond != nil && validating.pick(slot.Then).Validation.Refuses(model.Updates) && !slot.Else.Checks():
		return g.refuse(validating.pick(slot.Then), s, model.Updates, func() test { return g.branchOn(slot, s) })
	case slot.Cond != nil:
		return either(g.branchOn(slot, s), g.validateSlot(slot.Then, s), g.validateSlot(slot.Else, s))
	}
	oldObj, newObj := g.viewedValues(slot, s)
	unset := func(v operand) test { return g.unset(slot.Node.Shape, v, slot.Update.Absent) }
	content := g.validateDefaulted(slot, s)
	return slices.Concat(
		g.refuse(slot, s, model.Updates, func() test { return test{} }),
		g.refuse(slot, s, model.Sets, func() test { return unset(oldObj).and(unset(newObj).negated()) }),
		g.refuse(slot, s, model.Clears, func() test { return unset(oldObj).negated().and(unset(newObj)) }),
		content)
}

// guarded puts the checks of a slot's content under their guard.
func (g *generator) guarded(slot *model.Slot, oldObj, newObj operand, content []code) []code {
	var reaches test
	if slot.Validation.NeedsOld {
		reaches = g.unset(slot.Node.Shape, oldObj, slot.Update.Absent).negated()
	}
	if slot.Validation.NeedsNew {
		reaches = reaches.and(g.unset(slot.Node.Shape, newObj, slot.Update.Absent).negated())
	}
	return when(reaches, content...)
}

// validateDefaulted checks a slot's content, where unset stands for the default that each object has.
func (g *generator) validateDefaulted(slot *model.Slot, s scope) []code {
	v := slot.Validation
	oldObj, newObj := g.viewedValues(slot, s)
	constant, _ := scalarDefault(slot)
	switch {
	case !v.ReadsContent():
		return nil
	case v.Refuses(model.Differs) && (slot.Custom.Equal != "" || constant != nil && !v.NeedsOld): // equalSlot sees to the default
		differs := g.refuse(slot, s, model.Differs, func() test { return g.equalSlot(slot, s.as(comparingUpdate)).negated() })
		if slot.Default != nil {
			return differs
		}
		return g.guarded(slot, oldObj, newObj, differs)
	case nilIsZero(s.field):
		return g.guarded(slot, oldObj, newObj, g.validateContent(slot, slot.Node.Elem.Node, s, oldObj.orZero(), newObj.orZero()))
	case slot.Default == nil:
		return g.guarded(slot, oldObj, newObj, g.validateContent(slot, slot.Node, s, oldObj, newObj))
	}
	errs := g.slotHelper(validateVerb, slot, s, errsResult, func(s scope) []code {
		setup, oldValue, newValue := g.ownDefaults(slot, s, "oldValue", "newValue")
		if oldObj, newObj := g.values(s); slot.Default.Recurs {
			setup = append(when(g.defaults(slot, oldObj).and(g.defaults(slot, newObj)), jen.Return(jen.Nil())), setup...)
		}
		return returningErrs(append(setup, g.guarded(slot, oldValue, newValue, g.validateContent(slot, slot.Node, s, oldValue, newValue))...))
	})
	return []code{addUnder(scope{}, errs)}
}

// validateContent checks two values of a slot, which are of the node n.
func (g *generator) validateContent(slot *model.Slot, n *model.Node, s scope, oldObj, newObj operand) []code {
	differs := func(n *model.Node) test { return g.equalNode(n, comparingUpdate, nil, oldObj, newObj).negated() }
	if n.Normalize != nil && !n.Shape.Kind.Leaf() {
		return when(differs(n.AsWritten()), g.validateContent(slot, n.AsWritten(), s, g.normalized(n, oldObj), g.normalized(n, newObj))...)
	}
	v := slot.Validation
	body := append(g.validateLimits(slot, n, s, oldObj, newObj), g.refuse(slot, s, model.Differs, func() test { return differs(n) })...)
	switch {
	case !v.Within:
		return body
	case n.Shape.Kind == shapes.Struct:
		errs := jen.Add(g.validateStruct(n)).Call(append([]code{oldObj.address(), newObj.address()}, g.args(slot, s)...)...)
		return append(body, addUnder(s, reworded(slot, errs)))
	case s.field != nil && s.field.Witness != nil: // the pointer has no name of its own to report it by
		body = append(body, g.refuse(slot, s, model.ComesOrGoes, func() test {
			return test{is: expr("($ == nil) != ($ == nil)", oldObj.value(), newObj.value())}
		})...)
		v.Checks = nil
	}
	return append(body, g.addMembers(slot, v, s, g.validateMembers(n, v, g.args(slot, s), oldObj, newObj)))
}

// validateLimits checks growOnly, noAddItem and noRemoveItem.
func (g *generator) validateLimits(slot *model.Slot, n *model.Node, s scope, oldObj, newObj operand) []code {
	var bothSet test
	for ; n.Shape.Kind == shapes.Pointer; n = n.Elem.Node {
		bothSet = bothSet.and(same(oldObj.value(), jen.Nil()).negated())
		oldObj, newObj = oldObj.deref(), newObj.deref()
	}
	oldObj, newObj = g.normalized(n, oldObj), g.normalized(n, newObj)
	lacks := func(a, b operand) test {
		switch hasNamed := named(n, validating) != nil; {
		case hasNamed && n.Shape.Kind == shapes.Map:
			return holds(call("zzLacksOtherKey", a.value(), g.asStored(n, b, a), g.limitFunc(n, g.args(slot, s))))
		case hasNamed:
			return holds(call("zzLacksOtherItem", a.value(), b.value(), g.pairing(n, validating), g.limitFunc(n, g.args(slot, s))))
		case n.Shape.Kind == shapes.Map:
			return holds(call("zzLacksKey", a.value(), g.asStored(n, b, a)))
		case n.List.Anonymous:
			return test{is: expr("len($) < len($)", a.value(), b.value())}
		}
		return holds(call("zzLacksItem", a.value(), b.value(), g.pairing(n, validating)))
	}
	falls := func() test {
		if n.Shape.Kind == shapes.Quantity {
			return bothSet.and(holds(call("zzLessQuantity", newObj.value(), oldObj.value())))
		}
		return bothSet.and(test{is: expr("$ < $", newObj.value(), oldObj.value())})
	}
	return slices.Concat(
		g.refuse(slot, s, model.Shrinks, falls),
		g.refuse(slot, s, model.AddsItem, func() test { return lacks(oldObj, newObj) }),
		g.refuse(slot, s, model.RemovesItem, func() test { return lacks(newObj, oldObj) }))
}

// validateMembers returns the errors of a pointer, list, array or map.
func (g *generator) validateMembers(n *model.Node, v model.Validation, args []code, oldObj, newObj operand) code {
	membership := jen.Id("zzOpen")
	if v.Refuses(model.ChangesMembers) && n.List.Pairing == model.ByKey && !v.Refuses(model.Reorders) {
		membership = jen.Id("zzFixedSet")
	} else if v.Refuses(model.ComesOrGoes, model.ChangesMembers) {
		membership = jen.Id("zzFixed")
	}
	if named(n, validating) != nil {
		return g.validateNamed(n, args, oldObj, newObj, membership)
	}
	items := g.validateItems(n, args)
	switch kind := n.Shape.Kind; {
	case kind == shapes.Pointer:
		return g.forPointer("zzValidatePtr", n.Shape).Call(oldObj.value(), newObj.value(), membership, items)
	case kind == shapes.Map:
		return call("zzValidateMap", g.asStored(n, oldObj, newObj), g.asStored(n, newObj, oldObj), membership, items)
	case kind == shapes.Array:
		return call("zzValidateList", oldObj.sliced(), newObj.sliced(), membership, items)
	case n.List.Pairing == model.ByKey:
		return call("zzValidateKeyed", oldObj.value(), newObj.value(), g.pairing(n, validating), membership, items)
	case n.List.Pairing == model.ByValue && !v.Refuses(model.ChangesMembers):
		return call("zzValidateChanged", oldObj.value(), newObj.value(), g.pairing(n, validating), items)
	default:
		return call("zzValidateList", oldObj.value(), newObj.value(), membership, items)
	}
}

// validateItems returns a function that checks two items of a list or map, or two targets of a pointer.
func (g *generator) validateItems(n *model.Node, args []code) code {
	isMap, item := n.Shape.Kind == shapes.Map, validating.pick(n.Elem)
	switch {
	case !item.Checks():
		return jen.Id("zzValidateNothing")
	case !isMap && structItems(validating, n) != nil && item.Update == (model.Update{Frozen: item.Update.Frozen}):
		return g.withArgs(g.validateStruct(item.Node), itemScope(validating, n, false), args, jen.Id("zzErrors"))
	}
	s := itemScope(validating, n, isMap && !n.Shape.Elem.Lock)
	return g.itemHelper(validateVerb, s, args, errsResult, func() []code { return returningErrs(g.validateSlot(n.Elem, s)) })
}

func (g *generator) validateStruct(n *model.Node) code {
	return g.helper(helperKey{verb: validateVerb, view: validating, node: n}, n.Shape, "", func(name code) code {
		s := newScope(validating, n, n.Shape)
		var body []code
		var free skipped
		for _, f := range n.Fields {
			g.enterField(f)
			if comment := note(f, model.Updating); validating.pick(f.Slot).Checks() {
				body = append(body, commented(comment, g.validateField(s.at(f))...)...)
			} else {
				free.add(comment, "there is nothing to check")
			}
		}
		return function(name, g.signature(s), errsResult, free.above(returningErrs(body)...)...)
	})
}

func (g *generator) validateField(s scope) []code {
	if !s.markedInLibrary() {
		return g.validateSlot(s.field.Slot, s)
	}
	errs := g.markedHelper(validateVerb, s, errsResult, func(s scope) []code { return returningErrs(g.validateSlot(s.field.Slot, s)) })
	return []code{addUnder(scope{}, errs)}
}
