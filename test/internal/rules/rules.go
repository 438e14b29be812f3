// Package rules reads the rules of the built-in kinds as they are written, for the manual and for tests
// that check each one.
package rules

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/markers"
	"github.com/reconcilegen/reconcile-gen/templates"
)

// Set is all the rules.
type Set struct {
	Aliases []Alias
	// FuncDocs has the doc comment of each function, on one line.
	FuncDocs map[string]string
}

// Alias is a declaration that carries rules.
type Alias struct {
	// Group is the API group that the file is named after.
	Group string
	// PkgPath and Type name the aliased type.
	PkgPath, Type string
	// Title is the type, or the name of the alias where two kinds share one.
	Title string
	// Kind says that the rules hold where the type is the selected one. Otherwise they hold wherever it
	// occurs in a built-in kind, or in the kinds that Within lists.
	Kind   bool
	Within string
	// Prose is the comment apart from its markers.
	Prose string
	Rules []Rule
}

// Rule is one marker.
type Rule struct {
	Name, Path, Value string
	// Args has the named arguments other than the path.
	Args map[string]string
}

// Load parses the rules of the kinds.
func Load() (*Set, error) {
	return load(func(file string) bool {
		return !strings.HasPrefix(file, "wire_") && !strings.HasPrefix(file, "anywhere_")
	})
}

// Unions parses the table of unions, which holds outside the built-in kinds too.
func Unions() (*Set, error) {
	return load(func(file string) bool { return file == "anywhere_unions.go" })
}

func load(wanted func(file string) bool) (*Set, error) {
	names, err := fs.Glob(templates.Source, "_src/builtin/*.go")
	if err != nil {
		return nil, err
	}
	set := &Set{FuncDocs: map[string]string{}}
	for _, name := range names {
		if !wanted(path.Base(name)) {
			continue
		}
		if err := set.addFile(name); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return set, nil
}

func (s *Set) addFile(name string) error {
	text, err := templates.Source.ReadFile(name)
	if err != nil {
		return err
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments)
	if err != nil {
		return err
	}
	group := strings.Split(strings.TrimSuffix(path.Base(name), ".go"), "_")[0]
	for _, decl := range file.Decls {
		switch d := decl.(type) {
		case *ast.FuncDecl:
			s.FuncDocs[d.Name.Name] = strings.Join(strings.Fields(d.Doc.Text()), " ")
		case *ast.GenDecl:
			spec, ok := d.Specs[0].(*ast.TypeSpec)
			if !ok || !spec.Assign.IsValid() {
				continue
			}
			target, ok := spec.Type.(*ast.SelectorExpr)
			if !ok {
				return fmt.Errorf("%s is no alias of an imported type", spec.Name)
			}
			alias := Alias{Group: group, PkgPath: importPath(file, fmt.Sprint(target.X)), Type: target.Sel.Name}
			if err := alias.addComment(d.Doc.Text()); err != nil {
				return err
			}
			if alias.Title = alias.Type; alias.Kind {
				alias.Title = spec.Name.Name
			}
			s.Aliases = append(s.Aliases, alias)
		}
	}
	return nil
}

func importPath(file *ast.File, name string) string {
	for _, spec := range file.Imports {
		if spec.Name != nil && spec.Name.Name == name {
			path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			return path
		}
	}
	return ""
}

var (
	markerSyntax   = regexp.MustCompile(`^(\w+)(?:\(([^)]*)\))?(?:=(.*))?$`)
	argumentSyntax = regexp.MustCompile(`(?:(\w+): )?"([^"]*)"`)
)

func (a *Alias) addComment(comment string) error {
	for line := range strings.Lines(comment) {
		text, isMarker := strings.CutPrefix(strings.TrimSpace(line), markers.Prefix)
		if !isMarker {
			a.Prose = strings.TrimSpace(a.Prose + " " + text)
			continue
		}
		parts := markerSyntax.FindStringSubmatch(text)
		if parts == nil {
			return fmt.Errorf("cannot read the marker %s", text)
		}
		rule := Rule{Name: parts[1], Value: parts[3], Args: map[string]string{}}
		for _, arg := range argumentSyntax.FindAllStringSubmatch(parts[2], -1) {
			if arg[1] == "" || arg[1] == "path" {
				rule.Path = arg[2]
			} else {
				rule.Args[arg[1]] = arg[2]
			}
		}
		switch rule.Name {
		case "kind":
			a.Kind = true
		case "anywhere", "hashAs": // the latter says nothing that the field's other rules do not
		case "within":
			a.Within = rule.Value
		default:
			a.Rules = append(a.Rules, rule)
		}
	}
	return nil
}

// Members returns the members of a oneOf, and for each the values that select it, if the union has a selector.
func (r Rule) Members() (names []string, values map[string][]string) {
	values = map[string][]string{}
	for member := range strings.SplitSeq(r.Value, ",") {
		name, selectors, selected := strings.Cut(member, ":")
		if names = append(names, name); selected {
			values[name] = strings.Split(selectors, "|")
		}
	}
	return names, values
}
