package policy

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/reconcilegen/reconcile-gen/test/internal/policies"
	"github.com/reconcilegen/reconcile-gen/test/internal/project"
	"github.com/reconcilegen/reconcile-gen/test/internal/workspace"
)

// generated returns a workspace with the output for one package of testdata.
func generated(t *testing.T, pkg string) *workspace.Workspace {
	t.Helper()
	w := workspace.New(t)
	if err := os.CopyFS(filepath.Join(w.Dir, pkg), os.DirFS(filepath.Join("testdata", pkg))); err != nil {
		t.Fatal(err)
	}
	w.Run(w.Generator, "./"+pkg, "policyDir=policy")
	return w
}

// check runs statements that have the package as api, a server with its policies, and subject(server, ...) for a kind.
func check(t *testing.T, w *workspace.Workspace, pkg, statements string) {
	t.Helper()
	w.Check(t, fmt.Sprintf(`package checks
import (
	"reflect"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	api "%[1]s/%[2]s"
	"%[3]s/test/internal/laws"
	"%[3]s/test/internal/policies"
)
func subject[T any](t *testing.T, s policies.Server, plural string, validate func(newObj, oldObj *T) field.ErrorList) policies.Subject[T] {
	kind := schema.GroupVersionKind{Group: "%[2]s.example.test", Version: "v1", Kind: reflect.TypeFor[T]().Name()}
	s.Serve(t, kind, strings.ToLower(plural))
	return policies.Subject[T]{Server: s, Kind: kind, Validate: func(oldObj, newObj *T) field.ErrorList { return validate(newObj, oldObj) }}
}
func Test(t *testing.T) {
	server, rounds := policies.Start(t), %[4]d
	server.Install(t, "../policy")
	%[5]s
}`, workspace.Module, pkg, project.Module, *rounds, statements), workspace.Unoptimised)
}

// TestEachFormOfCondition changes every guard in each update, and wants both answers from each condition.
func TestEachFormOfCondition(t *testing.T) {
	check(t, generated(t, "calls"), "calls", `
	s, refused := subject(t, server, "callers", (*api.Caller).ValidateUpdate), map[string]int{}
	validate := s.Validate
	s.Validate = func(oldObj, newObj *api.Caller) field.ErrorList {
		errs := validate(oldObj, newObj)
		for _, err := range errs {
			refused[err.Field]++
		}
		return errs
	}
	s.Prepare = func(oldObj, newObj *api.Caller) {
		oldObj.Guards = api.Guards{}
		for _, guard := range reflect.ValueOf(&newObj.Guards).Elem().Fields() {
			guard.SetInt(1)
		}
	}
	tally := s.Compare(t, laws.Options[api.Caller]{Rounds: 12 * rounds, Words: []string{"A", "True", "False", "é.", " a", "a.", "k", "\u212a", "\\E", "*"}})
	for guard := range reflect.TypeFor[api.Guards]().Fields() {
		if n := refused["guards."+guard.Name]; n < 3 || n > tally.Refused-3 {
			t.Errorf("%s was refused in %d of %+v", guard.Name, n, tally)
		}
	}`)
}

func readPolicy(t testing.TB, stream string) *admissionv1.ValidatingAdmissionPolicy {
	t.Helper()
	document, _, _ := strings.Cut(stream, "\n---\n")
	var policy admissionv1.ValidatingAdmissionPolicy
	if err := yaml.UnmarshalStrict([]byte(document), &policy); err != nil {
		t.Fatal(err)
	}
	return &policy
}

func TestLargeSubtrees(t *testing.T) {
	w := generated(t, "large")
	for plural, bounds := range map[string]struct{ size, longest int }{"fleets": {100_000, 6_000}, "batches": {320_000, 12_000}} {
		source, longest := w.Read("policy/large.example.test_v1_"+plural+".yaml"), 0
		for _, v := range readPolicy(t, source).Spec.Variables {
			longest = max(longest, len(v.Expression))
		}
		if t.Logf("%s: %d bytes, and %d in the longest expression", plural, len(source), longest); len(source) > bounds.size || longest > bounds.longest {
			t.Errorf("that is more than %+v", bounds)
		}
	}
	check(t, w, "large", `
	fleet, batch := subject(t, server, "fleets", (*api.Fleet).ValidateUpdate), subject(t, server, "batches", (*api.Batch).ValidateUpdate)
	for _, tally := range []policies.Tally{
		fleet.CompareEachField(t, max(1, 200/rounds)), fleet.Compare(t, laws.Options[api.Fleet]{Rounds: 3 * rounds}),
		batch.CompareEachField(t, max(1, 280/rounds)), batch.Compare(t, laws.Options[api.Batch]{Rounds: 3 * rounds}),
	} {
		if tally.Refused < rounds/2 || tally.TooCostly > 0 {
			t.Errorf("got %+v", tally)
		}
	}`)
}

// TestLongChecksAreSplit has more fields than one expression can describe, and more rules within two loops than one can check.
func TestLongChecksAreSplit(t *testing.T) {
	var wide, ruled strings.Builder
	for i := range 900 {
		fmt.Fprintf(&wide, "Field%d string\n", i)
	}
	for i := range 150 {
		fmt.Fprintf(&ruled, "// +reconcile:mutable(when: \"isOpen\")\nField%d string\n", i)
	}
	w, s := workspace.New(t), policies.Start(t)
	w.Write("v1/types.go", "// +groupName=example.test\n"+kind("v1", "Rack", "// +reconcile:policy\n", "Wide []Wide\nRuled [][]Ruled")+
		"type Wide struct {\n"+wide.String()+"}\ntype Ruled struct {\n// +reconcile:mutable\nOpen bool\n"+ruled.String()+"}\n"+
		"func isOpen(oldObj, _ *Ruled) bool { return oldObj.Open }\n")
	w.Run(w.Generator, "./v1", "policyDir=policy")
	for _, v := range readPolicy(t, w.Read("policy/example.test_v1_racks.yaml")).Spec.Variables {
		if len(v.Expression) > 6000 {
			t.Errorf("%s has %d characters", v.Name, len(v.Expression))
		}
	}
	s.Serve(t, schema.GroupVersionKind{Group: "example.test", Version: "v1", Kind: "Rack"}, "racks")
	s.Install(t, filepath.Join(w.Dir, "policy"))
	o := create(t, s, `{apiVersion: example.test/v1, kind: Rack, Wide: [{}], Ruled: [[{Open: true}, {}]]}`)
	o.patch("", `{Wide: [{Field0: ""}], Ruled: [[{Open: true, Field70: a}, {}]]}`, "")
	o.patch("", `{Wide: [{Field899: a}], Ruled: [[{}, {Field0: a, Field149: a}]]}`,
		"Ruled[0][1].Field0: field is immutable; Ruled[0][1].Field149: field is immutable; Wide[0].Field899: field is immutable")
}
