// Package constants reads the values in markers, which are defaults and keys, and checks them against their types.
package constants

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// Value is a constant that has been checked against its type.
type Value struct {
	Shape *shapes.Shape
	// Text is a leaf: a string's content, or else the JSON form.
	Text string
	// Quoted tells the two forms of an IntOrString apart.
	Quoted bool
	// Items are a list's items, a map's values, a struct's fields or a pointer's target.
	Items []*Value
	// Keys has the map key or the Go field name of each item.
	Keys []string
	// JSON is the whole value.
	JSON string
}

// Word returns a single value as it is sent, without the quotes of a string.
func (v *Value) Word() string {
	if v = v.Target(); v.Shape.Kind == shapes.Scalar && !v.Shape.Enum {
		return v.Text
	}
	text, _, _ := marker.Unquote(v.JSON)
	return text
}

// Target returns the value behind any pointers, and fills in those that are nil.
func (v *Value) Target() *Value {
	for v.Shape.Kind == shapes.Pointer {
		if len(v.Items) == 0 {
			v.Items = []*Value{{Shape: v.Shape.Elem}}
		}
		v = v.Items[0]
	}
	return v
}

// Set puts a field's value into a struct's, inside the structs on the way to it.
func (v *Value) Set(way shapes.Route, value *Value) {
	v = v.Target()
	i := slices.Index(v.Keys, way[0].Var.Name())
	if i < 0 {
		i = len(v.Keys)
		v.Keys, v.Items = append(v.Keys, way[0].Var.Name()), append(v.Items, &Value{Shape: way[0].Shape})
	}
	if len(way) > 1 {
		v.Items[i].Set(way[1:], value)
	} else {
		v.Items[i] = value
	}
}

// Unset reports whether the value is its type's unset one, and so says nothing as a default.
func (v *Value) Unset() bool {
	switch v.Shape.Kind {
	case shapes.Scalar, shapes.Float, shapes.Bytes:
		return v.JSON == `""` || v.JSON == "0" || v.JSON == "false" || v.Shape.Enum && v.Text == "0"
	case shapes.Slice, shapes.Map, shapes.Array:
		return len(v.Items) == 0
	default:
		return false
	}
}
