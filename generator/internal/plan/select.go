package plan

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/embedded"
	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// FuncNames are the functions or methods that every selected type gets.
var FuncNames = []string{"EqualSpec", "MergeInto", "DiffSpec", "ValidateUpdate"}

// selection is what the run needs to know to tell that markers would have no effect.
type selection struct {
	selects     bool
	firstMarker token.Position
}

func selecting(name markers.Name) bool { return name == markers.Generate || name == markers.Ensure }

func (p *planner) selectRoots() []*Root {
	whole, packageMarker := p.packageSelected()
	var roots []*Root
	for _, decl := range p.pkg.Decls {
		root := &Root{Decl: decl, Pos: p.position(decl), Alias: decl.IsAlias()}
		var on, off *rule
		for _, r := range p.comments(decl) {
			switch {
			case !selecting(r.Name):
			case r.Off:
				off = r
			default:
				on, root.Ensure = r, root.Ensure || r.Name == markers.Ensure
			}
		}
		switch {
		case on != nil && off != nil:
			p.contradiction(on, off)
		case on != nil:
			p.selects = true
			if p.checkRoot(root, on.Pos) {
				roots = append(roots, root)
			}
		case whole && off == nil && p.isRootObject(decl):
			p.selects = true
			if p.checkRoot(root, root.Pos) {
				roots = append(roots, root)
			}
		}
	}
	if whole && !p.selects && !slices.ContainsFunc(p.pkg.Decls, p.isRootObject) {
		p.selects = true
		p.Problems.Addf(packageMarker, "the package has no root object type to select; write +reconcile:generate above each type instead")
	}
	return roots
}

func (p *planner) packageSelected() (selected bool, at token.Position) {
	for _, c := range p.pkg.Doc {
		switch m := p.parseOurs(c); {
		case m == nil:
		case m.Name != markers.Generate:
			p.Problems.Addf(c.Pos, "%s does not apply to a package; move it above a type or a field", m.Name)
		case at.IsValid() && selected == m.Off:
			p.Problems.Addf(c.Pos, "%q contradicts the package's other generate marker; keep one", c.Text)
		default:
			selected, at = !m.Off, c.Pos
		}
	}
	return selected, at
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

func (p *planner) isRootObject(decl *types.TypeName) bool {
	if decl.IsAlias() || generic(decl) {
		return false
	}
	s := p.fieldsOf(decl.Type())
	if s.Kind != Struct || p.fieldOfType(s, metaPackage+".ListMeta") != nil {
		return false
	}
	for _, r := range p.comments(decl) {
		if r.Name == marker.ObjectRoot {
			return !r.Off && p.isObject(s)
		}
	}
	return p.isWholeObject(s)
}

// fieldOfType returns the way to a struct's metadata, if it has the given type.
func (p *planner) fieldOfType(s *Shape, name string) route {
	if r := p.route(s, "metadata"); r != nil && qualifiedName(r.field().Shape.Target().Type) == name {
		return r
	}
	return nil
}

func (p *planner) hasTypeMeta(s *Shape) bool {
	r := p.route(s, "kind")
	return len(r) > 1 && qualifiedName(r[len(r)-2].Shape.Target().Type) == metaPackage+".TypeMeta"
}

// isObject reports whether a struct's TypeMeta, metadata and status belong to the API machinery.
func (p *planner) isObject(s *Shape) bool {
	return p.hasTypeMeta(s) || p.fieldOfType(s, metaPackage+".ObjectMeta") != nil
}

func (p *planner) isWholeObject(s *Shape) bool {
	return p.hasTypeMeta(s) && p.fieldOfType(s, metaPackage+".ObjectMeta") != nil
}

func generic(decl *types.TypeName) bool {
	t, ok := decl.Type().(interface{ TypeParams() *types.TypeParamList })
	return ok && t.TypeParams().Len() > 0
}

func (p *planner) checkRoot(root *Root, at token.Position) bool {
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
	case root.Ensure && !p.isWholeObject(p.fieldsOf(decl.Type())):
		p.Problems.Addf(at, "%s is not an object with TypeMeta and ObjectMeta, so it cannot be ensured; write generate instead", decl.Name())
	case root.Ensure && !p.copiesAsObject(decl.Type()):
		p.Problems.Addf(at, "%s has no DeepCopyObject method, which a client needs; write +kubebuilder:object:root=true above the type "+
			"and run controller-gen, or write generate instead", p.typeName(types.Unalias(decl.Type())))
	case root.Ensure && !p.namesItself(decl.Type()):
		p.Problems.Addf(at, "%s does not embed its ObjectMeta, so it is no client.Object; embed it, or write generate instead",
			p.typeName(types.Unalias(decl.Type())))
	default:
		p.checkClashes(root)
		return true
	}
	return false
}

// copiesAsObject reports whether a type has DeepCopyObject, or a tag for which a generator will write it.
func (p *planner) copiesAsObject(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && (p.prog.DeclaresMethod(named, load.DeepCopyObject) ||
		slices.ContainsFunc(p.comments(named.Obj()), func(r *rule) bool {
			return r.Name == marker.ObjectRoot && !r.Off || r.Name == marker.DeepCopyInterfaces
		}))
}

// namesItself reports whether a whole object has the methods of its ObjectMeta.
func (p *planner) namesItself(t types.Type) bool {
	return p.fieldOfType(p.fieldsOf(t), metaPackage+".ObjectMeta").field().Var.Embedded() ||
		p.prog.DeclaresMethod(types.Unalias(t).(*types.Named), load.GetName)
}

func (p *planner) checkClashes(root *Root) {
	for name := range embedded.Load().ByName {
		// The templates export only the names that come with the Ensurer.
		if at, taken := p.pkg.Names[name]; taken && root.Ensure && token.IsExported(name) {
			p.Problems.Addf(at, "%s clashes with the generated one of that name; rename it, or generate in another package", name)
		}
	}
	for _, fn := range FuncNames {
		name := root.Decl.Name() + fn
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
