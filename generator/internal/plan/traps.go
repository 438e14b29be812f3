package plan

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// These point out update markers that do less, or more, than they seem to.

func (r *resolver) applies(name markers.Name) bool {
	return slices.ContainsFunc(r.applied, func(p pending) bool { return p.Name == name })
}

// checkReplaced is for a marker that only forbids something, and yet takes the place of a weaker one that forbade more.
func (r *resolver) checkReplaced() {
	if r.applies(markers.Mutable) || r.spec.frozen != mutable || r.applied[0].Source != model.FromMarker {
		return
	}
	winner := r.applied[0]
	for _, lost := range r.here {
		implied := r.applies(lost.Name) || lost.Name == markers.NoUnset && r.applies(markers.GrowOnly)
		// Without a condition, a limit in place of immutable is the way to loosen it.
		meant := lost.Name == markers.Mutable || freezing(lost.Name) && !winner.conditional
		if model.IsUpdateMarker(lost.Name) && lost.Source == model.FromMarker && lost.layer != winner.layer && !implied && !meant {
			r.Notices.Addf(winner.Pos, "%s replaces the %s on line %d, which then no longer holds; repeat that beside it, or write mutable beside it to confirm",
				winner.Name, lost.Name, lost.Pos.Line)
		}
	}
}

func (r *resolver) checkSetOnceWithDefault() {
	for _, rule := range r.applied {
		if rule.Name == markers.SetOnce && rule.Source == model.FromMarker && r.Default.Func == nil && !r.Default.Value.Unset() {
			r.Notices.Addf(rule.Pos, "setOnce is the same as immutable here, as a field with a default is always set; "+
				"write immutable, or mutable with a condition that the old value is the default")
		}
	}
}

// checkMessage is for a wording that no error can have.
func (p *planner) checkMessage(r *rule) {
	switch idle := r.Name == markers.Mutable && r.Args[marker.WhenArg] == ""; {
	case idle && r.Message != "":
		p.Notices.Addf(r.Pos, "the message is never shown, as mutable without a condition refuses nothing; remove it, or add when")
	case idle && r.Error != "":
		p.Notices.Addf(r.Pos, "error: has no effect, as mutable without a condition refuses nothing; remove it, or add when")
	case r.Fills && !model.Placeholder.MatchString(r.Message):
		p.Notices.Addf(r.Pos, "messagef shows no value; write {old} or {new} in it, or use message")
	}
}
