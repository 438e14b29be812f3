package conformance

import (
	"context"
	"reflect"
	"testing"

	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/rare"
)

// ensure calls the Ensure method of an object's kind on a new Ensurer, and returns the object and the action.
func ensure(ctx context.Context, c client.Client, desired client.Object) (live client.Object, action string, err error) {
	name := "Ensure" + kindFor(desired).alias
	method := reflect.ValueOf(builtin.NewEnsurer(c)).MethodByName(name)
	if !method.IsValid() {
		method = reflect.ValueOf(rare.NewEnsurer(c)).MethodByName(name)
	}
	err = retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		results := method.Call([]reflect.Value{reflect.ValueOf(ctx), reflect.ValueOf(desired)})
		live, action = results[0].Interface().(client.Object), results[1].FieldByName("Action").String()
		failure, _ := results[2].Interface().(error)
		return failure
	})
	return live, action, err
}

// TestEnsureEachKind creates and labels each rich fixture. After either step, a new Ensurer must have nothing to send.
func TestEnsureEachKind(t *testing.T) {
	eachFixture(t, func(t *testing.T, s *stage) {
		c, requests, err := s.server.CountingClient()
		check(t, err)
		desired := s.object(t, s.Object)
		for _, want := range []string{"created", "updated"} {
			live, action, err := ensure(t.Context(), c, desired)
			if err != nil || action != want {
				t.Fatalf("got %q and %v, want %s", action, err, want)
			}
			before := requests.Writes()
			if _, _, err := ensure(t.Context(), c, desired); err != nil || requests.Writes() != before {
				t.Errorf("once %s: %v after %d writes and dry runs, with the diff %q", want, err, requests.Writes()-before, s.diff(live, desired))
			}
			desired.SetLabels(map[string]string{"added": "1"})
		}
		s.remove(t, desired)
	}, "rich")
}
