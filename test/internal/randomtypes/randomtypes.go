// Package randomtypes writes Go source with random types and markers, for tests that must hold for any input.
// The source is valid by construction, so reconcile-gen has to accept it.
package randomtypes

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Family is a selected type and the types that it is made of. No two seeds' families share a name.
type Family struct {
	// Root is the selected struct, and Alias a selected alias of it with further markers.
	Root, Alias string
	// Object says that Root is a whole object, with a spec, a status and a DeepCopyObject method.
	Object bool

	// Classes are those that the alias has a hash for.
	Classes []string

	source string
}

// New returns the family of a seed.
func New(seed uint64) Family { return newFamily(seed, true, false) }

// NewTracked returns one whose alias has a change set and hashes. It has no condition or derived default, which may tell
// equal objects apart, and no initial value, which a hash leaves out although it makes objects differ.
func NewTracked(seed uint64) Family { return newFamily(seed, true, true) }

// NewFinite returns one without recursive types, and without overlays.
func NewFinite(seed uint64) Family { return newFamily(seed, false, false) }

func newFamily(seed uint64, recursive, tracked bool) Family {
	b := &builder{rand: rand.New(rand.NewPCG(seed, 0)), prefix: fmt.Sprint("S", seed), recursive: recursive, tracked: tracked}
	if tracked {
		b.prefix = fmt.Sprint("T", seed)
	}
	if recursive {
		b.overlays = &builder{rand: rand.New(rand.NewPCG(seed, 1))}
	}
	f := Family{Root: b.prefix + "Root", Alias: b.prefix + "Alias", Object: b.oneIn(2)}
	var root *shape
	if f.Object {
		root = b.object(f.Root)
	} else {
		root = b.structure(f.Root, depth, allowed{keep: true, loosen: true}, "+reconcile:generate")
	}
	tracking, classes := b.trackingMarkers(root)
	f.Classes = classes
	b.declare(slices.Concat([]string{"+reconcile:generate"}, tracking, b.typeMarkers(root, allowed{keep: true, loosen: true}), b.overlayMarkers(root)),
		"type %s = %s", f.Alias, f.Root)
	f.source = b.source.String()
	return f
}

// File returns a Go file that declares the families.
func File(pkg string, families []Family) string {
	var source strings.Builder
	fmt.Fprintf(&source, header, pkg)
	for _, f := range families {
		source.WriteString(f.source)
	}
	return source.String()
}

const header = `package %s

import (
	"encoding/json"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

var _ = []any{apiextensionsv1.JSON{}, resource.Quantity{}, metav1.Time{}, runtime.RawExtension{}, intstr.IntOrString{}}

func Folded(s string) string { return strings.TrimSuffix(s, "b") }

func viaJSON[T any](in *T) *T {
	out := new(T)
	document, err := json.Marshal(in)
	if err == nil {
		err = json.Unmarshal(document, out)
	}
	if err != nil {
		panic(err)
	}
	return out
}

type Status struct {
	Ready bool ` + "`json:\"ready,omitempty\"`" + `
}
`

// depth is how many levels of structs, lists and maps a root has at most.
const depth = 4

// builder writes one family.
type builder struct {
	rand      *rand.Rand
	prefix    string
	names     int
	recursive bool
	tracked   bool
	source    strings.Builder
	// structs has the finished structs, for use in further places.
	structs []*shape
	// overlays makes the choices about overlays and unions, so that they shift no others. It may be nil.
	overlays *builder
}

func (b *builder) oneIn(n int) bool { return b.rand.IntN(n) == 0 }

func pick[T any](b *builder, options ...T) T { return options[b.rand.IntN(len(options))] }

// unique returns a new name that starts with word.
func (b *builder) unique(word string) string {
	b.names++
	return fmt.Sprint(word, b.names)
}

func (b *builder) declare(markers []string, format string, args ...any) {
	fmt.Fprintf(&b.source, "\n%s%s\n", comment("", markers), fmt.Sprintf(format, args...))
}

func comment(indent string, markers []string) string {
	var text strings.Builder
	for _, marker := range markers {
		text.WriteString(indent + "// " + marker + "\n")
	}
	return text.String()
}
