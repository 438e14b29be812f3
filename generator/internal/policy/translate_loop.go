package policy

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// A loop is a search for the first item at which its body returns or breaks. So the body is translated twice: into
// whether it stops at an item, and into the function's result if it does.

// sequence is what a loop goes through.
type sequence struct {
	// each names the items of list for which within holds. key and item are what the loop's variables hold.
	list, each, within expr
	key, item          operand
	unordered          bool
}

// openLoop returns a name for the items of a loop, which is taken until done is called.
func (t *translator) openLoop() (each expr, done func()) {
	t.openLoops++
	return atom("each" + strconv.Itoa(t.openLoops)), func() { t.openLoops-- }
}

// sequenceOf returns the items of a list or map, or the numbers below one. indexed says that their indexes are needed.
func (t *translator) sequenceOf(e ast.Expr, x operand, each expr, indexed bool) sequence {
	counted := func(n expr) sequence {
		return sequence{list: numbersUpTo(n), each: each, within: op(each, "<", n), key: intOperand(atom("int($)", each))}
	}
	switch {
	case x.isNil():
		t.fail(e, "is nil")
	case x.shape == nil || x.shape.Kind == shapes.Scalar:
		if n := t.asScalar(e, x); n.info&types.IsInteger != 0 {
			return counted(n.expr)
		}
	case x.shape.Kind == shapes.Slice && indexed:
		t.checkPlain(x.shape)
		list := x.json.or(noItems)
		s := counted(size(list))
		s.item = operand{shape: x.shape.Elem, json: x.json.index(list, each, x.shape.Elem)}
		return s
	case x.shape.Kind == shapes.Slice:
		t.checkPlain(x.shape)
		return sequence{list: x.json.or(noItems), each: each, within: yes, item: operand{shape: x.shape.Elem, json: x.json.item(each, x.shape.Elem)}}
	case x.shape.Kind == shapes.Map:
		t.checkPlain(x.shape)
		entries, typ := x.json.or(noEntries), x.shape.Type.Underlying().(*types.Map).Key()
		key := scalar{expr: each, info: types.IsString, typ: typ}
		if (&shapes.Shape{Type: typ}).BasicInfo()&types.IsString == 0 {
			key.expr, key.info = atom("int($)", each), types.IsInteger
		}
		item := operand{shape: x.shape.Elem, json: x.json.item(atom("$[$]", entries, each), x.shape.Elem)}
		return sequence{list: entries, each: each, within: yes, key: operand{scalar: key}, item: item, unordered: true}
	}
	t.fail(e, "is no list, map or integer")
	return sequence{}
}

func (t *translator) rangeLoop(statement *ast.RangeStmt, rest next) expr {
	if statement.Tok == token.ASSIGN {
		t.fail(statement, outsideSubset)
	}
	x := t.operand(statement.X)
	if x.isNil() {
		return rest(t)
	}
	otherwise := rest(t)
	each, done := t.openLoop()
	defer done()
	s := t.sequenceOf(statement.X, x, each, statement.Key != nil && types.ExprString(statement.Key) != "_")
	body := t
	if statement.Key != nil {
		body = body.declaring(types.ExprString(statement.Key), nil, s.key)
	}
	if statement.Value != nil {
		body = body.declaring(types.ExprString(statement.Value), nil, s.item)
	}
	goesOn := func(result expr) next {
		return func(from *translator) expr {
			for variable, value := range body.values {
				if from.values[variable] != value {
					t.fail(statement, "carries a variable from one item to the next")
				}
			}
			return result
		}
	}

	test, found := *body, *body
	test.returned, test.broke, test.continued = func(*translator, *ast.ReturnStmt) expr { return yes }, func(*translator) expr { return yes }, goesOn(no)
	found.broke, found.continued = rest, goesOn(unreached)
	stops, result := and(s.within, test.statementsOf(statement.Body.List, test.continued)), found.statementsOf(statement.Body.List, found.continued)
	switch {
	case stops == no:
		return otherwise
	case !result.reads(each):
		return ifElse(loop(s.list, "exists", each, stops), result, otherwise)
	case s.unordered:
		t.fail(statement, "gives a result that may depend on the order of a map")
	}
	if otherwise == unreached {
		otherwise = null
	}
	// optMap would spare the later items, but the type checker of Kubernetes 1.31 fails on a list literal in its target.
	return atom("$[?0].orValue($)", loop(s.list, "map", each, stops, dyn(result)), dyn(otherwise)).asUntyped()
}

// asRange returns the same loop as "for i := 0; i < n; i++", or nil for any other.
func asRange(loop *ast.ForStmt) *ast.RangeStmt {
	start, _ := loop.Init.(*ast.AssignStmt)
	cond, _ := loop.Cond.(*ast.BinaryExpr)
	step, _ := loop.Post.(*ast.IncDecStmt)
	if start == nil || cond == nil || step == nil || start.Tok != token.DEFINE || len(start.Lhs) != 1 || cond.Op != token.LSS || step.Tok != token.INC {
		return nil
	}
	i := types.ExprString(start.Lhs[0])
	if types.ExprString(start.Rhs[0]) != "0" || types.ExprString(cond.X) != i || types.ExprString(step.X) != i {
		return nil
	}
	for node := range ast.Preorder(cond.Y) {
		if name, ok := node.(*ast.Ident); ok && name.Name == i {
			return nil
		}
	}
	return &ast.RangeStmt{For: loop.For, Key: start.Lhs[0], Tok: token.DEFINE, X: cond.Y, Body: loop.Body}
}
