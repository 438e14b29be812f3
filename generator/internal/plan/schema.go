package plan

import (
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// Outside the built-in kinds, an upstream tag means what controller-gen makes of it. test/schema holds this
// file against that tool and a server.

// inSchema reports whether controller-gen puts an upstream tag into a CRD.
func (r *rule) inSchema() bool {
	switch {
	case r.inBlock || r.Wrapped || len(r.Path) > 0 && r.Name != marker.SelfEqualsOld && r.Name != marker.Transition:
		return false
	case r.Name == markers.Default:
		return r.onField && (r.Kubebuilder || !strings.HasPrefix(r.Value, "ref("))
	}
	return r.onField || r.Name != marker.Nullable && r.Name != marker.Schemaless
}

// counts reports whether a rule holds in a context. A tag that the CRD lacks still refuses updates and pairs
// items: only a default that the server does not apply would do harm, since that value would never be written.
func (c context) counts(r *rule) bool {
	switch {
	case r.Source != model.FromUpstream:
		return true
	case c.builtin:
		return !r.apart
	case r.Name == markers.Default || r.Name == marker.Nullable || r.Name == marker.Schemaless:
		return r.inSchema() && !c.schemaless
	}
	return true
}

// strongestFirst orders the upstream tags of one comment that overwrite each other: a later one wins, and
// kubebuilder's default beats the other.
func strongestFirst(rules []rule) {
	var places []int
	var tags []rule
	for i, r := range rules {
		if r.Source == model.FromUpstream && (r.Name == markers.Default || r.Name == marker.ListType) {
			places, tags = append(places, i), append(tags, r)
		}
	}
	weakness := func(r rule) int {
		if r.Kubebuilder {
			return 0
		}
		return 1
	}
	slices.Reverse(tags)
	slices.SortStableFunc(tags, func(a, b rule) int { return weakness(a) - weakness(b) })
	for i, place := range places {
		rules[place] = tags[i]
	}
}

// inlineValidations returns the transition rules of a struct's inline structs. The schema has them on the struct itself.
func (p *planner) inlineValidations(s *shapes.Shape, at *slotSpec, seen []*shapes.Shape) (rules []*rule) {
	if s = s.Target(); at.builtin || slices.Contains(seen, s) {
		return nil
	}
	for _, m := range s.Members {
		if m.JSON != "" {
			continue
		}
		for _, r := range slices.Concat(p.fieldRules(s, m), p.typeRules(m.Var.Type(), m.Shape, at)) {
			if (r.Name == marker.SelfEqualsOld || r.Name == marker.Transition) && len(r.Path) == 0 && r.inSchema() {
				rules = append(rules, r)
			}
		}
		rules = append(rules, p.inlineValidations(m.Shape, at, append(seen, s))...)
	}
	return rules
}

// noteSchemaRules lists the CRD's transition rules at the slot, since the server applies them whatever markers say.
func (r *resolver) noteSchemaRules() {
	for _, rule := range r.here {
		text := rule.Value
		if rule.Name == marker.K8sImmutable && rule.onField {
			text = "self == oldSelf"
		} else if rule.Name != marker.Transition && rule.Name != marker.SelfEqualsOld {
			continue
		}
		if !r.builtin && !r.schemaless && rule.inSchema() {
			r.Origins = append(r.Origins, model.Origin{Name: marker.Transition, Source: model.FromUpstream, Own: rule.own, Pos: rule.Pos, Rule: text, Message: rule.Message})
		}
	}
}

func (r *resolver) resolveAtomic() {
	rule := r.first(marker.MergeType)
	r.Atomic = rule != nil && strings.Trim(rule.Value, `"`) == "atomic" || r.builtin && r.shape.Target().Kind == shapes.RawExtension
}
