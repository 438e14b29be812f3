package plan

import (
	"go/build/constraint"
	"go/types"
	"maps"
	"slices"
)

// builds collects the build constraints of the declarations that the generated code depends on.
type builds struct {
	needed map[types.Object]bool
	// byText has each constraint once, and cause the first declaration that has it.
	byText map[string]constraint.Expr
	cause  map[string]types.Object
}

func newBuilds() builds {
	return builds{needed: map[types.Object]bool{}, byText: map[string]constraint.Expr{}, cause: map[string]types.Object{}}
}

func (p *planner) needDecl(obj types.Object) {
	if p.needed[obj] {
		return
	}
	p.needed[obj] = true
	for _, c := range p.prog.Constraints(obj) {
		if p.byText[c.String()] == nil {
			p.byText[c.String()], p.cause[c.String()] = c, obj
		}
	}
}

// needType follows the names in a type as it is written.
func (p *planner) needType(t types.Type) {
	switch t := t.(type) {
	case *types.Alias:
		p.needDecl(t.Obj())
		p.needType(t.Rhs())
	case *types.Named:
		if p.needed[t.Obj()] {
			return
		}
		p.needDecl(t.Obj())
		p.needType(p.prog.Declared(t.Obj()))
		for method := range t.Methods() {
			p.needDecl(method) // only those that decide how it is copied and sent are loaded
		}
	case interface{ Elem() types.Type }:
		p.needType(t.Elem())
	}
}

// findBuilds returns the constraints of the package's generated files. It points out a selected type that is
// declared in builds which its functions will be missing from.
func (p *planner) findBuilds(roots []*Root) []constraint.Expr {
	for _, root := range roots {
		p.needType(root.Decl.Type())
	}
	for _, n := range p.order {
		p.needType(n.Shape.Type)
		for _, m := range slices.Concat(n.Shape.Members, n.Shape.Extras) {
			p.needType(m.Var.Type())
		}
	}
	var all []constraint.Expr
	for _, text := range slices.Sorted(maps.Keys(p.byText)) {
		all = append(all, p.byText[text])
		for _, root := range roots {
			if !slices.ContainsFunc(p.prog.Constraints(root.Decl), func(c constraint.Expr) bool { return c.String() == text }) {
				p.Notices.Addf(p.position(p.cause[text]), "%s is declared so only under the build constraint %q, which the generated files get too; "+
					"other builds will lack the functions of %s", p.cause[text].Name(), text, root.Decl.Name())
				break
			}
		}
	}
	return all
}
