package emit

import (
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// operand is a variable or field, or a pointer to one.
type operand struct {
	// text has a $ for each of the helpers, which are asked for only where the operand is used.
	text    string
	helpers []func() code
	pointer bool
	// via names a function through which the value is read, so that it is what would be sent.
	via string
	// set writes an operand that is no variable.
	set func(value code) code
}

func pointerTo(name string) operand { return operand{text: name, pointer: true} }

// local is a variable for what passed returns.
func local(name string, s *shapes.Shape) operand { return operand{text: name, pointer: s.Lock} }

// with returns another operand that is made from this one's text.
func (o operand) with(text string) operand { return operand{text: text, helpers: o.helpers} }

func (o operand) code(text string) code {
	args := make([]code, len(o.helpers))
	for i, helper := range o.helpers {
		args[i] = helper()
	}
	return expr(text, args...)
}

func (o operand) source() string {
	text := o.text
	if o.pointer {
		text = "*" + text
	}
	if o.via != "" {
		return o.via + "(" + text + ")"
	}
	return text
}

func (o operand) addressSource() string {
	if o.pointer {
		return o.text
	}
	return "&" + o.text
}

func (o operand) value() code { return o.code(o.source()) }

func (o operand) address() code { return o.code(o.addressSource()) }

// sliced is the whole of an array.
func (o operand) sliced() code { return o.code(o.text + "[:]") }

// passed is the value, or its address if it holds a lock.
func (o operand) passed(s *shapes.Shape) code {
	if s.Lock {
		return o.address()
	}
	return o.value()
}

// dot selects a field or method. A pointer operand must not point to another pointer.
func (o operand) dot(name string) operand { return o.with(o.text + "." + name) }

// orZero is the target of the pointer that o holds, or a zero value if that is nil.
func (o operand) orZero() operand {
	o = o.with("zzOrZero(" + o.source() + ")")
	o.pointer = true
	return o
}

// deref is the same as a value, which has no address.
func (o operand) deref() operand { return o.with("zzDeref(" + o.source() + ")") }

// addressable gives the result of a call an address, if values of its shape are used by theirs.
func (o operand) addressable(s *shapes.Shape) operand {
	switch s.Kind {
	case shapes.Struct, shapes.Array, shapes.Quantity, shapes.Time, shapes.MicroTime:
		if !o.pointer {
			o = o.with("zzPtr(" + o.source() + ")")
			o.pointer = true
		}
	}
	return o
}

// through is what a function makes of the operand's address. It has no address itself.
func (o operand) through(fn string) operand { return o.with(fn + "(" + o.addressSource() + ")") }

func (o operand) assign(value code) code {
	if o.via = ""; o.set != nil {
		return o.set(value)
	}
	return expr("$ = $", o.value(), value)
}

// update returns statements that write through the operand's address. They need a block of their own.
func (o operand) update(write func(operand) []code) []code {
	if o.set == nil {
		return write(o)
	}
	arm := operand{text: "arm"}
	return append(append([]code{expr("arm := $", o.value())}, write(arm)...), o.set(arm.value()))
}

// field selects a member of a struct, as it is sent.
func (g *generator) field(holder operand, of *shapes.Shape, m *shapes.Member) operand {
	if m.Arm != nil {
		return g.arm(holder, of, m)
	}
	o := holder.dot(m.Var.Name())
	if m.ZeroIsNil() {
		o.via = "zzNilIfZero"
	}
	return o
}

// asItem is an item of a list or map, as it is sent.
func asItem(n *model.Node, o operand) operand {
	if n.Shape.NilIsEmpty() {
		o.via = "zzOrZero"
	}
	return o
}
