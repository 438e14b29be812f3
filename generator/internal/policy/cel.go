package policy

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// This file writes CEL. It drops what a constant decides, and breaks long lines.

// expr is CEL source.
type expr struct {
	text string
	// loose is the precedence of its outermost operator.
	loose precedence
	// opposite is the source of its negation, if it is an equation.
	opposite string
	// untyped says that the server's type checker knows nothing of its type, as with any part of an object.
	untyped bool
}

type precedence int

const (
	atomic precedence = iota
	unary
	product
	sum
	relation
	conjunction
	disjunction
	choice
)

var precedences = map[string]precedence{
	"*": product, "/": product, "%": product, "+": sum, "-": sum,
	"==": relation, "!=": relation, "<": relation, "<=": relation, ">": relation, ">=": relation, "in": relation,
}

const lineWidth = 100

var (
	yes, no = atom("true"), atom("false")
	null    = atom("null")
	// fine is what a rule gives if it refuses nothing. Otherwise it gives its errors as one string.
	fine = text("")
	// unreached stands for a branch that is known not to be taken, and so is dropped.
	unreached = atom("unreached")
)

// atom puts each argument in the place of a dollar sign. One that something is selected from gets the brackets that it needs.
func atom(pattern string, args ...expr) expr {
	var out strings.Builder
	for _, arg := range args {
		before, after, _ := strings.Cut(pattern, "$")
		if pattern = after; strings.HasPrefix(after, ".") || strings.HasPrefix(after, "[") {
			arg = arg.within(atomic)
		}
		if before != "" { // it stands within something
			arg.text = strings.ReplaceAll(arg.text, "\n", "\n  ")
		}
		out.WriteString(before + arg.text)
	}
	return expr{text: out.String() + pattern}
}

// text is a string literal. It is ASCII, so that neither CEL nor YAML can read anything into it.
func text(s string) expr {
	quoted := strconv.QuoteToASCII(strings.ToValidUTF8(s, "\uFFFD"))
	if !strings.ContainsAny(s, `'"`) {
		quoted = "'" + quoted[1:len(quoted)-1] + "'"
	}
	return expr{text: quoted}
}

func number(n int) expr { return numeral(strconv.Itoa(n)) }

// numeral reads a JSON number as the server does: as an integer if it fits one.
func numeral(source string) expr {
	if _, err := strconv.ParseInt(source, 10, 64); err != nil && !strings.ContainsAny(source, ".eE") {
		source += ".0"
	}
	if strings.HasPrefix(source, "-") {
		return expr{text: source, loose: unary}
	}
	return expr{text: source}
}

// fromJSON is the literal for a value that the plan has checked.
func fromJSON(source string) expr {
	var items []expr
	switch source = strings.TrimSpace(source); source[0] {
	case '"':
		var s string
		_ = json.Unmarshal([]byte(source), &s)
		return text(s)
	case '[':
		var list []json.RawMessage
		_ = json.Unmarshal([]byte(source), &list)
		for _, item := range list {
			items = append(items, dyn(fromJSON(string(item))))
		}
		return listOf(items...)
	case '{':
		var members map[string]json.RawMessage
		_ = json.Unmarshal([]byte(source), &members)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			items = append(items, member(name, fromJSON(string(members[name]))))
		}
		return mapOf(items...)
	case 't', 'f', 'n':
		return expr{text: source}
	}
	return numeral(source)
}

// dyn hides a value's type. The server takes no list or map literal whose items differ in theirs.
func dyn(e expr) expr {
	if e.untyped {
		return e
	}
	return atom("dyn($)", e).asUntyped()
}

func (e expr) asUntyped() expr {
	e.untyped = true
	return e
}

func member(name string, value expr) expr { return atom("$: $", text(name), dyn(value)) }

func listOf(items ...expr) expr { return enclose("[", items, "]") }

func mapOf(members ...expr) expr { return enclose("{", members, "}") }

func enclose(open string, items []expr, end string) expr {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.text
	}
	if line := open + strings.Join(texts, ", ") + end; fits(line) {
		return expr{text: line}
	}
	return expr{text: open + "\n" + indent(strings.Join(texts, ",\n")) + "\n" + end}
}

func fits(line string) bool { return len(line) <= lineWidth && !strings.Contains(line, "\n") }

func indent(lines string) string { return "  " + strings.ReplaceAll(lines, "\n", "\n  ") }

// within returns e as an operand of something that binds so tightly.
func (e expr) within(limit precedence) expr {
	if e.loose > limit {
		return expr{text: "(" + strings.ReplaceAll(e.text, "\n", "\n ") + ")"}
	}
	return e
}

func op(a expr, operator string, b expr) expr {
	p := precedences[operator]
	left, right := a.within(min(p, sum)).text, b.within(p-1).text
	gap := " "
	if p == relation && !fits(left+" "+operator+" "+right) {
		gap = "\n"
	}
	e := expr{text: left + gap + operator + " " + right, loose: p}
	if opposite := map[string]string{"==": "!=", "!=": "=="}[operator]; opposite != "" {
		e.opposite = left + gap + opposite + " " + right
	}
	return e
}

func not(e expr) expr {
	switch {
	case e == yes:
		return no
	case e == no:
		return yes
	case e.opposite != "":
		return expr{text: e.opposite, loose: e.loose, opposite: e.text}
	case e.loose == unary && e.text[0] == '!':
		return expr{text: e.text[1:]}
	}
	return expr{text: "!" + e.within(atomic).text, loose: unary}
}

func and(all ...expr) expr { return connect("&&", conjunction, yes, all) }

func or(all ...expr) expr { return connect("||", disjunction, no, all) }

func connect(operator string, p precedence, neutral expr, all []expr) expr {
	all = slices.DeleteFunc(slices.Clone(all), func(e expr) bool { return e == neutral })
	switch {
	case slices.Contains(all, not(neutral)):
		return not(neutral)
	case len(all) == 0:
		return neutral
	case len(all) == 1:
		return all[0]
	}
	var texts []string
	for _, e := range all {
		texts = append(texts, e.within(p).text)
	}
	if line := strings.Join(texts, " "+operator+" "); fits(line) {
		return expr{text: line, loose: p}
	}
	return expr{text: strings.Join(texts, "\n"+operator+" "), loose: p}
}

func ifElse(cond, then, otherwise expr) expr {
	switch {
	case cond == yes || then == otherwise || otherwise == unreached:
		return then
	case cond == no || then == unreached:
		return otherwise
	case then == yes && otherwise == no:
		return cond
	case then == no && otherwise == yes:
		return not(cond)
	}
	c, a, b := cond.within(disjunction).text, then.within(disjunction).text, otherwise.text
	for _, layout := range []string{"%s ? %s : %s", "%s ? %s :\n%s"} {
		if source := fmt.Sprintf(layout, c, a, b); fits(source) || then == fine && strings.Contains(layout, "\n") {
			return expr{text: source, loose: choice}
		}
	}
	if otherwise == fine {
		return expr{text: c + "\n? " + indent(a)[2:] + " : " + b, loose: choice}
	}
	return expr{text: c + "\n? " + indent(a)[2:] + "\n: " + indent(b)[2:], loose: choice}
}

// concat joins strings, and literals into one.
func concat(parts ...expr) expr {
	var joined []expr
	for _, part := range parts {
		last := len(joined) - 1
		switch {
		case part == fine:
		case last >= 0 && endsInLiteral(joined[last]) && isLiteral(part):
			joined[last].text = strings.TrimSuffix(joined[last].text, "'") + part.text[1:]
		default:
			joined = append(joined, part)
		}
	}
	if len(joined) == 0 {
		return fine
	}
	result := joined[0]
	for _, part := range joined[1:] {
		result = op(result, "+", part)
	}
	return result
}

func isLiteral(e expr) bool {
	return e.loose == atomic && e.text[0] == '\'' && strings.Index(e.text[1:], "'") == len(e.text)-2
}

func endsInLiteral(e expr) bool { return e.loose <= sum && strings.HasSuffix(e.text, "'") }

// loop applies a macro, such as map or exists, to a list.
func loop(list expr, macro string, item expr, args ...expr) expr {
	head := list.within(atomic).text + "." + macro + "(" + item.text + ","
	body := enclose("", args, "").text
	if line := head + " " + body + ")"; fits(line) {
		return expr{text: line}
	}
	if !strings.HasPrefix(body, "\n") {
		body = "\n" + indent(body) + "\n"
	}
	return expr{text: head + body + ")"}
}

func size(e expr) expr { return atom("size($)", e) }
