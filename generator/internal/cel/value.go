package cel

import (
	"go/types"

	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// value is what is known of an expression's result. Of the zero value, nothing is.
type value struct {
	// shape is set for a part of an object.
	shape *shapes.Shape
	sort  sort
	// item is set for a list that the expression builds.
	item     *value
	optional bool
}

// sort is a kind of JSON value, as a message names it.
type sort string

const (
	unknown  sort = ""
	aBool    sort = "a bool"
	aNumber  sort = "a number"
	aString  sort = "a string"
	aList    sort = "a list"
	anObject sort = "an object"
)

// partOf is a value of a Go type, as the server has it.
func partOf(shape *shapes.Shape) value {
	shape = shape.Target()
	switch kind, info := shape.Kind, shape.BasicInfo(); {
	case shape.InMessage && kind != shapes.Struct && shape.Elem == nil: // a number may be sent as a string there
	case kind == shapes.Struct, kind == shapes.Map:
		return value{shape: shape, sort: anObject}
	case kind == shapes.Slice, kind == shapes.Array:
		return value{shape: shape, sort: aList}
	case kind == shapes.Scalar && info&types.IsBoolean != 0:
		return value{sort: aBool}
	case kind == shapes.Scalar && info&types.IsString != 0, kind == shapes.Bytes, kind == shapes.Time, kind == shapes.MicroTime, kind == shapes.Duration:
		return value{sort: aString}
	case kind == shapes.Scalar, kind == shapes.Float:
		return value{sort: aNumber}
	case kind == shapes.Quantity, kind == shapes.IntOrString: // a number or a string, and without fields
		return value{shape: shape}
	}
	return value{}
}

func listOf(item value) value { return value{sort: aList, item: &item} }

// within returns an item of a list, or a value in a map.
func (v value) within() value {
	switch {
	case v.item != nil:
		return *v.item
	case v.shape != nil && v.shape.Elem != nil:
		return partOf(v.shape.Elem)
	}
	return value{}
}

func (v value) asOptional(optional bool) value {
	v.optional = optional
	return v
}

// or is a value that is v or else w. One of them is mostly an empty stand-in, so the other one speaks for both.
func (v value) or(w value) value {
	switch {
	case v.sort != w.sort && v.sort != unknown && w.sort != unknown, v.shape != nil && w.shape != nil && v.shape.Kind == shapes.Struct && !types.Identical(v.shape.Type, w.shape.Type):
		return value{optional: v.optional}
	case v.shape == nil && v.item == nil && (w.shape != nil || w.item != nil):
		return w
	}
	return v
}

func (v value) String() string {
	if v.optional {
		return "an optional"
	}
	return string(v.sort)
}

// clashes reports whether two values can never be equal.
func (v value) clashes(w value) bool {
	known := func(v value) bool { return v.optional || v.sort != unknown }
	return known(v) && known(w) && v.optional != w.optional || v.sort != unknown && w.sort != unknown && v.sort != w.sort
}
