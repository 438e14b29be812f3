package plan

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// resolveMessages decides the wording of the errors at a slot.
func (r *resolver) resolveMessages() {
	u := &r.Update
	own := slices.ContainsFunc(r.Origins, func(o model.Origin) bool { return o.Aspect() == model.Updating })
	if r.spec.wording = (model.Wording{}); u.Frozen {
		var inherited model.Wording
		if !own {
			inherited = r.wording
		}
		u.Says.Change = r.said(model.Wording{}, markers.Immutable, markers.SetOnce)
		r.spec.wording = r.said(inherited, markers.Immutable, markers.SetOnce)
	}
	for _, sort := range []struct {
		refused bool
		wording *model.Wording
		by      []markers.Name
	}{
		{u.Unset == model.Refused || u.Set == model.Refused, &u.Says.Unset, []markers.Name{markers.NoUnset, markers.SetOnce, markers.GrowOnly}},
		{u.GrowOnly, &u.Says.Shrink, []markers.Name{markers.GrowOnly}},
		{u.NoAdd, &u.Says.Add, []markers.Name{markers.NoAddItem}},
		{u.NoRemove, &u.Says.Remove, []markers.Name{markers.NoRemoveItem}},
	} {
		if sort.refused {
			*sort.wording = r.said(model.Wording{}, sort.by...)
		}
	}
	// An error: "Forbidden" leaves no wording of the slot's own, and yet ends the inherited one.
	u.Claims = r.worded && (own && (u.Frozen || u.Limits()) || u.Frozen && r.spec.wording != r.wording)
	r.spec.worded = r.worded || u.Says.Change != model.Wording{}
}

// said returns the wording for the errors of some markers. The message and the type of error each come from the first
// that gives one: the marker itself, a mutable that would have allowed the update, and then what is inherited.
func (r *resolver) said(inherited model.Wording, names ...markers.Name) model.Wording {
	var speakers []pending
	for _, name := range names {
		for _, rule := range r.applied {
			if rule.Name == name {
				speakers = append(speakers, rule)
			}
		}
	}
	w := inherited
	for _, rule := range slices.Backward(append(speakers, r.excuses()...)) {
		if rule.Message != "" {
			w.Text, w.Fills = rule.Message, rule.Fills
		}
		if rule.Error != "" {
			w.Invalid = rule.Error == markers.Invalid
		}
	}
	return w
}

// excuses returns each mutable whose condition fails, unless a stronger marker decides the slot anyway.
func (r *resolver) excuses() []pending {
	return slices.DeleteFunc(slices.Clone(r.failed), func(rule pending) bool {
		return len(r.applied) > 0 && r.applied[0].layer != rule.layer && rule.order >= r.applied[0].order && r.applied[0].Source == model.FromMarker
	})
}
