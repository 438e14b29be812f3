package plan

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"k8s.io/gengo/v2/namer"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// nodeSpec is everything that a node is planned from.
type nodeSpec struct {
	context
	shape *shapes.Shape
	pos   token.Position
	// below has the rules whose paths lead further down, and params their conditions.
	below  []pending
	params []model.Param
	// The rest is what the slot has decided.
	shadowed    []string
	list        listSpec
	overlayList listSpec
	appends     bool
	unions      []unionSpec
	keepOnly    string
	normalize   *model.Func
	compare     string
	serverKeys  []string
	// serverKeysRule is where they come from.
	serverKeysRule *rule
}

type nodeKey struct {
	context
	shape *shapes.Shape
	rest  string
}

func (s *nodeSpec) key() nodeKey {
	var b strings.Builder
	for _, r := range s.below {
		fmt.Fprintf(&b, "%d%q", r.id, []string(r.rest))
		if r.when != nil {
			fmt.Fprint(&b, "?", r.when.Param, ";")
		}
	}
	if s.shadowed != nil || s.list.pairing != model.ByPosition || s.list.placed || s.keepOnly != "" || s.compare != "" || s.serverKeys != nil {
		fmt.Fprintf(&b, "%q %v %q %q %q", s.shadowed, s.list, s.keepOnly, s.compare, s.serverKeys)
	}
	if s.normalize != nil {
		fmt.Fprintf(&b, "%p", s.normalize)
	}
	if s.overlay {
		fmt.Fprint(&b, s.overlayList, s.appends)
	}
	for _, u := range s.unions {
		fmt.Fprint(&b, u)
	}
	return nodeKey{context: s.context, shape: s.shape, rest: b.String()}
}

func (p *planner) node(spec nodeSpec) *model.Node {
	p.checkSupported(spec)
	n := &model.Node{Shape: spec.shape, Frozen: spec.frozen != mutable, Says: spec.wording, Hidden: spec.hidden, Revealed: spec.revealed}
	if spec.shape.Kind.Leaf() {
		n.Compare, n.Normalize = spec.compare, spec.normalize
		return n
	}
	key := spec.key()
	if known := p.nodes[key]; known != nil {
		return known
	}
	n.Params, n.Variant = spec.params, spec.variant()
	if !p.withinLimits(spec.pos) {
		return n
	}
	p.nodes[key], p.specs[n], p.order = n, spec, append(p.order, n)
	if p.depth++; spec.shape.Kind != shapes.Pointer {
		n.Normalize = spec.normalize
	}
	switch spec.shape.Kind {
	case shapes.Struct:
		n.Preserved = spec.preserve
		p.planFields(n, spec)
	case shapes.Pointer:
		p.planTarget(n, spec)
	default:
		n.ServerKeys, n.Compare = spec.serverKeys, spec.compare
		p.planItems(n, spec)
	}
	p.depth--
	return n
}

func (p *planner) withinLimits(at token.Position) bool {
	switch {
	case p.stopped:
	case p.depth > model.MaxDepth:
		p.Problems.Addf(at, "this field is nested more than %d levels deep, which is the limit; flatten the type", model.MaxDepth)
	case len(p.order) >= maxTypes:
		p.Problems.Addf(at, "the package reaches more than %d types, counting each once for every set of rules, which is the limit; "+
			"select fewer types in one package", maxTypes)
	default:
		return true
	}
	p.stopped = true
	return false
}

func (p *planner) checkSupported(spec nodeSpec) {
	s := spec.shape
	if s.Kind == shapes.Unsupported && !spec.ignored {
		p.Problems.Addf(spec.pos, "cannot compare %q: its type %s %s; use a type with a fixed JSON form, such as runtime.RawExtension, "+
			"or leave the field out with +reconcile:ignore or json:\"-\"", p.trail, p.shapes.TypeName(s.Type), s.Why)
	}
	if st, ok := s.Type.Underlying().(*types.Struct); ok && s.Kind == shapes.Marshaler {
		for v := range st.Fields() {
			if r := p.firstOurs(v); r != nil {
				p.Problems.Addf(r.Pos, "%s has no effect here, as %s has a JSON form of its own and is compared whole; "+
					"move the marker to the type", r.Name, p.shapes.TypeName(s.Type))
			}
		}
	}
}

// variant names what sets a node apart from the plain one of its type.
func (s *nodeSpec) variant() string {
	for _, r := range s.below {
		own := r.owner == nil || r.Source == model.FromUpstream || r.owner.Type() == s.shape.Type
		if !own && !model.IsUpdateMarker(r.Name) {
			return "In" + namer.IC(r.owner.Name())
		}
	}
	switch {
	case s.part != ordinary:
		return "Object"
	case s.preserve || s.keepOnly != "":
		return "Preserved"
	case s.kind != "":
		return "In" + s.kind
	}
	for _, r := range s.below {
		if r.owner != nil && r.owner.Type() != s.shape.Type {
			return "In" + namer.IC(r.owner.Name())
		}
	}
	return ""
}

// planTarget plans what a pointer points to. The pointer's slot has settled the rules of both.
func (p *planner) planTarget(n *model.Node, spec nodeSpec) {
	spec.shape, spec.below = spec.shape.Elem, slices.Clone(spec.below)
	n.Elem = &model.Slot{Rules: model.Rules{Update: model.Update{Frozen: n.Frozen}}}
	n.Elem.Args, spec.params = handDown(spec.below)
	n.Elem.Node = p.node(spec)
}

// step returns the rules that go on through one step of their path.
func step(rules []pending, name string) []pending {
	var next []pending
	for _, r := range rules {
		if r.rest[0] == name {
			r.rest = r.rest[1:]
			next = append(next, r)
		}
	}
	return next
}
