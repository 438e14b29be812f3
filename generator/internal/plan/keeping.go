package plan

import (
	"cmp"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// resolveKeeping decides ignore and preserve.
func (r *resolver) resolveKeeping() {
	ignore, preserve := r.first(markers.Ignore), r.first(markers.Preserve)
	isKey := r.first(keyRule) != nil
	// One user's marker overrides another, but none takes away a built-in ignore: the server forces such fields.
	if ignore != nil && preserve != nil && ignore.Source == FromMarker && !preserve.Off && preserve.layer != ignore.layer &&
		r.first(markers.Ignore, markers.Preserve) == preserve {
		ignore = nil
	}
	if ignore != nil {
		r.Origins = append(r.Origins, ignore.origin())
		r.checkIdentity(ignore, isKey || slices.ContainsFunc(r.spec.below, func(p pending) bool { return p.Name == keyRule }))
		r.Ignore, r.spec.ignored, r.spec.preserve = true, true, false
		for _, rule := range r.here { // a user's ignore does not reach into the other field's functions
			r.PartOf = cmp.Or(r.PartOf, rule.Args[marker.PartOfArg])
		}
		return
	}
	if preserve != nil && (preserve.Source == FromMarker || !r.released) {
		r.spec.released = preserve.Off && preserve.Source == FromMarker
		r.Origins = append(r.Origins, preserve.origin())
		if r.spec.preserve = !preserve.Off; !preserve.Off {
			r.checkIdentity(preserve, isKey)
		}
		r.spec.keepOnly = preserve.Args[marker.OnlyArg]
	}
	if isKey || r.spec.keepOnly != "" {
		r.spec.preserve = false
	}
	// An item is there or not; it is not unset.
	r.Preserve = r.spec.preserve && (r.member != nil || !r.shape.Kind.Leaf() && r.shape.Kind != Pointer)
}

// checkIdentity refuses a user's rule that would leave data on the wrong item of a list.
func (r *resolver) checkIdentity(rule *pending, coversKey bool) {
	switch {
	case rule.Source != FromMarker || r.ignored:
	case coversKey:
		r.Problems.Addf(rule.Pos, "%s covers a key of the list's items at %q, which would pair the wrong ones; "+
			"remove it, or choose other keys", rule.Name, r.trail)
	case r.unkeyed:
		r.Problems.Addf(rule.Pos, "%s at %q is inside a list without keys, so a value could stay with the wrong item; "+
			"give the list a listKey, or mark the whole list", rule.Name, r.trail)
	}
}
