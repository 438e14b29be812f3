package claims

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// table is the text of explain.
type table struct {
	// rows has the lines of each path. The root's is empty.
	rows map[string][]line
	// embedded has, by the path of their holder and by Go name, the rows about embedded structs as a whole.
	embedded      map[string]map[string][]line
	embeddedNames map[string]bool
	// sameAs has, for a path whose fields are not listed, the path that has the same.
	sameAs map[string]string
}

// line is one rule of a row.
type line struct {
	text string
	// upstream says that the rule comes from an upstream tag.
	upstream bool
	// guard has the answers that conditions must give. A line that says "otherwise" has none.
	guard  map[string]bool
	aspect aspect
	apply  func(*rules)
	// In a doc comment, others excepts the rules of libraries, and silentBelow says nothing of the fields further down.
	others, silentBelow bool
}

func (l line) holds(answers map[string]bool) bool {
	for name, want := range l.guard {
		if answers[name] != want {
			return false
		}
	}
	return true
}

var (
	columns = regexp.MustCompile(`^((?:"(?:[^"\\]|\\.)*"|\S)*)(?: {2,}(.*?)(?: {2,}(\S+(?: \S+)*))?)?$`)
	// embeddedPath matches "spec.(GoName)".
	embeddedPath = regexp.MustCompile(`^(?:(.*)\.)?\((\w+)\)$`)
	guarded      = regexp.MustCompile(`^(?:when ([^:]+)|otherwise): (.*)`)
)

const footnote = "\nA field that is not listed inherits from the nearest one above it on its path.\n"

// parse reads the text form of explain. It refuses any phrase that it could not check.
func parse(text string) (*table, error) {
	t := &table{rows: map[string][]line{}, embedded: map[string]map[string][]line{}, embeddedNames: map[string]bool{}, sameAs: map[string]string{}}
	var root, path string
	text, _, _ = strings.Cut(text, "\nFIELD ") // the second table is that of an overlay, which the probes do not call
	for _, row := range strings.Split(strings.TrimSpace(strings.TrimSuffix(text, footnote)), "\n")[1:] {
		cells := columns.FindStringSubmatch(row)
		switch {
		case cells == nil:
			return nil, fmt.Errorf("cannot read the row %q", row)
		case root == "":
			root = cells[1]
		case cells[1] != "":
			path = cells[1]
		}
		if other, found := strings.CutPrefix(cells[2], "fields as in "); found {
			if other == root {
				other = ""
			}
			t.sameAs[path] = other
		} else if cells[2] != "" {
			l, err := parseLine(cells[2])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			l.upstream = strings.HasPrefix(cells[3], "upstream tag")
			t.rows[path] = append(t.rows[path], l)
		}
	}
	for path, lines := range t.rows {
		if parts := embeddedPath.FindStringSubmatch(path); parts != nil {
			if t.embedded[parts[1]] == nil {
				t.embedded[parts[1]] = map[string][]line{}
			}
			t.embedded[parts[1]][parts[2]], t.embeddedNames[parts[2]] = lines, true
		}
	}
	return t, nil
}

func parseLine(text string) (l line, err error) {
	l.text, l.guard = text, map[string]bool{}
	text, _, _ = strings.Cut(text, `; message: "`)
	text = strings.TrimSuffix(text, "; error: Invalid")
	if parts := guarded.FindStringSubmatch(text); parts != nil {
		text = parts[2]
		for term := range strings.SplitSeq(parts[1], " and ") {
			if name, negated := strings.CutPrefix(term, "not "); name != "" {
				l.guard[name] = !negated
			}
		}
	}
	l.aspect, l.apply, err = parseRule(text)
	return l, err
}

// lines returns the row of a path, following "fields as in".
func (t *table) lines(path string) []line {
	if row, listed := t.rows[path]; listed {
		return row
	}
	for i, c := range path {
		if c != '.' && c != '[' {
			continue
		}
		other, found := t.sameAs[path[:i]]
		if rest := strings.TrimLeft(path[i:], "[*]"); found && strings.HasPrefix(rest, ".") {
			return t.lines(strings.TrimPrefix(other+rest, "."))
		}
	}
	return nil
}

// embeddedIn returns the rows about the embedded structs of a path, following "fields as in".
func (t *table) embeddedIn(path string) (rows [][]line) {
	for name := range t.embeddedNames {
		rows = append(rows, t.lines(strings.TrimPrefix(path+".("+name+")", ".")))
	}
	return rows
}

// conditions returns the names in the guards of some lines, sorted.
func conditions(lines []line) (names []string) {
	for _, l := range lines {
		for name := range l.guard {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
