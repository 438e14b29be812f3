package scenarios

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const onlySource = `package api

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +reconcile:generate(only: %[1]q)
// +reconcile:status
type Own struct {
	metav1.TypeMeta   ` + "`json:\",inline\"`" + `
	metav1.ObjectMeta ` + "`json:\"metadata\"`" + `
	Spec   []string ` + "`json:\"spec\"`" + `
	Status struct{ Conditions []metav1.Condition } ` + "`json:\"status\"`" + `
}

// +reconcile:generate(only: %[1]q)
// +reconcile:status
type Alias = corev1.Namespace
`

var (
	functions = []string{"EqualSpec", "MergeInto", "DiffSpec", "ValidateUpdate", "EqualStatus", "MergeStatusInto"}
	exported  = regexp.MustCompile(`(?m)^func (?:\(\w+ \*Own\) |Alias)(\w+)\(`)
	declared  = regexp.MustCompile(`(?m)^(?:func|type|var|const) (zz\w+)`)
)

// Each package declares the names that it does not ask for, so they must stay free.
func TestOnlyTheListedFunctions(t *testing.T) {
	m := newModule(t)
	for i, only := range append(slices.Clone(functions), "ValidateUpdate, DiffSpec") {
		dir, source := fmt.Sprint("only", i), fmt.Sprintf(onlySource, only)
		var want, got []string
		for _, name := range functions {
			if strings.Contains(only, name) {
				want = append(want, name)
			} else {
				source += fmt.Sprintf("\nfunc (*Own) %[1]s() {}\n\nfunc Alias%[1]s() {}\n", name)
			}
		}
		m.Write(dir+"/types.go", source)
		m.mustGenerate(t, "./"+dir)
		output := m.Read(dir+"/"+outputName) + m.Read(dir+"/"+supportName)
		for _, match := range exported.FindAllStringSubmatch(output, -1) {
			got = append(got, match[1])
		}
		if !slices.Equal(got, slices.Concat(want, want)) {
			t.Errorf("only %s: got %q", only, got)
		}
		code := regexp.MustCompile(`(?m)^\s*//.*`).ReplaceAllString(output, "")
		for _, match := range declared.FindAllStringSubmatch(code, -1) {
			if len(regexp.MustCompile(`\b`+match[1]+`\b`).FindAllString(code, 2)) < 2 {
				t.Errorf("only %s: nothing uses %s", only, match[1])
			}
		}
	}
	m.Run("go", "vet", "./...")
}

func TestOnlyOnAPackageAndBesideEnsure(t *testing.T) {
	m := newModule(t)
	m.Write("api/types.go", `// +reconcile:generate(only: "ValidateUpdate")
package api

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type Own struct {
	metav1.TypeMeta   `+"`json:\",inline\"`"+`
	metav1.ObjectMeta `+"`json:\"metadata\"`"+`
}

// +reconcile:ensure
// +reconcile:generate(only: "DiffSpec")
type Alias = corev1.ConfigMap
`)
	m.mustGenerate(t, "./api")
	var got []string
	for _, match := range exported.FindAllStringSubmatch(m.Read("api/"+outputName), -1) {
		got = append(got, match[1])
	}
	if want := []string{"ValidateUpdate", "DiffSpec"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	m.Run("go", "vet", "./api")
}
