package emit

import (
	"go/types"
	"slices"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/constants"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

const intstrPackage = "k8s.io/apimachinery/pkg/util/intstr"

// defaultOf returns the value that unset stands for at a slot, as operand.passed would. A derived one reads the holders given.
func (g *generator) defaultOf(slot *model.Slot, s scope, merged, desired operand) code {
	value := g.defaultValue(slot, s, merged, desired)
	switch {
	case !slot.Node.Shape.Lock:
		return value
	case slot.Default.Func != nil:
		return call("zzPtr", value)
	}
	return expr("&$", value)
}

func (g *generator) defaultValue(slot *model.Slot, s scope, merged, desired operand) code {
	switch d := slot.Default; {
	case d.ReadsDesired:
		return g.callFunc(*d.Func, s.shape, merged, desired)
	case d.Func != nil:
		return g.callFunc(*d.Func, s.shape, merged)
	case d.Value.Shape.Kind == shapes.Scalar || d.Value.Shape.Kind == shapes.Float:
		return g.literal(d.Value)
	}
	// Anything larger is built once, so that comparing with it allocates nothing. No one writes to it.
	suffix := ""
	if s.field != nil {
		suffix = s.field.Var.Name()
	}
	return g.helper(helperKey{verb: defaultVerb, slot: slot}, s.shape, suffix, func(name code) code {
		return expr("var $ = $", name, g.typedLiteral(slot.Default.Value))
	})
}

// ownDefaults declares a variable for each of a slot's values, with the default that its own side gives it.
func (g *generator) ownDefaults(slot *model.Slot, s scope, nameA, nameB string) (setup []code, a, b operand) {
	fromA, fromB := g.values(s)
	shape, varA, varB := slot.Node.Shape, jen.Id(nameA), jen.Id(nameB)
	a, b = local(nameA, shape), local(nameB, shape)
	return slices.Concat(
		[]code{expr("$, $ := $, $", varA, varB, fromA.passed(shape), fromB.passed(shape))},
		when(g.defaults(slot, a), expr("$ = $", varA, g.defaultOf(slot, s, s.a, s.a))),
		when(g.defaults(slot, b), expr("$ = $", varB, g.defaultOf(slot, s, s.b, s.b))),
	), a, b
}

// typedLiteral is literal, for places where a constant would not take its type from the context.
func (g *generator) typedLiteral(v *constants.Value) code {
	implied := v.Shape.Type == types.Typ[types.String] || v.Shape.Type == types.Typ[types.Bool]
	if !implied && (v.Shape.Kind == shapes.Scalar || v.Shape.Kind == shapes.Float) {
		return expr("$($)", g.typ(v.Shape.Type), g.literal(v))
	}
	return g.literal(v)
}

// literal writes a default out. Text from a marker is quoted, or else a number or bool that the plan has
// parsed and printed again.
func (g *generator) literal(v *constants.Value) code {
	if body := g.compositeBody(v); body != nil {
		return expr("$$", g.typ(v.Shape.Type), body)
	}
	switch s := v.Shape; s.Kind {
	case shapes.Scalar, shapes.Float:
		return scalar(s.Type, v.Text)
	case shapes.Bytes, shapes.RawMessage:
		return expr("$($)", g.typ(s.Type), jen.Lit(v.Text))
	case shapes.Quantity:
		return g.qual("k8s.io/apimachinery/pkg/api/resource", "resource", "MustParse").Call(jen.Lit(v.Text))
	case shapes.IntOrString:
		if v.Quoted {
			return g.qual(intstrPackage, "intstr", "FromString").Call(jen.Lit(v.Text))
		}
		return g.qual(intstrPackage, "intstr", "FromInt32").Call(jen.Op(v.Text))
	case shapes.Pointer:
		if v.Items[0].Shape.Kind == shapes.Struct {
			return expr("&$", g.literal(v.Items[0]))
		}
		return call("zzPtr", g.typedLiteral(v.Items[0]))
	default:
		return expr("zzMustUnmarshal[$]($)", g.typ(s.Type), jen.Lit(v.Text))
	}
}

func (g *generator) literalItems(v *constants.Value) []code {
	items := make([]code, len(v.Items))
	for i, item := range v.Items {
		switch t := v.Shape.Type.Underlying().(type) {
		case *types.Map:
			items[i] = expr("$: $", scalar(t.Key(), v.Keys[i]), g.itemLiteral(item))
		case *types.Struct:
			items[i] = g.fieldLiteral(v.Shape, v.Keys[i], item)
		default:
			items[i] = g.itemLiteral(item)
		}
	}
	return items
}

func (g *generator) fieldLiteral(of *shapes.Shape, name string, v *constants.Value) code {
	for _, m := range of.Members {
		if m.Arm == nil || m.Var.Name() != name {
			continue
		}
		if !m.Arm.Direct {
			v = v.Items[0]
		}
		return expr("$: $", jen.Id(m.Arm.Oneof.Name()), g.armLiteral(m, g.literal(v)))
	}
	return expr("$: $", jen.Id(name), g.literal(v))
}

// itemLiteral leaves out the type of a composite item, as gofmt -s has it.
func (g *generator) itemLiteral(v *constants.Value) code {
	if _, unnamed := v.Shape.Type.(*types.Pointer); unnamed && v.Shape.Elem.Kind == shapes.Struct {
		v = v.Items[0]
	}
	if body := g.compositeBody(v); body != nil {
		return body
	}
	return g.literal(v)
}

// compositeBody returns the braces of a value that is written as a composite literal, or else nil.
func (g *generator) compositeBody(v *constants.Value) code {
	switch v.Shape.Kind {
	case shapes.RawJSON, shapes.RawExtension:
		return expr("{Raw: []byte($)}", jen.Lit(v.Text))
	case shapes.Duration:
		return expr("{Duration: $}", g.duration(v.Text))
	case shapes.Time, shapes.MicroTime:
		t, _ := time.Parse(time.RFC3339, v.Text) // the plan has checked it
		return expr("{Time: $($, $)}", g.qual("time", "time", "Unix"), jen.Lit(int(t.Unix())), jen.Lit(t.Nanosecond()))
	case shapes.Slice, shapes.Array, shapes.Map, shapes.Struct:
		return jen.Values(g.literalItems(v)...)
	default:
		return nil
	}
}

func scalar(t types.Type, text string) code {
	if basic, ok := t.Underlying().(*types.Basic); ok && basic.Info()&types.IsString == 0 {
		return jen.Op(text)
	}
	return jen.Lit(text)
}

func (g *generator) duration(text string) code {
	d, _ := time.ParseDuration(text) // the plan has checked it
	if d%time.Second != 0 {
		return jen.Lit(int(d))
	}
	return expr("$ * $", jen.Lit(int(d/time.Second)), g.qual("time", "time", "Second"))
}
