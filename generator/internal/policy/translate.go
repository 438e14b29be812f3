package policy

import (
	"go/ast"
	"go/token"
	"maps"

	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
)

// translator turns the body of one Go function into an expression. The body has not been type-checked, since the
// package need not compile yet. Types follow from those of the parameters.
type translator struct {
	*builder
	source *load.Function
	// names has the parameters and local variables.
	names map[string]operand
}

const outsideSubset = "is outside the subset of Go that the manual lists"

// fail ends the translation.
func (t *translator) fail(node ast.Node, why string) { panic(&untranslatable{node, why}) }

func (t *translator) function(result func(*translator, ast.Expr) expr) (translation expr, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *untranslatable:
			translation, err = null, r
		default:
			panic(r)
		}
	}()
	if t.source.Decl.Body == nil {
		t.fail(t.source.Decl.Name, "has no body")
	}
	return t.statements(t.source.Decl.Body.List, result, func() expr {
		t.fail(t.source.Decl.Name, "may end without a return")
		return null
	}), nil
}

// statements gives what a block returns. rest does so for what follows the block.
func (t *translator) statements(list []ast.Stmt, result func(*translator, ast.Expr) expr, rest func() expr) expr {
	if len(list) == 0 {
		return rest()
	}
	next := func() expr { return t.statements(list[1:], result, rest) }
	switch statement := list[0].(type) {
	case *ast.ReturnStmt:
		if len(statement.Results) == 1 {
			return result(t, statement.Results[0])
		}
	case *ast.BlockStmt:
		return t.statements(statement.List, result, next)
	case *ast.AssignStmt:
		return t.declaring(statement).statements(list[1:], result, rest)
	case *ast.IfStmt:
		inner := t
		if statement.Init != nil {
			inner = t.declaring(statement.Init)
		}
		var otherwise []ast.Stmt
		if statement.Else != nil {
			otherwise = []ast.Stmt{statement.Else}
		}
		return ifElse(inner.scalar(statement.Cond).expr, inner.statements(statement.Body.List, result, next), inner.statements(otherwise, result, next))
	}
	t.fail(list[0], outsideSubset)
	return null
}

// declaring returns the translator for what follows a short variable declaration. Nothing can assign to the variables again.
func (t *translator) declaring(statement ast.Stmt) *translator {
	assign, ok := statement.(*ast.AssignStmt)
	if !ok || assign.Tok != token.DEFINE || len(assign.Lhs) != len(assign.Rhs) {
		t.fail(statement, outsideSubset)
	}
	inner := &translator{builder: t.builder, source: t.source, names: maps.Clone(t.names)}
	for i, target := range assign.Lhs {
		name, ok := target.(*ast.Ident)
		if !ok {
			t.fail(statement, outsideSubset)
		}
		inner.names[name.Name] = t.operand(assign.Rhs[i])
	}
	return inner
}
