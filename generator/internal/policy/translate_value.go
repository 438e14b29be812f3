package policy

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// This file is for expressions whose type is known from elsewhere: the other side of a comparison, or a default's field.

func (t *translator) isNil(e ast.Expr) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return ok && id.Name == "nil"
}

func isComposite(e ast.Expr) bool {
	_, ok := ast.Unparen(e).(*ast.CompositeLit)
	return ok
}

// equal is Go's ==.
func (t *translator) equal(a, b ast.Expr) expr {
	if t.isNil(a) || isComposite(a) {
		a, b = b, a
	}
	x := t.operand(a)
	switch {
	case t.isNil(b):
		return not(t.notNil(a, x))
	case x.shape == nil || x.shape.Kind == shapes.Scalar || x.shape.Kind == shapes.Float:
		left, right := t.alike(a, t.scalar(a), t.scalar(b))
		return op(left.expr, "==", right.expr)
	}
	return t.same(a, x.shape, x.json, t.value(b, x.shape))
}

// same compares two values field by field.
func (t *translator) same(e ast.Expr, shape *shapes.Shape, a, b value) expr {
	var tests []expr
	switch shape.Kind {
	case shapes.Scalar, shapes.Float, shapes.Duration, shapes.IntOrString:
		return op(t.leaf(shape, a), "==", t.leaf(shape, b))
	case shapes.Struct:
		t.checkPlain(shape)
		for _, m := range shape.Members {
			tests = append(tests, t.same(e, m.Shape, t.field(a, shape, m), t.field(b, shape, m)))
		}
	case shapes.Array:
		for i, item := range arrayItems(shape, b) {
			tests = append(tests, t.same(e, shape.Elem, arrayItems(shape, a)[i], item))
		}
	default:
		t.fail(e, "is compared by more than its JSON, as a pointer is by its address")
	}
	return and(tests...)
}

// value translates an expression of a known shape.
func (t *translator) value(e ast.Expr, shape *shapes.Shape) value {
	literal, ok := ast.Unparen(e).(*ast.CompositeLit)
	if !ok || shape.Kind != shapes.Struct {
		if t.isNil(e) || ok || t.pointee(e) != nil {
			return value{expr: t.json(e, shape), nullable: t.isNil(e), anyNull: true}
		}
		if t.makesLeaf(e) {
			return value{expr: t.json(e, shape)}
		}
		if x := t.operand(e); x.shape != nil && !x.taken {
			return x.json
		}
		return value{expr: t.json(e, shape)}
	}
	t.checkPlain(shape)
	members := map[string]value{}
	for i, element := range literal.Elts {
		if keyed, ok := element.(*ast.KeyValueExpr); ok {
			element = keyed.Value
			i = slices.IndexFunc(shape.Members, func(m *shapes.Member) bool { return m.Var.Name() == types.ExprString(keyed.Key) })
		} else if shape.Hidden {
			i = -1
		}
		if i < 0 || i >= len(shape.Members) || shape.Members[i].JSON == "" && !isComposite(element) {
			t.fail(element, "is for no field of its own that is sent to the server")
		}
		if m := shape.Members[i]; m.JSON == "" {
			maps.Copy(members, t.value(element, m.Shape).members)
		} else {
			members[m.JSON] = t.value(element, m.Shape)
		}
	}
	var written []expr
	for _, name := range slices.Sorted(maps.Keys(members)) {
		written = append(written, member(name, members[name].or(null)))
	}
	return value{expr: mapOf(written...), members: members, anyNull: true}
}

// pointee returns x of &x, new(x) and ptr.To(x), or nil.
func (t *translator) pointee(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return e.X
		}
	case *ast.CallExpr:
		if callee := t.callee(e); len(e.Args) == 1 && (callee == "new" || callee == ptrPackage+".To") {
			return e.Args[0]
		}
	}
	return nil
}

// json gives what would be sent for an expression of a known shape.
func (t *translator) json(e ast.Expr, shape *shapes.Shape) expr {
	switch literal, isLiteral := ast.Unparen(e).(*ast.CompositeLit); {
	case t.isNil(e):
		return null
	case shape.Kind == shapes.Pointer && t.pointee(e) != nil:
		return t.json(t.pointee(e), shape.Elem)
	case isLiteral:
		return t.composite(literal, shape.Target())
	}
	if call, ok := ast.Unparen(e).(*ast.CallExpr); t.makesLeaf(e) {
		return t.scalar(call.Args[0]).expr
	} else if ok && shape.Kind != shapes.Scalar { // the function may return a literal, whose shape is known only here
		if body := t.inlined(call); body != nil {
			return body.returning(0, func(t *translator, result ast.Expr) expr { return dyn(t.json(result, shape)) })
		}
	}
	return t.asJSON(e, t.operand(e), shape)
}

// leafMakers are the functions whose argument is the JSON of their result.
var leafMakers = []string{
	"k8s.io/apimachinery/pkg/api/resource.MustParse",
	"k8s.io/apimachinery/pkg/util/intstr.FromInt32", "k8s.io/apimachinery/pkg/util/intstr.FromString",
}

func (t *translator) makesLeaf(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	return ok && len(call.Args) == 1 && slices.Contains(leafMakers, t.callee(call))
}

// asJSON gives an operand's JSON, which is null only where Go has nil.
func (t *translator) asJSON(e ast.Expr, x operand, shape *shapes.Shape) expr {
	switch {
	case x.shape == nil && shape.Kind == shapes.Scalar && x.scalar.known != nil && x.scalar.info&types.IsFloat != 0:
		return t.constant(e, constant.ToInt(x.scalar.known)).expr
	case x.isNil():
		return null
	case x.shape == nil:
		return t.asScalar(e, x).expr
	}
	switch x.shape.Kind {
	case shapes.Scalar, shapes.Float, shapes.IntOrString:
		return t.leaf(x.shape, x.json)
	case shapes.Quantity:
		return x.json.or(number(0))
	case shapes.Duration:
		return x.json.or(text("0s"))
	case shapes.Struct:
		return x.json.or(noEntries)
	}
	return x.json.or(null)
}

func (t *translator) composite(literal *ast.CompositeLit, shape *shapes.Shape) expr {
	var items []expr
	for _, element := range literal.Elts {
		keyed, isKeyed := element.(*ast.KeyValueExpr)
		switch {
		case shape.Kind == shapes.Struct:
		case shape.Kind == shapes.Duration && isKeyed:
			return concat(atom("string($)", t.scalar(keyed.Value).expr), text("ns"))
		case shape.Kind == shapes.Map && isKeyed:
			items = append(items, atom("string($): $", t.scalar(keyed.Key).expr, dyn(t.json(keyed.Value, shape.Elem))))
		case (shape.Kind == shapes.Slice || shape.Kind == shapes.Array) && !isKeyed:
			items = append(items, dyn(t.json(element, shape.Elem)))
		default:
			t.fail(literal, outsideSubset)
		}
	}
	switch shape.Kind {
	case shapes.Struct:
		return t.value(literal, shape).expr
	case shapes.Map:
		return mapOf(items...)
	case shapes.Slice, shapes.Array:
		return listOf(items...)
	}
	return t.asJSON(literal, operand{shape: shape, json: absent}, shape)
}
