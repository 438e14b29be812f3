package plan

import (
	"fmt"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// readNormalize resolves the name of a func(T) T, where T is the type behind any pointers.
func (p *planner) readNormalize(r *rule, s *shapes.Shape) (*model.Func, error) {
	name, typeName := r.Args[marker.FuncArg], p.shapes.TypeName(s.Type)
	want := fmt.Sprintf("func %s(v %s) %[2]s", name, typeName)
	fn := p.prog.Func(r.owner.Pkg(), name)
	switch {
	case s.Lock:
		return nil, fmt.Errorf("%s holds a lock, and cannot be passed to %s; normalize its fields instead", typeName, name)
	case fn == nil:
		return nil, fmt.Errorf("the package has no function %q; declare %s", name, want)
	}
	sig := fn.Signature()
	if sig.Params().Len() != 1 || sig.Variadic() || !returns(sig, sig.Params().At(0).Type()) || !p.declaredFrom(s.Type, sig.Params().At(0).Type()) {
		return nil, fmt.Errorf("the function %s is a %s; declare %s", name, p.shapes.TypeName(sig), want)
	}
	return &model.Func{Name: name, Pkg: fn.Pkg(), Pos: r.Pos, Subject: sig.Params().At(0).Type(), Doc: p.prog.FuncDoc(fn)}, nil
}

// resolveNormalize hands the function to the node behind any pointers.
func (r *resolver) resolveNormalize() {
	rule := r.take(markers.Normalize)
	switch {
	case rule == nil:
	case r.spec.custom:
		r.Problems.Addf(rule.Pos, "%s has no effect at %q, as a built-in rule compares that; remove it", rule.Name, r.trail)
	case r.root || r.member != nil && r.member.JSON == "":
		r.Problems.Addf(rule.Pos, "%s applies to a value with a path of its own, not to a selected or embedded struct; move it to a field", rule.Name)
	default:
		r.spec.normalize = rule.normalize
	}
}
