package policy

import (
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// scale gives the errors of a request to the scale subresource. Such a request shows nothing but the number, and
// none for zero. So a rule that needs more is pointed out.
func (b *builder) scale(root *model.Slot) expr {
	way := wayTo(root, b.policy.Scale)
	if way == nil || slices.ContainsFunc(way, func(f *model.Field) bool { return f.Slot.Base().Delegated }) {
		return fine
	}
	field, path := way[len(way)-1], strings.Join(b.policy.Scale, ".")
	slot := field.Slot.ForUpdating()
	uncovered := func(why string) {
		b.notices.Addf(b.policy.ScalePos, "the policy does not guard %q against the scale subresource, because %s; "+
			"withhold that subresource by RBAC, or give it a webhook", path, why)
	}
	for _, f := range way[:len(way)-1] {
		if slices.ContainsFunc(f.Slot.Cases(), func(s *model.Slot) bool {
			v := s.Validation
			return v.Refuses(model.Sets) || v.Refuses(model.ComesOrGoes) && !v.NeedsOld && !slot.Base().Node.Frozen
		}) {
			uncovered("that can also bring " + f.JSON + " into being")
		}
	}
	switch {
	case !slot.Checks():
		return fine
	case slot.Cond != nil || slot.Default != nil && slot.Default.Func != nil:
		uncovered("its rule reads other fields")
		return fine
	}
	values := objects.each(func(v value) value {
		return value{expr: v.at("spec", false).at("replicas", false).or(number(0))}
	})
	return b.define(b.policy.ScalePos, b.slot(slot, scope{values: values, path: text(path), words: []string{"scale"}, pos: b.policy.ScalePos}).expr, "scale")
}

// wayTo returns the fields that lead to a JSON path, or nil.
func wayTo(slot *model.Slot, path []string) []*model.Field {
	for _, f := range slot.Base().Node.Target().Fields {
		switch {
		case len(path) == 0:
		case f.JSON == path[0] && len(path) == 1:
			return []*model.Field{f}
		case f.JSON == path[0] || f.JSON == "":
			if way := wayTo(f.Slot, path[min(len(f.JSON), 1):]); way != nil {
				return append([]*model.Field{f}, way...)
			}
		}
	}
	return nil
}
