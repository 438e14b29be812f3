package policy

import (
	"go/types"
	"regexp"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// value is a part of an object as the server has it, which is plain JSON.
type value struct {
	expr
	// optional says that the expression gives an optional, and nullable that the value may be null. With anyNull, so may all within it.
	optional, nullable, anyNull bool
	// defaulted says that a default stands in if it is missing.
	defaulted bool
	// members is set for a struct that a Go function spells out.
	members map[string]value
}

var absent = value{expr: null, nullable: true}

var plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`)

// at steps to a member. A name is never escaped: the object is a map, and would have no such key.
func (v value) at(name string, nullable bool) value {
	if member, ok := v.members[name]; ok {
		return member
	} else if v.members != nil || v.expr == null {
		return absent
	}
	step := atom("$[?$]", v.expr, text(name))
	if plainName.MatchString(name) && !slices.Contains(reserved, name) {
		step = atom("$.?"+name, v.expr)
		step.untyped = v.untyped
	}
	return value{expr: step, optional: true, nullable: nullable || v.anyNull, anyNull: v.anyNull}
}

// field steps to a struct's field. An inline struct is the same JSON object as its holder.
func (b *builder) field(v value, holder *shapes.Shape, m *shapes.Member) value {
	schema := b.policy.SchemaOf(holder, m)
	switch {
	case schema.Shadowed:
		return absent
	case m.Quoted:
		b.cannot("is sent as a string")
	case m.JSON != "":
		v = v.at(m.JSON, schema.Nullable)
	}
	v.anyNull, v.defaulted = v.anyNull || schema.Schemaless, false
	return v
}

// item is an item of v, or a value in it.
func (v value) item(e expr, shape *shapes.Shape) value {
	return value{expr: e.asUntyped(), nullable: v.anyNull || shape.SentAsNull(), anyNull: v.anyNull}
}

// index is an item or value that v, given as a list or map, may lack.
func (v value) index(collection, key expr, shape *shapes.Shape) value {
	item := v.item(null, shape)
	item.expr, item.optional = atom("$[?$]", collection, key), true
	return item
}

// or gives the value, or zero if there is none.
func (v value) or(zero expr) expr {
	switch {
	case v.expr == null:
		return zero
	case v.nullable && zero != null:
		return atom("optional.ofNonZeroValue($).orValue($)", dyn(v.or(null)), zero).asUntyped()
	case v.optional && v.untyped:
		return atom("$.orValue($)", v.expr, zero).asUntyped()
	case v.optional: // the type checker would take the value to be of zero's type
		return atom("$.orValue($)", v.expr, dyn(zero)).asUntyped()
	}
	return v.expr
}

func (v value) present() expr {
	switch {
	case v.expr == null:
		return no
	case v.nullable:
		return op(v.or(null), "!=", null)
	case v.optional:
		return atom("$.hasValue()", v.expr)
	}
	return yes
}

// identical tests that two values are the same JSON, so that no rule can have anything to say about them.
func identical(a, b value) expr {
	if a.optional != b.optional {
		return op(a.or(null), "==", b.or(null))
	}
	return op(a.expr, "==", b.expr)
}

var (
	noItems, noEntries = listOf(), mapOf()
	zeroTime           = text("0001-01-01T00:00:00Z")
)

// leaf gives something that is equal for two values exactly if Go takes them to be.
func (b *builder) leaf(shape *shapes.Shape, v value) expr {
	switch info := shape.BasicInfo(); {
	case shape.InMessage:
		b.cannot("is a protobuf message")
	case shape.Kind == shapes.Scalar && info&types.IsBoolean != 0:
		return v.or(no)
	case shape.Kind == shapes.Scalar && info&types.IsString != 0, shape.Kind == shapes.Bytes:
		return v.or(fine)
	case shape.Kind == shapes.IntOrString && v.nullable: // or would take '' for missing
		return ifElse(v.present(), dyn(v.or(null)), dyn(number(0))).asUntyped()
	case shape.Kind == shapes.Scalar, shape.Kind == shapes.IntOrString:
		return v.or(number(0))
	}
	switch shape.Kind {
	case shapes.Float:
		return atom("double($)", v.or(number(0)))
	case shapes.Quantity:
		return atom("quantity(string($))", v.or(number(0)))
	case shapes.Duration:
		return atom("duration($)", v.or(text("0s")))
	case shapes.Time:
		return atom("int(timestamp($))", v.or(zeroTime))
	case shapes.MicroTime:
		return atom("timestamp($)", v.or(zeroTime))
	}
	if !shape.HoldsJSON() {
		b.cannot("has a JSON form of its own")
	}
	return v.or(null)
}

// isSet tests that a value is not unset, in one meaning of that word. inline says that it has no JSON name.
func (b *builder) isSet(shape *shapes.Shape, v value, inline bool, meaning shapes.Emptiness) expr {
	switch kind := shape.Kind; {
	case kind == shapes.Pointer:
		return b.isThere(shape, v, inline)
	case kind == shapes.IntOrString:
		return and(op(b.leaf(shape, v), "!=", number(0)), op(dyn(b.leaf(shape, v)), "!=", fine))
	case kind == shapes.Scalar && shape.BasicInfo()&types.IsBoolean != 0:
		return b.leaf(shape, v)
	case (kind == shapes.Slice || kind == shapes.Map || kind == shapes.Bytes) && meaning != shapes.Empty:
		return v.present()
	case meaning == shapes.OmittedZero && shape.HasIsZero() && !slices.Contains([]shapes.Kind{shapes.Quantity, shapes.Time, shapes.MicroTime}, kind):
		b.cannot("decides for itself whether it is zero")
	case kind.Leaf():
		return op(b.leaf(shape, v), "!=", b.leaf(shape, absent))
	case kind == shapes.Slice || kind == shapes.Map:
		return op(size(v.or(noItems)), ">", number(0))
	}
	var parts []expr
	b.checkPlain(shape)
	for _, m := range shape.Members {
		parts = append(parts, b.isSet(m.Shape, b.field(v, shape, m), m.JSON == "", min(meaning, shapes.NilOnly)))
	}
	for _, item := range arrayItems(shape, v) {
		parts = append(parts, b.isSet(shape.Elem, item, false, min(meaning, shapes.NilOnly)))
	}
	return or(parts...)
}

// isThere tests that a pointer is not nil. An inline one is made for any of its fields that is sent.
func (b *builder) isThere(pointer *shapes.Shape, v value, inline bool) expr {
	if !inline || v.defaulted {
		return v.present()
	}
	return b.hasAnyField(pointer.Target(), v, nil)
}

func (b *builder) hasAnyField(shape *shapes.Shape, v value, above []*shapes.Shape) expr {
	var sent []expr
	for _, m := range shape.Members {
		switch field := b.field(v, shape, m); {
		case m.JSON != "":
			field.nullable = false
			sent = append(sent, field.present())
		case !slices.Contains(above, shape):
			sent = append(sent, b.hasAnyField(m.Shape.Target(), field, append(above, shape)))
		}
	}
	return or(sent...)
}

// arrayItems returns those of a Go array, which has them whatever is sent.
func arrayItems(shape *shapes.Shape, v value) (items []value) {
	if array, ok := shape.Type.Underlying().(*types.Array); ok {
		for i := range int(array.Len()) {
			items = append(items, v.index(v.or(noItems), number(i), shape.Elem))
		}
	}
	return items
}

// checkPlain refuses a struct, list or map whose JSON is not what its type suggests.
func (b *builder) checkPlain(shape *shapes.Shape) {
	m, isMap := shape.Type.Underlying().(*types.Map)
	switch {
	case shape.InMessage:
		b.cannot("is a protobuf message")
	case shape.Marshals():
		b.cannot("has a JSON form of its own")
	case isMap && (&shapes.Shape{Type: m.Key()}).Marshals():
		b.cannot("has keys with a text form of their own")
	}
}
