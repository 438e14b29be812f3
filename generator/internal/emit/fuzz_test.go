package emit

import (
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// fuzzedTypes puts the text after the prefix of a marker on a field of each shape.
const fuzzedTypes = `package p

// +reconcile:generate
type Root struct {
	// +reconcile:TEXT
	String string
	// +reconcile:TEXT
	Number *float32
	// +reconcile:TEXT
	Bytes []byte
	// +reconcile:TEXT
	Map map[string]int
	// +reconcile:TEXT
	ByNumber map[int8][]string
	// +reconcile:TEXT
	Items []Item
	// +reconcile:TEXT
	Item *Item
	// +reconcile:TEXT
	Own Own
}

type Item struct {
	Name string ~json:"name"~
	On   bool   ~json:"on"~
	Next *Item  ~json:"next"~
}

type Own struct{ text string }

func (o Own) MarshalJSON() ([]byte, error) { return []byte(o.text), nil }
`

// FuzzMarkersStayText emits whatever the plan accepts. The result must be Go, in which the word that the
// seeds try to smuggle in occurs only in string literals and in the tables of doc comments.
func FuzzMarkersStayText(f *testing.F) {
	for _, seed := range []string{
		`default="); smuggled(); ("`, "default=`+smuggled+`", `default="a\nsmuggled()"`, `default=1+smuggled`, `default=*/ smuggled /*`,
		`default={"smuggled\"": 1}`, `default={smuggled: [a]}`, `default={{name: "\"}}; smuggled{{\"", on: true}}`, `default="\u0000smuggled$"`,
		`default(func: "smuggled")`, `mutable(when: "smuggled() || f")`, `listKey=name,smuggled`, `ignore("[*].smuggled")`,
		`preserve // smuggled`, `listKey=name`, `default={1: {smuggled}}`,
	} {
		f.Add(seed)
	}
	f.Setenv("GOWORK", "off")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\n\x00\ufeff") {
			text = "mutable" // a line comment cannot hold it
		}
		out := generate(t, strings.NewReplacer("~", "`", "TEXT", text).Replace(fuzzedTypes))
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile("", -1, len(out)), out, nil, scanner.ScanComments)
		for _, tok, lit := s.Scan(); tok != token.EOF; _, tok, lit = s.Scan() {
			if inTable := tok == token.COMMENT && strings.HasPrefix(lit, "//\t"); tok != token.STRING && !inTable && strings.Contains(lit, "smuggled") {
				t.Errorf("%q got into the code as the %s %s", text, tok, lit)
			}
		}
	})
}

// generate disregards the plan's problems, since a marker that has one is left out of the plan.
func generate(t *testing.T, source string) []byte {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{"go.mod": "module example.test/p\n\ngo 1.24\n", "p.go": source} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	prog, err := load.Packages(dir, []string{"."})
	if err != nil {
		t.Fatal(err)
	}
	out, problems := Package(plan.Build(prog).Packages[0], "")
	if len(problems) > 0 || len(out.Reviewed) == 0 {
		t.Fatalf("no output: %v", problems)
	}
	return append(out.Reviewed, out.Support...)
}
