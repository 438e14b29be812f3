package constants

import (
	"encoding/json"
	"go/types"
	"os"
	"path/filepath"
	"testing"

	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

const valueTypes = `package p

// +reconcile:generate
type Root struct {
	String  string
	Int8    int8
	Uint    *uint
	Float   float32
	Bool    bool
	Bytes   []byte
	Strings []string
	Pair    [2]int
	Map     map[string]*int
	Items   []Item
	Item    Item
}

type Item struct {
	*Base
	Next *Item "json:\"next\""
}

type Base struct {
	Name string "json:\"name\""
}
`

// valueShapes returns a reader, and a shape of each kind by name.
func valueShapes(tb testing.TB) (Reader, map[string]*shapes.Shape) {
	tb.Helper()
	tb.Setenv("GOWORK", "off")
	dir := tb.TempDir()
	for name, content := range map[string]string{"go.mod": "module example.test/p\n\ngo 1.24\n", "p.go": valueTypes} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	prog, err := load.Packages(dir, []string{"."})
	if err != nil {
		tb.Fatal(err)
	}
	pkg := prog.Packages[0]
	reader := Reader{Program: prog, Shapes: shapes.NewReader(prog, pkg.Types, nil)}
	byName := map[string]*shapes.Shape{}
	for _, m := range reader.Shapes.Of(pkg.Decls[0].Type()).Members {
		byName[m.JSON] = m.Shape
	}
	for name, kind := range map[string]shapes.Kind{"Quantity": shapes.Quantity, "IntOrString": shapes.IntOrString, "Time": shapes.Time, "Duration": shapes.Duration, "Raw": shapes.RawJSON} {
		byName[name] = &shapes.Shape{Type: types.NewStruct(nil, nil), Kind: kind}
	}
	return reader, byName
}

func TestDefaultsAreReadByType(t *testing.T) {
	reader, byName := valueShapes(t)
	const refused = ""
	for _, c := range []struct{ shape, text, want string }{
		{"String", `a, b: {c}`, `"a, b: {c}"`},
		{"String", `"3"`, `"3"`},
		{"String", `"open`, refused},
		{"Int8", `-128`, `-128`},
		{"Int8", `128`, refused},
		{"Uint", `-1`, refused},
		{"Float", `0.1`, `0.1`},
		{"Float", `NaN`, refused},
		{"Bool", `yes`, refused},
		{"Bytes", `Y2E=`, `"Y2E="`},
		{"Strings", `{a, "b,c"}`, `["a","b,c"]`},
		{"Strings", `a;b`, `["a","b"]`},
		{"Strings", `["a"]`, `["a"]`},
		{"Strings", `{a, b`, refused},
		{"Pair", `{1, 2, 3}`, refused},
		{"Map", `{a: 1, "b c": 2}`, `{"a":1,"b c":2}`},
		{"Items", `{{name: a, next: {name: b}}}`, `[{"name":"a","next":{"name":"b"}}]`},
		{"Item", `{title: a}`, refused},
		{"Item", `3`, refused},
		{"Quantity", `1.5Gi`, `"1.5Gi"`},
		{"Quantity", `1GB`, refused},
		{"IntOrString", `25%`, `"25%"`},
		{"IntOrString", `80`, `80`},
		{"Duration", `90`, refused},
		{"Raw", `{a: {1, x}}`, `{"a":[1,"x"]}`},
	} {
		got := refused
		v, err := reader.Read(c.text, byName[c.shape])
		if err == nil {
			got = v.JSON
		}
		if got != c.want {
			t.Errorf("%s as %s reads as %q (%v), want %q", c.text, c.shape, got, err, c.want)
		}
	}
}

func FuzzDefault(f *testing.F) {
	for _, seed := range []string{`1`, `"a\n"`, `{a, b}`, `{{name: a, next: {name: "b"}}}`, `{"a": null}`, `1;2`, `1.5Gi`, `2030-01-31T12:00:00Z`} {
		f.Add(seed)
	}
	reader, byName := valueShapes(f)
	f.Fuzz(func(t *testing.T, text string) {
		text = text[:min(len(text), marker.MaxLength)]
		for name, shape := range byName {
			if v, err := reader.Read(text, shape); err == nil && !json.Valid([]byte(v.JSON)) {
				t.Errorf("%q as %s is accepted, but gives %q, which is not JSON", text, name, v.JSON)
			}
		}
	})
}
