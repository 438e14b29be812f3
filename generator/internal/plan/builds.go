package plan

import (
	"go/build/constraint"
	"go/types"
	"maps"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/diag"
	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// builds collects the build constraints of the declarations that the generated code depends on.
type builds struct {
	prog   *load.Program
	needed map[types.Object]bool
	// byText has each constraint once, and cause the first declaration that has it.
	byText map[string]constraint.Expr
	cause  map[string]types.Object
}

func newBuilds(prog *load.Program) *builds {
	return &builds{prog: prog, needed: map[types.Object]bool{}, byText: map[string]constraint.Expr{}, cause: map[string]types.Object{}}
}

func (b *builds) needDecl(obj types.Object) {
	if b.needed[obj] {
		return
	}
	b.needed[obj] = true
	for _, c := range b.prog.Constraints(obj) {
		if b.byText[c.String()] == nil {
			b.byText[c.String()], b.cause[c.String()] = c, obj
		}
	}
}

// needType follows the names in a type as it is written.
func (b *builds) needType(t types.Type) {
	switch t := t.(type) {
	case *types.Alias:
		b.needDecl(t.Obj())
		b.needType(t.Rhs())
	case *types.Named:
		if b.needed[t.Obj()] {
			return
		}
		b.needDecl(t.Obj())
		b.needType(b.prog.Declared(t.Obj()))
		for method := range t.Methods() {
			b.needDecl(method) // only those that decide how it is copied and sent are loaded
		}
	case interface{ Elem() types.Type }:
		b.needType(t.Elem())
	}
}

// constraints returns the constraints of the package's generated files. It points out a selected type that is
// declared in builds which its functions will be missing from.
func (b *builds) constraints(roots []*model.Root, nodes []*model.Node, notices *diag.List) []constraint.Expr {
	for _, root := range roots {
		b.needType(root.Decl.Type())
	}
	for _, n := range nodes {
		b.needType(n.Shape.Type)
		for _, m := range slices.Concat(n.Shape.Members, n.Shape.Extras) {
			b.needType(m.Var.Type())
		}
	}
	var all []constraint.Expr
	for _, text := range slices.Sorted(maps.Keys(b.byText)) {
		all = append(all, b.byText[text])
		for _, root := range roots {
			if !slices.ContainsFunc(b.prog.Constraints(root.Decl), func(c constraint.Expr) bool { return c.String() == text }) {
				notices.Addf(b.prog.Fset.PositionFor(b.cause[text].Pos(), false), "%s is declared so only under the build constraint %q, which the generated files get too; "+
					"other builds will lack the functions of %s", b.cause[text].Name(), text, root.Decl.Name())
				break
			}
		}
	}
	return all
}
