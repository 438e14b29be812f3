package plan

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/constants"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// rule is a marker that has been checked against the type that it stands on.
type rule struct {
	*marker.Marker
	Text   string
	Source model.Source
	Pos    token.Position

	// own is Origin.Own.
	own bool
	// inBlock, apart and onField say where an upstream tag stands. See load.Comment.
	inBlock, apart, onField bool
	id                      int
	// written is the path as the marker spells it.
	written marker.Path
	// layer is the same for the rules of one comment that have named steps at the same places. Its owner is the
	// type or field that the comment is on.
	layer layer
	owner types.Object
	cond  *model.Cond
	// askedLate marks a condition that is asked on the way down, once askedWith steps of the path are left.
	askedLate bool
	askedWith int
	// normalize is the function of that marker.
	normalize *model.Func
	// value is a constant default, read for the type that the rule reaches.
	value *constants.Value
}

type layer struct {
	comment    int
	namedSteps string
}

func (r *rule) origin() model.Origin {
	return model.Origin{Name: r.Name, Source: r.Source, Own: r.own, Off: r.Off, Named: r.layer.namedSteps != "", Pos: r.Pos}
}

// rank orders the sources: a user's marker beats a built-in rule, which beats an upstream tag.
func (r *rule) rank() int {
	return slices.Index([]model.Source{model.FromMarker, model.FromBuiltin, model.FromObject, model.FromStatus, model.FromUpstream}, r.Source)
}

// binding is a comment, as it applies to one type: the same comment serves every instance of a generic type.
type binding struct {
	obj  types.Object
	set  string
	used *shapes.Shape
}

// target is what a comment stands on.
type target struct {
	shape *shapes.Shape
	// subject is the type that its conditions take, and onField tells a field's comment from a type's.
	subject types.Type
	onField bool
}

// comments returns the markers and upstream tags of a type or field, not yet checked against it.
func (p *planner) comments(obj types.Object) []*rule {
	if rules, ok := p.parsed[obj]; ok {
		return rules
	}
	var rules []*rule
	own := !p.prog.Library(obj.Pkg())
	for _, c := range p.prog.Comments(obj) {
		if m := p.parseOurs(c); m != nil {
			rules = append(rules, &rule{Marker: m, Text: c.Text, Source: model.FromMarker, Pos: c.Pos, own: own})
		} else if m := marker.ParseUpstream(c.Text); m != nil {
			rules = append(rules, &rule{Marker: m, Text: c.Text, Source: model.FromUpstream, Pos: c.Pos, own: own, inBlock: c.InBlock, apart: c.Apart})
		}
	}
	p.parsed[obj] = rules
	return rules
}

// commentRules returns the rules in the comment of a type or field.
func (p *planner) commentRules(obj types.Object, on target) []*rule {
	var rules []rule
	for _, r := range p.comments(obj) {
		switch {
		case r.Name == markers.Children:
			p.Problems.Addf(r.Pos, "%s applies to a package; move it above the package clause", r.Name)
		case r.asksForPolicy() && (on.onField || r.Path != nil):
			p.Problems.Addf(r.Pos, "%s applies to a whole selected type; move it above that, or write %[1]s=false to leave a field out", r.Name)
		case r.asksForPolicy():
		case selecting(r.Name) && on.onField:
			p.Problems.Addf(r.Pos, "%s does not apply to a field; move it above the type", r.Name)
		case !selecting(r.Name) && r.Name != marker.ObjectRoot && r.Name != marker.DeepCopyInterfaces:
			rules = append(rules, *r)
		}
	}
	if len(rules) == 0 {
		return nil
	}
	strongestFirst(rules)
	used := on.shape
	if on.onField {
		used = p.shapes.Of(on.subject)
	}
	if _, named := types.Unalias(used.Type).(*types.Named); !named {
		used = nil
	}
	return p.bind(binding{obj: obj, used: used}, rules, on)
}

// bind checks rules against their target, once for each binding, and returns those that are sound.
func (p *planner) bind(at binding, rules []rule, on target) []*rule {
	if bound, ok := p.bound[at]; ok {
		return bound
	}
	p.bound[at] = nil // a default may lead back here
	comment := p.nextID()
	var bound []*rule
	for _, r := range rules {
		r.id, r.owner, r.onField = p.nextID(), at.obj, on.onField
		if p.checkRule(&r, on) {
			r.layer = layer{comment, namedSteps(r.Path)}
			bound = append(bound, &r)
		}
	}
	p.checkContradictions(bound)
	p.bound[at] = bound
	return bound
}

func (p *planner) nextID() int {
	p.rules++
	return p.rules
}

// fieldRules returns the rules in a field's own comment.
func (p *planner) fieldRules(holder *shapes.Shape, m *shapes.Member) []*rule {
	return p.commentRules(m.Var, target{shape: m.Shape, subject: holder.Type, onField: true})
}

// typeRules returns the rules that a type brings wherever it is used: those of its declaration and of the
// declarations that it is made from, outermost first, looking through pointers.
func (p *planner) typeRules(t types.Type, shape *shapes.Shape, at *slotSpec) []*rule {
	var rules []*rule
	subject := t
	for t != nil {
		var decl *types.TypeName
		switch u := t.(type) {
		case *types.Alias:
			decl, t = u.Obj(), u.Rhs()
		case *types.Named:
			decl, t = u.Origin().Obj(), p.prog.Declared(u.Origin().Obj())
			rules = append(rules, p.builtinRules(u, at, !types.Identical(u, subject))...)
		default:
			t = nil
			continue
		}
		rules = append(rules, p.commentRules(decl, target{shape: shape, subject: subject})...)
	}
	if shape.Kind == shapes.Pointer {
		rules = append(rules, p.typeRules(shape.ElemType, shape.Elem, at)...)
	}
	return rules
}

// checkDecl checks the markers of a declaration, so that faults show even where no selected type reaches.
func (p *planner) checkDecl(decl *types.TypeName) {
	if p.firstOurs(decl) != nil && !generic(decl) {
		shape := p.shapes.Of(decl.Type())
		if slices.ContainsFunc(p.comments(decl), func(r *rule) bool { return selecting(r.Name) }) {
			shape = p.shapes.FieldsOf(decl.Type())
		}
		p.commentRules(decl, target{shape: shape, subject: decl.Type()})
	}
	p.checkFields(decl, p.prog.Declared(decl), decl.Type())
}

// checkFields checks the markers in the structs that a declaration spells out.
func (p *planner) checkFields(decl *types.TypeName, written, holder types.Type) {
	switch t := written.(type) {
	case *types.Struct:
		for v := range t.Fields() {
			if ours := p.firstOurs(v); ours != nil {
				p.checkField(p.shapes.FieldsOf(holder), v, ours, generic(decl))
			}
			p.checkFields(decl, v.Type(), v.Type())
		}
	case interface{ Elem() types.Type }:
		p.checkFields(decl, t.Elem(), t.Elem())
	}
}

func (p *planner) checkField(holder *shapes.Shape, v *types.Var, first *rule, generic bool) {
	switch i := slices.IndexFunc(holder.Members, func(m *shapes.Member) bool { return m.Var == v }); {
	case i < 0:
		p.Problems.Addf(first.Pos, "%s is not serialised, so %s has no effect; remove the marker", v.Name(), first.Name)
	case !generic: // each instance is checked where it is used
		p.fieldRules(holder, holder.Members[i])
	}
}

// firstOurs returns the first of our markers on a type or field.
func (p *planner) firstOurs(obj types.Object) *rule {
	for _, r := range p.comments(obj) {
		if r.Source == model.FromMarker {
			return r
		}
	}
	return nil
}
