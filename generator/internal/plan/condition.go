package plan

import (
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/embedded"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// readCond resolves a marker's when: or while: argument.
func (p *planner) readCond(r *rule, on target) error {
	name, kind := r.Args[marker.WhenArg], model.DesiredCond
	if name == "" {
		name, kind = r.Args[marker.WhileArg], model.MergedCond
	}
	if name == "" {
		return nil
	}
	params := []string{"desired"}
	if model.IsUpdateMarker(r.Name) {
		kind, params = model.UpdateCond, []string{"oldObj", "newObj"}
	}
	r.cond = &model.Cond{Kind: kind, On: model.OnValue}
	if on.onField || len(r.Path) > 0 && on.shape.Kind == shapes.Struct {
		r.cond.On = model.OnHolder
	}
	if kind == model.UpdateCond && r.Source == model.FromMarker {
		if fn := p.prog.Func(r.owner.Pkg(), name); fn != nil && fn.Signature().Params().Len() > len(params) {
			return p.readRootCond(r, fn, on)
		}
	}
	var err error
	r.cond.Func, err = p.function(r, name, params, on.subject, types.Typ[types.Bool])
	return err
}

// readRootCond resolves a func(oldRoot, newRoot *Root, oldObj, newObj *T) bool. T holds the last field of the
// marker's path, or is what the shorter form would take.
func (p *planner) readRootCond(r *rule, fn *types.Func, on target) error {
	holder, below := lastHolder(on.shape, r.Path)
	sig := fn.Signature()
	root, subject := pairOf(sig, 0), pairOf(sig, 2)
	switch fits := sig.Params().Len() == 4 && root != nil && subject != nil && returns(sig, types.Typ[types.Bool]); {
	case fits && holder != nil && p.declaredFrom(holder, subject):
		r.cond.On, r.askedLate, r.askedWith = model.OnHolder, true, below
	case !fits || !p.declaredFrom(on.subject, subject):
		if holder == nil {
			holder = on.subject
		}
		return fmt.Errorf("the function %s is a %s; declare func %[1]s(oldRoot, newRoot *Root, oldObj, newObj *%[3]s) bool, where Root is the selected type",
			fn.Name(), p.shapes.TypeName(sig), p.shapes.TypeName(holder))
	}
	r.cond.Func = model.Func{Name: fn.Name(), Pkg: fn.Pkg(), Pos: r.Pos, Subject: subject, Root: root, Doc: p.prog.FuncDoc(fn)}
	return nil
}

// lastHolder returns the struct that holds the last field on a path, if there is one, and the steps after that field.
func lastHolder(s *shapes.Shape, path marker.Path) (holder types.Type, below int) {
	for i, step := range path {
		if s = s.Target(); s.Kind != shapes.Struct {
			s = s.Elem
			continue
		}
		way := s.Route(step)
		if len(way) > 1 {
			s = way[len(way)-2].Shape.Target()
		}
		holder, below, s = s.Type, len(path)-1-i, way.Field().Shape
	}
	return holder, below
}

// pairOf returns the type that the parameters from i on point to, if there are two alike.
func pairOf(sig *types.Signature, i int) types.Type {
	if sig.Params().Len() < i+2 || !types.Identical(sig.Params().At(i).Type(), sig.Params().At(i+1).Type()) {
		return nil
	}
	if pointer, ok := types.Unalias(sig.Params().At(i).Type()).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return nil
}

func returns(sig *types.Signature, result types.Type) bool {
	return sig.Results().Len() == 1 && sig.TypeParams().Len() == 0 && types.Identical(sig.Results().At(0).Type(), result)
}

// function resolves the name of a func(params *subject) result.
func (p *planner) function(r *rule, name string, params []string, subject, result types.Type) (model.Func, error) {
	if r.Source == model.FromBuiltin {
		return model.Func{Name: name, Pos: r.Pos, Doc: embedded.Load().ByName[name].Doc}, nil
	}
	want := fmt.Sprintf("func %s(%s *%s) %s", name, strings.Join(params, ", "), p.shapes.TypeName(subject), p.shapes.TypeName(result))
	fn := p.prog.Func(r.owner.Pkg(), name)
	if fn == nil {
		return model.Func{}, fmt.Errorf("the package has no function %q; declare %s", name, want)
	}
	sig := fn.Signature()
	fits := sig.Params().Len() == len(params) && returns(sig, result)
	var takes types.Type
	for param := range sig.Params().Variables() {
		pointer, ok := types.Unalias(param.Type()).(*types.Pointer)
		if fits = fits && ok && p.declaredFrom(subject, pointer.Elem()) && (takes == nil || types.Identical(takes, pointer.Elem())); fits {
			takes = pointer.Elem()
		}
	}
	if !fits {
		return model.Func{}, errors.New("the function " + name + " is a " + p.shapes.TypeName(sig) + "; declare " + want)
	}
	return model.Func{Name: name, Pkg: fn.Pkg(), Pos: r.Pos, Subject: takes, Doc: p.prog.FuncDoc(fn)}, nil
}

// declaredFrom reports whether t is base, or is declared as type T base and so has its markers.
func (p *planner) declaredFrom(t, base types.Type) bool {
	for !types.Identical(t, base) {
		named, ok := types.Unalias(t).(*types.Named)
		if !ok {
			return false
		}
		if t = p.prog.Declared(named.Origin().Obj()); t == nil {
			return false
		}
	}
	return true
}

// handDownRoots finds the nodes that need the selected objects, and checks that each selected type is the one they take.
func (p *planner) handDownRoots(roots []*model.Root) {
	for changed := true; changed; {
		changed = false
		for _, n := range slices.Backward(p.order) {
			for _, s := range n.Slots() {
				if n.Root == nil && s.Root() != nil {
					n.Root, changed = s.Root(), true
				}
			}
		}
	}
	for _, root := range roots {
		p.checkRootFuncs(root, root.Slot, map[*model.Node]bool{})
	}
}

func (p *planner) checkRootFuncs(root *model.Root, slot *model.Slot, seen map[*model.Node]bool) {
	for _, f := range slot.RootFuncs() {
		if !p.declaredFrom(root.Decl.Type(), f.Root) {
			p.Problems.Addf(f.Pos, "%s takes %s as its root, but the marker also holds in %s; override it there by path, or use the form without roots",
				f.Name, p.shapes.TypeName(f.Root), root.Decl.Name())
		}
	}
	for _, s := range slot.Cases() {
		if s.Node.Root != nil && !seen[s.Node] {
			seen[s.Node] = true
			for _, below := range s.Node.Slots() {
				p.checkRootFuncs(root, below, seen)
			}
		}
	}
}
