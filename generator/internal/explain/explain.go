// Package explain prints a selected type's effective rules and where they come from, and the marker
// reference. It reads only the plan.
package explain

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/paths"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// Options say what to print.
type Options struct {
	// Markdown asks for a table of what can be changed after creation, in place of all rules.
	Markdown bool
	// Path limits the output to one field and what is below it. Indexes may be left out.
	Path string
	// Dir is the directory that positions are relative to.
	Dir string
}

// Write prints the rules of a selected type. It prints nothing if Path matches no field.
func Write(w io.Writer, root *model.Root, opts Options) error {
	start, err := paths.Root(root).Find(opts.Path)
	if err != nil {
		return fmt.Errorf("the path %q matches nothing in %s: %w", opts.Path, root.Decl.Name(), err)
	}
	rows, partial := listRows(start, opts.Markdown)
	var out strings.Builder
	if opts.Markdown {
		partial = writeMarkdown(&out, root, rows) || partial
	} else {
		writeText(&out, root, rows, opts.Dir)
	}
	if partial {
		out.WriteString("\nA field that is not listed inherits from the nearest one above it on its path.\n")
	}
	if overlay := root.ForOverlay(); overlay != nil && !opts.Markdown {
		if start, err = paths.Root(overlay).Find(opts.Path); err == nil {
			writeOverlay(&out, root, start, opts.Dir)
		}
	}
	_, err = io.WriteString(w, out.String())
	return err
}

func writeText(out *strings.Builder, root *model.Root, rows []row, dir string) {
	table := [][3]string{{"FIELD", "RULE", "FROM"}}
	for _, r := range rows {
		label := name(root, r.place)
		for _, rule := range r.rules(model.Special) {
			from := rule.from(dir)
			if r.place.Path == "" && from == inherited {
				from = typeDefault(root)
			}
			text := rule.when.text("%s") + rule.text
			for _, message := range rule.says.All() {
				text += fmt.Sprintf("; message: %q", message)
			}
			text += textIf(rule.says.Invalid(), "; error: "+markers.Invalid)
			table, label = append(table, [3]string{label, text, from}), ""
		}
		for _, c := range caveats(r.place) {
			table, label = append(table, [3]string{label, c.text(), rule{finding: finding{origin: &c.origin}}.from(dir)}), ""
		}
		if r.sameAs != nil {
			table = append(table, [3]string{label, "fields as in " + name(root, *r.sameAs), ""})
		}
	}
	writeTable(out, table)
}

func writeTable(out *strings.Builder, table [][3]string) {
	// A few long cells must not push a whole column off the screen.
	widths, limits := [2]int{}, [2]int{64, 44}
	for _, cells := range table {
		for i := range widths {
			if n := utf8.RuneCountInString(cells[i]); n <= limits[i] {
				widths[i] = max(widths[i], n)
			}
		}
	}
	for _, cells := range table {
		if utf8.RuneCountInString(cells[0]) > widths[0] {
			out.WriteString(cells[0] + "\n")
			cells[0] = ""
		}
		line := fmt.Sprintf("%-*s  %-*s  %s", widths[0], cells[0], widths[1], cells[1], cells[2])
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
}

func name(root *model.Root, p paths.Place) string { return cmp.Or(p.Path, root.Decl.Name()) }

func typeDefault(root *model.Root) string {
	if root.Alias {
		return "the default for an alias"
	}
	return "the default for a declared type"
}
