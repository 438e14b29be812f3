package policy

import (
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
)

// variable is one of a policy's. The server evaluates it on first use, under a cost limit of its own.
type variable struct {
	Name       string
	Expression string
	pos        token.Position
}

// define returns a variable with the given value. It takes the first of the names that is free.
func (b *builder) define(pos token.Position, value expr, names ...string) expr {
	if isName.MatchString(value.text) || value == fine {
		return value
	}
	i := slices.IndexFunc(b.variables, func(v variable) bool { return v.Expression == value.text })
	if i < 0 {
		taken := func(name string) bool {
			return slices.Contains(reserved, name) || slices.ContainsFunc(b.variables, func(v variable) bool { return v.Name == name })
		}
		for n := 2; !slices.ContainsFunc(names, func(name string) bool { return !taken(name) }); n++ {
			names = append(names, names[0]+strconv.Itoa(n))
		}
		name := names[slices.IndexFunc(names, func(name string) bool { return !taken(name) })]
		i, b.variables = len(b.variables), append(b.variables, variable{name, value.text, pos})
	}
	return atom("variables." + b.variables[i].Name)
}

var (
	isName   = regexp.MustCompile(`^(variables\.)?\w+(\.\w+)?$`)
	mentions = regexp.MustCompile(`\bvariables\.(\w+)`)
	reserved = strings.Fields("as break const continue else errors false for function if import in let loop namespace null package return true var void while")
)

// identifier joins words in camel case, and leaves out what CEL does not allow in a name.
func identifier(words ...string) string {
	var name string
	for _, word := range strings.FieldsFunc(strings.Join(words, " "), func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if name != "" {
			word = strings.ToUpper(word[:1]) + word[1:]
		}
		name += word
	}
	if name == "" || unicode.IsDigit(rune(name[0])) {
		name = "field" + name
	}
	return name
}

// used returns the variables that an expression needs, each after those that it needs in turn.
func (b *builder) used(e expr) (used []variable) {
	needed := map[string]bool{}
	note := func(source string) {
		for _, match := range mentions.FindAllStringSubmatch(marker.CELCode(source), -1) {
			needed[match[1]] = true
		}
	}
	note(e.text)
	for _, v := range slices.Backward(b.variables) {
		if needed[v.Name] {
			note(v.Expression)
			used = append(used, v)
		}
	}
	slices.Reverse(used)
	used = append(slices.Clip(b.descriptions), used...)
	if slices.ContainsFunc(used, func(v variable) bool { return strings.Contains(v.Expression, indexTables) }) {
		used = append(indexVariables(), used...)
	}
	return used
}

// block gives names to values. Outside a loop they are variables. Within one, CEL can bind a name only by another loop.
type block struct {
	*builder
	at            scope
	names, values []expr
}

func (b *builder) block(at scope) *block { return &block{builder: b, at: at} }

func (k *block) let(word string, value expr) expr {
	switch {
	case k.at.loops == 0:
		return k.define(k.at.pos, value, k.at.name(word))
	case isName.MatchString(value.text):
		return value
	}
	name := k.at.local(word)
	k.names, k.values = append(k.names, name), append(k.values, value)
	return name
}

// in returns the body with those of the names bound that it needs.
func (k *block) in(body expr) expr {
	for i, name := range slices.Backward(k.names) {
		body = bind(name, k.values[i], body)
	}
	return body
}

// reads reports whether an expression has a name in it.
func (e expr) reads(name expr) bool {
	return strings.Contains(e.text, name.text) && regexp.MustCompile(`(^|[^.?\w])`+name.text+`\b`).MatchString(marker.CELCode(e.text))
}

func bind(name, value, body expr) expr {
	if !body.reads(name) {
		return body
	}
	return atom("$[0]", loop(listOf(value), "map", name, body))
}

// Before Kubernetes 1.33, a loop cannot know its index. So there are lists of the numbers below 10, 100, 1,000 and
// 10,000, and the digits of a length choose one. For a longer list there is none, which fails the request.
const indexTables = "dyn(variables)['below1e'"

func indexVariables() []variable {
	tables := []variable{{Name: "below1e1", Expression: "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]"}}
	for digits := 2; digits <= 4; digits++ {
		tens := loop(atom("variables."+tables[len(tables)-1].Name), "map", atom("a"), atom("variables.below1e1.map(b, string(a * 10 + b)).join(',')"))
		tables = append(tables, variable{Name: "below1e" + strconv.Itoa(digits), Expression: atom("$.join(',').split(',').map(n, int(n))", tens).text})
	}
	return tables
}

// indexesOf returns at least the indexes of a list.
func indexesOf(list expr) expr { return numbersUpTo(size(list)) }

// numbersUpTo returns a list that starts with those from 0 to n.
func numbersUpTo(n expr) expr { return atom(indexTables+" + string(size(string($)))]", n) }
