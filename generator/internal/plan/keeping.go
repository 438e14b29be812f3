package plan

import (
	"cmp"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// resolveKeeping decides ignore, volatile, initial, preserve and shared.
func (r *resolver) resolveKeeping() {
	if ignore := r.unbeaten(markers.Ignore); ignore != nil {
		r.Origins = append(r.Origins, ignore.origin())
		r.checkIdentity(ignore, r.holdsKey() && !r.entry)
		r.Ignore, r.spec.ignored, r.spec.preserve = true, true, false
		for _, rule := range r.here { // a user's ignore does not reach into the other field's functions
			r.PartOf = cmp.Or(r.PartOf, rule.Args[marker.PartOfArg])
		}
		r.decidePresence(ignore, model.Left)
		return
	}
	if volatile := r.take(markers.Volatile); volatile != nil {
		r.checkIdentity(volatile, r.holdsKey() && !r.entry)
		if r.Volatile = true; r.quiet {
			r.Ignore, r.spec.ignored, r.spec.preserve = true, true, false
			r.decidePresence(volatile, model.Left)
			return
		}
	}
	r.resolvePreserve()
	if initial := r.unbeaten(markers.Initial); initial != nil {
		r.Origins = append(r.Origins, initial.origin())
		r.checkIdentity(initial, r.holdsKey() && r.member != nil)
		r.Initial, r.AlwaysThere = true, r.member == nil && !r.root
		r.decidePresence(initial, model.Kept)
	}
}

// unbeaten returns the strongest ignore or initial, unless a stronger marker says otherwise. One user's marker
// overrides another, but none takes away a built-in ignore: the server forces such fields.
func (r *resolver) unbeaten(name markers.Name) *pending {
	rule := r.first(name)
	forced := func(rule pending) bool { return rule.Name == name && rule.Source != model.FromMarker }
	if rule == nil || slices.ContainsFunc(r.here, forced) {
		return rule
	}
	for _, rival := range []*pending{r.first(name, markers.Preserve, markers.Shared), r.first(name, markers.Initial)} {
		// preserve=false ends an ignore only as the exception for one key or item.
		if rival.layer != rule.layer && (!rival.Off || name == markers.Initial || namedSteps(rival.Path) != "") {
			return nil
		}
	}
	return rule
}

func (r *resolver) resolvePreserve() {
	preserve, isKey := r.first(markers.Preserve, markers.Shared), r.first(keyRule) != nil
	// A built-in preserve counts neither below a user's preserve=false, nor below shared, which keeps at least as much.
	if preserve != nil && (preserve.Source == model.FromMarker || !r.released && (!r.shared || preserve.Off)) {
		r.spec.shared = preserve.Name == markers.Shared
		r.spec.released = preserve.Off && preserve.Source == model.FromMarker
		r.Origins = append(r.Origins, preserve.origin())
		if r.spec.preserve = !preserve.Off; preserve.Off {
			r.decidePresence(preserve, model.Exact)
		} else {
			r.checkIdentity(preserve, isKey)
			r.decidePresence(preserve, model.Kept)
		}
		r.spec.keepOnly = preserve.Args[marker.OnlyArg]
	}
	if isKey || r.spec.keepOnly != "" {
		r.spec.preserve = false
	}
	// An item is there or not; it is not unset. Nor is a struct that holds a key, or it would take live's.
	canBeUnset := r.member != nil && !r.holdsKey()
	r.Preserve = r.spec.preserve && (canBeUnset || !r.shape.Kind.Leaf() && r.shape.Kind != shapes.Pointer)
}

// resolveSharing ends shared where nothing is preserved, and at a value that the server assigns for good, such as a cluster IP.
func (r *resolver) resolveSharing() {
	assigned := r.Update.Frozen && r.shape.Kind != shapes.Map && slices.ContainsFunc(r.here, func(rule pending) bool {
		return rule.Name == markers.Preserve && rule.Source == model.FromBuiltin
	})
	r.spec.shared = r.spec.shared && r.spec.preserve && !r.Initial && !assigned
	r.Shared = r.spec.shared
}

func (r *resolver) decidePresence(rule *pending, presence model.Presence) {
	if r.entry && rule.names() {
		r.Presence = presence
	}
}

// holdsKey reports whether the slot is a key of a list's items, or has one in it.
func (r *resolver) holdsKey() bool {
	return r.first(keyRule) != nil || slices.ContainsFunc(r.spec.below, func(p pending) bool { return p.Name == keyRule })
}

// checkIdentity refuses a user's rule that would leave data on the wrong item of a list.
func (r *resolver) checkIdentity(rule *pending, coversKey bool) {
	at := slices.Clone(r.trail)
	for i, step := range at {
		if marker.Named(step) && namedSteps(rule.Path) == "" { // one fault, one message
			at[i] = marker.Each
		}
	}
	switch {
	case rule.Source != model.FromMarker || r.ignored:
	case coversKey:
		r.Problems.Addf(rule.Pos, "%s covers a key of the list's items at %q, which would pair the wrong ones; "+
			"remove it, or choose other keys", rule.Name, at)
	case r.unkeyed:
		r.Problems.Addf(rule.Pos, "%s at %q is inside a list without keys, so a value could stay with the wrong item; "+
			"give the list a listKey, or mark the whole list, or mark it ordered if an item is known by its position", rule.Name, at)
	}
}

func holdsVolatile(root *model.Slot) (found bool) {
	eachSlot(root, func(s *model.Slot) { found = found || s.Volatile })
	return found
}
