package plan

import (
	"cmp"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// This file turns the update rules of a slot into its checks. It needs whole subtrees, and so runs last.

func settleValidations(n *model.Node) {
	nilIsZero := map[*model.Slot]bool{}
	for _, f := range n.Fields {
		nilIsZero[f.Slot] = f.NilIsZero
	}
	for _, slot := range n.Slots() {
		for _, s := range slot.Cases() {
			s.Validation = validationOf(s, nilIsZero[slot])
		}
	}
}

// validationOf decides the checks of one case of a slot. nilIsZero marks an embedded pointer that only its target speaks for.
func validationOf(s *model.Slot, nilIsZero bool) model.Validation {
	u, n := s.Update, s.Node
	v := model.Validation{
		NeedsOld: u.Set != model.AsAnyChange, NeedsNew: u.Unset != model.AsAnyChange,
		Concealed: n.Hidden && !s.Shown || n.Below.Hidden, Revealed: n.Revealed,
	}
	refuse := func(holds bool, event model.Event, usual string, w, own model.Wording) {
		if holds {
			final := own != model.Wording{} || u.Claims || w.NeedsValues()
			v.Checks = append(v.Checks, model.Check{Refuses: event, Usual: usual, Wording: w, Final: final})
		}
	}
	limit := func(holds bool, event model.Event, usual string, w model.Wording) { refuse(holds, event, usual, w, w) }
	frozen := func(holds bool, event model.Event, usual string) { refuse(holds, event, usual, n.Says, u.Says.Change) }

	switch says := cmp.Or(u.Says.Unset, u.Says.Change); {
	case u.Entry.NoAdd:
		v.Entry = &model.Check{Refuses: model.ComesOrGoes, Usual: model.CannotComeOrGo, Wording: says, Final: true}
	case u.Entry.NoRemove:
		v.Entry = &model.Check{Refuses: model.Clears, Usual: model.CannotClear, Wording: says, Final: true}
	}
	if limit(u.Refuse != "", model.Updates, u.Refuse, model.Wording{}); u.Refuse != "" {
		return v
	}
	limit(u.Set == model.Refused, model.Sets, model.CannotBeSet, u.Says.Unset)
	limit(u.Unset == model.Refused && !u.GrowOnly, model.Clears, model.CannotClear, u.Says.Unset)
	limit(u.Unset == model.Refused && u.GrowOnly, model.Clears, model.MayOnlyGrow+", and "+model.CannotClear, u.Says.Unset)
	limit(u.GrowOnly, model.Shrinks, model.MayOnlyGrow, u.Says.Shrink)
	limit(u.NoAdd, model.AddsItem, model.CannotAdd, u.Says.Add)
	limit(u.NoRemove, model.RemovesItem, model.CannotRemove, u.Says.Remove)

	switch kind := n.Shape.Kind; {
	case !n.Below.Checks:
	case refusedWhole(n) || s.Custom.Equal != "" && n.Frozen && n.NamedFor(entryAspects...) == nil:
		frozen(u.Set != model.Allowed, model.Differs, model.IsImmutable)
		frozen(u.Set == model.Allowed, model.Differs, model.IsSetOnce)
	default:
		v.Within = true
		v.Rewords = (u.Says.Change != model.Wording{} || u.Claims && u.Frozen) && !n.Says.NeedsValues()
		frozen(n.Frozen && kind == shapes.Pointer && !nilIsZero && !(v.NeedsOld && v.NeedsNew), model.ComesOrGoes, model.CannotComeOrGo)
		frozen(n.Frozen && (kind == shapes.Slice || kind == shapes.Map), model.ChangesMembers, model.MembersChanged)
		frozen(n.Frozen && n.List.Pairing == model.ByKey && n.List.OrderedInUpdates(), model.Reorders, model.Reordered)
	}
	return v
}

// entryAspects are those for which a named key or item is checked apart from the others.
var entryAspects = []model.Aspect{model.Updating, model.Keying, model.Ordering, model.Defaulting, model.Normalizing}

// refusedWhole reports whether any change of a node is refused, and no field within it could name the change.
func refusedWhole(n *model.Node) bool {
	for range model.MaxDepth { // a named list may be its own item
		switch kind := n.Shape.Kind; {
		case kind == shapes.Struct || !n.Frozen || n.NamedFor(model.Updating) != nil:
			return false
		case kind.Leaf() || n.List.Pairing == model.ByValue && !n.List.OrderedInUpdates():
			return true
		}
		item := n.Elem.ForUpdating()
		if item.Cond != nil || item.Update != (model.Update{Frozen: true}) {
			return false
		}
		n = item.Node
	}
	return true
}
