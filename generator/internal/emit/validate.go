package emit

import (
	"cmp"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

var errsResult = expr("(errs zzErrors)")

// forbidIf refuses the slot with the user's message, or else with the usual detail.
func forbidIf(t test, u model.Update, s scope, message, usual string) code {
	if message != "" || u.Claims {
		return call("errs.sayIf", t.code(), jen.Lit(s.errorName()), jen.Lit(cmp.Or(message, usual)))
	}
	return call("errs.forbidIf", t.code(), jen.Lit(s.errorName()), jen.Lit(usual))
}

func addUnder(s scope, errs code) code {
	return call("errs.addUnder", jen.Lit(s.jsonName()), errs)
}

// worded gives the errors from within a frozen slot its message.
func worded(errs code, u model.Update) code {
	if u.Says.Change == "" && (!u.Claims || !u.Frozen) {
		return errs
	}
	return expr("$.saying($)", errs, jen.Lit(u.Says.Change))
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
	case slot.Cond != nil && validating.pick(slot.Then).Update.Refuse != "" && !slot.Else.Checks():
		return []code{forbidIf(g.branchOn(slot, s), validating.pick(slot.Then).Update, s, "", validating.pick(slot.Then).Update.Refuse)}
	case slot.Cond != nil:
		return either(g.branchOn(slot, s), g.validateSlot(slot.Then, s), g.validateSlot(slot.Else, s))
	case slot.Update.Refuse != "":
		return []code{forbidIf(test{}, slot.Update, s, "", slot.Update.Refuse)}
	}
	return g.validateTransitions(slot, s, g.validateDefaulted(slot, s))
}

// validateTransitions decides the steps between unset and set, and leaves the rest to content.
func (g *generator) validateTransitions(slot *model.Slot, s scope, content []code) []code {
	u := slot.Update
	if u.Set == model.AsAnyChange && u.Unset == model.AsAnyChange || slot.Default != nil {
		return content
	}
	unset := func(v operand) test { return g.unset(slot.Node.Shape, v, u.Absent) }
	oldObj, newObj := g.viewedValues(slot, s)
	var body []code
	var reaches test
	if u.Set == model.Refused {
		body = append(body, forbidIf(unset(oldObj).and(unset(newObj).negated()), u, s, u.Says.Unset, "cannot be set after creation"))
	}
	if u.Unset == model.Refused {
		detail := "cannot be removed once set"
		if u.GrowOnly {
			detail = "may only grow, and " + detail
		}
		body = append(body, forbidIf(unset(oldObj).negated().and(unset(newObj)), u, s, u.Says.Unset, detail))
	}
	if len(content) == 0 {
		return body
	}
	if u.Set != model.AsAnyChange {
		reaches = unset(oldObj).negated()
	}
	if u.Unset != model.AsAnyChange {
		reaches = reaches.and(unset(newObj).negated())
	}
	return append(body, when(reaches, content...)...)
}

// validateDefaulted checks a slot's content, where unset stands for the default that each object has.
func (g *generator) validateDefaulted(slot *model.Slot, s scope) []code {
	u, n := slot.Update, slot.Node
	oldObj, newObj := g.viewedValues(slot, s)
	constant, _ := scalarDefault(slot)
	switch {
	case !n.Below.Checks && !u.GrowOnly && !u.NoAdd && !u.NoRemove:
		return nil
	case slot.Custom.Equal != "" && n.Frozen && named(n, validating) == nil, constant != nil && n.Frozen && u.Set != model.Allowed:
		return []code{mustStay(slot, s, g.equalSlot(slot, s.as(comparingUpdate)))}
	case nilIsZero(s.field):
		return g.validateContent(&model.Slot{Node: n.Elem.Node, Rules: model.Rules{Update: model.Update{Frozen: u.Frozen, Says: u.Says, Claims: u.Claims}}}, s, g.args(slot, s), oldObj.orZero(), newObj.orZero())
	case slot.Default == nil:
		return g.validateContent(slot, s, g.args(slot, s), oldObj, newObj)
	}
	errs := g.slotHelper(validateVerb, slot, s, errsResult, func(s scope) []code {
		setup, oldValue, newValue := g.ownDefaults(slot, s, "oldValue", "newValue")
		if oldObj, newObj := g.values(s); slot.Default.Recurs {
			setup = append(when(g.defaults(slot, oldObj).and(g.defaults(slot, newObj)), jen.Return(jen.Nil())), setup...)
		}
		var wasSet test
		if u.Set == model.Allowed {
			wasSet = g.unset(n.Shape, oldValue, u.Absent).negated()
		}
		return returningErrs(append(setup, when(wasSet, g.validateContent(slot, s, g.args(slot, s), oldValue, newValue)...)...))
	})
	return []code{addUnder(scope{}, errs)}
}

func mustStay(slot *model.Slot, s scope, equal test) code {
	switch u := slot.Update; {
	case u.Set == model.Allowed:
		return forbidIf(equal.negated(), u, s, u.Says.Change, "cannot be changed once set")
	case u.Says.Change != "" || u.Claims:
		return forbidIf(equal.negated(), u, s, u.Says.Change, "field is immutable")
	}
	return call("errs.mustStay", jen.Lit(s.jsonName()), equal.code())
}

// validateContent checks two values of a slot.
func (g *generator) validateContent(slot *model.Slot, s scope, args []code, oldObj, newObj operand) []code {
	u, n := slot.Update, slot.Node
	if n.Normalize != nil && !n.Shape.Kind.Leaf() {
		plain := &model.Slot{Rules: slot.Rules, Node: n.AsWritten()}
		return when(g.equalNode(plain.Node, comparingUpdate, nil, oldObj, newObj).negated(),
			g.validateContent(plain, s, args, g.normalized(n, oldObj), g.normalized(n, newObj))...)
	}
	body := g.validateLimits(slot, s, args, oldObj, newObj)
	switch {
	case !n.Below.Checks:
		return body
	case n.RefusedWhole():
		return append(body, mustStay(slot, s, g.equalNode(n, comparingUpdate, nil, oldObj, newObj)))
	case n.Shape.Kind == shapes.Struct:
		return append(body, addUnder(s, worded(jen.Add(g.validateStruct(n)).Call(append([]code{oldObj.address(), newObj.address()}, args...)...), u)))
	case n.Frozen && s.field != nil && s.field.Witness != nil && slot.Update.Set == model.AsAnyChange:
		// The pointer has no name of its own to report it by.
		comesOrGoes := test{is: expr("($ == nil) != ($ == nil)", oldObj.value(), newObj.value())}
		return append(body, forbidIf(comesOrGoes, u, s, u.Says.Change, "field is immutable: it cannot be set or removed"),
			addUnder(s, worded(call("zzValidatePtr", oldObj.value(), newObj.value(), jen.Id("zzOpen"), g.validateItems(n, args)), u)))
	}
	return append(body, addUnder(s, worded(g.validateMembers(n, args, oldObj, newObj), u)))
}

// validateLimits checks growOnly, noAddItem and noRemoveItem.
func (g *generator) validateLimits(slot *model.Slot, s scope, args []code, oldObj, newObj operand) (body []code) {
	u, n := slot.Update, slot.Node
	var bothSet test
	for ; n.Shape.Kind == shapes.Pointer; n = n.Elem.Node {
		bothSet = bothSet.and(same(oldObj.value(), jen.Nil()).negated())
		oldObj, newObj = oldObj.deref(), newObj.deref()
	}
	oldObj, newObj = g.normalized(n, oldObj), g.normalized(n, newObj)
	lacks := func(a, b operand) test {
		switch hasNamed := named(n, validating) != nil; {
		case hasNamed && n.Shape.Kind == shapes.Map:
			return holds(call("zzLacksOtherKey", a.value(), g.asStored(n, b, a), g.limitFunc(n, args)))
		case hasNamed:
			return holds(call("zzLacksOtherItem", a.value(), b.value(), g.pairing(n, validating), g.limitFunc(n, args)))
		case n.Shape.Kind == shapes.Map:
			return holds(call("zzLacksKey", a.value(), g.asStored(n, b, a)))
		case n.List.Anonymous:
			return test{is: expr("len($) < len($)", a.value(), b.value())}
		}
		return holds(call("zzLacksItem", a.value(), b.value(), g.pairing(n, validating)))
	}
	if u.GrowOnly {
		falls := test{is: expr("$ < $", newObj.value(), oldObj.value())}
		if n.Shape.Kind == shapes.Quantity {
			falls = holds(call("zzLessQuantity", newObj.value(), oldObj.value()))
		}
		body = append(body, forbidIf(bothSet.and(falls), u, s, u.Says.Shrink, "may only grow"))
	}
	if u.NoAdd {
		body = append(body, forbidIf(lacks(oldObj, newObj), u, s, u.Says.Add, "items cannot be added"))
	}
	if u.NoRemove {
		body = append(body, forbidIf(lacks(newObj, oldObj), u, s, u.Says.Remove, "items cannot be removed"))
	}
	return body
}

// validateMembers returns the errors of a pointer, list, array or map.
func (g *generator) validateMembers(n *model.Node, args []code, oldObj, newObj operand) code {
	membership := jen.Id("zzOpen")
	if n.Frozen {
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
	case n.List.Pairing == model.ByValue && !n.Frozen:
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
