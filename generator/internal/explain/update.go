package explain

import (
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/paths"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// describeUpdate puts a slot's Validation into words.
func describeUpdate(s paths.State, w wording) string {
	v, node, kind := s.Slot.Validation, s.Node, s.Node.Shape.Kind
	// Whether fields or items further down differ from the place itself.
	mixed := !kind.Leaf() && (node.Frozen && node.Below.Mutable || !node.Frozen && node.Below.Checks)
	except := textIf(mixed && w == pointingBelow, ", except as listed below")
	// Without a row for each field, the line has to speak for those that have none.
	rest := textIf(w == plainly, "; the rest is immutable unless listed")
	usual := func(event model.Event) string {
		if check := v.Of(event); check != nil {
			return check.Usual
		}
		return ""
	}
	maySet, mayClear := v.NeedsOld && !v.Refuses(model.Sets), v.NeedsNew && !v.Refuses(model.Clears)
	switch {
	case v.Refuses(model.Updates):
		return "update refused: " + usual(model.Updates)
	case v.Refuses(model.Shrinks):
		return usual(model.Shrinks)
	case !node.Frozen:
		return join(
			"mutable"+textIf(!v.Refuses(model.AddsItem, model.RemovesItem) || node.NamedFor(model.Updating) != nil, except),
			usual(model.AddsItem), usual(model.RemovesItem), textIf(v.Refuses(model.Sets), "cannot be set later"), usual(model.Clears))
	case maySet && mayClear:
		return "may be set or removed, but not changed" + except
	case maySet:
		return "may be set once" + textIf(mixed, "; then changes only as listed below")
	case mayClear:
		return "may be removed, but not set or changed" + except
	case mixed && (kind == shapes.Slice || kind == shapes.Map):
		return model.HasFixedItems + textIf(node.NamedFor(model.Updating) != nil, except) + rest
	case mixed && (s.Slot.Node != node || s.Slot.Update.Entry.Own):
		return "cannot be added or removed" + rest
	}
	return "immutable" + except
}
