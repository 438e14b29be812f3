package plan

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// transitionRule is the name of the rule that a list of conditions sends to their times.
const transitionRule markers.Name = "(transition)"

func standing(name markers.Name, path ...string) rule {
	return rule{Source: model.FromStatus, Marker: &marker.Marker{Name: name, Path: path}}
}

// statusRules are for a struct with a spec and a status that is no whole object. Its status is covered like any field.
var statusRules = []rule{standing(markers.Mutable, "status")}

// conditionListRules keep the conditions of other types, while each of desired's is the whole truth.
var conditionListRules = []rule{
	{Source: model.FromStatus, Marker: &marker.Marker{Name: markers.ListKey, Names: []string{"type"}}},
	standing(markers.Preserve),
	{Source: model.FromStatus, Marker: &marker.Marker{Name: markers.Preserve, Path: marker.Path{marker.Each}, Off: true}},
	standing(markers.Ignore, marker.Each, "lastTransitionTime"),
	standing(transitionRule, marker.Each, "lastTransitionTime"),
}

// planStatus plans the selected object's status, which inherits nothing from the markers on the object as a whole.
func (p *planner) planStatus(spec nodeSpec, m *shapes.Member, passing []pending) *model.Slot {
	spec.context = context{builtin: spec.builtin, kind: spec.kind, alias: spec.alias, hidden: spec.hidden, worded: spec.worded, quiet: spec.quiet, inStatus: true}
	slot := p.planField(spec, m, nil, passing)
	for _, s := range slot.Cases() {
		if !slices.ContainsFunc(s.Origins, func(o model.Origin) bool { return o.Aspect() == model.Updating }) {
			s.Origins = append(s.Origins, model.Origin{Name: markers.Mutable, Source: model.FromStatus})
		}
	}
	return slot
}

// conditionRules returns the rules for a list of conditions within a status, or nil for anything else.
func (p *planner) conditionRules(at *slotSpec) []*rule {
	list := at.shape.Target()
	if !at.inStatus || list.Kind != shapes.Slice || !p.isCondition(list.Elem.Target()) {
		return nil
	}
	return p.bind(binding{set: "conditions", used: list.Elem.Target()}, conditionListRules, target{shape: list})
}

// isCondition reports whether a struct has a type, and beside each other a status and a time.
func (p pathReader) isCondition(s *shapes.Shape) bool {
	kind, status, time := s.Route("type"), s.Route("status"), s.Route("lastTransitionTime")
	if kind == nil || status == nil || time == nil || !slices.Equal(status[:len(status)-1], time[:len(time)-1]) {
		return false
	}
	when := time.Field().Shape
	if when.Kind == shapes.Pointer {
		when = when.Elem
	}
	return when.Kind == shapes.Time && p.checkKeys(s, []string{"type"}) == nil
}

// checkUncheckedStatus points out the update markers in a status that nothing checks.
func (p *planner) checkUncheckedStatus(roots []*model.Root, nodes []*model.Node) {
	inForce := map[token.Position]bool{}
	for _, n := range nodes {
		for _, slot := range n.Slots() {
			for _, s := range slot.Cases() {
				for _, o := range s.Origins {
					inForce[o.Pos] = true
				}
			}
		}
	}
	for _, root := range roots {
		shape := root.Slot.Base().Node.Shape
		status := shape.Route("status")
		if root.Status || status == nil || !shape.IsObject() {
			continue
		}
		for _, r := range p.markersWithin(status.Field().Shape, map[*shapes.Shape]bool{}) {
			if model.IsUpdateMarker(r.Name) && r.Name != markers.Mutable && !inForce[r.Pos] {
				p.Notices.Addf(r.Pos, "%s has no effect, as ValidateUpdate disregards the status of %s; write %s%s above that type",
					r.Name, root.Decl.Name(), markers.Prefix, markers.Status)
			}
		}
	}
}

// markersWithin returns our markers on a type of this package, and on all that it holds.
func (p *planner) markersWithin(s *shapes.Shape, seen map[*shapes.Shape]bool) (found []*rule) {
	if s == nil || seen[s] {
		return nil
	}
	seen[s] = true
	add := func(obj types.Object) {
		if obj.Pkg() == p.pkg.Types {
			found = append(found, p.comments(obj)...)
		}
	}
	if named, ok := types.Unalias(s.Type).(*types.Named); ok {
		add(named.Origin().Obj())
	}
	for _, m := range s.Members {
		add(m.Var)
		found = append(found, p.markersWithin(m.Shape, seen)...)
	}
	return append(found, p.markersWithin(s.Elem, seen)...)
}
