package emit

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/explain"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// pathColumn is fixed, so that one more line of a table changes no other.
const pathColumn = 30

var plainPath = regexp.MustCompile(`^[\pL\pN_(][\pL\pN_./*()\[\] =,:-]*$`)

func pathText(path string) string {
	if !plainPath.MatchString(path) {
		return strconv.Quote(path)
	}
	return path
}

// table formats rules for the end of a doc comment. Text that might be taken for anything else is quoted.
func table(lines []explain.Line) string {
	var text strings.Builder
	for i, line := range lines {
		if i == 0 {
			text.WriteString("\n")
		}
		if strings.ContainsFunc(line.Rule, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
			line.Rule = strconv.Quote(line.Rule)
		}
		fmt.Fprintf(&text, "\n\t%-*s  %s", pathColumn, pathText(line.Path), line.Rule)
	}
	return text.String()
}

// updateTable lists the user's update rules, and what holds without them. An alias that has none needs no table.
func updateTable(root *model.Root) string {
	lines := explain.Summary(root, explain.Spec|explain.Status, model.Updating)
	if !root.Slot.OwnRule(model.Updating) && (len(lines) > 0 || !root.Alias) {
		lines = append(lines, explain.Line{Path: "(any other field)", Rule: explain.Otherwise(root)})
	}
	text := table(lines)
	for i, path := range explain.LeftOut(root) {
		if i == 0 {
			text += "\n\nThe admission policy does not check these fields, which are marked policy=false:\n"
		}
		text += "\n\t" + pathText(path)
	}
	return text
}

// note names the markers for some aspects that stand at a field, for a comment.
func note(f *model.Field, aspects ...model.Aspect) string {
	var found []string
	for _, s := range f.Slot.Cases() {
		for _, o := range s.Origins {
			name := string(o.Name)
			if o.Off {
				name += "=false"
			}
			if !slices.Contains(f.Slot.Base().Origins, o) {
				name += " on a condition"
			}
			// The code says the rest plainly enough.
			keeps := o.Aspect() == model.Ignoring || o.Aspect() == model.Preserving
			worthIt := o.Source == model.FromMarker && o.Aspect() != model.Defaulting || o.Source == model.FromBuiltin && keeps
			if worthIt && slices.Contains(aspects, o.Aspect()) && !slices.Contains(found, name) {
				found = append(found, name)
			}
		}
	}
	if len(found) == 0 {
		return ""
	}
	return f.Var.Name() + ": " + strings.Join(found, ", ")
}

// commented puts a comment, if there is one, above statements.
func commented(comment string, statements ...code) []code {
	if comment == "" {
		return statements
	}
	return append([]code{jen.Comment(comment)}, statements...)
}

// skipped collects the notes on the fields of a struct that need no code. They form a paragraph of their own, so
// that none stands above the code of another field.
type skipped []code

func (s *skipped) add(note, consequence string) {
	if note != "" {
		*s = append(*s, jen.Comment(note+", so "+consequence))
	}
}

// above returns the paragraph, and then the statements.
func (s skipped) above(statements ...code) []code {
	if len(s) == 0 {
		return statements
	}
	return slices.Concat(s, []code{jen.Empty()}, statements)
}

// libraryFields returns a comment with the fields of libraries that the user's rules make immutable, if there are any.
// Their checks are in the support file, so without it nobody would see that an upgrade has added one.
func (g *generator) libraryFields() []code {
	lines := explain.ImmutableInLibraries(g.pkg.Roots)
	if lines == nil {
		return nil
	}
	comment := &helper{code: jen.Null()}
	comment.add("Your rules make these fields of libraries immutable. An upgrade of a library may add to them."+table(lines)[1:], jen.Null())
	return []code{comment.code}
}
