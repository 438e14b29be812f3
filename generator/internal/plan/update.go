package plan

import (
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// freeze is the update rule that a subtree inherits.
type freeze int

const (
	mutable freeze = iota
	frozen
	// frozenBySchema is frozen as a CRD's self == oldSelf has it: the order of maps and sets does not count.
	frozenBySchema
)

func freezing(name markers.Name) bool { return name == markers.Immutable || name == markers.SetOnce }

// resolveUpdate decides what ValidateUpdate refuses.
func (r *resolver) resolveUpdate() {
	strongest := r.first(model.UpdateMarkers...)
	switch {
	case r.exempt && (!r.entry || !strongest.names() || strongest.Source != model.FromMarker || !r.shape.Kind.Leaf()):
		if r.part == ownMetadata {
			r.Origins = append(r.Origins, model.Origin{Name: markers.Mutable, Source: model.FromObject})
		}
		if r.spec.frozen = mutable; strongest != nil && strongest.Source == model.FromMarker {
			r.Problems.Addf(strongest.Pos, "%s has no effect at %q, as ValidateUpdate disregards the object's own metadata; "+
				"remove it, or name one label or annotation, as in \"metadata.labels[app]\"",
				strongest.Name, r.trail)
		}
	case strongest != nil:
		r.applyMarkers(strongest)
	case r.frozen != frozen:
		r.applyUpstream()
	}
	r.resolveServerRule()
	u := &r.Update
	u.Frozen = r.spec.frozen != mutable
	if r.Default != nil {
		// There is always a value, unless a derived default gives none.
		r.Waived = u.Set == model.Refused || u.Unset == model.Refused
		r.checkSetOnceWithDefault()
		if u.Unset = model.AsAnyChange; u.Set == model.Refused || r.Default.Func == nil && !r.Default.Value.Unset() {
			u.Set = model.AsAnyChange
		}
	}
	if r.entry && strongest.names() && (r.Default == nil || !r.Default.ForAbsent) {
		u.Entry = model.EntryUpdate{Own: true, NoAdd: u.Frozen && !r.applies(markers.SetOnce), NoRemove: u.Frozen || r.Waived || u.Unset == model.Refused}
	}
}

// resolveServerRule notes what the server does here, which a user's marker replaces only in ValidateUpdate.
func (r *resolver) resolveServerRule() {
	var builtin *pending
	for i, rule := range r.here {
		switch {
		case rule.Source == model.FromBuiltin && model.IsUpdateMarker(rule.Name):
			if builtin == nil || rule.layer == builtin.layer && rule.conditional && !builtin.conditional {
				builtin = &r.here[i]
			}
		case r.enforced(rule) && (rule.Name == marker.K8sImmutable || rule.Name == marker.SelfEqualsOld || slices.Contains(rule.Names, marker.NoModify)):
			r.ServerRule = model.ServerRefuses
		}
	}
	switch {
	case builtin == nil:
	case freezing(builtin.Name) || builtin.Name == marker.Refuse:
		r.ServerRule = model.ServerRefuses
	default:
		r.ServerRule = model.ServerAllows
	}
}

// applyMarkers applies the update markers of the strongest comment together.
func (r *resolver) applyMarkers(strongest *pending) {
	var rules []pending
	for _, rule := range r.here {
		if model.IsUpdateMarker(rule.Name) && rule.layer == strongest.layer {
			rules = append(rules, rule)
		}
	}
	// Where markers disagree, a condition that holds beats none, and then the stricter wins.
	decides := rules
	if strongest.conditional {
		decides = slices.DeleteFunc(slices.Clone(rules), func(p pending) bool { return !p.conditional })
	}
	has := func(rules []pending, name markers.Name) bool {
		return slices.ContainsFunc(rules, func(p pending) bool { return p.Name == name })
	}
	u := &r.Update
	switch {
	case has(decides, marker.Refuse):
		rules = slices.DeleteFunc(rules, func(p pending) bool { return p.Name != marker.Refuse })[:1]
		u.Refuse, _, _ = marker.Unquote(rules[0].Value)
		r.spec.frozen = mutable
	case has(decides, markers.Immutable):
		r.spec.frozen = frozen
		rules = slices.DeleteFunc(rules, func(p pending) bool { return p.Name != markers.Immutable })
	case has(decides, markers.SetOnce):
		r.spec.frozen, u.Set, u.Unset = frozen, model.Allowed, model.Refused
		rules = slices.DeleteFunc(rules, func(p pending) bool { return p.Name != markers.SetOnce })
	default:
		if r.spec.frozen = mutable; has(decides, markers.Mutable) {
			rules = decides
		}
		rules = slices.DeleteFunc(rules, func(p pending) bool { return freezing(p.Name) })
		u.GrowOnly, u.NoAdd, u.NoRemove = has(rules, markers.GrowOnly), has(rules, markers.NoAddItem), has(rules, markers.NoRemoveItem)
		if u.GrowOnly || has(rules, markers.NoUnset) {
			u.Unset = model.Refused
		}
	}
	for _, rule := range rules {
		r.Origins = append(r.Origins, rule.origin())
	}
	r.applied = rules
	r.checkReplaced()
	if rule := rules[0]; r.frozenSet && rule.Name != markers.Immutable && rule.Source == model.FromMarker {
		r.Problems.Addf(rule.Pos, "%s at %q is inside a frozen, unordered list without keys, "+
			"where a changed item cannot be told from a new one; give the list a listKey", rule.Name, r.trail)
	}
}

// applyUpstream adds what upstream tags refuse. They never loosen what is inherited.
func (r *resolver) applyUpstream() {
	u := &r.Update
	var limits []string
	bySchema := false // the rule goes by whether the field is sent
	for _, rule := range r.here {
		if !r.enforced(rule) {
			continue
		}
		switch {
		case rule.Name == marker.K8sUpdate:
			limits = append(limits, rule.Names...)
		case rule.Name == marker.K8sImmutable && r.alias && !r.builtin && !rule.Wrapped:
			// controller-gen turns it into self == oldSelf, and a rule that the field stays.
			limits, bySchema = append(limits, marker.NoModify, marker.NoUnset), true
		case rule.Name == marker.K8sImmutable:
			limits = append(limits, marker.NoModify, marker.NoSet, marker.NoUnset)
		case rule.Name == marker.SelfEqualsOld:
			limits, bySchema = append(limits, marker.NoModify), true
		default:
			continue
		}
		r.Origins = append(r.Origins, rule.origin())
	}
	has := func(limit string) bool { return slices.Contains(limits, limit) }
	if r.frozen != mutable || len(limits) == 0 {
		*u = model.Update{}
		return
	}
	u.NoAdd, u.NoRemove = has(marker.NoAddItem) && r.isCollection(), has(marker.NoRemoveItem) && r.isCollection()
	if has(marker.NoSet) {
		u.Set = model.Refused
	}
	if has(marker.NoUnset) {
		u.Unset = model.Refused
	}
	if !has(marker.NoModify) {
		return
	}
	if r.spec.frozen = frozen; bySchema {
		r.spec.frozen = frozenBySchema
	}
	alwaysThere := r.shape.Kind == shapes.Struct
	if bySchema {
		alwaysThere = r.member == nil || !r.member.Omitted()
	}
	if alwaysThere || r.Default != nil || has(marker.NoSet) && has(marker.NoUnset) {
		*u = model.Update{}
		return
	}
	if u.Set, u.Unset = max(u.Set, model.Allowed), max(u.Unset, model.Allowed); bySchema {
		u.Absent = r.member.Unsent()
	}
}

func (r *resolver) isCollection() bool {
	kind := r.shape.Target().Kind
	return kind == shapes.Slice || kind == shapes.Map
}

// enforced reports whether a server would act on an upstream tag where it stands here.
func (r *resolver) enforced(rule pending) bool {
	if rule.Source != model.FromUpstream {
		return false
	}
	pkg := rule.owner.Pkg().Path()
	if pkg == shapes.MetaPackage {
		return false // those tags are about an object's own metadata
	}
	// Inside a custom resource, a built-in type is held only to the tags that controller-gen reads.
	onlyInServer := strings.HasPrefix(pkg, "k8s.io/api/") && (rule.Wrapped || rule.Name == marker.K8sUpdate)
	return r.builtin || !onlyInServer
}
