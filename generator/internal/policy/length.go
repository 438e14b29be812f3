package policy

import (
	"regexp"
	"slices"
	"strings"
)

// The server compiles a policy while the request to create it waits. Its time for an expression grows with the square
// of the length, so this file keeps expressions short.

const (
	// splitFrom is the length from which an expression is halved, where that shortens it by much.
	splitFrom = 3_000
	// indentedAtMost is that from which it loses its indentation.
	indentedAtMost = 4_000
	// expressionAtMost is the longest that is written.
	expressionAtMost = 20_000
	// effortAtMost bounds all of them together. A character counts once, and once more for each doublesAt of its expression.
	effortAtMost, doublesAt = 1_000_000, 2_000
	// appliedAtMost is what fits the annotation in which kubectl apply keeps a copy.
	appliedAtMost = 250_000
)

var indentation = regexp.MustCompile(`\n +`)

// length is that of an expression without its indentation.
func length(source string) (n int) {
	for line := range strings.Lines(source) {
		n += len(strings.TrimLeft(line, " "))
	}
	return n
}

// variableFor moves a verdict into a variable, or into several if it is long.
func (b *builder) variableFor(s scope, v verdict) verdict {
	parts := split(v)
	for i, part := range parts {
		parts[i] = verdict{expr: b.define(s.pos, part.expr, s.name(""), identifier(s.words...))}
	}
	return all(append(parts, verdict{expr: fine, handed: v.handed})...)
}

// split halves a verdict for as long as that pays. Each half repeats the loops and guards that stand round both.
func split(v verdict) []verdict {
	whole := length(v.text)
	if whole <= splitFrom || v.halve == nil {
		return []verdict{v}
	}
	a, b := v.halve()
	longer := max(length(a.text), length(b.text))
	pays, needed := 5*longer <= 4*whole, whole > expressionAtMost && (longer <= expressionAtMost || 20*longer <= 19*whole)
	if !pays && !needed {
		return []verdict{v}
	}
	return slices.Concat(split(a), split(b))
}

// checkLengths refuses a policy that the server would take too long to compile.
func (b *builder) checkLengths(variables []variable) {
	effort := 0
	for i, v := range variables {
		if len(v.Expression) > indentedAtMost {
			variables[i].Expression = indentation.ReplaceAllString(v.Expression, "\n")
		}
		n := length(v.Expression)
		if effort += n + n*n/doublesAt; n > expressionAtMost {
			b.problems.Addf(v.pos, "the policy of %s needs an expression of more than %d characters here, which the server takes too long to compile; "+
				"give an unordered list a listKey, or leave a part of the field to a webhook with +reconcile:policy=false", b.policy.Kind, expressionAtMost)
		}
	}
	if effort > effortAtMost && b.problems == nil {
		longest := slices.MaxFunc(variables, func(a, b variable) int { return length(a.Expression) - length(b.Expression) })
		b.problems.Addf(longest.pos, "the policy of %s has many long expressions, which the server takes too long to compile, and the longest is for this field; "+
			"leave large fields to a webhook with +reconcile:policy=false", b.policy.Kind)
	}
}
