package conformance

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
)

// TestEachKindAsAChild checks that the tag, which some kinds take for their first label, costs no write, and leads Prune to it.
func TestEachKindAsAChild(t *testing.T) {
	tried := 0
	eachFixture(t, func(t *testing.T, s *stage) {
		c, requests, err := s.server.CountingClient()
		check(t, err)
		owner := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: "owner"}}
		check(t, c.Create(t.Context(), owner))
		desired := s.object(t, s.Object)
		ensure := func() error {
			_, _, err := builtin.NewEnsurer(c, builtin.WithManager("conformance")).Children(owner).Ensure(t.Context(), desired)
			return err
		}
		if err = retry.RetryOnConflict(retry.DefaultBackoff, ensure); err != nil && strings.Contains(err.Error(), "it has no alias") {
			return // it is one of the rare kinds
		}
		check(t, err)
		tried++
		before := requests.Writes()
		if check(t, ensure()); requests.Writes() != before {
			t.Errorf("sent %d writes and dry runs after a restart", requests.Writes()-before)
		}
		pruned, err := builtin.NewEnsurer(c, builtin.WithManager("conformance")).Children(owner).Prune(t.Context())
		check(t, err)
		exempt := slices.Contains([]string{"PersistentVolumeClaim", "Namespace", "CustomResourceDefinition"}, s.kind.alias)
		if exempt {
			s.remove(t, desired)
		}
		if exempt && pruned != nil || !exempt && len(pruned) != 1 {
			t.Errorf("pruned %d objects", len(pruned))
		}
	}, "minimal")
	if tried < 33 {
		t.Errorf("tried %d kinds", tried)
	}
}
