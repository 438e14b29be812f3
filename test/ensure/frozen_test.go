package ensure

import (
	"context"
	"errors"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

var recreate = kinds.WithRecreate(metav1.DeletePropagationBackground)

// refused checks that ensure sends nothing and names exactly these paths.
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
		for _, createOnly := range []bool{false, true} {
			t.Run(name+"/createOnly="+strconv.FormatBool(createOnly), func(t *testing.T) {
				w := newWorld(t)
				desired := w.job()
				run := &desired.Spec.Template.Spec.Containers[0]
				run.WorkingDir = "/work"
				server.SetEdits(desired, w.edits(edits), createOnly)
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
	if live, _ := expect(w, w.EnsureJob, desired, kinds.EnsureCreated); len(live.Annotations[recordKey]) > 1700 {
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
	desired := &corev1.Pod{ObjectMeta: w.meta(), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "web:1"}}}}
	server.SetEdits(desired, w.edits(`/spec/containers/0/env: [{name: A, value: a}], /spec/containers/1: {name: proxy, image: "proxy:1"},
		/spec/tolerations/2: {key: pool, operator: Exists}`), true)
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

// The record has no digest of a secret, so only the memory knows what admission did to it.
func TestAdmissionOfASensitiveFrozenField(t *testing.T) {
	w := newWorld(t)
	desired := &corev1.Secret{ObjectMeta: w.meta(), Immutable: new(true), StringData: map[string]string{"k": "one"}}
	w.admit(desired, `/data/extra: eA==`)
	expect(w, w.EnsureSecret, desired, kinds.EnsureCreated)
	desired.Labels = map[string]string{"a": "1"}
	expect(w, w.EnsureSecret, desired, kinds.EnsureUpdated, recreate)
	desired.StringData["k"] = "two"
	refused(w, w.EnsureSecret, desired, "data")
}

func TestDriftThatWasSealedIsRefused(t *testing.T) {
	w := newWorld(t)
	desired := w.configMap()
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureCreated)
	w.outside(desired, `/data/a: theirs, /immutable: true`)
	refused(w, w.EnsureConfigMap, desired, "data")
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureRecreated, recreate)
}

// changedJob creates a Job and returns it with a desired one that it cannot be updated to.
func (w *world) changedJob() (live, desired *kinds.Job) {
	desired = w.job()
	live, _ = expect(w, w.EnsureJob, desired, kinds.EnsureCreated)
	desired.Spec.Template.Spec.Containers[0].Image = "task:2"
	return live, desired
}

func TestRecreate(t *testing.T) {
	w := newWorld(t)
	old, desired := w.changedJob()
	live, diff := expect(w, w.EnsureJob, desired, kinds.EnsureRecreated, recreate)
	w.sameLines(diff, `spec.template.spec.containers[name=run].image: "task:1" -> "task:2"`)
	if live.UID == old.UID {
		t.Error("the UID is the old one")
	}
}

func TestRecreateNeedsAValidReplacement(t *testing.T) {
	w := newWorld(t)
	old, desired := w.changedJob()
	desired.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyAlways
	if _, _, err := try(w, w.EnsureJob, desired, 1, recreate); !apierrors.IsInvalid(err) {
		t.Errorf("got %v, want Invalid", err)
	}
	w.has(desired, `/metadata/resourceVersion: "`+old.ResourceVersion+`"`)
}

func TestRecreateDeletesOnlyWhatItRead(t *testing.T) {
	w := newWorld(t)
	old, desired := w.changedJob()
	successor := w.job()
	w.intercept(interceptor.Funcs{
		Delete: func(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.DeleteOption) error {
			w.must(server.Client.Delete(ctx, old, client.PropagationPolicy(metav1.DeletePropagationBackground)))
			w.must(server.Client.Create(ctx, successor))
			return c.Delete(ctx, obj, opts...)
		},
	})
	if _, _, err := w.EnsureJob(w.ctx, desired, recreate); !apierrors.IsConflict(err) {
		t.Errorf("got %v, want a Conflict", err)
	}
	w.has(desired, `/metadata/uid: "`+string(successor.UID)+`"`)
}

func TestRecreateWaitsForTermination(t *testing.T) {
	w := newWorld(t)
	_, desired := w.changedJob()
	foreground := kinds.WithRecreate(metav1.DeletePropagationForeground)
	for _, writes := range []int{3, 0} {
		if _, _, err := try(w, w.EnsureJob, desired, writes, foreground); !apierrors.IsAlreadyExists(err) {
			t.Errorf("got %v, want AlreadyExists", err)
		}
	}
	w.has(desired, `/metadata/finalizers: [foregroundDeletion]`)
	w.outside(desired, `/metadata/finalizers: null`)
	expect(w, w.EnsureJob, desired, kinds.EnsureCreated, foreground)
}

func TestFailureBetweenDeleteAndCreate(t *testing.T) {
	w := newWorld(t)
	_, desired := w.changedJob()
	creates := 0
	w.intercept(interceptor.Funcs{
		Create: func(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.CreateOption) error {
			if creates++; creates == 2 { // the first is the dry run
				return apierrors.NewServiceUnavailable("try later")
			}
			return c.Create(ctx, obj, opts...)
		},
	})
	if _, _, err := w.EnsureJob(w.ctx, desired, recreate); !apierrors.IsServiceUnavailable(err) {
		t.Errorf("got %v, want ServiceUnavailable", err)
	}
	expect(w, w.EnsureJob, desired, kinds.EnsureCreated, recreate)
}
