// Package diag holds the problems that a run reports, each with its position.
package diag

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
)

// Problem says what is wrong at one place and, after a semicolon, what to write instead.
type Problem struct {
	Pos     token.Position
	Message string
}

// List collects the problems of a run, so that users see them all at once.
type List []Problem

// Addf adds a problem.
func (l *List) Addf(pos token.Position, format string, args ...any) {
	*l = append(*l, Problem{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// Sorted returns the problems in source order, without repeats.
func (l List) Sorted() List {
	sorted := slices.Clone(l)
	slices.SortFunc(sorted, func(a, b Problem) int {
		return cmp.Or(
			cmp.Compare(a.Pos.Filename, b.Pos.Filename),
			cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Column, b.Pos.Column),
			cmp.Compare(a.Message, b.Message),
		)
	})
	return slices.Compact(sorted)
}
