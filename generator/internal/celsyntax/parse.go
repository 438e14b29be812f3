// Package celsyntax parses the CEL that users write in markers. cel-go would do it, but would bring seven modules into
// each user's project.
package celsyntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Node is an expression.
type Node struct {
	Kind Kind
	Name string
	Args []*Node
	// Optional marks x.?field and x[?index].
	Optional bool
}

// Kind says what a node's Name and Args are.
type Kind int

// The kinds.
const (
	Ident    Kind = iota // Name
	Select               // Args[0].Name
	Index                // Args[0][Args[1]]
	Call                 // Name(Args...)
	Method               // Args[0].Name(Args[1:]...)
	Operator             // Name is the operator, and "?" for a choice
	List                 // [Args...]
	Map                  // Args are keys and values in turn
	String               // Name is the value
	Bytes
	Number
	Bool
	Null
)

// nestedAtMost is well within the server's limit, of which the policy round the expression needs a part.
const nestedAtMost = 100

var (
	// operators are the binary ones, loosest first.
	operators = [][]string{{"||"}, {"&&"}, {"==", "!=", "<", "<=", ">", ">=", "in"}, {"+", "-"}, {"*", "/", "%"}}
	keywords  = []string{"true", "false", "null", "in"}
	reserved  = strings.Fields("as break const continue else for function if import let loop namespace package return var void while")
)

// Parse reads one whole expression.
func Parse(source string) (*Node, error) {
	tokens, err := scan(source)
	if err != nil {
		return nil, err
	}
	if len(tokens) == 1 {
		return nil, errors.New("it is empty")
	}
	p := &parser{tokens: tokens}
	node := p.expression()
	if p.next().text != "" {
		p.fail("an operator")
	}
	return node, p.err
}

type parser struct {
	tokens    []token
	at, depth int
	err       error
}

func (p *parser) next() token { return p.tokens[p.at] }

// fail notes the first error, and skips to the end.
func (p *parser) fail(wanted string) {
	after := "at the start"
	if p.at > 0 {
		after = fmt.Sprintf("after %q", p.tokens[p.at-1].text)
	}
	if found := p.next().text; found == "" {
		p.stop(fmt.Errorf("%s is missing %s", wanted, after))
	} else {
		p.stop(fmt.Errorf("%s is wanted %s, not %q", wanted, after, found))
	}
}

func (p *parser) stop(err error) {
	if p.at = len(p.tokens) - 1; p.err == nil {
		p.err = err
	}
}

// take passes the next token if it is one of these.
func (p *parser) take(texts ...string) bool {
	found := slices.Contains(texts, p.next().text)
	if found {
		p.at++
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.take(text) {
		p.fail(fmt.Sprintf("%q", text))
	}
}

func (p *parser) expression() *Node {
	if p.depth++; p.depth > nestedAtMost {
		p.stop(errors.New("it is nested too deeply"))
	}
	defer func() { p.depth-- }()
	cond := p.binary(0)
	if !p.take("?") {
		return cond
	}
	then := p.binary(0)
	p.expect(":")
	return &Node{Kind: Operator, Name: "?", Args: []*Node{cond, then, p.expression()}}
}

func (p *parser) binary(level int) *Node {
	if level == len(operators) {
		return p.unary()
	}
	left := p.binary(level + 1)
	for name := p.next().text; p.take(operators[level]...); name = p.next().text {
		left = &Node{Kind: Operator, Name: name, Args: []*Node{left, p.binary(level + 1)}}
	}
	return left
}

func (p *parser) unary() *Node {
	name, count := p.next().text, 0
	for (name == "!" || name == "-") && p.take(name) {
		count++
	}
	if count == 0 {
		return p.member()
	}
	return &Node{Kind: Operator, Name: name, Args: []*Node{p.member()}}
}

func (p *parser) member() *Node {
	for node := p.primary(); ; {
		switch {
		case p.take("."):
			node = &Node{Kind: Select, Optional: p.take("?"), Args: []*Node{node}}
			if node.Name = p.name("a field's name", keywords); !node.Optional && p.take("(") {
				node.Kind, node.Args = Method, append(node.Args, p.arguments()...)
			}
		case p.take("["):
			optional := p.take("?")
			node = &Node{Kind: Index, Optional: optional, Args: []*Node{node, p.expression()}}
			p.expect("]")
		default:
			return node
		}
	}
}

func (p *parser) name(wanted string, taken []string) string {
	t := p.next()
	if t.literal != nil || !word.MatchString(t.text) || slices.Contains(taken, t.text) {
		p.fail(wanted)
	} else {
		p.at++
	}
	return t.text
}

func (p *parser) primary() *Node {
	switch t := p.next(); {
	case t.literal != nil:
		p.at++
		return t.literal
	case p.take("true", "false"):
		return &Node{Kind: Bool}
	case p.take("null"):
		return &Node{Kind: Null}
	case p.take("("):
		defer p.expect(")")
		return p.expression()
	case p.take("["):
		return p.literal(List, "]")
	case p.take("{"):
		return p.literal(Map, "}")
	}
	name := p.name("a value", slices.Concat(keywords, reserved))
	if p.take("(") {
		return &Node{Kind: Call, Name: name, Args: p.arguments()}
	}
	return &Node{Kind: Ident, Name: name}
}

func (p *parser) arguments() (args []*Node) {
	if p.take(")") {
		return nil
	}
	for more := true; more; more = p.take(",") {
		args = append(args, p.expression())
	}
	p.expect(")")
	return args
}

// literal reads the rest of a list or map. An optional item stands for its value.
func (p *parser) literal(kind Kind, end string) *Node {
	node := &Node{Kind: kind}
	for more := true; more && p.next().text != end; more = p.take(",") {
		optional := p.take("?")
		item := p.expression()
		if kind == Map {
			p.expect(":")
			node.Args, item = append(node.Args, item), p.expression()
		}
		if optional {
			item = &Node{Kind: Method, Name: "value", Args: []*Node{item}}
		}
		node.Args = append(node.Args, item)
	}
	p.expect(end)
	return node
}
