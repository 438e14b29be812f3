package plan

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// transitionRule is the name of the rule that a list of conditions sends to their times.
const transitionRule markers.Name = "(transition)"

func standing(name markers.Name, path ...string) rule {
	return rule{Source: FromStatus, Marker: &marker.Marker{Name: name, Path: path}}
}

// statusRules are for a struct with a spec and a status that is no whole object. Its status is covered like any field.
var statusRules = []rule{standing(markers.Mutable, "status")}

// conditionListRules keep the conditions of other types, while each of desired's is the whole truth.
var conditionListRules = []rule{
	{Source: FromStatus, Marker: &marker.Marker{Name: markers.ListKey, Names: []string{"type"}}},
	standing(markers.Preserve),
	{Source: FromStatus, Marker: &marker.Marker{Name: markers.Preserve, Path: marker.Path{marker.Each}, Off: true}},
	standing(markers.Ignore, marker.Each, "lastTransitionTime"),
	standing(transitionRule, marker.Each, "lastTransitionTime"),
}

// planStatus plans the selected object's status, which inherits nothing from the markers on the object as a whole.
func (p *planner) planStatus(spec nodeSpec, m *Member, passing []pending) *Slot {
	spec.context = context{builtin: spec.builtin, kind: spec.kind, alias: spec.alias, worded: spec.worded, inStatus: true}
	slot := p.planField(spec, m, nil, passing)
	for _, s := range slot.Cases() {
		if !slices.ContainsFunc(s.Origins, func(o Origin) bool { return o.Aspect() == Updating }) {
			s.Origins = append(s.Origins, Origin{Name: markers.Mutable, Source: FromStatus})
		}
	}
	return slot
}

// conditionRules returns the rules for a list of conditions within a status, or nil for anything else.
func (p *planner) conditionRules(at *slotSpec) []*rule {
	list := at.shape.Target()
	if !at.inStatus || list.Kind != Slice || !p.isCondition(list.Elem.Target()) {
		return nil
	}
	return p.bind(binding{set: "conditions", used: list.Elem.Target()}, conditionListRules, target{shape: list})
}

// isCondition reports whether a struct has a type, and beside each other a status and a time.
func (p *planner) isCondition(s *Shape) bool {
	kind, status, time := p.route(s, "type"), p.route(s, "status"), p.route(s, "lastTransitionTime")
	if kind == nil || status == nil || time == nil || !slices.Equal(status[:len(status)-1], time[:len(time)-1]) {
		return false
	}
	when := time.field().Shape
	if when.Kind == Pointer {
		when = when.Elem
	}
	return when.Kind == Time && p.checkKeys(s, []string{"type"}) == nil
}

// SpecFields returns the fields of a struct but for the selected object's status.
func (n *Node) SpecFields() []*Field {
	return slices.DeleteFunc(slices.Clone(n.Fields), func(f *Field) bool { return f.Apart })
}

// StatusField returns the field that the status functions are about, or nil.
func (root *Root) StatusField() *Field {
	for _, f := range root.Slot.Base().Node.Fields {
		if f.Apart {
			return f
		}
	}
	return nil
}

// checkUncheckedStatus points out the update markers in a status that nothing checks.
func (p *planner) checkUncheckedStatus(roots []*Root, nodes []*Node) {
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
		status := p.route(shape, "status")
		if root.Status || status == nil || !p.isObject(shape) {
			continue
		}
		for _, r := range p.markersWithin(status.field().Shape, map[*Shape]bool{}) {
			if updating(r.Name) && r.Name != markers.Mutable && !inForce[r.Pos] {
				p.Notices.Addf(r.Pos, "%s has no effect, as ValidateUpdate disregards the status of %s; write %s%s above that type",
					r.Name, root.Decl.Name(), markers.Prefix, markers.Status)
			}
		}
	}
}

// markersWithin returns our markers on a type of this package, and on all that it holds.
func (p *planner) markersWithin(s *Shape, seen map[*Shape]bool) (found []*rule) {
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
