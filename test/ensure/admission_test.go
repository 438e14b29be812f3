package ensure

import (
	"context"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

func TestJobSuspendedAtCreation(t *testing.T) {
	w := newWorld(t)
	desired := w.job()
	w.admitWhen(cases.AtCreation, desired, `/spec/suspend: true`)
	expect(w, w.EnsureJob, desired, kinds.EnsureCreated)
	survivesRestart(w, (*kinds.Ensurer).EnsureJob, desired)
	desired.Labels = map[string]string{"a": "1"}
	expect(w, w.EnsureJob, desired, kinds.EnsureUpdated)
	desired.Spec.Suspend = new(false) // the default, written out
	expect(w, w.EnsureJob, desired, kinds.EnsureUnchanged)
	survivesRestart(w, (*kinds.Ensurer).EnsureJob, desired)
	w.has(desired, `/spec/suspend: true`)

	w.admit(desired, ``)
	survivesRestart(w, (*kinds.Ensurer).EnsureJob, desired)
	desired.Labels["a"] = "2"
	expect(w, w.EnsureJob, desired, kinds.EnsureUpdated)
	w.has(desired, `/spec/suspend: true`) // a removed webhook's values stay
}

func TestFreshValuesSurviveRestarts(t *testing.T) {
	for name, edits := range map[string]string{
		"value": `/spec/template/spec/containers/0/env: [{name: ID, value: "v$fresh"}]`,
		"name":  `/spec/template/spec/volumes: [{name: "v$fresh", emptyDir: {}}]`,
	} {
		for _, when := range []cases.When{cases.WhereMissing, cases.AtCreation} {
			t.Run(name+"/"+string(when), func(t *testing.T) {
				w := newWorld(t)
				desired := w.deployment()
				w.admitWhen(when, desired, edits)
				expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
				survivesRestart(w, (*kinds.Ensurer).EnsureDeployment, desired)
				desired.Spec.MinReadySeconds = 5
				_, diff := expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
				w.sameLines(diff, "spec.minReadySeconds: <unset> -> 5")
			})
		}
	}
}

func TestChangedFieldIsSentAsDesired(t *testing.T) {
	w := newWorld(t)
	desired := w.deployment()
	limits := corev1.ResourceList{"memory": resource.MustParse("1Gi")}
	app := &desired.Spec.Template.Spec.Containers[0]
	app.Resources.Limits, app.Ports = limits, []corev1.ContainerPort{{ContainerPort: 80}}
	const container = "/spec/template/spec/containers/0"
	w.admitWhen(cases.AtCreation, desired, container+`/resources/limits/memory: 2Gi, `+container+`/imagePullPolicy: Always, `+container+`/ports/0/name: web`)
	expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)

	limits["memory"], app.ImagePullPolicy, app.Ports[0].Protocol = resource.MustParse("1073741824"), corev1.PullIfNotPresent, corev1.ProtocolTCP
	survivesRestart(w, (*kinds.Ensurer).EnsureDeployment, desired)
	w.restart()
	limits["memory"] = resource.MustParse("3Gi")
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
	w.has(desired, container+`/resources/limits/memory: 3Gi, `+container+`/imagePullPolicy: Always, `+container+`/ports/0/name: web`)
}

func TestObjectFromBeforeEnsure(t *testing.T) {
	w := newWorld(t)
	pod := w.pod()
	pod.Spec.Containers[0].WorkingDir = "/work"
	w.admitWhen(cases.AtCreation, pod, `/spec/containers/0/env: [{name: ID, value: "v$fresh"}], /spec/containers/0/image: "mirror/web:1",
		/spec/containers/0/workingDir: /mounted`)
	w.must(server.Client.Create(w.ctx, pod.DeepCopy(), client.FieldOwner("manager")))
	survivesRestart(w, (*kinds.Ensurer).EnsurePod, pod)
	pod.Labels = map[string]string{"a": "1"}
	expect(w, w.EnsurePod, pod, kinds.EnsureUpdated, recreate)
	survivesRestart(w, (*kinds.Ensurer).EnsurePod, pod)
	w.has(pod, `/spec/containers/0/env/0/name: ID, /spec/containers/0/image: "mirror/web:1"`)

	// A dry run that gives another value each time proves nothing.
	stamped := w.pod()
	stamped.Name, stamped.Spec.Containers[0].WorkingDir = "stamped", "/work"
	w.admitWhen(cases.AtCreation, stamped, `/spec/containers/0/workingDir: "/w$fresh"`)
	w.must(server.Client.Create(w.ctx, stamped.DeepCopy(), client.FieldOwner("manager")))
	notRecreated(w, w.EnsurePod, stamped, `+reconcile:ignore("spec.containers[name=app].workingDir")`)

	// What admission does not explain is the operator's own change.
	job := w.job()
	job.Name = "job"
	w.must(server.Client.Create(w.ctx, job.DeepCopy(), client.FieldOwner("manager")))
	job.Spec.Template.Spec.Containers[0].Image = "task:2"
	expect(w, w.EnsureJob, job, kinds.EnsureRecreated, recreate)
}

func TestFailingProbeIsReturned(t *testing.T) {
	w := newWorld(t)
	desired := w.job()
	w.admitWhen(cases.AtCreation, desired, `/spec/suspend: true`)
	expect(w, w.EnsureJob, desired, kinds.EnsureCreated)
	desired.Spec.ActiveDeadlineSeconds = new(int64(9)) // it might switch the mutation off
	var answer error = apierrors.NewTooManyRequests("later", 1)
	w.intercept(interceptor.Funcs{
		Create: func(context.Context, client.WithWatch, client.Object, ...client.CreateOption) error { return answer },
	})
	if _, _, err := try(w, w.EnsureJob, desired, 0); !apierrors.IsTooManyRequests(err) {
		t.Errorf("got %v, want TooManyRequests", err)
	}
	answer = apierrors.NewForbidden(corev1.Resource("jobs"), "", nil) // as from a full quota
	expect(w, w.EnsureJob, desired, kinds.EnsureUpdated)
	w.has(desired, `/spec/suspend: true`)
}

// manyAdmitted returns a Job of which a webhook changes so many frozen values.
func (w *world) manyAdmitted(n int) *kinds.Job {
	desired, edits := w.job(), cases.Edits{}
	run := &desired.Spec.Template.Spec.Containers[0]
	for i := range n {
		run.Env = append(run.Env, corev1.EnvVar{Name: "V" + strconv.Itoa(i), Value: "x"})
		edits["/spec/template/spec/containers/0/env/"+strconv.Itoa(i)+"/value"] = "admitted"
	}
	server.SetRule(desired, edits.Rule(cases.AtCreation))
	return desired
}

// afterRestart returns a call by a new Ensurer, which reads the created object from a cache and can send nothing.
func afterRestart(tb testing.TB, n int) func() {
	w := &world{namespace: server.Namespace(tb)}
	desired := w.manyAdmitted(n)
	live, _, err := kinds.NewEnsurer(server.Client).EnsureJob(tb.Context(), desired)
	if err != nil {
		tb.Fatal(err)
	}
	return func() {
		_, result, err := kinds.NewEnsurer(unchanging[kinds.Job]{live: live}).EnsureJob(tb.Context(), desired, recreate)
		if err != nil || result.Action != kinds.EnsureUnchanged {
			tb.Fatal(result, err)
		}
	}
}

func TestWorkIsLinearInAdmittedValues(t *testing.T) {
	few, many := testing.AllocsPerRun(1, afterRestart(t, 100)), testing.AllocsPerRun(1, afterRestart(t, 400))
	if many > 5*few {
		t.Errorf("%.0f allocations for 100 values, and %.0f for 400", few, many)
	}
}

func BenchmarkRestart(b *testing.B) {
	for _, n := range []int{100, 200, 400} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			call := afterRestart(b, n)
			for b.Loop() {
				call()
			}
		})
	}
}
