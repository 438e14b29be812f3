package write

import (
	"io"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
)

// State says in a word what is wrong with the file on disk.
func (c Change) State() string {
	switch {
	case c.Old == nil:
		return "missing"
	case c.Content == nil:
		return "orphaned"
	}
	return "stale"
}

// Diff prints the change as a unified diff of the file with the given name, in the form that git apply reads.
func (c Change) Diff(w io.Writer, name string) error {
	diff := difflib.UnifiedDiff{FromFile: "a/" + name, A: lines(c.Old), ToFile: "b/" + name, B: lines(c.Content), Context: 3}
	if c.Old == nil {
		diff.FromFile = "/dev/null"
	}
	if c.Content == nil {
		diff.ToFile = "/dev/null"
	}
	return difflib.WriteUnifiedDiff(w, diff)
}

func lines(text []byte) []string {
	all := slices.Collect(strings.Lines(string(text)))
	if last := len(all) - 1; last >= 0 && !strings.HasSuffix(all[last], "\n") {
		all[last] += "\n\\ No newline at end of file\n"
	}
	return all
}
