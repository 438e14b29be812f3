package policy

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// CEL has no functions of the user's, so a call is replaced by the body. That serves a library's helpers too.

// function is a declared function or method, or a literal with the variables that it sees.
type function struct {
	signature *ast.FuncType
	receiver  *ast.FieldList
	body      *ast.BlockStmt
	source    *load.Function
	names     map[string]*local
	values    map[*local]*operand
}

func declared(f *load.Function) *function {
	return &function{signature: f.Decl.Type, receiver: f.Decl.Recv, body: f.Decl.Body, source: f}
}

// frame is a call that is being translated.
type frame struct {
	site ast.Expr
	fn   *function
}

func (t *translator) frame() frame { return t.calls[len(t.calls)-1] }

// parameter is one, or a result. Its name may be empty.
type parameter struct {
	name string
	typ  ast.Expr
}

func parameters(lists ...*ast.FieldList) (all []parameter) {
	for _, list := range slices.DeleteFunc(lists, func(list *ast.FieldList) bool { return list == nil }) {
		for _, field := range list.List {
			if field.Names == nil {
				all = append(all, parameter{"", field.Type})
			}
			for _, name := range field.Names {
				all = append(all, parameter{name.Name, field.Type})
			}
		}
	}
	return all
}

// callee returns a function's import path and name, joined by a dot. A builtin or a type has only a name.
func (t *translator) callee(e *ast.CallExpr) string {
	fun := uninstantiated(e.Fun)
	if id, ok := fun.(*ast.Ident); ok && !t.source.Declares(id.Name) && t.names[id.Name] == nil {
		return id.Name
	}
	path, name := t.imported(fun)
	return path + "." + name
}

func uninstantiated(fun ast.Expr) ast.Expr {
	switch instance := ast.Unparen(fun).(type) {
	case *ast.IndexExpr:
		return instance.X
	case *ast.IndexListExpr:
		return instance.X
	}
	return ast.Unparen(fun)
}

func (t *translator) callExpr(e *ast.CallExpr) operand {
	if x, ok := t.builtin(e); ok {
		return x
	}
	if typ := t.source.Scalar(e.Fun); typ != nil && len(e.Args) == 1 && t.names[types.ExprString(e.Fun)] == nil {
		return t.convert(e, typ)
	}
	if body := t.inlined(e); body != nil {
		return body.result(0)
	}
	t.fail(e, outsideSubset)
	return operand{}
}

// inlined returns the translator for the body of the function that is called, or nil if its source is not the way.
func (t *translator) inlined(e *ast.CallExpr) *translator {
	var fn *function
	var args []operand
	fun := uninstantiated(e.Fun)
	selector, isSelector := fun.(*ast.SelectorExpr)
	switch path, name := t.imported(fun); {
	case path+"."+name == ptrPackage+".Deref":
	case path != "":
		fn = t.find(path, "", name)
	case isSelector:
		fn, args = t.method(selector)
	default:
		fn = t.functionValue(fun)
	}
	if fn == nil {
		return nil
	}
	params := parameters(fn.signature.Params)
	for i, param := range params {
		switch variadic, isVariadic := param.typ.(*ast.Ellipsis); {
		case isVariadic && !e.Ellipsis.IsValid() && i == len(e.Args):
			args = append(args, nilOperand)
		case isVariadic && !e.Ellipsis.IsValid() && i < len(e.Args):
			args = append(args, t.listOf(e, fn.source.Scalar(variadic.Elt), e.Args[i:]))
		case i < len(e.Args):
			args = append(args, t.operand(e.Args[i]))
		}
	}
	return t.enterFunction(e, fn, args)
}

func (t *translator) find(path, receiver, name string) *function {
	if found := t.source.Find(path, receiver, name); found != nil {
		return declared(found)
	}
	return nil
}

// functionValue returns the function that a name or a literal stands for, or nil.
func (t *translator) functionValue(e ast.Expr) *function {
	switch e := ast.Unparen(e).(type) {
	case *ast.FuncLit, *ast.CallExpr:
		return t.operand(e).fn
	case *ast.Ident:
		if variable := t.names[e.Name]; variable != nil {
			return t.values[variable].fn
		}
		return t.find("", "", e.Name)
	}
	if path, name := t.imported(e); path != "" {
		return t.find(path, "", name)
	}
	return nil
}

// method finds one of an operand's type, or else of the nearest struct that is embedded in it, and gives its receiver.
func (t *translator) method(e *ast.SelectorExpr) (*function, []operand) {
	x := t.operand(e.X)
	type candidate struct {
		typ types.Type
		way []string
	}
	queue, seen := []candidate{{typ: x.scalar.typ}}, map[types.Type]bool{nil: true}
	if x.shape != nil {
		queue[0].typ = x.shape.Type
	}
	for ; len(queue) > 0; queue = queue[1:] {
		typ := types.Unalias(queue[0].typ)
		if pointer, ok := typ.(*types.Pointer); ok {
			typ = types.Unalias(pointer.Elem())
		}
		if seen[typ] {
			continue
		}
		seen[typ] = true
		if named, ok := typ.(*types.Named); ok && named.Obj().Pkg() != nil {
			if fn := t.find(named.Obj().Pkg().Path(), named.Obj().Name(), e.Sel.Name); fn != nil {
				for _, name := range queue[0].way {
					x = t.member(e, x, name)
				}
				return fn, []operand{t.asReceiver(e, x, fn)}
			}
		}
		if holder, ok := typ.Underlying().(*types.Struct); ok {
			for field := range holder.Fields() {
				if field.Embedded() {
					queue = append(queue, candidate{field.Type(), append(slices.Clip(queue[0].way), field.Name())})
				}
			}
		}
	}
	return nil, nil
}

// asReceiver takes an operand's address, or follows it, as Go does for a method.
func (t *translator) asReceiver(e ast.Expr, x operand, fn *function) operand {
	_, byPointer := ast.Unparen(fn.receiver.List[0].Type).(*ast.StarExpr)
	switch isPointer := x.shape != nil && x.shape.Kind == shapes.Pointer; {
	case byPointer && x.shape == nil:
		t.fail(e, outsideSubset)
	case byPointer && !isPointer:
		return t.address(e, x)
	case !byPointer && isPointer:
		x.shape, x.taken = x.shape.Elem, false
	}
	return x
}

// enterFunction returns the translator for the body of a function.
func (t *translator) enterFunction(site ast.Expr, fn *function, args []operand) *translator {
	params := parameters(fn.receiver, fn.signature.Params)
	switch {
	case fn.body == nil:
		t.fail(site, "has no body")
	case len(params) != len(args):
		t.fail(site, outsideSubset)
	case slices.ContainsFunc(t.calls, func(f frame) bool { return f.fn.body == fn.body }):
		t.fail(site, "is recursive")
	}
	body := &translator{builder: t.builder, progress: t.progress, source: fn.source, names: fn.names, values: map[*local]*operand{}}
	maps.Copy(body.values, fn.values) // the function that made the literal may have returned
	maps.Copy(body.values, t.values)
	body.calls = append(slices.Clip(t.calls), frame{site, fn})
	for i, param := range params {
		typ := fn.source.Scalar(param.typ)
		body = body.declaring(param.name, typ, t.as(site, args[i], typ))
	}
	return body
}

// returning gives the result at i of the function whose body t stands before. as translates what a statement returns.
func (t *translator) returning(i int, as func(*translator, ast.Expr) expr) expr {
	call, body := t.frame(), *t
	body.returned = func(t *translator, statement *ast.ReturnStmt) expr {
		if len(statement.Results) != call.fn.signature.Results.NumFields() || i >= len(statement.Results) {
			t.fail(statement, "does not spell out its results")
		}
		return as(t, statement.Results[i])
	}
	result := body.statementsOf(call.fn.body.List, func(*translator) expr {
		t.fail(call.site, "may end without a return")
		return null
	})
	if length(result.text) > expressionAtMost {
		t.fail(call.site, "is too long with all that it calls")
	}
	return result
}

// result is returning for a caller, which does not know the type. A scalar's is declared, and any other is that of an
// operand which the function returns.
func (t *translator) result(i int) operand {
	call := t.frame()
	results := parameters(call.fn.signature.Results)
	if i >= len(results) {
		t.fail(call.site, outsideSubset)
	}
	typ := t.source.Scalar(results[i].typ)
	if list := call.fn.body.List; len(list) == 1 {
		if only, ok := list[0].(*ast.ReturnStmt); ok && len(only.Results) == len(results) {
			x := t.as(call.site, t.operand(only.Results[i]), typ)
			if length(x.scalar.text)+length(x.json.text) > expressionAtMost {
				t.fail(call.site, "is too long with all that it calls")
			}
			return x
		}
	}
	if typ != nil {
		result := t.returning(i, func(t *translator, e ast.Expr) expr { return t.asScalar(e, t.as(e, t.operand(e), typ)).expr })
		return t.as(call.site, operand{scalar: scalar{expr: result}}, typ)
	}
	var shape *shapes.Shape
	t.returning(i, func(t *translator, e ast.Expr) expr {
		if shape == nil && !isComposite(e) && !isComposite(t.pointee(e)) && !t.makesLeaf(e) {
			shape = t.operand(e).shape
		}
		return null
	})
	if shape == nil {
		t.fail(call.site, "returns nothing that is read from the object")
	}
	json := t.returning(i, func(t *translator, e ast.Expr) expr { return dyn(t.json(e, shape)) })
	return operand{shape: shape, json: value{expr: json.asUntyped(), nullable: true, anyNull: true}}
}
