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

// scalar is a bool, number or string. known is its value if it is a constant, and typ its type where the source spells that.
type scalar struct {
	expr
	info  types.BasicInfo
	known constant.Value
	typ   types.Type
}

func (t *translator) constant(e ast.Expr, c constant.Value) scalar {
	switch whole, fits := constant.Int64Val(constant.ToInt(c)); {
	case c.Kind() == constant.Bool:
		return scalar{expr: truth(constant.BoolVal(c)), info: types.IsBoolean, known: c}
	case c.Kind() == constant.String:
		return scalar{expr: text(constant.StringVal(c)), info: types.IsString, known: c}
	case fits && c.Kind() == constant.Int:
		return scalar{expr: numeral(strconv.FormatInt(whole, 10)), info: types.IsInteger, known: c}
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
	return scalar{expr: numeral(source), info: types.IsFloat, known: s.known}
}

func (t *translator) scalar(e ast.Expr) scalar { return t.asScalar(e, t.operand(e)) }

func (t *translator) asScalar(e ast.Expr, x operand) scalar {
	switch {
	case x.shape == nil && x.fn == nil && !x.isNil():
		return x.scalar
	case x.shape == nil || x.shape.Kind != shapes.Scalar && x.shape.Kind != shapes.Float:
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
	case token.LAND, token.LOR:
		switch x := t.scalar(e.X).expr; {
		case x == truth(e.Op == token.LOR): // the rest may follow a pointer that is nil
			return boolean(x)
		case e.Op == token.LAND:
			return boolean(and(x, t.scalar(e.Y).expr))
		default:
			return boolean(or(x, t.scalar(e.Y).expr))
		}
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

// as gives a computed scalar the type that its variable, parameter or result is declared with, if that is one.
func (t *translator) as(e ast.Expr, x operand, typ types.Type) operand {
	if typ == nil || x.shape != nil {
		return x
	}
	s, info := t.asScalar(e, x), typ.Underlying().(*types.Basic).Info()
	if s.known != nil && info&types.IsFloat != 0 {
		s = t.asFloat(e, s)
	} else if s.known != nil && info&types.IsInteger != 0 {
		s = t.constant(e, constant.ToInt(s.known))
	}
	s.info, s.typ = info, typ
	return operand{scalar: s}
}

// convert translates a conversion. CEL has 64 bits throughout, so nothing wraps round.
func (t *translator) convert(e *ast.CallExpr, typ types.Type) operand {
	x, to := t.scalar(e.Args[0]), typ.Underlying().(*types.Basic)
	switch kind := to.Kind(); {
	case kind == types.String && x.info&types.IsString == 0:
		t.fail(e, outsideSubset)
	case kind == types.String, kind == types.Bool, x.known != nil && kind != types.Float32:
	case kind == types.Float64:
		x = t.asFloat(e, x)
	case !slices.Contains([]types.BasicKind{types.Int, types.Int32, types.Int64}, kind):
		t.fail(e, outsideSubset)
	case x.info&types.IsFloat != 0:
		x.expr = atom("int($)", x.expr)
	}
	return t.as(e, operand{scalar: x}, typ)
}
