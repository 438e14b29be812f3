package scenarios

import (
	"fmt"
	"strings"
	"testing"
)

// levels returns a package of n structs, each of which holds the next in every one of its fields.
func levels(n int, fields ...string) string {
	var source strings.Builder
	source.WriteString("package api\n\n// +reconcile:generate\n")
	for i := range n {
		fmt.Fprintf(&source, "type T%d struct {\n", i)
		for _, field := range fields {
			fmt.Fprintf(&source, "\t%sT%d\n", field, i+1)
		}
		source.WriteString("}\n\n")
	}
	fmt.Fprintf(&source, "type T%d struct {\n\t// +reconcile:mutable\n\tName string\n\tID string\n}\n", n)
	return source.String()
}

func TestHeavySharingStaysSmall(t *testing.T) {
	const depth = 40 // 3^40 paths
	m := newModule(t)
	m.Write("types.go", levels(depth, "A *", "B []", "// +reconcile:mutable\n\tC map[string]"))
	m.mustGenerate(t, ".")
	m.Run("go", "build", ".")
	if lines := strings.Count(m.Read(outputName)+m.Read(supportName), "\n"); lines > 200*depth {
		t.Errorf("the output has %d lines", lines)
	}
	if lines := strings.Count(m.mustGenerate(t, "explain", "T0"), "\n"); lines > 30*depth {
		t.Errorf("explain prints %d lines", lines)
	}
}

func TestNesting(t *testing.T) {
	m := newModule(t)
	m.Write("deep/types.go", levels(250, "Next "))
	m.mustGenerate(t, "./deep")
	m.Run("go", "vet", "./deep") // the compiler is slow on structs that nest this deep

	m.Write("deeper/types.go", levels(300, "Next "))
	m.mustRefuse(t, "./deeper", "256")
}

func TestTooManyTypes(t *testing.T) {
	var source strings.Builder
	source.WriteString("package api\n\n// +reconcile:generate\ntype Root struct {\n")
	const width = 320 // its square is over the limit
	for i := range width {
		fmt.Fprintf(&source, "\tF%d Row[[%[1]d]bool]\n", i)
	}
	source.WriteString("}\n\ntype Cell[A, B any] struct{ Name string }\n\ntype Row[A any] struct {\n")
	for i := range width {
		fmt.Fprintf(&source, "\tF%d Cell[A, [%[1]d]bool]\n", i)
	}
	source.WriteString("}\n")
	m := newModule(t)
	m.Write("types.go", source.String())
	m.mustRefuse(t, ".", "100")
}

func TestAnEndlessGenericTypeIsRefused(t *testing.T) {
	m := newModule(t)
	m.Write("types.go", "package api\n\n// +reconcile:generate\ntype Root struct{ First Grow[int] }\n\n"+
		"type Grow[T any] struct{ Next *Grow[[]T] }\n")
	m.mustRefuse(t, ".", "types.go:")
}

func (m *module) mustRefuse(t *testing.T, pattern, want string) {
	t.Helper()
	printed, status := m.generate(t, ".", pattern)
	if status != 1 || !strings.Contains(printed, want) || len(printed) > 2000 {
		t.Errorf("want exit status 1 and a short message with %q; got %d and %d bytes:\n%.2000s", want, status, len(printed), printed)
	}
}
