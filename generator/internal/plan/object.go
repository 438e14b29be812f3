package plan

import (
	"go/types"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
)

// These tell Kubernetes objects from other structs.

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
