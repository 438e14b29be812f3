// Package marker reads the text of markers: ours, the upstream tags that we honour, their paths and their
// values. It knows nothing of Go types.
package marker

import (
	"errors"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/gengo/v2/codetags"

	"github.com/reconcilegen/reconcile-gen/generator/internal/celsyntax"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// MaxLength bounds the length of a marker in bytes.
const MaxLength = 16384

// Marker is one parsed line.
type Marker struct {
	Name markers.Name
	Path Path
	// Args holds the identifiers that the named arguments give. Most name functions.
	Args map[Arg]string
	// Message is the detail of an update marker's errors. With Fills, it has placeholders for the values.
	Message string
	Fills   bool
	// Error is their type, if the marker gives one.
	Error string
	// CEL is what a policy evaluates in place of the marker's function.
	CEL string
	// Only lists the functions to generate, if not all.
	Only []string
	// Value is the text after the equals sign.
	Value    string
	HasValue bool
	// Off is set by =false.
	Off bool
	// Names is the value of a marker that takes names.
	Names []string
	// By is the field whose value selects a member of a built-in union. Each of the Names is then member:value.
	By string
	// Union is the name of the union that an upstream tag puts its field in. Value is what selects that member, if the tag says.
	Union string
	// Wrapped is set on an upstream tag inside +k8s:alpha or the like.
	Wrapped bool
	// Kubebuilder is set on one that starts with that word.
	Kubebuilder bool
}

// Vocabulary is a set of markers that may be written.
type Vocabulary []markers.Definition

// Users is the vocabulary of users' code.
var Users = Vocabulary(markers.All())

var prefixed = regexp.MustCompile(`^(\+?)\s*([A-Za-z-]+)\s*([:.=/])\s*([A-Za-z]*)`)

// Ours reports whether a comment line is one of our markers, or was surely meant to be one.
func Ours(line string) bool {
	if strings.HasPrefix(line, markers.Prefix) {
		return true
	}
	m := prefixed.FindStringSubmatch(line)
	if m == nil {
		return false
	}
	plus, prefix, name := m[1], strings.ToLower(m[2]), m[4]
	_, known := Users.find(name)
	if plus == "" {
		// Prose may start with the word, so the rest has to look like a marker too.
		rest := line[len(m[0]):]
		return m[2] == "reconcile" && known && (rest == "" || rest[0] == '(' || rest[0] == '=')
	}
	return known && (prefix == "reconcile-gen" || distance(prefix, "reconcile") <= 2)
}

// Parse reads a line for which Ours holds.
func (v Vocabulary) Parse(line string) (*Marker, error) {
	if len(line) > MaxLength {
		return nil, fmt.Errorf("the marker is longer than %d bytes; shorten it, or use default(func: \"f\")", MaxLength)
	}
	body, ok := strings.CutPrefix(line, markers.Prefix)
	if !ok {
		return nil, fmt.Errorf("%q is not quite a marker; start it with %s", line, markers.Prefix)
	}
	head, value, hasValue := cutOutside(withoutComment(body), '=')
	if strings.ContainsAny(quotedText.ReplaceAllString(head, ""), "'‘’“”") {
		return nil, fmt.Errorf("%q has single or typographic quotes; write straight double quotes", line)
	}
	tag, err := codetags.Parse(tighten(head), codetags.RawValues(true))
	if err != nil && strings.Contains(head, `"]`) {
		return nil, fmt.Errorf("cannot read %q: %w; write the quotes within a path as \\\", or the path in backquotes", line, err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %q: %w; write one marker a line, as %sname, name=value or name(\"path\")",
			line, err, markers.Prefix)
	}
	def, ok := v.find(tag.Name)
	if !ok {
		return nil, fmt.Errorf("unknown marker %q; %s", markers.Prefix+tag.Name, v.suggest(tag.Name))
	}
	m := &Marker{Name: markers.Name(def.Name), Args: map[Arg]string{}, Value: strings.TrimSpace(value), HasValue: hasValue}
	if err := m.readArgs(def, tag.Args); err != nil {
		return nil, err
	}
	if err := m.readValue(def); err != nil {
		return nil, err
	}
	return m, nil
}

func (v Vocabulary) find(name string) (markers.Definition, bool) {
	i := slices.IndexFunc(v, func(d markers.Definition) bool { return d.Name == name })
	if i < 0 {
		return markers.Definition{}, false
	}
	return v[i], true
}

func (v Vocabulary) suggest(name string) string {
	names := make([]string, len(v))
	for i, d := range v {
		names[i] = d.Name
	}
	if nearest := Nearest(name, names); nearest != "" && !mayBeOpposite(name, nearest) {
		return "did you mean " + markers.Prefix + nearest + "?"
	}
	return "write one of " + strings.Join(names, ", ")
}

func (m *Marker) readArgs(def markers.Definition, args []codetags.Arg) error {
	seen := map[string]bool{}
	for _, arg := range args {
		name := arg.Name
		if name == "" && len(def.Args) > 0 {
			name = def.Args[0]
		}
		switch {
		case len(def.Args) == 0:
			return fmt.Errorf("%s takes no arguments; write %s%s", def.Name, markers.Prefix, def.Example)
		case !slices.Contains(def.Args, name):
			return fmt.Errorf("%s has no argument %q; it takes %s", def.Name, name, strings.Join(def.Args, ", "))
		case seen[name]:
			return fmt.Errorf("the argument %q is given twice; write a marker for each", name)
		case Arg(name) == pathArg:
			path, err := ParsePath(arg.Value)
			if err != nil {
				return err
			}
			m.Path = path
		case Arg(name) == messageArg, Arg(name) == messagefArg, Arg(name) == errorArg:
			if err := m.readWording(Arg(name), arg.Value); err != nil {
				return err
			}
		case Arg(name) == celArg:
			if _, err := celsyntax.Parse(arg.Value); err != nil {
				return fmt.Errorf("cel: %w; write one whole expression", err)
			}
			m.CEL = strings.TrimSpace(arg.Value)
		case Arg(name) == byArg:
			m.By = arg.Value
		case Arg(name) == OnlyArg && def.Name == string(markers.Generate):
			names, err := splitNames(arg.Value)
			if err != nil {
				return fmt.Errorf("only: %w; write only: \"EqualSpec,MergeInto\"", err)
			}
			m.Only = names
		case !token.IsIdentifier(arg.Value):
			return fmt.Errorf("%s: %q is not the name of a function; name one of this package", name, arg.Value)
		default:
			m.Args[Arg(name)] = arg.Value
		}
		seen[name] = true
	}
	if m.Name == markers.Normalize && m.Args[FuncArg] == "" {
		return fmt.Errorf("%s needs a function; write %s%s", def.Name, markers.Prefix, def.Example)
	}
	if m.CEL != "" && m.Args[WhenArg]+m.Args[FuncArg] == "" {
		return errors.New("cel: stands for a Go function, which ValidateUpdate needs too; name that in the same marker")
	}
	return nil
}

// reservedClasses are the other members of a change set, and what follows Hash in the name of the whole hash.
var reservedClasses = []string{"Other", "Fields", "Mask", "Spec"}

func (m *Marker) readValue(def markers.Definition) error {
	example := markers.Prefix + def.Example
	switch def.Value {
	case markers.NoValue:
		if m.HasValue {
			return fmt.Errorf("%s takes no value, but has %q; leave the value out, or choose another marker", def.Name, m.Value)
		}
	case markers.Switch:
		word, _, _ := Unquote(m.Value)
		if m.HasValue && word != "true" && word != "false" {
			return fmt.Errorf("%s is true or false, not %q; write =true, =false or no value", def.Name, m.Value)
		}
		m.Off = word == "false"
	case markers.Names:
		names, err := splitNames(m.Value)
		if err != nil {
			return fmt.Errorf("%s: %w; write %s", def.Name, err, example)
		}
		m.Names = names
	case markers.Class:
		switch m.Value, _, _ = Unquote(m.Value); {
		case !token.IsIdentifier(m.Value) || !token.IsExported(m.Value):
			return fmt.Errorf("the class %q is no exported Go name; write one, as in %s", m.Value, example)
		case slices.Contains(reservedClasses, m.Value):
			return fmt.Errorf("the class %q would clash with a generated name; choose one other than %s", m.Value, strings.Join(reservedClasses, ", "))
		}
	case markers.Mode:
		if m.Value, _, _ = Unquote(m.Value); !slices.Contains([]string{markers.Append, markers.Replace, markers.Deny}, m.Value) {
			return fmt.Errorf("%s is %s, %s or %s, not %q; write %s", def.Name, markers.Append, markers.Replace, markers.Deny, m.Value, example)
		}
	case markers.Literal:
		derived := m.Args[FuncArg] != "" || m.Args[DesiredArg] != ""
		if derived && m.HasValue {
			return fmt.Errorf("%s has both a function and a value; keep one", def.Name)
		}
		if !derived && m.Value == "" {
			return fmt.Errorf("%s has no value; write %s, or %s(func: \"f\")", def.Name, example, def.Name)
		}
	}
	return nil
}

// splitNames reads a,b and its quoted and bracketed spellings.
func splitNames(value string) ([]string, error) {
	parts, ok := Items(value)
	if !ok {
		parts = splitOutside(value, ',')
	}
	var names []string
	for _, part := range parts {
		text, _, err := Unquote(part)
		if err != nil {
			return nil, err
		}
		for name := range strings.SplitSeq(strings.ReplaceAll(text, ";", ","), ",") {
			name = strings.TrimSpace(name)
			if name == "" {
				return nil, errors.New("a name is missing")
			}
			if slices.Contains(names, name) {
				return nil, fmt.Errorf("%q is named twice", name)
			}
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, errors.New("a name is missing")
	}
	return names, nil
}

const quotedPattern = `"(?:[^"\\]|\\.)*"|` + "`[^`]*`"

var (
	quotedText        = regexp.MustCompile(quotedPattern)
	spacedPunctuation = regexp.MustCompile(quotedPattern + `|[\s\p{Zs}]*[(),:][\s\p{Zs}]*`)
	leadingPath       = regexp.MustCompile(`^(\w+)\(((?:` + quotedPattern + `),\w+:)`)
)

// tighten allows what codetags does not: spaces round punctuation, Go's strings, and a bare path ahead of named arguments.
func tighten(head string) string {
	head = spacedPunctuation.ReplaceAllStringFunc(strings.TrimSpace(head), func(token string) string {
		if text, err := strconv.Unquote(token); err == nil {
			return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
		}
		return strings.TrimSpace(token)
	})
	return leadingPath.ReplaceAllString(head, "$1(path:$2")
}

// withoutComment drops a trailing // or # remark.
func withoutComment(text string) string {
	for i := range outside(text) {
		if i > 0 && (text[i-1] == ' ' || text[i-1] == '\t') && text[i] == '#' && !strings.HasSuffix(strings.TrimSpace(text[:i]), "=") {
			return text[:i]
		}
		if i > 0 && (text[i-1] == ' ' || text[i-1] == '\t') && strings.HasPrefix(text[i:], "//") {
			return text[:i]
		}
	}
	return text
}
