package policy

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// This file has the calls that are not translated from their source: those of the standard library, and the methods of
// types with a JSON form of their own. Each gives exactly what Go does.

const ptrPackage = "k8s.io/utils/ptr"

func boolOperand(e expr) operand { return operand{scalar: scalar{expr: e, info: types.IsBoolean}} }

func intOperand(e expr) operand { return operand{scalar: scalar{expr: e, info: types.IsInteger}} }

func stringOperand(e expr) operand { return operand{scalar: scalar{expr: e, info: types.IsString}} }

// builtin translates a call, if it is one of them.
func (t *translator) builtin(e *ast.CallExpr) (x operand, ok bool) {
	switch callee, args := t.callee(e), e.Args; {
	case callee == "len" && len(args) == 1:
		return intOperand(t.length(args[0])), true
	case (callee == "min" || callee == "max") && len(args) == 2:
		a, b := t.alike(e, t.scalar(args[0]), t.scalar(args[1]))
		return operand{scalar: scalar{expr: ifElse(op(a.expr, map[string]string{"min": "<", "max": ">"}[callee], b.expr), a.expr, b.expr), info: a.info | b.info}}, true
	case callee == ptrPackage+".Deref" && len(args) == 2:
		return t.deref(args[0], args[1]), true
	case callee == "slices.Contains" && len(args) == 2:
		return boolOperand(t.contains(args[0], args[1])), true
	case callee == "slices.ContainsFunc" && len(args) == 2:
		return boolOperand(t.search(e, "exists")), true
	case callee == "slices.IndexFunc" && len(args) == 2:
		return intOperand(atom("$.indexOf(true)", t.search(e, "map"))), true
	case (callee == "slices.Equal" || callee == "maps.Equal") && len(args) == 2:
		a, b, none := t.operand(args[0]), t.operand(args[1]), map[string]expr{"slices.Equal": noItems, "maps.Equal": noEntries}[callee]
		if a.shape == nil || b.shape == nil || a.shape.Elem == nil || !hasOneSpelling(a.shape.Elem) {
			t.fail(e, "compares more than bools, numbers or strings")
		}
		t.checkPlain(a.shape)
		return boolOperand(op(dyn(a.json.or(none)), "==", b.json.or(none))), true
	case strings.HasPrefix(callee, "strings."):
		return t.stringsCall(e, strings.TrimPrefix(callee, "strings."))
	case callee == ".":
		return t.leafMethod(e)
	}
	return x, false
}

func hasOneSpelling(shape *shapes.Shape) bool {
	return isVerbatim(&model.Slot{Node: &model.Node{Shape: shape}})
}

func (t *translator) deref(e, otherwise ast.Expr) operand {
	pointer, x := t.operand(e), t.target(e)
	if fallback := t.json(otherwise, x.shape); x.json.optional && !x.json.nullable && !x.inline {
		x.json = value{expr: x.json.or(fallback), anyNull: true, nullable: fallback == null}
	} else {
		x.json = value{expr: ifElse(t.notNil(e, pointer), dyn(x.json.or(null)), dyn(fallback)), anyNull: true, nullable: true}
	}
	return x
}

func (t *translator) length(e ast.Expr) expr {
	switch x := t.operand(e); {
	case x.isNil():
		return number(0)
	case x.shape == nil || x.shape.Kind == shapes.Scalar:
		return size(atom("bytes($)", t.asScalar(e, x).expr))
	case x.shape.Kind == shapes.Bytes:
		return op(op(size(atom("$.replace('=', '')", x.json.or(fine))), "*", number(3)), "/", number(4))
	case x.shape.Kind == shapes.Slice || x.shape.Kind == shapes.Map:
		return size(x.json.or(noItems))
	case x.shape.Kind == shapes.Array:
		return number(len(arrayItems(x.shape, x.json)))
	}
	t.fail(e, "has no length that the server could tell")
	return null
}

func (t *translator) contains(list, item ast.Expr) expr {
	if literal, ok := ast.Unparen(list).(*ast.CompositeLit); ok {
		var tests []expr
		for _, element := range literal.Elts {
			tests = append(tests, t.equal(item, element))
		}
		return or(tests...)
	}
	x := t.operand(list)
	switch {
	case x.isNil():
		return no
	case x.shape == nil || x.shape.Kind != shapes.Slice:
		t.fail(list, "is no list")
	case hasOneSpelling(x.shape.Elem):
		return op(t.json(item, x.shape.Elem), "in", x.json.or(noItems))
	}
	each, done := t.openLoop()
	defer done()
	return loop(x.json.or(noItems), "exists", each, t.same(list, x.shape.Elem, x.json.item(each, x.shape.Elem), t.value(item, x.shape.Elem)))
}

// search applies a macro to a call's list, with its function as the body.
func (t *translator) search(e *ast.CallExpr, macro string) expr {
	x, fn := t.operand(e.Args[0]), t.functionValue(e.Args[1])
	if fn == nil {
		t.fail(e.Args[1], outsideSubset)
	}
	each, done := t.openLoop()
	defer done()
	s := t.sequenceOf(e.Args[0], x, each, false)
	return loop(s.list, macro, each, t.asScalar(e, t.enterFunction(e, fn, []operand{s.item}).result(0)).expr)
}

// stringsCall leaves out ToLower and ToUpper, since CEL knows the case of ASCII letters only.
func (t *translator) stringsCall(e *ast.CallExpr, name string) (x operand, ok bool) {
	arity := map[string]int{
		"HasPrefix": 2, "HasSuffix": 2, "Contains": 2, "ContainsAny": 2, "ContainsRune": 2, "EqualFold": 2,
		"TrimSpace": 1, "TrimPrefix": 2, "TrimSuffix": 2, "ReplaceAll": 3,
	}
	if arity[name] == 0 || arity[name] != len(e.Args) {
		return x, false
	}
	first, last := t.scalar(e.Args[0]), t.scalar(e.Args[len(e.Args)-1])
	s, other := first.expr, last.expr
	switch name {
	case "HasPrefix":
		return boolOperand(atom("$.startsWith($)", s, other)), true
	case "HasSuffix":
		return boolOperand(atom("$.endsWith($)", s, other)), true
	case "Contains":
		return boolOperand(atom("$.contains($)", s, other)), true
	case "ContainsAny":
		each, done := t.openLoop()
		defer done()
		return boolOperand(loop(atom("$.split('')", other), "exists", each, atom("$.contains($)", s, each))), true
	case "ContainsRune":
		r, known := constant.Int64Val(constant.ToInt(orUnknown(last.known)))
		return boolOperand(atom("$.contains($)", s, text(string(rune(r))))), known
	case "EqualFold":
		return boolOperand(equalFold(first, last)), true
	case "TrimSpace":
		return stringOperand(atom("$.trim()", s)), true
	case "TrimPrefix":
		return stringOperand(ifElse(atom("$.startsWith($)", s, other), atom("$.substring($)", s, size(other)), s)), true
	case "TrimSuffix":
		return stringOperand(ifElse(atom("$.endsWith($)", s, other), atom("$.substring(0, $)", s, op(size(s), "-", size(other))), s)), true
	}
	return stringOperand(atom("$.replace($, $)", s, t.scalar(e.Args[1]).expr, other)), true
}

// equalFold makes a regular expression of one string, as those fold all of Unicode the way that Go does.
func equalFold(a, b scalar) expr {
	if a.known != nil {
		a, b = b, a
	}
	if b.known != nil && b.known.Kind() == constant.String {
		return atom("$.matches($)", a.expr, text("(?i)^"+regexp.QuoteMeta(constant.StringVal(b.known))+"$"))
	}
	quoted := atom("$.replace($, $)", b.expr, text(`\`), text(`\E\\\Q`))
	return atom("$.matches($)", a.expr, concat(text(`(?i)^\Q`), quoted, text(`\E$`)))
}

// leafMethod translates the methods that compare quantities and times.
func (t *translator) leafMethod(e *ast.CallExpr) (result operand, ok bool) {
	selector, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr)
	if !ok || !slices.Contains([]string{"IsZero", "Cmp", "Equal", "Before"}, selector.Sel.Name) {
		return result, false
	}
	x := t.operand(selector.X)
	if x.shape == nil {
		return result, false
	}
	shape, name := x.shape.Target(), selector.Sel.Name
	isTime := shape.Kind == shapes.Time || shape.Kind == shapes.MicroTime
	switch {
	case !isTime && shape.Kind != shapes.Quantity:
	case name == "IsZero":
		return boolOperand(op(t.leaf(shape, x.json), "==", t.leaf(shape, absent))), true
	case len(e.Args) != 1:
	case isTime && name != "Cmp":
		y := t.operand(e.Args[0])
		was, is := yes, t.notNil(e.Args[0], y)
		if x.shape.Kind == shapes.Pointer {
			was = t.notNil(selector.X, x)
		}
		if y.isNil() {
			y.json = absent
		}
		compared := and(was, is, op(t.leaf(shape, x.json), map[string]string{"Equal": "==", "Before": "<"}[name], t.leaf(shape, y.json)))
		return boolOperand(or(compared, and(truth(name == "Equal"), not(was), not(is)))), true
	case name == "Equal":
		return boolOperand(op(t.leaf(shape, x.json), "==", t.leaf(shape, t.value(e.Args[0], shape)))), true
	case name == "Cmp":
		return intOperand(atom("$.compareTo($)", t.leaf(shape, x.json), t.leaf(shape, t.value(e.Args[0], shape)))), true
	}
	return result, false
}
