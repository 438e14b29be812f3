package claims

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	infrav1 "github.com/reconcilegen/reconcile-gen/examples/api/v1"
	"github.com/reconcilegen/reconcile-gen/generator"
	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
)

const examples = "github.com/reconcilegen/reconcile-gen/examples"

// TestLiesAreFound replaces a rule in the true text, and expects a fault at its field.
func TestLiesAreFound(t *testing.T) {
	backend, cluster := liarAbout(t, laws.Own[infrav1.Backend]()), liarAbout(t, laws.Own[infrav1.Cluster]())
	backend("spec.host", "mutable", "immutable", "change: want refused")
	backend("spec.host", "mutable", "may be set once", "clear: want refused")
	backend("spec.host", "mutable", "mutable; cannot be set later", "set: want refused")
	backend("spec.host", "mutable", "ignored by compare and merge", "change: want not noticed")
	backend("spec.host", "mutable", "preserved", "clear: want not noticed")
	backend("spec.host", "mutable", "sensitive", "change: want hidden")
	backend("spec.host", "mutable", "when sunny: immutable", "change: want refused")
	backend("spec.port", "mutable", "may only grow", "lower: want refused")
	backend("spec.port", "default 443", "default 80", "omit the default: want not noticed")
	backend("spec.token", "sensitive", "mutable", "change: want not hidden")
	backend("spec.caBundle", "preserved", "not preserved", "clear: want noticed")
	backend("spec.token", "spec.token", "spec.other", "has no row")
	cluster("spec.region", "immutable", "mutable", "change: want not refused")
	cluster("spec.subnets", "any order", "order counts", "reorder: want noticed")
	cluster("spec.subnets", "pair by cidr", "pair by name", "add an item: want named by the keys")
	cluster("spec.subnets[*].dnsNameservers", "mutable", "mutable; items cannot be added", "add an item: want refused")
	cluster("spec.subnets[*].dnsNameservers", "mutable", "mutable; items cannot be removed", "remove an item: want refused")
	cluster("spec.subnets[*].dnsNameservers", "mutable", "any order", "reorder: want not noticed")
}

func liarAbout[T any](t *testing.T, s laws.Subject[T]) func(path, truth, lie, want string) {
	var text strings.Builder
	if err := generator.Explain(&text, generator.ExplainOptions{Package: examples + "/api/v1", Type: reflect.TypeFor[T]().Name()}); err != nil {
		t.Fatal(err)
	}
	faults := func(text string) []string {
		found, err := verify(functionsOf(s), reflect.ValueOf(laws.Filled[T]()), Explained{Text: text, Own: examples, Answers: map[string]any{}}, Tally{})
		if err != nil {
			t.Fatal(err)
		}
		return found
	}
	if found := faults(text.String()); found != nil {
		t.Fatalf("the true text has faults: %q", found)
	}
	return func(path, truth, lie, want string) {
		t.Helper()
		row := strings.Index(text.String(), "\n"+path+" ")
		if row < 0 {
			t.Fatalf("%s has no row", path)
		}
		found := faults(text.String()[:row] + strings.Replace(text.String()[row:], truth, lie, 1))
		if !slices.ContainsFunc(found, func(fault string) bool { return strings.HasPrefix(fault, path+": "+want) }) {
			t.Errorf("%s: %q for %q gives %q, want %q", path, lie, truth, found, want)
		}
	}
}

func TestUnknownPhraseIsRefused(t *testing.T) {
	if _, err := parse("FIELD  RULE  FROM\nQueue  changes on Sundays  inherited\n"); err == nil {
		t.Error("a rule that no check knows was passed over")
	}
}

func TestLiesInDocCommentsAreFound(t *testing.T) {
	var text strings.Builder
	if err := generator.Explain(&text, generator.ExplainOptions{Package: examples + "/api/v1", Type: "Cluster"}); err != nil {
		t.Fatal(err)
	}
	const mutable = "//\t(any other field)  mutable\n//\tspec.subnets  "
	for _, c := range []struct {
		comment, others, want string
		lies                  bool
	}{
		{mutable + "items cannot be added or removed", "", "spec.subnets[*].cidr", true},
		{mutable + "items cannot be added or removed" + restIsFrozen, "", "spec.subnets[*].cidr", false},
		{mutable + "immutable", "", "spec.subnets[*].dnsNameservers", true},
		{"", "//\tspec.region  preserved", "spec.region", true},
	} {
		e := Explained{Name: "Cluster", Text: text.String(), Comment: c.comment, OtherComments: c.others, Own: examples, Answers: map[string]any{}}
		found, err := verify(functionsOf(laws.Own[infrav1.Cluster]()), reflect.ValueOf(laws.Filled[infrav1.Cluster]()), e, Tally{})
		if err != nil || c.lies != slices.ContainsFunc(found, func(fault string) bool { return strings.HasPrefix(fault, c.want+": read the doc comment") }) {
			t.Errorf("%q gives %q and %v", c.comment+c.others, found, err)
		}
	}
}
