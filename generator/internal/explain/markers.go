package explain

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// Markers prints the vocabulary, as text for a terminal or as the manual's reference.
func Markers(w io.Writer, markdown bool) error {
	var out strings.Builder
	var group markers.Group
	for _, def := range markers.All() {
		if def.Group != group {
			if group != "" {
				out.WriteString("\n")
			}
			group = def.Group
			if markdown {
				writeGroupTable(&out, group)
			} else {
				fmt.Fprintf(&out, "%s\n", group)
			}
		}
		if markdown {
			writeMarkerSection(&out, def)
		} else {
			writeMarkerText(&out, def)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func writeGroupTable(out *strings.Builder, group markers.Group) {
	fmt.Fprintf(out, "### %s\n\n| Marker | Arguments |\n|---|---|\n", group)
	for _, def := range markers.All() {
		var args []string
		for _, arg := range def.Args {
			args = append(args, "`"+arg+"`")
		}
		if def.Group == group {
			fmt.Fprintf(out, "| `%s%s` | %s |\n", def.Name, valueSyntax(def), strings.Join(args, ", "))
		}
	}
}

func writeMarkerSection(out *strings.Builder, def markers.Definition) {
	fmt.Fprintf(out, "\n#### `%s%s`\n\n```text\n// %s%s\n```\n\n%s\n", def.Name, valueSyntax(def), markers.Prefix, def.Example, def.Help)
}

func writeMarkerText(out *strings.Builder, def markers.Definition) {
	const indent, width = "      ", 100
	var args []string
	for _, arg := range def.Args {
		args = append(args, arg+`: "..."`)
	}
	fmt.Fprintf(out, "\n  %s%s%s%s\n", markers.Prefix, def.Name,
		textIf(len(args) > 0, "[("+strings.Join(args, ", ")+")]"), valueSyntax(def))
	line := indent
	for _, word := range strings.Fields(strings.ReplaceAll(def.Help, "`", "")) {
		if len(line)+len(word) > width {
			out.WriteString(strings.TrimRight(line, " ") + "\n")
			line = indent
		}
		line += word + " "
	}
	out.WriteString(strings.TrimRight(line, " ") + "\n")
	if def.Example != def.Name {
		fmt.Fprintf(out, "%sExample: // %s%s\n", indent, markers.Prefix, def.Example)
	}
}

func valueSyntax(def markers.Definition) string {
	switch {
	case def.Value == markers.NoValue:
		return ""
	case def.Value == markers.Switch:
		return "[=false]"
	case slices.Contains(def.Args, string(marker.FuncArg)):
		return "[=" + string(def.Value) + "]"
	default:
		return "=" + string(def.Value)
	}
}
