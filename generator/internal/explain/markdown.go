package explain

import (
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/paths"
)

// The Markdown form is for the readers of an API, who do not see its source.

// docRow is a row with its text.
type docRow struct {
	row
	rule, caveats string
}

// writeMarkdown reports whether it has left out rows that say what the one above them implies.
func writeMarkdown(out *strings.Builder, root *model.Root, rows []row) (collapsed bool) {
	fmt.Fprintf(out, "### %s: what can be changed after creation\n\n| Field | After creation |\n|---|---|\n", root.Decl.Name())
	docs := make([]docRow, len(rows))
	for i, r := range rows {
		docs[i] = docRow{row: r, rule: ruleSentences(r), caveats: caveatSentences(r.place)}
	}
	for i := 0; i < len(docs); i++ {
		r, text := docs[i], docs[i].rule+docs[i].caveats
		if r.sameAs != nil && !r.uniform {
			text += " Its fields are as in " + codeSpan(name(root, *r.sameAs)) + "."
		}
		if text != "" {
			fmt.Fprintf(out, "| %s | %s |\n", codeSpan(name(root, r.place)), strings.TrimSpace(text))
		}
		if below := rowsBelow(r.place, docs[i+1:]); r.place.Path != "" && text != "" && r.implies(below) {
			i, collapsed = i+len(below), collapsed || len(below) > 0 || r.sameAs != nil
		}
	}
	return collapsed
}

func rowsBelow(p paths.Place, rows []docRow) []docRow {
	for i, r := range rows {
		if !strings.HasPrefix(r.place.Path, p.Path+".") && !strings.HasPrefix(r.place.Path, p.Path+"[") {
			return rows[:i]
		}
	}
	return rows
}

// implies reports whether all the rows below only inherit, or repeat what this one says.
func (r docRow) implies(below []docRow) bool {
	return !slices.ContainsFunc(below, func(b docRow) bool {
		ownRule := b.place.Any(func(s paths.State) bool {
			return s.Origin(model.Updating) != nil || s.Inline.Decides[model.Updating] || s.Slot.Update.Says.All() != nil
		})
		return ownRule && b.rule != r.rule || !strings.Contains(r.caveats, b.caveats) || b.sameAs != nil && !b.uniform
	})
}

func ruleSentences(r row) (text string) {
	for _, rule := range r.rules(model.Updating) {
		sentence := rule.when.prose() + withMessages(rule.text, rule.says)
		text += " " + strings.ToUpper(sentence[:1]) + sentence[1:] + "."
	}
	return text
}

// withMessages puts each message behind the part of a rule that it is about.
func withMessages(rule string, says model.Messages) string {
	parts := strings.Split(rule, "; ")
	for i, part := range parts {
		about := map[string]*string{model.CannotAdd: &says.Add.Text, model.CannotRemove: &says.Remove.Text, model.CannotClear: &says.Unset.Text}[part]
		if parts[i] = prose(part); about != nil {
			parts[i], *about = parts[i]+quoted(*about), ""
		}
	}
	for _, message := range says.All() {
		parts[len(parts)-1] += quoted(message)
	}
	return strings.Join(parts, "; ")
}

func quoted(message string) string { return textIf(message != "", " (“"+prose(message)+"”)") }

func caveatSentences(p paths.Place) (text string) {
	for _, c := range caveats(p) {
		if c.removable != "" {
			text += fmt.Sprintf(" Yet %s can be removed and added again; `%s` on %s would close that.", codeSpan(c.removable), c.closer, codeSpan(c.closeAt))
		} else {
			text += " But the CRD has the rule " + codeSpan(c.origin.Rule) + quoted(c.origin.Message) + "."
		}
	}
	return text
}

// prose is text, in the words of the conditions' doc comments.
func (g guard) prose() string {
	var parts []string
	for _, c := range g.Holds {
		parts = append(parts, clause(c.Func))
	}
	if g.last && len(parts) == 0 {
		return "otherwise: "
	}
	for _, c := range g.Fails {
		parts = append(parts, "it is not so that "+clause(c.Func))
	}
	return textIf(len(parts) > 0, "when "+strings.Join(parts, ", and ")+": ")
}

// docOpening matches how a condition's doc comment goes on after its name.
var docOpening = regexp.MustCompile(`^(?:(?:reports|returns|checks|tells|says|is|holds)(?: true)? )+(?:whether|if|when|while|that) `)

// clause says when a condition holds.
func clause(f model.Func) string {
	paragraph, _, _ := strings.Cut(f.Doc, "\n\n")
	doc := strings.TrimSuffix(strings.Join(strings.Fields(paragraph), " "), ".")
	rest, named := strings.CutPrefix(doc, f.Name+" ")
	switch opening := docOpening.FindString(rest); {
	case opening != "":
		first, _, _ := strings.Cut(rest[len(opening):], ". ")
		return prose(first)
	case named:
		return "a condition holds (it " + prose(rest) + ")"
	case doc != "":
		return "a condition holds (" + prose(doc) + ")"
	case token.IsExported(f.Name):
		return codeSpan(f.Name)
	}
	return "a condition holds"
}

// markup matches what Markdown or its HTML would act on. An underscore within a word is safe.
var markup = regexp.MustCompile("[\\\\`*\\[\\]<>|~$]|&#?\\w+;|\\b_|_\\b")

// prose keeps a user's text as text in a cell.
func prose(text string) string {
	return strings.NewReplacer("\r\n", "<br>", "\n", "<br>", "\r", "<br>").Replace(markup.ReplaceAllString(text, `\$0`))
}

func codeSpan(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	pad := textIf(fence != "`", " ")
	return fence + pad + cell(text) + pad + fence
}

// cell escapes Markdown for a table.
func cell(text string) string {
	return strings.NewReplacer("|", `\|`, "\n", " ", "\r", " ").Replace(text)
}
