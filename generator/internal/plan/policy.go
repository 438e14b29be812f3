package plan

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/gobuffalo/flect"

	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

type funcName struct {
	pkg  *types.Package
	name string
}

func (r *rule) asksForPolicy() bool { return r.Name == markers.Policy && !r.Off }

func (r *resolver) resolvePolicy() { r.Delegated = r.take(markers.Policy) != nil }

// noteTwin lets a marker's cel: stand for its function, in every marker that names it.
func (p *planner) noteTwin(r *rule) {
	fn := funcName{r.owner.Pkg(), r.Args[marker.WhenArg] + r.Args[marker.FuncArg]}
	if other := p.twins[fn]; other != nil && other.CEL != r.CEL {
		p.Problems.Addf(r.Pos, "%s has another cel: at %s; one of them is enough", fn.name, other.Pos)
	} else {
		p.twins[fn] = r
	}
}

// declarations implements model.Declarations.
type declarations struct {
	prog  *load.Program
	twins map[funcName]*rule
}

func (d declarations) Twin(f model.Func) (string, token.Position) {
	if r := d.twins[funcName{f.Pkg, f.Name}]; r != nil {
		return r.CEL, r.Pos
	}
	return "", token.Position{}
}

func (d declarations) Source(f model.Func) *load.Function { return d.prog.Source(f.Pkg, f.Name) }

func (d declarations) SchemaOf(holder *shapes.Shape, m *shapes.Member) model.Schema {
	schema := model.Schema{MaxItems: -1, Own: !d.prog.Library(m.Var.Pkg())}
	if m.JSON != "" {
		way := holder.Route(m.JSON)
		schema.Shadowed = way == nil || way.Field() != m
	}
	comments := d.prog.Comments(m.Var)
	if named, ok := types.Unalias(m.Shape.Target().Type).(*types.Named); ok {
		comments = slices.Concat(d.prog.Comments(named.Origin().Obj()), comments)
	}
	for _, c := range comments {
		if tag := marker.ParseUpstream(c.Text); tag != nil && !tag.Off {
			schema.Nullable, schema.Schemaless = schema.Nullable || tag.Name == marker.Nullable, schema.Schemaless || tag.Name == marker.Schemaless
		}
		bound, _ := marker.Tag(c.Text, "kubebuilder:validation:MaxItems")
		if n, err := strconv.Atoi(bound); err == nil {
			schema.MaxItems = n
		}
	}
	// A CRD that was not made from these types may keep the null that Go sends.
	sendsNull := m.Shape.SentAsNull() && (!m.OmitEmpty && !m.OmitZero || m.Shape.Kind == shapes.Pointer && m.Shape.Elem.SentAsNull() || m.Shape.Kind == shapes.Time || m.Shape.Kind == shapes.MicroTime)
	schema.Nullable = schema.Nullable || sendsNull
	return schema
}

func (p *planner) planPolicies(roots []*model.Root) {
	for _, decl := range p.pkg.Decls {
		rules := p.comments(decl)
		i := slices.IndexFunc(rules, func(r *rule) bool { return r.asksForPolicy() && r.Path == nil })
		if i < 0 {
			continue
		}
		j := slices.IndexFunc(roots, func(root *model.Root) bool { return root.Decl == decl })
		off := slices.IndexFunc(rules, func(r *rule) bool { return r.Name == markers.Policy && r.Off && r.Path == nil })
		switch {
		case off >= 0:
			p.contradiction(rules[min(i, off)], rules[max(i, off)])
		case j >= 0:
			roots[j].Policy = p.planPolicy(roots[j], rules[i].Pos)
		case len(p.Problems) == 0:
			p.Problems.Addf(rules[i].Pos, "policy stands on a selected type only; write %s%s beside it", markers.Prefix, markers.Generate)
		}
	}
}

func (p *planner) planPolicy(root *model.Root, at token.Position) *model.Policy {
	shape := root.Slot.Base().Node.Shape
	named, isNamed := types.Unalias(root.Decl.Type()).(*types.Named)
	switch {
	case !isNamed || !shape.IsWholeObject():
		p.Problems.Addf(at, "%s is not an object with TypeMeta and ObjectMeta, so it has no policy; mark the custom resource that holds it", root.Decl.Name())
		return nil
	case root.Builtin:
		p.Problems.Addf(at, "%s is a built-in kind, and policy is for custom resources; remove it", root.Decl.Name())
		return nil
	}
	decl := named.Obj()
	policy := &model.Policy{Pos: at, Kind: decl.Name(), Version: decl.Pkg().Name(), Plural: flect.Pluralize(strings.ToLower(decl.Name()))}
	policy.Declarations = declarations{prog: p.prog, twins: p.twins}
	for _, line := range p.prog.PackageTags(decl.Pkg()) {
		group, _ := marker.Tag(line, "groupName")
		version, _ := marker.Tag(line, "versionName")
		policy.Group, policy.Version = cmp.Or(group, policy.Group), cmp.Or(version, policy.Version)
	}
	for _, c := range p.prog.Comments(decl) {
		if plural, ok := marker.TagArg(c.Text, "kubebuilder:resource", "path"); ok {
			policy.Plural = plural
		}
		if path, ok := marker.TagArg(c.Text, "kubebuilder:subresource:scale", "specpath"); ok {
			policy.Scale, policy.ScalePos = strings.Split(strings.TrimPrefix(path, "."), "."), c.Pos
		}
	}
	if policy.Group == "" {
		p.Problems.Addf(at, "the package of %s names no API group; write +groupName=example.com above its package clause", decl.Name())
		return nil
	}
	for _, name := range []string{policy.Group, policy.Version, policy.Plural} {
		if name == "" || name[0] == '.' || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-.") != "" {
			p.Problems.Addf(at, "%q cannot be the group, version or plural of %s; mend +groupName, +versionName or +kubebuilder:resource:path", name, decl.Name())
			return nil
		}
	}
	return policy
}
