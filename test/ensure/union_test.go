package ensure

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

func TestPreservedVariableChangesItsSource(t *testing.T) {
	w := newWorld(t)
	desired := w.deployment()
	app := &desired.Spec.Template.Spec.Containers[0]
	app.Env = []corev1.EnvVar{{Name: "MINE", Value: "a"}}
	expect(w, w.EnsureSharedEnvDeployment, desired, kinds.EnsureCreated)
	w.outside(desired, `/spec/template/spec/containers/0/env: [{name: MINE, value: a}, {name: THEIRS, value: b}]`)

	for _, mine := range []corev1.EnvVar{
		{Name: "MINE", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: "metadata.name"}}},
		{Name: "MINE", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: "a"}, Key: "a"}}},
		{Name: "MINE", Value: "c"},
	} {
		app.Env[0] = mine
		live, _ := expect(w, w.EnsureSharedEnvDeployment, desired, kinds.EnsureUpdated)
		if diff := cmp.Diff([]corev1.EnvVar{mine, {Name: "THEIRS", Value: "b"}}, live.Spec.Template.Spec.Containers[0].Env); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
		w.restart()
	}
}
