package policy

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// operand is the value of a Go expression: a part of an object if it has a shape, and else a scalar that was computed.
type operand struct {
	shape *shapes.Shape
	json  value
	// inline says that it is an embedded struct, and taken that it is a pointer which is known not to be nil.
	inline, taken bool
	scalar        scalar
	// fn is set for a function.
	fn *function
}

// nilOperand is a nil whose type is not known.
var nilOperand = operand{scalar: scalar{expr: null}}

func (x operand) isNil() bool { return x.shape == nil && x.scalar.expr == null }

func pointerTo(shape *shapes.Shape, v value) operand {
	return operand{shape: &shapes.Shape{Type: types.NewPointer(shape.Type), Kind: shapes.Pointer, Elem: shape}, json: v, taken: true}
}

// operand translates an expression that has a type of its own, which nil and a composite literal do not.
func (t *translator) operand(e ast.Expr) operand {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return t.operand(e.X)
	case *ast.BasicLit:
		return operand{scalar: t.constant(e, constant.MakeFromLiteral(e.Value, e.Kind, 0))}
	case *ast.Ident:
		return t.name(e)
	case *ast.SelectorExpr:
		return t.selector(e)
	case *ast.StarExpr:
		return t.target(e.X)
	case *ast.IndexExpr:
		return t.index(e)
	case *ast.CallExpr:
		return t.callExpr(e)
	case *ast.FuncLit:
		return operand{fn: &function{signature: e.Type, body: e.Body, source: t.source, names: t.names, values: t.values}}
	case *ast.CompositeLit:
		if list, ok := e.Type.(*ast.ArrayType); ok {
			return t.listOf(e, t.source.Scalar(list.Elt), e.Elts)
		}
	case *ast.BinaryExpr:
		return operand{scalar: t.binary(e)}
	case *ast.UnaryExpr:
		if e.Op != token.AND {
			return operand{scalar: t.unary(e)}
		}
		if x := t.operand(e.X); x.shape != nil {
			return t.address(e.X, x)
		}
	}
	t.fail(e, outsideSubset)
	return operand{}
}

// address takes that of a part of an object.
func (t *translator) address(e ast.Expr, x operand) operand {
	return pointerTo(x.shape, value{expr: t.asJSON(e, x, x.shape), nullable: x.shape.SentAsNull(), anyNull: x.json.anyNull})
}

// listOf makes a list of expressions. elem is the type of its items, if they are scalars.
func (t *translator) listOf(e ast.Expr, elem types.Type, elements []ast.Expr) operand {
	var shape *shapes.Shape
	var items []expr
	for _, element := range elements {
		x := t.as(element, t.operand(element), elem)
		shape, items = x.shape, append(items, dyn(t.asJSON(element, x, &shapes.Shape{})))
	}
	if elem != nil {
		if shape = (&shapes.Shape{Type: elem, Kind: shapes.Scalar}); shape.BasicInfo()&types.IsFloat != 0 {
			shape.Kind = shapes.Float
		}
	}
	if shape == nil {
		t.fail(e, outsideSubset)
	}
	return operand{shape: &shapes.Shape{Type: types.NewSlice(shape.Type), Kind: shapes.Slice, Elem: shape}, json: value{expr: listOf(items...), anyNull: elem == nil}}
}

func (t *translator) name(id *ast.Ident) operand {
	if local, ok := t.names[id.Name]; ok {
		return *t.values[local]
	}
	if found := t.source.Find("", "", id.Name); found != nil {
		return operand{fn: declared(found)}
	}
	if t.isNil(id) {
		return nilOperand
	}
	c, ok := t.source.Const("", id.Name)
	if predeclared, is := types.Universe.Lookup(id.Name).(*types.Const); is && !ok {
		c, ok = predeclared.Val(), true
	}
	if !ok {
		t.fail(id, "is neither a parameter nor a constant")
	}
	return operand{scalar: t.constant(id, c)}
}

// imported returns the path and name of something in another package, if e is one.
func (t *translator) imported(e ast.Expr) (path, name string) {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		if pkg, ok := selector.X.(*ast.Ident); ok {
			if _, hidden := t.names[pkg.Name]; !hidden {
				return t.source.Import(pkg.Name), selector.Sel.Name
			}
		}
	}
	return "", ""
}

func (t *translator) selector(e *ast.SelectorExpr) operand {
	if path, name := t.imported(e); path != "" {
		c, ok := t.source.Const(path, name)
		if !ok {
			t.fail(e, "is no constant")
		}
		return operand{scalar: t.constant(e, c)}
	}
	return t.member(e, t.operand(e.X), e.Sel.Name)
}

// member selects a field, which may be that of an embedded struct.
func (t *translator) member(e ast.Expr, x operand, name string) operand {
	if x.shape == nil {
		t.fail(e, outsideSubset)
	}
	if holder := x.shape.Target(); holder.Kind == shapes.Duration && name == "Duration" {
		return operand{scalar: scalar{expr: atom("int($)", t.leaf(holder, x.json)), info: types.IsInteger}}
	}
	_, way, _ := types.LookupFieldOrMethod(x.shape.Target().Type, true, t.source.Pkg, name)
	for holder := x.shape.Target().Type; len(way) > 0; way = way[1:] {
		st, _ := holder.Underlying().(*types.Struct)
		shape := x.shape.Target()
		if st == nil || way[0] >= st.NumFields() || shape.Kind != shapes.Struct || shape.Marshals() || shape.InMessage {
			break
		}
		field := st.Field(way[0])
		i := slices.IndexFunc(shape.Members, func(m *shapes.Member) bool { return m.Var.Name() == field.Name() })
		if i < 0 && len(way) > 1 && !field.Exported() { // the plan has its fields among the holder's
			holder = field.Type()
			continue
		} else if i < 0 || len(way) == 1 && field.Name() != name {
			break
		}
		m := shape.Members[i]
		x = operand{shape: m.Shape, json: t.field(x.json, shape, m), inline: m.JSON == ""}
		if holder = m.Shape.Target().Type; len(way) == 1 {
			return x
		}
	}
	t.fail(e, "is no field that is sent to the server")
	return x
}

// target dereferences a pointer. Where Go would panic, this gives the zero value.
func (t *translator) target(pointer ast.Expr) operand {
	x := t.operand(pointer)
	if x.shape == nil || x.shape.Kind != shapes.Pointer {
		t.fail(pointer, "is no pointer")
	}
	x.shape, x.taken = x.shape.Elem, false
	return x
}

func (t *translator) index(e *ast.IndexExpr) operand {
	x, key := t.operand(e.X), t.scalar(e.Index)
	collection := x.json.or(noEntries)
	switch {
	case x.shape != nil && x.shape.Kind == shapes.Map && key.info&types.IsString != 0:
	case x.shape != nil && x.shape.Kind == shapes.Map:
		key.expr = atom("string($)", key.expr)
	case x.shape != nil && (x.shape.Kind == shapes.Slice || x.shape.Kind == shapes.Array):
		collection = x.json.or(noItems)
	default:
		t.fail(e, outsideSubset)
	}
	t.checkPlain(x.shape)
	return operand{shape: x.shape.Elem, json: x.json.index(collection, key.expr, x.shape.Elem)}
}

// notNil tests an operand against nil.
func (t *translator) notNil(e ast.Expr, x operand) expr {
	switch {
	case x.taken:
		return yes
	case x.isNil():
		return no
	case x.shape != nil && x.shape.Kind == shapes.Pointer:
		return t.isThere(x.shape, x.json, x.inline)
	case x.shape == nil || !slices.Contains([]shapes.Kind{shapes.Slice, shapes.Map, shapes.Bytes}, x.shape.Kind):
		t.fail(e, "is not known to be nil or not")
	}
	return x.json.present()
}
