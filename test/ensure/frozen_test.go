package ensure

import (
	"errors"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

var recreate = kinds.WithRecreate(metav1.DeletePropagationBackground)

// refused checks that ensure stores nothing and names exactly these paths.
func refused[P client.Object](w *world, ensure ensureFunc[P], desired P, paths ...string) {
	w.Helper()
	_, _, err := try(w, ensure, desired, 0)
	forbidden, ok := errors.AsType[*kinds.ForbiddenUpdateError](err)
	if !ok {
		w.Fatalf("got %v, want a ForbiddenUpdateError", err)
	}
	var got []string
	for _, err := range forbidden.Errors {
		got = append(got, err.Field)
	}
	w.sameLines(got, paths...)
}

func TestAdmissionOfFrozenFields(t *testing.T) {
	const container = "/spec/template/spec/containers/0"
	for name, edits := range map[string]string{
		"rewritten": container + `/image: "mirror/task:1"`,
		"added": container + `/env: [{name: PROXY, value: p}], /spec/template/spec/tolerations: [{key: k, operator: Exists}],
			/spec/template/spec/securityContext: {runAsUser: 7}, /spec/template/spec/nodeSelector: {pool: batch}`,
		"dropped": container + `/workingDir: null`,
		"sidecar": `/spec/template/spec/containers/1: {name: proxy, image: "proxy:1"}`,
	} {
		for _, when := range []cases.When{"", cases.AtCreation} {
			t.Run(name+"/"+string(when), func(t *testing.T) {
				w := newWorld(t)
				desired := w.job()
				run := &desired.Spec.Template.Spec.Containers[0]
				run.WorkingDir = "/work"
				w.admitWhen(when, desired, edits)
				expect(w, w.EnsureJob, desired, kinds.EnsureCreated, recreate)
				w.restart()
				expect(w, w.EnsureJob, desired, kinds.EnsureUnchanged, recreate)

				w.restart()
				desired.Spec.Parallelism, desired.Spec.Completions = new(int32(2)), new(int32(1))
				run.TerminationMessagePolicy = corev1.TerminationMessageReadFile // the default, written out
				_, diff := expect(w, w.EnsureJob, desired, kinds.EnsureUpdated, recreate)
				w.sameLines(diff, "spec.parallelism: 1 -> 2")
				w.restart()
				expect(w, w.EnsureJob, desired, kinds.EnsureUnchanged, recreate)

				run.Args = nil
				refused(w, w.EnsureJob, desired, "spec.template.spec.containers[0].args")
				run.Args, run.Image = []string{"a"}, "task:2"
				refused(w, w.EnsureJob, desired, "spec.template.spec.containers[0].image")
				if name == "rewritten" { // a new Job would get the same image
					expect(w, w.EnsureJob, desired, kinds.EnsureUnchanged, recreate)
					run.Args = nil
				}
				expect(w, w.EnsureJob, desired, kinds.EnsureRecreated, recreate)
			})
		}
	}
}

func TestRenamedManagerKeepsAdmittedFields(t *testing.T) {
	w := newWorld(t)
	desired := w.job()
	w.admit(desired, `/spec/template/spec/containers/0/image: "mirror/task:1"`)
	expect(w, w.EnsureJob, desired, kinds.EnsureCreated)
	w.restart(kinds.WithManager("renamed"))
	expect(w, w.EnsureJob, desired, kinds.EnsureUnchanged, recreate)
}

func TestAdmissionOfALargeFrozenField(t *testing.T) {
	w := newWorld(t)
	desired := w.job()
	run := &desired.Spec.Template.Spec.Containers[0]
	for i := range 300 {
		run.Env = append(run.Env, corev1.EnvVar{Name: "V" + strconv.Itoa(i), Value: "x"})
	}
	w.admit(desired, `/spec/template/spec/containers/0/env/7/value: admitted`)
	if live, _ := expect(w, w.EnsureJob, desired, kinds.EnsureCreated); len(live.Annotations[recordKey]) > 3400 {
		t.Errorf("the record has %d bytes", len(live.Annotations[recordKey]))
	}
	w.restart()
	expect(w, w.EnsureJob, desired, kinds.EnsureUnchanged)
	w.restart()
	run.Env[7].Value = "y"
	refused(w, w.EnsureJob, desired, "spec.template.spec.containers[0].env[7].value")
}

func TestMutableFieldAmongAdmittedOnes(t *testing.T) {
	w := newWorld(t)
	desired := w.pod()
	w.admitWhen(cases.AtCreation, desired, `/spec/containers/0/env: [{name: A, value: a}], /spec/containers/1: {name: proxy, image: "proxy:1"},
		/spec/tolerations/2: {key: pool, operator: Exists}`)
	expect(w, w.EnsurePod, desired, kinds.EnsureCreated)
	w.restart()
	desired.Spec.Containers[0].Image = "web:2"
	_, diff := expect(w, w.EnsurePod, desired, kinds.EnsureUpdated, recreate)
	w.sameLines(diff, `spec.containers[name=app].image: "web:1" -> "web:2"`)
	w.outside(desired, `/spec/containers/0/image: "other:1"`)
	expect(w, w.EnsurePod, desired, kinds.EnsureUpdated, recreate)
	w.has(desired, `/spec/containers/0/image: "web:2", /spec/containers/0/env/0/name: A, /spec/containers/1/name: proxy`)
}

func TestAdmissionOfAFieldFrozenBySchema(t *testing.T) {
	w := newWorld(t)
	desired := w.widget()
	desired.Spec.Zone = "eu"
	w.admit(desired, `/spec/zone: eu-1`)
	expect(w, w.EnsureWidget, desired, kinds.EnsureCreated)
	w.restart()
	desired.Spec.Size = 4
	expect(w, w.EnsureWidget, desired, kinds.EnsureUpdated, recreate)
	desired.Spec.Zone = "us"
	refused(w, w.EnsureWidget, desired, "spec.zone")
}

func TestAdmissionOfASensitiveFrozenField(t *testing.T) {
	w := newWorld(t)
	desired := &corev1.Secret{ObjectMeta: w.meta(), Immutable: new(true), StringData: map[string]string{"k": "one"}}
	w.admit(desired, `/data/extra: eA==`)
	expect(w, w.EnsureSecret, desired, kinds.EnsureCreated)
	survivesRestart(w, (*kinds.Ensurer).EnsureSecret, desired)
	desired.Labels = map[string]string{"a": "1"}
	expect(w, w.EnsureSecret, desired, kinds.EnsureUpdated, recreate)
	desired.StringData["k"] = "two"
	refused(w, w.EnsureSecret, desired, "data")
	w.restart() // the record has no digest of a secret
	expect(w, w.EnsureSecret, desired, kinds.EnsureRecreated, recreate)
}

func TestDriftThatWasSealedIsRefused(t *testing.T) {
	w := newWorld(t)
	desired := w.configMap()
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureCreated)
	w.outside(desired, `/data/a: theirs, /immutable: true`)
	refused(w, w.EnsureConfigMap, desired, "immutable", "data")
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureRecreated, recreate)
}
