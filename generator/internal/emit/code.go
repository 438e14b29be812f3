package emit

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

type code = jen.Code

// expr is Go source with a $ for each argument. The source is always ours: users' text arrives as a
// literal among the arguments.
func expr(source string, args ...code) *jen.Statement {
	s := jen.Null()
	for i, text := range strings.Split(source, "$") {
		if i > 0 {
			s.Add(args[i-1])
		}
		if text != "" {
			s.Op(text)
		}
	}
	return s
}

// call calls a function of the templates.
func call(name string, args ...code) *jen.Statement {
	return jen.Id(name).Call(args...)
}

// operand is a variable or field, or a pointer to one.
type operand struct {
	text    string
	pointer bool
	// zeroIsNil is plan.Member.ZeroIsNil. It holds for reading.
	zeroIsNil bool
}

func pointerTo(name string) operand { return operand{text: name, pointer: true} }

func (o operand) source() string {
	switch {
	case o.pointer:
		return "*" + o.text
	case o.zeroIsNil:
		return "zzNilIfZero(" + o.text + ")"
	}
	return o.text
}

func (o operand) value() code { return jen.Id(o.source()) }

func (o operand) address() code {
	if o.pointer {
		return jen.Id(o.text)
	}
	return jen.Id("&" + o.text)
}

// passed is the value, or its address if it holds a lock.
func (o operand) passed(s *plan.Shape) code {
	if s.Lock {
		return o.address()
	}
	return o.value()
}

// local is a variable for what passed returns.
func local(name string, s *plan.Shape) operand { return operand{text: name, pointer: s.Lock} }

// dot selects a field or method. A pointer operand must not point to another pointer.
func (o operand) dot(name string) operand { return operand{text: o.text + "." + name} }

// field selects a field that is read as it is sent.
func (o operand) field(m *plan.Member) operand {
	o = o.dot(m.Var.Name())
	o.zeroIsNil = m.ZeroIsNil()
	return o
}

// orZero is the target of the pointer that o holds, or a zero value if that is nil.
func (o operand) orZero() operand { return pointerTo("zzOrZero(" + o.source() + ")") }

// through is what a function makes of the operand's address. It has no address itself.
func (o operand) through(fn string) operand {
	if o.pointer {
		return operand{text: fn + "(" + o.text + ")"}
	}
	return operand{text: fn + "(&" + o.text + ")"}
}

// deref is the same as a value, which has no address.
func (o operand) deref() operand { return operand{text: "zzDeref(" + o.source() + ")"} }

// test is a boolean expression that can be negated and joined without needless parentheses. Its zero
// value is true.
type test struct {
	is, not code
	// loose is set if the outermost operator is ||.
	loose bool
}

func holds(c code) test { return test{is: c, not: expr("!$", c)} }

func same(a, b code) test { return test{is: expr("$ == $", a, b), not: expr("$ != $", a, b)} }

func (t test) always() bool { return t.is == nil }

func (t test) code() code {
	if t.always() {
		return jen.True()
	}
	return t.is
}

func (t test) negated() test {
	if t.always() {
		return test{is: jen.False(), not: jen.True()}
	}
	return test{is: t.not, not: t.is}
}

// tight returns the test as an operand of &&.
func (t test) tight() code {
	if t.loose {
		return jen.Parens(t.is)
	}
	return t.code()
}

func (t test) or(u test) test {
	if t.always() || u.always() {
		return test{}
	}
	is := expr("$ || $", t.is, u.is)
	return test{is: is, not: expr("!($)", is), loose: true}
}

func (t test) and(u test) test {
	if t.always() {
		return u
	}
	if u.always() {
		return t
	}
	is := expr("$ && $", t.tight(), u.tight())
	return test{is: is, not: expr("!($)", is)}
}

// when guards statements, if there are any.
func when(t test, body ...code) []code {
	if len(body) == 0 || t.always() {
		return body
	}
	return []code{jen.If(t.is).Block(body...)}
}

// either picks between two lists of statements, of which one may be empty.
func either(t test, then, otherwise []code) []code {
	switch {
	case len(otherwise) == 0:
		return when(t, then...)
	case len(then) == 0:
		return when(t.negated(), otherwise...)
	}
	return []code{jen.If(t.code()).Block(then...).Else().Block(otherwise...)}
}

// chain returns a statement that returns all of the tests, one a line, each below its comment if it has one.
func chain(tests []test, comments []string) code {
	s := jen.Null()
	for i, t := range tests {
		if i > 0 {
			s.Op("&&").Line()
		}
		if comments[i] != "" {
			s.Comment(comments[i]).Line()
		}
		if i == 0 {
			s.Return()
		}
		if len(tests) == 1 {
			return s.Add(t.code())
		}
		s.Add(t.tight())
	}
	if len(tests) == 0 {
		return jen.Return(jen.True())
	}
	return s
}
