package plan

import (
	"go/types"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// These tell Kubernetes objects from other structs.

func (p *planner) isRootObject(decl *types.TypeName) bool {
	if decl.IsAlias() || generic(decl) {
		return false
	}
	s := p.shapes.FieldsOf(decl.Type())
	if s.Kind != shapes.Struct || s.Metadata(shapes.MetaPackage+".ListMeta") != nil {
		return false
	}
	for _, r := range p.comments(decl) {
		if r.Name == marker.ObjectRoot {
			return !r.Off && s.IsObject()
		}
	}
	return s.IsWholeObject()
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
	return p.shapes.FieldsOf(t).Metadata(shapes.MetaPackage+".ObjectMeta").Field().Var.Embedded() ||
		p.prog.DeclaresMethod(types.Unalias(t).(*types.Named), load.GetName)
}
