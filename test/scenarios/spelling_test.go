package scenarios

import (
	"strings"
	"testing"
)

const cleanSource = `package api

// Root is selected.
// +reconcile:generate
// +reconcile:mutable(path: "name", when: "always")
// +reconcile:preserve("ports")
type Root struct {
	// +reconcile:default=web
	Name string ` + "`json:\"name,omitempty\"`" + `
	// +reconcile:listKey=Number,Protocol
	Ports []Port ` + "`json:\"ports,omitempty\"`" + `
}

type Port struct {
	Number int32
	// +kubebuilder:default=TCP
	Protocol *string
}

func always(_, _ *Root) bool { return true }
`

func TestSpellingDoesNotChangeTheOutput(t *testing.T) {
	spellings := map[string]*strings.Replacer{
		"no space":        strings.NewReplacer("// +", "//+"),
		"more space":      strings.NewReplacer("// +", "// \t +", "\n", " \t\n"),
		"commas":          strings.NewReplacer("Number,Protocol", "Number, Protocol", `"name", when: `, `"name",when:`),
		"quoted values":   strings.NewReplacer("=web", `="web"`, "=Number,Protocol", `="Number,Protocol"`, "=TCP", `:="TCP"`),
		"quoted names":    strings.NewReplacer("=Number,Protocol", `="Number", "Protocol"`),
		"named path":      strings.NewReplacer(`preserve("ports")`, `preserve(path: "ports")=true`),
		"arguments moved": strings.NewReplacer(`path: "name", when: "always"`, `when: "always", path: "name"`),
		"own block":       strings.NewReplacer("// Root is selected.\n", "", "type Root", "\n// Root is selected.\ntype Root"),
		"block comment":   strings.NewReplacer("// +reconcile:default=web", "/* +reconcile:default=web */"),
		"CRLF":            strings.NewReplacer("\n", "\r\n"),
		"BOM":             strings.NewReplacer("package api", "\ufeffpackage api"),
	}
	m := newModule(t)
	folder := func(spelling string) string { return strings.ReplaceAll(spelling, " ", "_") }
	m.Write("clean/types.go", cleanSource)
	for name, replacer := range spellings {
		source := replacer.Replace(cleanSource)
		if source == cleanSource {
			t.Fatalf("%s changes nothing", name)
		}
		m.Write(folder(name)+"/types.go", source)
	}
	m.mustGenerate(t, "./...")
	for name := range spellings {
		if m.Read(folder(name)+"/"+outputName) != m.Read("clean/"+outputName) {
			t.Errorf("%s gives other output than clean source", name)
		}
	}
}
