package conformance

import (
	"errors"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// TestDefaultClassesAreKept has admission assign the cluster's default class, and then updates the object.
func TestDefaultClassesAreKept(t *testing.T) {
	annotated := func(key string) cases.Edits { return cases.Edits{"/metadata/annotations/" + key: "true"} }
	minimal := map[string]fixture{}
	for _, f := range loadFixtures(t) {
		if f.Name == "minimal" {
			minimal[f.kindName()] = f
		}
	}
	for _, test := range []struct {
		kind, pointer, classKind string
		makeDefault              cases.Edits
	}{
		{"Ingress", "/spec/ingressClassName", "IngressClass", annotated("ingressclass.kubernetes.io~1is-default-class")},
		{"PersistentVolumeClaim", "/spec/storageClassName", "StorageClass", annotated("storageclass.kubernetes.io~1is-default-class")},
		{"Pod", "/spec/priorityClassName", "PriorityClass", cases.Edits{"/globalDefault": true, "/value": 7.0}},
	} {
		t.Run(test.kind, func(t *testing.T) {
			s := newStage(t, minimal[test.kind])
			c, desired := s.server.Client, s.object(t, s.Object)
			classOf := func(obj client.Object) cases.Value { return must(cases.DocumentOf(obj))(t).Get(test.pointer) }
			awaitAdmission := func(want cases.Value) {
				eventually(t, func() error {
					trial := s.object(t, s.Object)
					check(t, c.Create(t.Context(), trial, client.DryRunAll))
					if classOf(trial) != want {
						return errors.New("admission has not caught up")
					}
					return nil
				})
			}
			class := s.object(t, must(test.makeDefault.Apply(minimal[test.classKind].Object))(t))
			check(t, c.Create(t.Context(), class))
			defer awaitAdmission(nil)
			defer s.remove(t, class)
			awaitAdmission(class.GetName())

			live := s.create(t, desired)
			if diff := s.diff(live, desired); len(diff) > 0 {
				t.Errorf("as created: %q", diff)
			}
			desired.SetLabels(map[string]string{"added": "1"})
			check(t, s.reconcile(t.Context(), c, desired))
			check(t, c.Get(t.Context(), client.ObjectKeyFromObject(live), live))
			if classOf(live) != class.GetName() || live.GetLabels()["added"] != "1" {
				t.Errorf("after the update the class is %v and the labels are %v", classOf(live), live.GetLabels())
			}
		})
	}
}
