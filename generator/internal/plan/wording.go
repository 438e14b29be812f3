package plan

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// resolveMessages decides the details of the errors at a slot. A marker's own message comes first, and then that
// of a mutable which would have allowed the update.
func (r *resolver) resolveMessages() {
	said := func(names ...markers.Name) string {
		for _, name := range names {
			if i := slices.IndexFunc(r.applied, func(p pending) bool { return p.Name == name && p.Message != "" }); i >= 0 {
				return r.applied[i].Message
			}
		}
		return r.excuse()
	}
	u := &r.Update
	for _, sort := range []struct {
		refused bool
		message *string
		by      []markers.Name
	}{
		{u.Frozen, &u.Says.Change, []markers.Name{markers.Immutable, markers.SetOnce}},
		{u.Unset == model.Refused || u.Set == model.Refused, &u.Says.Unset, []markers.Name{markers.NoUnset, markers.SetOnce, markers.GrowOnly}},
		{u.GrowOnly, &u.Says.Shrink, []markers.Name{markers.GrowOnly}},
		{u.NoAdd, &u.Says.Add, []markers.Name{markers.NoAddItem}},
		{u.NoRemove, &u.Says.Remove, []markers.Name{markers.NoRemoveItem}},
	} {
		if sort.refused {
			*sort.message = said(sort.by...)
		}
	}
	own := slices.ContainsFunc(r.Origins, func(o model.Origin) bool { return o.Aspect() == model.Updating })
	u.Claims = r.worded && own && (u.Frozen || u.Limits())
	r.spec.worded = r.worded || u.Says.Change != ""
}

// excuse returns the message of a mutable whose condition fails, unless a stronger marker decides the slot anyway.
func (r *resolver) excuse() string {
	for _, rule := range r.failed {
		if len(r.applied) == 0 || r.applied[0].layer == rule.layer || rule.order < r.applied[0].order || r.applied[0].Source != model.FromMarker {
			return rule.Message
		}
	}
	return ""
}
