package emit

import (
	"strings"

	"github.com/dave/jennifer/jen"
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

// anyOf joins at least one test with or.
func anyOf(tests []test) test {
	joined := tests[0]
	for _, t := range tests[1:] {
		joined = joined.or(t)
	}
	return joined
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
