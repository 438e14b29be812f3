package load

import (
	"fmt"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// module writes a txtar archive into a new module, example.test/m.
func module(t *testing.T, archive string) string {
	t.Helper()
	t.Setenv("GOWORK", "off")
	t.Setenv("GOPROXY", "off")
	dir := t.TempDir()
	files := append([]txtar.File{{Name: "go.mod", Data: []byte("module example.test/m\n\ngo 1.24\n")}}, txtar.Parse([]byte(archive)).Files...)
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, f.Data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// loadRoot loads the package at the top of an archive, which must have no problems.
func loadRoot(t *testing.T, archive string) (*Program, *Package) {
	t.Helper()
	prog, err := Packages(module(t, archive), []string{"."})
	if err != nil {
		t.Fatal(err)
	}
	if len(prog.Problems) > 0 || len(prog.Packages) != 1 {
		t.Fatalf("got %d packages and the problems %v", len(prog.Packages), prog.Problems)
	}
	return prog, prog.Packages[0]
}

// object finds "Type" or "Type.Field.Field".
func object(t *testing.T, pkg *Package, path string) types.Object {
	t.Helper()
	names := strings.Split(path, ".")
	obj := pkg.Types.Scope().Lookup(names[0])
	for _, name := range names[1:] {
		obj, _, _ = types.LookupFieldOrMethod(obj.Type(), true, pkg.Types, name)
	}
	if obj == nil {
		t.Fatalf("%s is not declared", path)
	}
	return obj
}

func show(comments ...Comment) string {
	var lines []string
	for _, c := range comments {
		lines = append(lines, fmt.Sprintf("%d:%d %s", c.Pos.Line, c.Pos.Column, c.Text))
	}
	return strings.Join(lines, "; ")
}

const commented = `-- a.go --
// +groupName=test

// Package m is documented.
package m

import "example.test/m/dep"

// +too:far

// +reconcile:generate

// Root is documented.
//+doc
type Root struct {
	// +embedded
	*dep.Base
	// +pair
	A, B int // +reconcile:trailing
	// +reconcile:detached

	Anon struct {
		/* +block
		 * +second */
		X int
	}
	Box dep.Box[int]
	// +reconcile:last
} // +after

type Next struct{}

// +reconcile:group
type (
	// +member
	One = dep.Base
	Two dep.Base
)

//line other.go:100
// +reconcile:func
func f() {
	// +reconcile:local
	type local struct{}
}
-- dep/dep.go --
package dep

type Base struct {
	// +base
	Name string
}

type Box[T any] struct {
	// +generic
	Item T
}
`

func TestComments(t *testing.T) {
	forms := map[string]string{
		"plain": commented,
		"CRLF":  strings.ReplaceAll(strings.ReplaceAll(commented, "\n", "\r\n"), " --\r\n", " --\n"),
		"BOM":   strings.Replace(commented, "package dep", "\ufeffpackage dep", 1),
	}
	for name, archive := range forms {
		t.Run(name, func(t *testing.T) {
			prog, pkg := loadRoot(t, archive)
			for path, want := range map[string]string{
				"Root":          "10:4 +reconcile:generate; 13:3 +doc",
				"Root.Base":     "15:5 +embedded",
				"Root.A":        "17:5 +pair",
				"Root.B":        "17:5 +pair",
				"Root.Anon":     "",
				"Root.Anon.X":   "22:6 +block; 23:6 +second",
				"Root.Name":     "4:5 +base",
				"Root.Box.Item": "9:5 +generic",
				"Next":          "",
				"One":           "34:5 +member",
				"Two":           "",
			} {
				if got := show(prog.Comments(object(t, pkg, path))...); got != want {
					t.Errorf("%s has %q, want %q", path, got, want)
				}
			}
			if got, want := show(pkg.Doc...), "1:4 +groupName=test"; got != want {
				t.Errorf("the package has %q, want %q", got, want)
			}
			var strays []string
			for _, s := range pkg.Stray {
				strays = append(strays, fmt.Sprint(show(s.Comment), " ", s.Trailing))
			}
			want := []string{
				"18:14 +reconcile:trailing true", "19:5 +reconcile:detached false", "27:5 +reconcile:last false",
				"32:4 +reconcile:group false", "40:4 +reconcile:func false", "42:5 +reconcile:local false",
			}
			if !slices.Equal(strays, want) {
				t.Errorf("strays are %q, want %q", strays, want)
			}
		})
	}
}

func TestNearMissesAreTypeChecked(t *testing.T) {
	for text, want := range map[string]bool{
		"+reconcile:generate": true, "reconcile:generate": true, "+Reconcile:generate": true, "+ reconcile:generate": true,
		"+reconcil:generate": true, "+reconciler:generate": true, "+reconsile:generate": true, "+recocnile:generate": true,
		"+reconcile generate": true, "+reconcile-gen:generate": true, "/ +reconcile:generate": true,
		"Reconcile is part of the main loop.": false, "+optional": false, "+kubebuilder:rbac:groups=reconcile.io": false,
	} {
		if got := looksLikeMarker(text); got != want {
			t.Errorf("looksLikeMarker(%q) = %t", text, got)
		}
		for _, source := range []string{"// " + text, "X int //" + text, "/* " + text + " */"} {
			if got := mayHaveMarkers([]byte(source)); got != want {
				t.Errorf("mayHaveMarkers(%q) = %t", source, got)
			}
		}
	}
}

func TestBrokenOutputIsDisregarded(t *testing.T) {
	const source = `-- a.go --
package m

import "time"

// +reconcile:generate
type Root struct{ When time.Month }

var _ = (&Root{}).EqualSpec(new(Root).DeepCopy())
-- zz_generated.reconcile.go --
`
	for name, output := range map[string]string{
		"stale":              "//go:build !ignore_autogenerated\n\npackage m\n\nfunc (*Gone) EqualSpec() {}\n",
		"conflict on line 1": "<<<<<<< HEAD\n//go:build !ignore_autogenerated\n=======\n>>>>>>> b\n\npackage m\n",
		"conflict in header": "//go:build !ignore_autogenerated\n\n<<<<<<< HEAD\n// 1\n=======\n// 2\n>>>>>>> b\n\npackage m\n",
		"both constraints":   "//go:build !ignore_autogenerated\n//go:build !ignore_autogenerated\n\npackage m\n",
		"conflict in import": "package m\n\nimport (\n<<<<<<< HEAD\n\"gone.test/a\"\n=======\n>>>>>>> b\n)\n",
		"other package":      "package old\n\ntype Root int\n",
		"empty":              "",
	} {
		t.Run(name, func(t *testing.T) {
			prog, pkg := loadRoot(t, source+output)
			when := object(t, pkg, "Root.When")
			if got := when.Type().Underlying().String(); got != "int" || pkg.Name != "m" {
				t.Errorf("package %s has a When of %s: %s", pkg.Name, got, prog.TypeError(when))
			}
			if got := slices.Sorted(maps.Keys(pkg.Names)); !slices.Equal(got, []string{"Root", "time"}) {
				t.Errorf("names are %q", got)
			}
		})
	}
}

func TestTypeError(t *testing.T) {
	prog, pkg := loadRoot(t, `-- a.go --
package m

import (
	"example.test/m/dep"
	. "example.test/m/dot"
	"gone.test/lib"
)

// +reconcile:generate
type Root struct {
	Fine    [dep.Size]Dotted
	hidden  dep.Holder
	Unknown []Nope
	Missing *lib.T
	Absent  map[string]dep.Nope
	Far     dep.Bad
	Cycle   dep.Back
	Endless dep.Grow[int]
	Nope
}
-- dep/dep.go --
package dep

import "example.test/m"

const (
	_ = iota * unit
	Size
)
const unit = 4

type Bad []Worse
type Holder struct{ Bad Bad }
type Back = m.Root
type Grow[T any] []Grow[[]T]
-- dot/dot.go --
package dot

type Dotted string
`)
	for field, want := range map[string]string{
		"Fine": "", "hidden": "", "Endless": "",
		"Unknown": "undefined: Nope",
		"Nope":    "undefined: Nope",
		"Missing": `cannot import "gone.test/lib": no required module provides package`,
		"Absent":  "undefined: dep.Nope",
		"Far":     "undefined: Worse",
		"Cycle":   "import cycle",
	} {
		got := prog.TypeError(object(t, pkg, "Root."+field))
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s has the error %q, want %q", field, got, want)
		}
	}
	if got, want := object(t, pkg, "Root.Fine").Type().String(), "[4]example.test/m/dot.Dotted"; got != want {
		t.Errorf("Fine is a %s, want %s", got, want)
	}
}

func TestProblems(t *testing.T) {
	for archive, want := range map[string]string{
		"-- a.go --\npackage m\n\ntype T struct {\n":                            "a.go:3:17: syntax error",
		"-- a.go --\npackage m\n-- b.go --\npackage n\n":                        "b.go:1:9: package n is in the folder of package m",
		"-- a.go --\npackage m\n// +reconcile:generate\ntype T int\ntype T int": "a.go:4:6: T is declared twice",
		"-- a.go --\n<<<<<<< HEAD\npackage m\n":                                 "a.go:1:1: syntax error",
	} {
		prog, err := Packages(module(t, archive), []string{"."})
		if err != nil {
			t.Fatal(err)
		}
		if len(prog.Problems) != 1 || !strings.Contains(prog.Problems[0].Pos.String()+": "+prog.Problems[0].Message, want) {
			t.Errorf("problems are %v, want %q", prog.Problems, want)
		}
	}
}

const vendored = `-- go.mod --
module example.test/m

go 1.24

require lib.test/lib v1.0.0
-- vendor/modules.txt --
# lib.test/lib v1.0.0
## explicit; go 1.24
lib.test/lib
-- vendor/lib.test/lib/types.go --
package lib

const Port = 80 + 8000

type Copied struct {
	// +reconcile:mutable(when: "free")
	A int
}
type Plain struct{}
type Alias = Plain
-- vendor/lib.test/lib/funcs.go --
package lib

func free(a, b *Copied) bool { return true }

func (Plain) MarshalJSON() ([]byte, error) { return nil, nil }
-- vendor/lib.test/lib/zz_generated.deepcopy.go --
//go:build !ignore_autogenerated

package lib

func (in *Copied) DeepCopyInto(out *Copied) {}
-- unimported/consts.go --
package unimported

const Name = "far"
-- a.go --
package m

import (
	"math/big"

	"lib.test/lib"
)

const local = "near"

// +reconcile:generate
type Root struct {
	Copied    lib.Copied
	Plain     lib.Plain
	Big       big.Int
	ByHand    ByHand
	Generated Generated
	Odd       Odd
}
type ByHand lib.Alias
type Generated struct{}
type Odd struct{}

func (in *ByHand) DeepCopyInto(out *ByHand) {}
func (in *Odd) DeepCopyInto(out *ByHand)    {}
-- zz_generated.deepcopy.go --
//go:build !ignore_autogenerated

package m

func (in *Generated) DeepCopyInto(out *Generated) {}
-- a_test.go --
package m

import str "strings"

func helper() {}
-- b_test.go --
package m_test

func outside() {}
-- a_plan9.go --
package m

var onPlan9 int
`

func TestQueries(t *testing.T) {
	prog, pkg := loadRoot(t, vendored)
	named := func(field string) *types.Named { return object(t, pkg, "Root."+field).Type().(*types.Named) }
	lib := named("Copied").Obj().Pkg()

	for field, want := range map[string]bool{"Copied": true, "Plain": false, "Big": false, "ByHand": true, "Generated": false, "Odd": false} {
		if got := prog.HasDeepCopyInto(named(field)); got != want {
			t.Errorf("HasDeepCopyInto(%s) = %t", field, got)
		}
	}
	for field, want := range map[string]bool{"Copied": true, "Big": true, "ByHand": false} {
		if got := prog.Library(named(field).Obj().Pkg()); got != want {
			t.Errorf("Library(%s) = %t", field, got)
		}
	}
	object(t, pkg, "Root.Plain.MarshalJSON")
	object(t, pkg, "Root.Big.MarshalText")

	if fn := prog.Func(lib, "free"); fn == nil || !types.Identical(fn.Signature().Params().At(0).Type(), types.NewPointer(named("Copied"))) {
		t.Errorf("Func(free) = %v", fn)
	}
	if alias, ok := prog.Declared(named("ByHand").Obj()).(*types.Alias); !ok || alias.Obj().Name() != "Alias" {
		t.Errorf("ByHand is declared as %v", alias)
	}
	for _, c := range []struct{ path, name, want string }{
		{"", "local", `"near"`},
		{"lib.test/lib", "Port", "8080"},
		{"example.test/m/unimported", "Name", `"far"`},
		{"lib.test/lib", "Plain", "<nil>"},
		{"gone.test/lib", "Port", "<nil>"},
		{"-toolexec=x", "Port", "<nil>"},
	} {
		if got, _ := prog.Const(pkg.Types, c.path, c.name); fmt.Sprint(got) != c.want {
			t.Errorf("Const(%q, %q) = %v, want %s", c.path, c.name, got, c.want)
		}
	}
	want := []string{"ByHand", "ByHand.DeepCopyInto", "Generated", "Odd", "Odd.DeepCopyInto", "Root", "big", "helper", "lib", "local", "onPlan9", "str"}
	if got := slices.Sorted(maps.Keys(pkg.Names)); !slices.Equal(got, want) {
		t.Errorf("names are %q, want %q", got, want)
	}
	if got := slices.Sorted(maps.Keys(pkg.Imported)); !slices.Equal(got, []string{"big", "lib", "str"}) {
		t.Errorf("imported names are %q", got)
	}
}

func TestOnlyWhatIsReachedIsParsed(t *testing.T) {
	prog, pkg := loadRoot(t, `-- a.go --
package m

import (
	"net/http"
	"time"
)

// +reconcile:generate
type Root struct{ Month time.Month }

type Reconciler struct{ Client http.Client }
`)
	var parsed []string
	for path, s := range prog.sources {
		if s.parsed {
			parsed = append(parsed, path)
		}
	}
	slices.Sort(parsed)
	if !slices.Equal(parsed, []string{"example.test/m", "time"}) || len(pkg.Decls) != 2 {
		t.Errorf("parsed %q and declared %v", parsed, pkg.Decls)
	}
}
