package plan

import (
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// planFields plans the covered fields of a struct.
func (p *planner) planFields(n *model.Node, spec nodeSpec) {
	rules := slices.Clone(spec.below)
	for i, r := range rules {
		if r.when == nil && r.cond != nil {
			rules[i].when = r.cond // one of this struct's own, which startType left open
		}
	}
	redirectParts(rules)
	rules = append(rules, denyParts(rules)...)
	for _, m := range spec.shape.Members {
		names := namesThrough(spec, m)
		var passing []pending
		for _, r := range rules {
			if slices.Contains(names, r.rest[0]) {
				passing = append(passing, r)
			}
		}
		if m.JSON != "" {
			passing = step(passing, m.JSON)
		}
		switch {
		case len(names) == 0:
			n.Partial = n.Partial || m.JSON != "" || len(m.Shape.Target().Routes()) > 0
		case spec.withStatus && m.JSON == "status":
			n.Partial = true
			n.Fields = append(n.Fields, &model.Field{Member: m, Pos: p.position(m.Var), Slot: p.planStatus(spec, m, passing), Apart: true})
		case !covered(spec.part, m):
			n.Partial = true
			if p.firstOurs(m.Var) != nil {
				passing = append(passing, start(p.fieldRules(spec.shape, m))...)
			}
			p.checkUncovered(m, passing)
		default:
			f := &model.Field{Member: m, Pos: p.position(m.Var), OwnMetadata: spec.part == wholeObject && m.JSON == "metadata"}
			f.Slot, n.Fields = p.planField(spec, m, names, passing), append(n.Fields, f)
		}
	}
}

// namesThrough returns the JSON names that a member gives its struct: its own, or an inline struct's.
func namesThrough(spec nodeSpec, m *shapes.Member) []string {
	var names []string
	for _, r := range spec.shape.Routes() {
		if r[0] == m && !slices.Contains(spec.shadowed, r.Field().JSON) {
			names = append(names, r.Field().JSON)
		}
	}
	if m.JSON == "" && m.Shape.Target().Kind == shapes.Unsupported {
		names = append(names, "")
	}
	return names
}

func covered(in part, m *shapes.Member) bool {
	switch in {
	case wholeObject:
		name := shapes.QualifiedName(m.Shape.Target().Type)
		return m.JSON != "status" && name != shapes.MetaPackage+".TypeMeta" && (m.JSON != "metadata" || name == shapes.MetaPackage+".ObjectMeta")
	case ownMetadata:
		return slices.Contains(coveredMetadata, m.JSON)
	default:
		return true
	}
}

// checkUncovered refuses markers that ask for something on a field that is left alone.
func (p *planner) checkUncovered(m *shapes.Member, rules []pending) {
	for _, r := range rules {
		if r.Source == model.FromMarker && !slices.Contains([]markers.Name{markers.Ignore, markers.Mutable, markers.Sensitive, markers.Policy, markers.Override}, r.Name) {
			advice := "remove it. Of its metadata, " + strings.Join(coveredMetadata, ", ") + " are covered"
			if m.JSON == "status" {
				advice = "remove it, or write " + markers.Prefix + string(markers.Status) + " above the type"
			}
			p.Problems.Addf(r.Pos, "%s has no effect, as the selected object's %s is not covered; %s", r.Name, m.Var.Name(), advice)
		}
	}
}

func (p *planner) planField(spec nodeSpec, m *shapes.Member, names []string, passing []pending) *model.Slot {
	at := &slotSpec{context: spec.context, shape: m.Shape, pos: p.position(m.Var), holder: spec.shape, member: m}
	switch at.withStatus = false; {
	case m.JSON == "":
		for _, name := range m.Shape.Target().JSONNames() {
			if !slices.Contains(names, name) {
				at.shadowed = append(at.shadowed, name)
			}
		}
	case spec.part == wholeObject && m.JSON == "metadata":
		at.part, at.exempt = ownMetadata, true
	default:
		at.part = ordinary
	}
	if m.JSON != "" {
		p.trail = append(p.trail, m.JSON)
		defer func() { p.trail = p.trail[:len(p.trail)-1] }()
	}
	if why := p.prog.TypeError(m.Var); why != "" {
		p.Problems.Addf(at.pos, "the type of %q is not valid: %s; mend that first", p.trail, why)
		at.ignored = true
	}
	return p.slot(at, slices.Concat(passing, start(p.fieldRules(spec.shape, m)), p.startType(m.Var.Type(), at)))
}
