package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// unionSpec is a Union before its struct has been planned. It has JSON names.
type unionSpec struct {
	selector string
	members  []memberSpec
	native   bool
}

type memberSpec struct {
	name    string
	values  []string
	guessed bool
}

// resolveUnions collects the unions of a struct. They are facts about its type, so those from all sources hold together.
func (r *resolver) resolveUnions() {
	s := r.shape.Target()
	if s.Kind != shapes.Struct {
		return
	}
	known := false
	for _, rule := range r.here {
		if rule.Name == markers.OneOf {
			known = known || rule.Source == model.FromBuiltin
			r.addUnion(listedUnion(rule.rule, s), rule.origin())
		}
	}
	if !known { // the tags of Kubernetes' own types leave out which value selects what
		r.addTaggedUnions(s)
	}
	r.addOneofs(s)
}

func (r *resolver) addUnion(u unionSpec, from model.Origin) {
	if len(u.members) > 1 || len(u.members) == 1 && u.selector != "" {
		from.Name = markers.OneOf
		r.spec.unions, r.Origins = append(r.spec.unions, u), append(r.Origins, from)
	}
}

// listedUnion reads a oneOf. A built-in rule may name a member that only a newer k8s.io/api has.
func listedUnion(r *rule, s *shapes.Shape) unionSpec {
	u := unionSpec{selector: r.By}
	for _, name := range r.Names {
		member := memberSpec{name: name}
		if r.By != "" {
			name, values, _ := strings.Cut(name, ":")
			member = memberSpec{name: name, values: strings.Split(values, "|")}
		}
		if s.Route(member.name) != nil {
			u.members = append(u.members, member)
		}
	}
	return u
}

// addTaggedUnions reads the upstream tags on a struct's fields. Where none names a member, +union on the struct
// makes one of each optional field.
func (r *resolver) addTaggedUnions(s *shapes.Shape) {
	unions, origins := map[string]unionSpec{}, map[string]model.Origin{}
	for _, m := range s.Members {
		for _, tag := range r.comments(m.Var) {
			u := unions[tag.Union]
			switch {
			case m.JSON == "" || tag.apart || len(tag.Path) > 0:
				continue
			case tag.Name == marker.UnionMember:
				u.members = append(u.members, taggedMember(m, tag.Value))
			case tag.Name == marker.UnionDiscriminator && m.Shape.Target().Kind == shapes.Scalar && m.Shape.Target().HoldsText():
				u.selector = m.JSON
			default:
				continue
			}
			unions[tag.Union], origins[tag.Union] = u, tag.origin()
		}
	}
	if u, whole := unions[""], r.first(marker.Union); whole != nil && u.members == nil {
		for _, m := range s.Members {
			if m.JSON != "" && m.JSON != u.selector && (m.OmitEmpty || m.OmitZero) {
				u.members = append(u.members, taggedMember(m, ""))
			}
		}
		unions[""], origins[""] = u, whole.origin()
	}
	for _, name := range slices.Sorted(maps.Keys(unions)) {
		r.addUnion(unions[name], origins[name])
	}
}

func taggedMember(m *shapes.Member, value string) memberSpec {
	return memberSpec{name: m.JSON, values: []string{cmp.Or(value, m.Var.Name())}, guessed: value == ""}
}

// addOneofs adds the one-ofs of a protobuf message. The choices of each stand together.
func (r *resolver) addOneofs(s *shapes.Shape) {
	u := unionSpec{native: true}
	for i, m := range s.Members {
		if m.Arm == nil {
			continue
		}
		u.members = append(u.members, memberSpec{name: m.JSON})
		if next := s.Members[i+1:]; len(next) == 0 || next[0].Arm == nil || next[0].Arm.Oneof != m.Arm.Oneof {
			r.addUnion(u, model.Origin{Source: model.FromUpstream, Pos: r.position(m.Arm.Oneof)})
			u.members = nil
		}
	}
}

// checkOneOf checks a user's oneOf against its struct.
func (p pathReader) checkOneOf(r *rule, s *shapes.Shape) error {
	if namedSteps(r.Path) != "" {
		return fmt.Errorf("%s holds for all items of a type, but the path %q names one; write %s in its place", r.Name, r.written, marker.Each)
	}
	for _, name := range r.Names {
		switch way := s.Route(name); {
		case way == nil:
			return fmt.Errorf("the member %q names nothing, as %s", name, p.shapes.NoField(s, name))
		case way.Field().Arm != nil:
			return fmt.Errorf("%q is a choice of a protobuf one-of, which is a union already; remove it", name)
		}
	}
	if len(r.Names) < 2 {
		return fmt.Errorf("%s needs at least two fields, which exclude each other; write %s%[1]s=a,b", r.Name, markers.Prefix)
	}
	return nil
}

// findUnions gives the unions of a struct their fields, and decides what each needs under preserve.
func findUnions(n *model.Node, specs []unionSpec) (unions []model.Union) {
	if n.Shape.Kind != shapes.Struct {
		return nil
	}
	for _, spec := range specs {
		u := model.Union{Native: spec.native, Selector: findMember(n, memberSpec{name: spec.selector})}
		for _, member := range spec.members {
			if found := findMember(n, member); found != nil {
				u.Members = append(u.Members, *found)
			}
		}
		if u.Members != nil {
			unions = append(unions, u)
		}
	}
	return unions
}

// findMember returns nil for a field that the struct does not cover.
func findMember(n *model.Node, spec memberSpec) *model.UnionMember {
	way := fieldsOn(n, n.Shape.Route(spec.name))
	if way == nil || way[0].Apart || way[len(way)-1].Shape.Kind == shapes.Unsupported {
		return nil
	}
	m := &model.UnionMember{Way: way, Values: spec.values, Guessed: spec.guessed}
	left := false
	for _, f := range way {
		for _, s := range f.Slot.Cases() {
			m.Ignored, left = m.Ignored || s.Ignore, left || s.Ignore || s.Initial
		}
	}
	for _, s := range m.Field().Slot.Cases() {
		m.Preserved = m.Preserved || s.Preserve && !left
		m.Refilled = m.Refilled || s.Default != nil && (s.Default.Func == nil || !s.Preserve)
	}
	return m
}
