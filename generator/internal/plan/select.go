package plan

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/markers"
)

var (
	specFunctions   = []string{model.EqualSpec, model.MergeInto, model.DiffSpec, model.ValidateUpdate}
	statusFunctions = []string{model.EqualStatus, model.MergeStatusInto}
)

// selection is what the run needs to know to tell that markers would have no effect.
type selection struct {
	selects     bool
	firstMarker token.Position
	// children is where the package has that marker, and prunes has the prune markers by alias.
	children token.Position
	prunes   map[*types.TypeName]*rule
}

// addition is a function that a marker adds beside generate, whatever its only says.
type addition struct {
	marker   markers.Name
	function string
}

var additions = []addition{{markers.Changes, model.Changes}, {markers.Hash, model.HashSpec}, {markers.Overlay, model.Overlay}}

func addedFunction(name markers.Name) string {
	if i := slices.IndexFunc(additions, func(a addition) bool { return a.marker == name }); i >= 0 {
		return additions[i].function
	}
	return ""
}

func selecting(name markers.Name) bool {
	return name == markers.Generate || name == markers.Ensure || name == markers.Status || addedFunction(name) != "" || name == markers.Prune
}

func (p *planner) selectRoots() []*model.Root {
	whole := p.packageMarker()
	var roots []*model.Root
	for _, decl := range p.pkg.Decls {
		root := &model.Root{Decl: decl, Pos: p.position(decl), Alias: decl.IsAlias()}
		var on, off, status *rule
		var added []*rule
		only := whole
		for _, r := range p.comments(decl) {
			switch {
			case !selecting(r.Name):
			case r.Name == markers.Status:
				status, root.Status = r, true
			case addedFunction(r.Name) != "":
				added = append(added, r)
			case r.Name == markers.Prune:
				if p.prunes[decl] != nil && p.prunes[decl].Off != r.Off {
					p.contradiction(p.prunes[decl], r)
				}
				p.prunes[decl] = r
			case r.Off:
				off = r
			case r.Name == markers.Ensure:
				on, root.Ensure = r, true
				if only == whole {
					only = nil
				}
			case only != nil && only != whole && !slices.Equal(only.Only, r.Only):
				p.contradiction(only, r)
			default:
				on, only = r, r
			}
		}
		if prune := p.prunes[decl]; prune != nil && !root.Ensure {
			p.Problems.Addf(prune.Pos, "prune stands beside %s%s only; write that too, or remove this", markers.Prefix, markers.Ensure)
		}
		at := root.Pos
		switch {
		case on != nil && off != nil:
			p.contradiction(on, off)
			continue
		case on != nil:
			at = on.Pos
		case whole == nil || off != nil || !p.isRootObject(decl):
			for _, r := range append(added, status) {
				if r != nil {
					p.Problems.Addf(r.Pos, "%s stands on a selected type only; write %s%s beside it", r.Name, markers.Prefix, markers.Generate)
				}
			}
			continue
		}
		p.selects = true
		if p.chooseFunctions(root, only, only == whole, added) && p.checkRoot(root, at) && (status == nil || p.checkStatus(root, status.Pos)) {
			roots = append(roots, root)
		}
	}
	if whole != nil && !p.selects && !slices.ContainsFunc(p.pkg.Decls, p.isRootObject) {
		p.selects = true
		p.Problems.Addf(whole.Pos, "the package has no root object type to select; write +reconcile:generate above each type instead")
	}
	return roots
}

// chooseFunctions decides what a type gets, given the generate marker that holds for it, if any.
func (p *planner) chooseFunctions(root *model.Root, generate *rule, onPackage bool, added []*rule) bool {
	needs, all := map[string]markers.Name{}, slices.Concat(specFunctions, statusFunctions)
	if root.Functions = slices.Clone(specFunctions); root.Status {
		root.Functions = append(root.Functions, statusFunctions...)
	}
	for _, a := range additions {
		if all, needs[a.function] = append(all, a.function), a.marker; slices.ContainsFunc(added, func(r *rule) bool { return r.Name == a.marker }) {
			root.Functions = append(root.Functions, a.function)
		}
	}
	if generate == nil || generate.Only == nil {
		return true
	}
	for _, name := range generate.Only {
		switch {
		case !slices.Contains(all, name):
			p.Problems.Addf(generate.Pos, "%q is no function that is generated; write some of %s", name, strings.Join(all, ", "))
			return false
		case !slices.Contains(root.Functions, name) && !onPackage:
			p.Problems.Addf(generate.Pos, "%s needs %s%s; write that above the type", name, markers.Prefix, cmp.Or(needs[name], markers.Status))
			return false
		}
	}
	root.Functions = slices.DeleteFunc(root.Functions, func(name string) bool { return needs[name] == "" && !slices.Contains(generate.Only, name) })
	return true
}

func (p *planner) checkStatus(root *model.Root, at token.Position) bool {
	switch s := p.shapes.FieldsOf(root.Decl.Type()); {
	case !s.IsWholeObject():
		p.Problems.Addf(at, "%s is not an object with TypeMeta and ObjectMeta, so its fields are covered as they are; remove status", root.Decl.Name())
	case len(s.Route("status")) != 1:
		p.Problems.Addf(at, "%s has no field of its own with the JSON name \"status\"; add one, or remove the marker", root.Decl.Name())
	default:
		return true
	}
	return false
}

// packageMarker returns the marker that selects the whole package, or nil.
func (p *planner) packageMarker() *rule {
	var found *rule
	for _, c := range p.pkg.Doc {
		switch m := p.parseOurs(c); {
		case m == nil:
		case m.Name == markers.Children:
			p.children = c.Pos
		case m.Name != markers.Generate:
			p.Problems.Addf(c.Pos, "%s does not apply to a package; move it above a type or a field", m.Name)
		case found != nil && (found.Off != m.Off || !slices.Equal(found.Only, m.Only)):
			p.Problems.Addf(c.Pos, "%q contradicts the package's other generate marker; keep one", c.Text)
		default:
			found = &rule{Marker: m, Pos: c.Pos}
		}
	}
	if found == nil || found.Off {
		return nil
	}
	return found
}

// parseOurs returns the marker on a line, if it is ours and well-formed.
func (p *planner) parseOurs(c load.Comment) *marker.Marker {
	if !marker.Ours(c.Text) {
		return nil
	}
	m, err := marker.Users.Parse(c.Text)
	if err != nil {
		p.Problems.Addf(c.Pos, "%v", err)
		return nil
	}
	if !p.firstMarker.IsValid() && !(selecting(m.Name) && m.Off) {
		p.firstMarker = c.Pos
	}
	return m
}

func (p *planner) checkStrays() {
	for _, stray := range p.pkg.Stray {
		text := stray.Text
		if i := strings.Index(text, markers.Prefix); stray.Trailing && i > 0 && strings.HasPrefix(text, "+") {
			text = text[i:]
		}
		switch {
		case !marker.Ours(text):
		case stray.Trailing:
			p.Problems.Addf(stray.Pos, "the marker %q trails code; move it to a line of its own above the field or type", text)
		default:
			p.Problems.Addf(stray.Pos, "the marker %q is attached to nothing; "+
				"move it directly above a field, a package-level type or the package clause", text)
		}
	}
}

func (p *planner) checkRoot(root *model.Root, at token.Position) bool {
	decl := root.Decl
	_, isStruct := decl.Type().Underlying().(*types.Struct)
	switch {
	case p.prog.TypeError(decl) != "" && !isStruct:
		p.Problems.Addf(p.position(decl), "%s has no valid type: %s; mend that first", decl.Name(), p.prog.TypeError(decl))
	case generic(decl):
		p.Problems.Addf(at, "%s is generic; select an alias of one instance, as in type X = %[1]s[string]", decl.Name())
	case !isStruct:
		p.Problems.Addf(at, "%s is not a struct; select the struct that holds it", decl.Name())
	case root.Ensure && !root.Alias:
		p.Problems.Addf(at, "ensure stands on an alias only; write generate here, and in the controller's package "+
			"put ensure above type %s = %s.%[1]s", decl.Name(), p.pkg.Name)
	case root.Ensure && !p.shapes.FieldsOf(decl.Type()).IsWholeObject():
		p.Problems.Addf(at, "%s is not an object with TypeMeta and ObjectMeta, so it cannot be ensured; write generate instead", decl.Name())
	case root.Ensure && !p.copiesAsObject(decl.Type()):
		p.Problems.Addf(at, "%s has no DeepCopyObject method, which a client needs; write +kubebuilder:object:root=true above the type "+
			"and run controller-gen, or write generate instead", p.shapes.TypeName(types.Unalias(decl.Type())))
	case root.Ensure && !p.namesItself(decl.Type()):
		p.Problems.Addf(at, "%s does not embed its ObjectMeta, so it is no client.Object; embed it, or write generate instead",
			p.shapes.TypeName(types.Unalias(decl.Type())))
	default:
		p.checkClashes(root, root.Functions...)
		return true
	}
	return false
}

func (p *planner) checkClashes(root *model.Root, functions ...string) {
	for _, fn := range functions {
		fn = root.FunctionName(fn)
		name := fn
		if !root.Alias {
			name = root.Decl.Name() + "." + fn
		}
		at, taken := p.pkg.Names[name]
		if st, ok := root.Decl.Type().Underlying().(*types.Struct); ok && !root.Alias {
			for field := range st.Fields() {
				if field.Name() == fn {
					at, taken = p.position(field), true
				}
			}
		}
		if taken {
			p.Problems.Addf(at, "%s clashes with the generated one of that name; rename or remove it", name)
		}
	}
}

func (p *planner) position(obj types.Object) token.Position {
	return p.prog.Fset.PositionFor(obj.Pos(), false)
}
