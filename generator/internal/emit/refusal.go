package emit

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// This file prints the error of a check.

// details are the constants by which the templates know the plan's usual details.
var details = map[string]string{
	"zzIsImmutable": model.IsImmutable, "zzCannotClear": model.CannotClear, "zzCannotComeOrGo": model.CannotComeOrGo,
	"zzMembersChanged": model.MembersChanged, "zzReordered": model.Reordered,
}

func detailDecls(mentioned map[string]bool) []code {
	var specs []code
	for _, name := range slices.Sorted(maps.Keys(details)) {
		if mentioned[name] {
			specs = append(specs, expr("$ = $", jen.Id(name), jen.Lit(details[name])))
		}
	}
	if specs == nil {
		return nil
	}
	return []code{jen.Const().Defs(specs...)}
}

// refuse returns the statement for the slot's check of an event, if it has one. happens tests for the event.
func (g *generator) refuse(slot *model.Slot, s scope, event model.Event, happens func() test) []code {
	check := slot.Validation.Of(event)
	if check == nil {
		return nil
	}
	switch t, name := happens(), jen.Lit(s.errorName()); {
	case check.NeedsValues():
		return when(t, call("errs.addUnder", name, g.withValues(slot, s, check, call("zzRefusal", jen.Lit(check.Usual)))))
	case check.Final:
		return []code{call("errs.sayIf", t.code(), name, jen.Lit(check.Detail()))}
	case check.Usual == model.IsImmutable:
		return []code{call("errs.mustStay", name, t.negated().code())}
	default:
		return []code{call("errs.forbidIf", t.code(), name, jen.Lit(check.Usual))}
	}
}

// reworded gives the errors from within a slot its message. So what is within needs no helpers of its own for that.
func reworded(slot *model.Slot, errs code) code {
	if !slot.Validation.Rewords {
		return errs
	}
	return expr("$.saying($)", errs, jen.Lit(slot.Node.Says.Text))
}

// addMembers adds the errors of a pointer, list or map, among which are those of v's checks on its members.
func (g *generator) addMembers(slot *model.Slot, v model.Validation, s scope, errs code) code {
	for _, event := range []model.Event{model.ComesOrGoes, model.ChangesMembers} {
		if check := v.Of(event); check != nil && check.NeedsValues() {
			return expr("if below := $; below != nil", errs).Block(addUnder(s, g.withValues(slot, s, check, jen.Id("below"))))
		}
	}
	return addUnder(s, reworded(slot, errs))
}

// withValues gives errors the wording of a check, and the slot's values as they are written.
func (g *generator) withValues(slot *model.Slot, s scope, check *model.Check, errs code) code {
	oldObj, newObj := g.viewedValues(slot, s)
	shape := slot.Node.Shape
	return call("zzWorded", errs, jen.Id(wording(check.Wording, slot.Validation)), g.shown(shape, s, oldObj), g.shown(shape, s, newObj))
}

// shown returns a pointer to a value, which is nil where DiffSpec takes it for unset.
func (g *generator) shown(shape *shapes.Shape, s scope, v operand) code {
	pointer := code(call("zzPtr", v.value()))
	if shape.Kind == shapes.Pointer {
		pointer = v.value()
	} else if shape.Lock {
		pointer = v.address()
	}
	if shape.Kind != shapes.Pointer && (s.field != nil || !shape.Kind.Leaf()) {
		pointer = call("zzUnless", g.unset(shape, v, shapes.Empty).is, pointer)
	}
	if as := g.shownAs(shape.Target()); as != nil {
		return call("zzShownAs", pointer, as)
	}
	return pointer
}

// wording returns the source of a zzWording.
func wording(w model.Wording, v model.Validation) string {
	var parts []string
	add := func(holds bool, part string) {
		if holds {
			parts = append(parts, part)
		}
	}
	add(w.Text != "" && !w.Fills, "message: "+strconv.Quote(w.Text))
	add(w.Fills, "format: "+strconv.Quote(w.Text))
	add(w.Invalid, "invalid: true")
	add(w.NeedsValues() && v.Concealed, "hidden: true")
	add(w.NeedsValues() && v.Revealed, "reveals: true")
	return "zzWording{" + strings.Join(parts, ", ") + "}"
}
