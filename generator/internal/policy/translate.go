package policy

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"

	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
)

// translator turns the body of a Go function into an expression. The body has not been type-checked, since the
// package need not compile yet. Types follow from those of the parameters.
//
// A translator stands at one point of the body, and is copied for what follows a declaration or an assignment.
type translator struct {
	*builder
	*progress
	source *load.Function
	// calls are those that lead here, outermost first.
	calls []frame
	// names has the variables in scope, and values what each of them holds at this point.
	names  map[string]*local
	values map[*local]*operand
	// returned gives the result for a return statement. broke and continued give it for what follows a break or a continue.
	returned         func(t *translator, statement *ast.ReturnStmt) expr
	broke, continued next
}

// progress is shared by all translators of one marker's function.
type progress struct{ openLoops, statements int }

// statementsAtMost ends a function whose branches multiply. What follows a branch is translated for each of them.
const statementsAtMost = 20_000

// local is a parameter or variable of a function.
type local struct {
	owner *function
	typ   types.Type
}

// next gives the result of the rest of the function, for the values that a translator has.
type next func(from *translator) expr

const outsideSubset = "is outside the subset of Go that the manual lists"

// fail ends the translation. Within a library, it is the user's call that is at fault.
func (t *translator) fail(node ast.Node, why string) {
	for _, f := range t.calls[min(1, len(t.calls)):] {
		if f.fn.source.Library() && t.source.Library() {
			node, why = f.site, outsideSubset
			break
		}
	}
	panic(&untranslatable{node, why})
}

// translate gives the result of a function for some arguments.
func (b *builder) translate(source *load.Function, args []operand, result func(*translator, ast.Expr) expr) (translation expr, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *untranslatable:
			translation, err = null, r
		default:
			panic(r)
		}
	}()
	t := &translator{builder: b, progress: &progress{}, source: source}
	return t.enterFunction(source.Decl.Name, declared(source), args).returning(0, result), nil
}

// statementsOf gives what a block returns. rest does so for what follows the block.
func (t *translator) statementsOf(list []ast.Stmt, rest next) expr {
	if len(list) == 0 {
		return rest(t)
	}
	if t.statements++; t.statements > statementsAtMost {
		t.fail(t.calls[0].site, "has too many branches")
	}
	following := func(from *translator) expr { return t.with(from.values).statementsOf(list[1:], rest) }
	switch statement := list[0].(type) {
	case *ast.ReturnStmt:
		return t.returned(t, statement)
	case *ast.BlockStmt:
		return t.statementsOf(statement.List, following)
	case *ast.AssignStmt, *ast.DeclStmt:
		return t.after(statement).statementsOf(list[1:], rest)
	case *ast.IfStmt:
		inner, otherwise := t.after(statement.Init), []ast.Stmt(nil)
		if statement.Else != nil {
			otherwise = []ast.Stmt{statement.Else}
		}
		return branch(inner.scalar(statement.Cond).expr,
			func() expr { return inner.statementsOf(statement.Body.List, following) },
			func() expr { return inner.statementsOf(otherwise, following) })
	case *ast.SwitchStmt:
		inner := *t.after(statement.Init)
		inner.broke = following
		return inner.cases(statement.Tag, statement.Body.List, nil, following)
	case *ast.RangeStmt:
		return t.rangeLoop(statement, following)
	case *ast.ForStmt:
		if counting := asRange(statement); counting != nil {
			return t.rangeLoop(counting, following)
		}
	case *ast.BranchStmt:
		if exit := map[token.Token]next{token.BREAK: t.broke, token.CONTINUE: t.continued}[statement.Tok]; exit != nil && statement.Label == nil {
			return exit(t)
		}
	}
	t.fail(list[0], outsideSubset)
	return null
}

// branch leaves a way untranslated that is never taken, since it may follow a pointer that is nil.
func branch(cond expr, then, otherwise func() expr) expr {
	switch cond {
	case yes:
		return then()
	case no:
		return otherwise()
	}
	return ifElse(cond, then(), otherwise())
}

// cases translates the clauses of a switch. fallback is the body of a default that has been passed.
func (t *translator) cases(tag ast.Expr, clauses, fallback []ast.Stmt, rest next) expr {
	if len(clauses) == 0 {
		return t.statementsOf(fallback, rest)
	}
	clause := clauses[0].(*ast.CaseClause)
	if clause.List == nil {
		return t.cases(tag, clauses[1:], clause.Body, rest)
	}
	var tests []expr
	for _, e := range clause.List {
		if tag == nil {
			tests = append(tests, t.scalar(e).expr)
		} else {
			tests = append(tests, t.equal(tag, e))
		}
	}
	return branch(or(tests...), func() expr { return t.statementsOf(clause.Body, rest) }, func() expr { return t.cases(tag, clauses[1:], fallback, rest) })
}

func (t *translator) with(values map[*local]*operand) *translator {
	inner := *t
	inner.values = values
	return &inner
}

// declaring returns the translator for what follows the declaration of a variable. typ is nil unless it is a known scalar.
func (t *translator) declaring(name string, typ types.Type, x operand) *translator {
	inner, variable := t.with(map[*local]*operand{}), &local{t.frame().fn, typ}
	inner.names = map[string]*local{}
	maps.Copy(inner.names, t.names)
	maps.Copy(inner.values, t.values)
	inner.names[name], inner.values[variable] = variable, &x
	return inner
}

// after returns the translator for what follows a declaration or an assignment, or no statement.
func (t *translator) after(statement ast.Stmt) *translator {
	switch statement := statement.(type) {
	case nil:
		return t
	case *ast.AssignStmt:
		return t.assigning(statement)
	case *ast.DeclStmt:
		inner := t
		for _, spec := range statement.Decl.(*ast.GenDecl).Specs {
			inner = inner.specifying(spec)
		}
		return inner
	}
	t.fail(statement, outsideSubset)
	return t
}

// specifying declares the variables or constants of one line.
func (t *translator) specifying(spec ast.Spec) *translator {
	declared, ok := spec.(*ast.ValueSpec)
	if !ok {
		t.fail(spec, outsideSubset)
	}
	inner, typ := t, t.source.Scalar(declared.Type)
	_, isPointer := declared.Type.(*ast.StarExpr)
	for i, name := range declared.Names {
		x := nilOperand
		switch {
		case len(declared.Values) == len(declared.Names):
			x = t.as(name, t.operand(declared.Values[i]), typ)
		case declared.Values == nil && typ != nil:
			x = t.as(name, operand{scalar: t.constant(name, zeroOf(typ))}, typ)
		case declared.Values != nil || !isPointer:
			t.fail(spec, outsideSubset)
		}
		inner = inner.declaring(name.Name, typ, x)
	}
	return inner
}

func zeroOf(typ types.Type) constant.Value {
	switch info := typ.Underlying().(*types.Basic).Info(); {
	case info&types.IsBoolean != 0:
		return constant.MakeBool(false)
	case info&types.IsString != 0:
		return constant.MakeString("")
	}
	return constant.MakeInt64(0)
}

// assigning takes := and = for the function's own variables. Nothing else can be written to.
func (t *translator) assigning(statement *ast.AssignStmt) *translator {
	inner := t
	for i, target := range statement.Lhs {
		name, ok := target.(*ast.Ident)
		if !ok || statement.Tok != token.DEFINE && statement.Tok != token.ASSIGN {
			t.fail(statement, outsideSubset)
		}
		if name.Name == "_" {
			continue
		}
		switch x, variable := t.assigned(statement, i), t.names[name.Name]; {
		case statement.Tok == token.DEFINE:
			inner = inner.declaring(name.Name, x.scalarType(), x)
		case variable == nil || variable.owner != t.frame().fn:
			t.fail(statement, "writes to a variable that is not its function's own")
		default:
			x = t.as(name, x, variable.typ)
			inner = inner.with(maps.Clone(inner.values))
			inner.values[variable] = &x
		}
	}
	return inner
}

// assigned returns what an assignment gives to its variable at i.
func (t *translator) assigned(statement *ast.AssignStmt, i int) operand {
	if len(statement.Lhs) == len(statement.Rhs) {
		return t.operand(statement.Rhs[i])
	}
	switch e := ast.Unparen(statement.Rhs[0]).(type) {
	case *ast.IndexExpr:
		if i == 0 {
			return t.index(e)
		}
		return boolOperand(atom("$.hasValue()", t.index(e).json.expr))
	case *ast.CallExpr:
		if body := t.inlined(e); body != nil {
			return body.result(i)
		}
	}
	t.fail(statement.Rhs[0], outsideSubset)
	return operand{}
}

// scalarType is the type of a variable that starts out with the operand, as far as it matters for a constant that follows.
func (x operand) scalarType() types.Type {
	switch {
	case x.shape != nil && x.shape.BasicInfo() != 0:
		return x.shape.Type
	case x.scalar.typ == nil && x.scalar.info&types.IsFloat != 0:
		return types.Typ[types.Float64]
	}
	return x.scalar.typ
}
