package policy

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// operand is the value of a Go expression: a part of an object if it has a shape, and else a scalar that was computed.
type operand struct {
	shape *shapes.Shape
	json  value
	// inline says that it is an embedded struct, and taken that it is a pointer which is known not to be nil.
	inline, taken bool
	scalar        scalar
}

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
	case *ast.BinaryExpr:
		return operand{scalar: t.binary(e)}
	case *ast.UnaryExpr:
		if e.Op != token.AND {
			return operand{scalar: t.unary(e)}
		}
		if x := t.operand(e.X); x.shape != nil {
			return pointerTo(x.shape, value{expr: t.asJSON(e.X, x, x.shape)})
		}
	}
	t.fail(e, outsideSubset)
	return operand{}
}

func (t *translator) name(id *ast.Ident) operand {
	if local, ok := t.names[id.Name]; ok {
		return local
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
	x := t.operand(e.X)
	if x.shape == nil {
		t.fail(e, outsideSubset)
	}
	if holder := x.shape.Target(); holder.Kind == shapes.Duration && e.Sel.Name == "Duration" {
		return operand{scalar: scalar{expr: atom("int($)", t.leaf(holder, x.json)), info: types.IsInteger}}
	}
	_, way, _ := types.LookupFieldOrMethod(x.shape.Target().Type, true, t.source.Pkg, e.Sel.Name)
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
		} else if i < 0 || len(way) == 1 && field.Name() != e.Sel.Name {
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

const ptrPackage = "k8s.io/utils/ptr"

// callee returns a function's import path and name, joined by a dot. A builtin or a type has only a name.
func (t *translator) callee(e *ast.CallExpr) string {
	fun := ast.Unparen(e.Fun)
	if instance, ok := fun.(*ast.IndexExpr); ok {
		fun = instance.X
	}
	if id, ok := fun.(*ast.Ident); ok && !t.source.Declares(id.Name) {
		return id.Name
	}
	path, name := t.imported(fun)
	return path + "." + name
}

func (t *translator) callExpr(e *ast.CallExpr) operand {
	switch callee := t.callee(e); {
	case callee == "len" && len(e.Args) == 1:
		return operand{scalar: scalar{expr: t.length(e.Args[0]), info: types.IsInteger}}
	case callee == ptrPackage+".Deref" && len(e.Args) == 2:
		pointer, x := t.operand(e.Args[0]), t.target(e.Args[0])
		if fallback := t.json(e.Args[1], x.shape); x.json.optional && !x.json.nullable && !x.inline {
			x.json = value{expr: x.json.or(fallback), anyNull: true, nullable: fallback == null}
		} else {
			x.json = value{expr: ifElse(t.notNil(e.Args[0], pointer), x.json.or(null), dyn(fallback)), anyNull: true, nullable: true}
		}
		return x
	case callee == "slices.Contains" && len(e.Args) == 2:
		return operand{scalar: scalar{expr: t.contains(e.Args[0], e.Args[1]), info: types.IsBoolean}}
	case len(e.Args) == 1:
		if converted, ok := t.convert(e, callee); ok {
			return operand{scalar: converted}
		}
	}
	t.fail(e, outsideSubset)
	return operand{}
}

func (t *translator) length(e ast.Expr) expr {
	switch x := t.operand(e); {
	case x.shape == nil || x.shape.Kind == shapes.Scalar:
		return size(atom("bytes($)", t.scalar(e).expr))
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
	if x.shape == nil || x.shape.Kind != shapes.Slice {
		t.fail(list, "is no list")
	}
	if isVerbatim(&model.Slot{Node: &model.Node{Shape: x.shape.Elem}}) {
		return op(t.json(item, x.shape.Elem), "in", x.json.or(noItems))
	}
	each := atom("each")
	return loop(x.json.or(noItems), "exists", each, t.same(list, x.shape.Elem, x.json.item(each, x.shape.Elem), t.value(item, x.shape.Elem)))
}

// notNil tests an operand against nil.
func (t *translator) notNil(e ast.Expr, x operand) expr {
	switch {
	case x.taken:
		return yes
	case x.shape != nil && x.shape.Kind == shapes.Pointer:
		return t.isThere(x.shape, x.json, x.inline)
	case x.shape == nil || !slices.Contains([]shapes.Kind{shapes.Slice, shapes.Map, shapes.Bytes}, x.shape.Kind):
		t.fail(e, "is not known to be nil or not")
	}
	return x.json.present()
}
