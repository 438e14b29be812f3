// Rulesdoc writes the manual's page on the built-in kinds from their rules.
package main

//go:generate go run .

import (
	"cmp"
	_ "embed"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/markers"
	"github.com/reconcilegen/reconcile-gen/test/internal/rules"
)

const pagePath = "../../../docs/built-in-kinds.md"

//go:embed intro.md
var intro string

func main() {
	text, err := page()
	if err == nil {
		err = os.WriteFile(pagePath, []byte(text), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func page() (string, error) {
	set, err := rules.Load()
	if err != nil {
		return "", err
	}
	var kinds, shared []rules.Alias
	for _, alias := range set.Aliases {
		// A kind's spec has rules of its own only so that their conditions can read it.
		i := slices.IndexFunc(kinds, func(k rules.Alias) bool { return k.Type+"Spec" == alias.Type })
		switch {
		case alias.Kind:
			kinds = append(kinds, alias)
		case i >= 0 && onlyInItsKind[alias.Type]:
			kinds[i].Prose = strings.TrimSpace(kinds[i].Prose + " " + alias.Prose)
			for _, rule := range alias.Rules {
				rule.Path = "spec." + rule.Path
				kinds[i].Rules = append(kinds[i].Rules, rule)
			}
		default:
			shared = append(shared, alias)
		}
	}

	w := &writer{funcDocs: set.FuncDocs}
	w.printf("<!-- Generated from templates/_src/builtin by test/internal/rulesdoc. Do not edit. -->\n\n")
	w.printf("%s", strings.Replace(intro, "<!-- index -->\n", index(kinds), 1))
	w.printf("\n## Rules by kind\n")
	w.aliases(kinds)
	w.printf("\n## Rules by shared type\n\nThese hold wherever the type occurs inside one of the kinds above.\n")
	w.aliases(shared)
	return w.text.String(), w.err
}

var onlyInItsKind = map[string]bool{"ServiceSpec": true, "APIServiceSpec": true}

func index(kinds []rules.Alias) string {
	table := "| Group | Kinds |\n|---|---|"
	for i, kind := range kinds {
		link := fmt.Sprintf("[%s](#%s)", kind.Type, strings.ToLower(kind.Title))
		if i > 0 && kinds[i-1].PkgPath == kind.PkgPath {
			table = strings.TrimSuffix(table, " |") + ", " + link + " |"
		} else {
			version := kind.PkgPath[strings.LastIndex(kind.PkgPath, "/"):]
			table += fmt.Sprintf("\n| %s%s | %s |", kind.Group, version, link)
		}
	}
	return table + "\n"
}

type writer struct {
	funcDocs map[string]string
	text     strings.Builder
	err      error
}

func (w *writer) printf(format string, args ...any) { fmt.Fprintf(&w.text, format, args...) }

func (w *writer) aliases(aliases []rules.Alias) {
	slices.SortStableFunc(aliases, func(a, b rules.Alias) int {
		return cmp.Or(cmp.Compare(a.Title, b.Title), cmp.Compare(a.Within, b.Within))
	})
	for _, alias := range aliases {
		w.printf("\n### %s\n", strings.TrimSuffix(alias.Title+" in a "+alias.Within, " in a "))
		if alias.Prose != "" {
			w.printf("\n%s\n", alias.Prose)
		}
		if len(alias.Rules) == 0 {
			w.printf("\nNo rules of its own.\n")
			continue
		}
		w.printf("\n| Field | Rules |\n|---|---|\n")
		var paths []string
		sentences := map[string][]string{}
		for _, rule := range alias.Rules {
			if sentences[rule.Path] == nil {
				paths = append(paths, rule.Path)
			}
			sentences[rule.Path] = append(sentences[rule.Path], w.sentence(rule))
		}
		for _, path := range paths {
			field := "`" + path + "`"
			if path == "" {
				field = "The whole"
			}
			w.printf("| %s | %s |\n", field, strings.Join(sentences[path], " "))
		}
	}
}

// sentence says what a rule does, in the words of its functions' doc comments.
func (w *writer) sentence(r rules.Rule) string {
	condition := ""
	if name := cmp.Or(r.Args["when"], r.Args["while"]); name != "" {
		condition = " if " + w.doc(name, "reports whether ")
	}
	names := "`" + strings.ReplaceAll(r.Value, ",", "`, `") + "`"
	switch markers.Name(r.Name) {
	case markers.Default:
		if name := cmp.Or(r.Args["func"], r.Args["desired"]); name != "" {
			return "Defaults to " + w.doc(name, "returns ") + "."
		}
		return "Defaults to `" + r.Value + "`."
	case markers.Preserve:
		if name := r.Args["only"]; name != "" {
			return "Another's item is kept if " + w.doc(name, "reports whether ") + "."
		}
		return "Kept" + condition + "."
	case markers.Ignore:
		if other := r.Args["partOf"]; other != "" {
			return "Compared and merged as part of `" + other + "`."
		}
		return "Not compared" + condition + "."
	case "custom", "compare":
		return "The comparison " + w.doc(cmp.Or(r.Args["equal"], r.Args["func"]), "") + "."
	case "after":
		return "A merge " + w.doc(r.Args["func"], "") + "."
	case "serverKeys":
		return "The server controls " + names + "."
	case markers.ListKey:
		return "Items pair by " + names + "."
	case markers.Ordered:
		return "Order counts."
	case markers.Sensitive:
		return "Never shown."
	case markers.Immutable:
		return "Immutable" + condition + "."
	case markers.Mutable:
		return "May change" + condition + "."
	case markers.SetOnce:
		return "May be set once" + condition + "."
	case markers.NoUnset:
		return "Cannot be removed" + condition + "."
	case "refuse":
		return "Refused" + condition + "."
	}
	w.err = fmt.Errorf("no wording for the marker %s", r.Name)
	return ""
}

// doc returns a function's doc comment, without its name, the verb and the full stop.
func (w *writer) doc(name, verb string) string {
	if name == "zzEqualMilli" { // a general helper, not a rule's own function
		return "rounds up too"
	}
	text, ok := strings.CutPrefix(w.funcDocs[name], name+" "+verb)
	if !ok {
		w.err = fmt.Errorf("the doc comment of %s must start with %q", name, name+" "+verb)
	}
	return strings.TrimSuffix(text, ".")
}
