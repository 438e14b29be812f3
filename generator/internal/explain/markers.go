package explain

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/markers"
)

// Markers prints the vocabulary, as text for a terminal or as the manual's reference.
func Markers(w io.Writer, markdown bool) error {
	var out strings.Builder
	var group markers.Group
	for _, marker := range markers.All() {
		if marker.Group != group {
			if group != "" {
				out.WriteString("\n")
			}
			group = marker.Group
			if markdown {
				fmt.Fprintf(&out, "### %s\n\n| Marker | Arguments | Meaning | Example |\n|---|---|---|---|\n", group)
			} else {
				fmt.Fprintf(&out, "%s\n", group)
			}
		}
		if markdown {
			writeMarkerRow(&out, marker)
		} else {
			writeMarkerText(&out, marker)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func writeMarkerRow(out *strings.Builder, marker markers.Definition) {
	var args []string
	for _, arg := range marker.Args {
		args = append(args, "`"+arg+"`")
	}
	fmt.Fprintf(out, "| `%s%s` | %s | %s | `%s%s` |\n", marker.Name, valueSyntax(marker),
		strings.Join(args, ", "), cell(marker.Help), markers.Prefix, cell(marker.Example))
}

func writeMarkerText(out *strings.Builder, marker markers.Definition) {
	const indent, width = "      ", 100
	var args []string
	for _, arg := range marker.Args {
		args = append(args, arg+`: "..."`)
	}
	fmt.Fprintf(out, "\n  %s%s%s%s\n", markers.Prefix, marker.Name,
		textIf(len(args) > 0, "[("+strings.Join(args, ", ")+")]"), valueSyntax(marker))
	line := indent
	for _, word := range strings.Fields(strings.ReplaceAll(marker.Help, "`", "")) {
		if len(line)+len(word) > width {
			out.WriteString(strings.TrimRight(line, " ") + "\n")
			line = indent
		}
		line += word + " "
	}
	out.WriteString(strings.TrimRight(line, " ") + "\n")
	if marker.Example != marker.Name {
		fmt.Fprintf(out, "%sExample: // %s%s\n", indent, markers.Prefix, marker.Example)
	}
}

func valueSyntax(marker markers.Definition) string {
	switch {
	case marker.Value == markers.NoValue:
		return ""
	case marker.Value == markers.Switch:
		return "[=false]"
	case slices.Contains(marker.Args, "func"):
		return "[=" + string(marker.Value) + "]"
	default:
		return "=" + string(marker.Value)
	}
}
