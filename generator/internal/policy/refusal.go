package policy

import (
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// This file prints the error of a check.

const separator = "; "

// oneLine replaces line breaks, for which the server would discard the whole message.
var oneLine = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ").Replace

// refuse gives the error of the slot's check of an event, if it has one. happens tests for the event.
func (b *builder) refuse(s scope, event model.Event, happens expr) verdict {
	return b.refusal(s, s.checks.Of(event), happens)
}

func (b *builder) refusal(s scope, check *model.Check, happens expr) verdict {
	switch {
	case check == nil || happens == no:
		return pass
	case s.comparing:
		return differsIf(happens)
	}
	path := s.path
	if s.inline() {
		path = s.under(s.field.ErrorName)
	}
	return verdict{expr: ifElse(happens, concat(path, text(": "), b.detail(s, check), text(separator)), fine)}
}

// differsIf is the verdict of a comparison, where it only matters that it is not empty.
func differsIf(cond expr) verdict { return verdict{expr: ifElse(cond, text("differs"), fine)} }

// detail is the text of an error, with the values that it asks for.
func (b *builder) detail(s scope, check *model.Check) expr {
	detail := oneLine(check.Detail())
	if !check.Fills || !model.Placeholder.MatchString(detail) {
		return text(detail)
	}
	shown := atom("shown")
	var parts []expr
	from := 0
	for _, at := range model.Placeholder.FindAllStringIndex(detail, -1) {
		side := map[string]int{"{old}": 0, "{new}": 1}[detail[at[0]:at[1]]]
		parts, from = append(parts, text(detail[from:at[0]]), atom("$[$]", shown, number(side))), at[1]
	}
	return bind(shown, b.show(s), concat(append(parts, text(detail[from:]))...))
}
