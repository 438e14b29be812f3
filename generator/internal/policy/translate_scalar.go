package policy

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strconv"

	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// scalar is a bool, number or string. known is its value if it is a constant.
type scalar struct {
	expr
	info  types.BasicInfo
	known constant.Value
}

func (t *translator) constant(e ast.Expr, c constant.Value) scalar {
	switch whole, fits := constant.Int64Val(constant.ToInt(c)); {
	case c.Kind() == constant.Bool:
		return scalar{truth(constant.BoolVal(c)), types.IsBoolean, c}
	case c.Kind() == constant.String:
		return scalar{text(constant.StringVal(c)), types.IsString, c}
	case fits && c.Kind() == constant.Int:
		return scalar{numeral(strconv.FormatInt(whole, 10)), types.IsInteger, c}
	case c.Kind() == constant.Int || c.Kind() == constant.Float:
		return t.asFloat(e, scalar{known: c})
	}
	t.fail(e, outsideSubset)
	return scalar{}
}

func (t *translator) asFloat(e ast.Expr, s scalar) scalar {
	if s.known == nil {
		return scalar{expr: atom("double($)", s.expr), info: types.IsFloat}
	}
	f, _ := constant.Float64Val(s.known)
	source := strconv.FormatFloat(f, 'g', -1, 64)
	if _, err := strconv.Atoi(source); err == nil {
		source += ".0"
	} else if math.IsInf(f, 0) {
		t.fail(e, "is too large")
	}
	return scalar{numeral(source), types.IsFloat, s.known}
}

func (t *translator) scalar(e ast.Expr) scalar {
	x := t.operand(e)
	switch {
	case x.shape == nil:
		return x.scalar
	case x.shape.Kind != shapes.Scalar && x.shape.Kind != shapes.Float:
		t.fail(e, "is no bool, number or string")
	}
	return scalar{expr: t.leaf(x.shape, x.json), info: x.shape.BasicInfo()}
}

func (t *translator) unary(e *ast.UnaryExpr) scalar {
	switch x := t.scalar(e.X); {
	case e.Op == token.NOT:
		return scalar{expr: not(x.expr), info: types.IsBoolean}
	case e.Op == token.ADD:
		return x
	case e.Op == token.SUB && x.known != nil && x.info&types.IsNumeric != 0:
		return t.constant(e, constant.UnaryOp(e.Op, x.known, 0))
	case e.Op == token.SUB && x.info&types.IsUnsigned == 0:
		return scalar{expr: expr{text: "-" + x.within(atomic).text, loose: unary}, info: x.info}
	}
	t.fail(e, outsideSubset)
	return scalar{}
}

func (t *translator) binary(e *ast.BinaryExpr) scalar {
	boolean := func(answer expr) scalar { return scalar{expr: answer, info: types.IsBoolean} }
	switch e.Op {
	case token.EQL:
		return boolean(t.equal(e.X, e.Y))
	case token.NEQ:
		return boolean(not(t.equal(e.X, e.Y)))
	case token.LAND:
		return boolean(and(t.scalar(e.X).expr, t.scalar(e.Y).expr))
	case token.LOR:
		return boolean(or(t.scalar(e.X).expr, t.scalar(e.Y).expr))
	}
	x, y := t.scalar(e.X), t.scalar(e.Y)
	if shift, small := constant.Uint64Val(constant.ToInt(orUnknown(y.known))); e.Op == token.SHL && small && shift < 64 && orUnknown(x.known).Kind() == constant.Int {
		return t.constant(e, constant.Shift(x.known, e.Op, uint(shift)))
	}
	x, y = t.alike(e, x, y)
	p, known := precedences[e.Op.String()]
	if !known || e.Op == token.SUB && (x.info|y.info)&types.IsUnsigned != 0 { // Go would wrap round
		t.fail(e, outsideSubset)
	}
	if p == relation {
		return boolean(op(x.expr, e.Op.String(), y.expr))
	}
	return scalar{expr: op(x.expr, e.Op.String(), y.expr), info: x.info | y.info}
}

func orUnknown(c constant.Value) constant.Value {
	if c == nil {
		return constant.MakeUnknown()
	}
	return c
}

// alike gives a constant the type of the other operand. CEL mixes no integers with floats.
func (t *translator) alike(e ast.Expr, x, y scalar) (scalar, scalar) {
	switch xFloat, yFloat := x.info&types.IsFloat != 0, y.info&types.IsFloat != 0; {
	case xFloat == yFloat:
	case xFloat && x.known != nil && y.known == nil && constant.ToInt(x.known).Kind() == constant.Int:
		x = t.constant(e, constant.ToInt(x.known))
	case xFloat:
		y = t.asFloat(e, y)
	default:
		y, x = t.alike(e, y, x)
	}
	return x, y
}

// convert translates a conversion. CEL has 64 bits throughout, so nothing wraps round.
func (t *translator) convert(e *ast.CallExpr, name string) (converted scalar, ok bool) {
	if !slices.Contains([]string{"string", "int", "int32", "int64", "float64"}, name) {
		return scalar{}, false
	}
	switch x := t.scalar(e.Args[0]); {
	case name == "string":
		return x, x.info&types.IsString != 0
	case name == "float64":
		return t.asFloat(e, x), true
	case x.info&types.IsFloat != 0:
		return scalar{expr: atom("int($)", x.expr), info: types.IsInteger}, true
	default:
		return scalar{expr: x.expr, info: types.IsInteger, known: x.known}, true
	}
}
