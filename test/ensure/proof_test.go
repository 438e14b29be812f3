package ensure

import (
	"context"
	"encoding/base64"
	"strconv"
	"strings"
	"testing"
	"time"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

const (
	podSpec = "/spec/template/spec"
	sidecar = podSpec + `/containers/1: {name: proxy, image: "proxy:1", env: [{name: MODE, value: mesh}]}`
)

// skipDryRuns restarts the operator so that the webhook has no rule for obj during its dry runs.
func (w *world) skipDryRuns(obj client.Object, rule cases.Rule) {
	hide := func(dryRun []string) func() {
		if dryRun != nil {
			server.SetRule(obj, nil)
		}
		return func() { server.SetRule(obj, rule) }
	}
	w.intercept(interceptor.Funcs{
		Create: func(ctx context.Context, next client.WithWatch, obj client.Object, opts ...client.CreateOption) error {
			defer hide(new(client.CreateOptions).ApplyOptions(opts).DryRun)()
			return next.Create(ctx, obj, opts...)
		},
		Patch: func(ctx context.Context, next client.WithWatch, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
			defer hide(new(client.PatchOptions).ApplyOptions(opts).DryRun)()
			return next.Patch(ctx, obj, patch, opts...)
		},
	})
}

// quietRestart checks that a new Ensurer sends nothing but its one read.
func quietRestart[P client.Object](w *world, method method[P], desired P) {
	w.Helper()
	w.restart()
	var err error
	if requests := w.count(func() { _, _, err = method(w.Ensurer, w.ctx, desired, recreate) }); requests != 0 || err != nil {
		w.Errorf("a restart sent %d requests, with the error %v", requests, err)
	}
}

// apply does what kubectl get, an edit and kubectl apply --server-side --force-conflicts do.
func (w *world) apply(obj client.Object, edits string) {
	w.Helper()
	doc, err := w.edits(edits).Apply(w.stored(obj).Object)
	w.must(err)
	exported := &unstructured.Unstructured{Object: doc}
	exported.SetManagedFields(nil)
	w.must(server.Client.Apply(w.ctx, client.ApplyConfigurationFromUnstructured(exported), client.FieldOwner("kubectl"), client.ForceOwnership))
}

// restore replaces the object with an edited backup from an hour ago, and puts its managedFields back.
func (w *world) restore(obj client.Object, edits string) {
	w.Helper()
	entries := w.stored(obj).GetManagedFields()
	for i := range entries {
		entries[i].Time = &metav1.Time{Time: entries[i].Time.Add(-time.Hour)}
	}
	w.replace(obj, edits)
	restored := w.stored(obj)
	restored.SetManagedFields(entries)
	w.must(server.Client.Update(w.ctx, restored))
}

func TestASidecarOutlastsItsInjector(t *testing.T) {
	for name, fail := range map[string]func(w *world, desired client.Object, rule cases.Rule){
		"it is down":        func(w *world, desired client.Object, _ cases.Rule) { w.admit(desired, ``) },
		"it skips dry runs": (*world).skipDryRuns,
	} {
		for _, when := range []cases.When{cases.WhereMissing, cases.AtCreation} {
			t.Run(name+"/"+string(when), func(t *testing.T) {
				w := newWorld(t)
				desired, rule := w.deployment(), w.edits(sidecar).Rule(when)
				server.SetRule(desired, rule)
				created, _ := expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
				quietRestart(w, (*kinds.Ensurer).EnsureDeployment, desired)
				fail(w, desired, rule)
				desired.Spec.Replicas = new(int32(3))
				_, diff := expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
				w.sameLines(diff, "spec.replicas: 1 -> 3")
				w.has(desired, podSpec+"/containers/1/name: "+created.Spec.Template.Spec.Containers[1].Name)

				// Removing it by hand is final.
				w.admit(desired, ``)
				w.outside(desired, podSpec+"/containers/1: null")
				expect(w, w.EnsureDeployment, desired, kinds.EnsureUnchanged)
			})
		}
	}
}

func TestDesiredSwitchesAMutationOff(t *testing.T) {
	for _, on := range []string{"creation", "update", "both"} {
		t.Run(on, func(t *testing.T) {
			w := newWorld(t)
			desired := w.deployment()
			desired.Labels = map[string]string{"inject": "yes"}
			server.SetRule(desired, func(obj cases.Document, create bool) cases.Edits {
				if obj.Get("/metadata/labels/inject") == nil || obj.Get("/metadata/annotations/injected") != nil || on != "both" && create != (on == "creation") {
					return nil
				}
				return w.edits(sidecar + `, /metadata/annotations/injected: "yes"`)
			})
			expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
			desired.Spec.Replicas = new(int32(2))
			expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
			w.has(desired, podSpec+"/containers/1/name: proxy")
			w.restart()
			desired.Labels = nil
			expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
			w.has(desired, podSpec+"/containers/1: null")
		})
	}
}

func TestAWebhookThatGoesByTheName(t *testing.T) {
	w := newWorld(t)
	desired := w.job()
	server.SetRule(desired, func(obj cases.Document, create bool) cases.Edits {
		if !create || obj.Get("/metadata/name") != desired.Name {
			return nil
		}
		return cases.Edits{"/spec/suspend": true}
	})
	expect(w, w.EnsureJob, desired, kinds.EnsureCreated)
	quietRestart(w, (*kinds.Ensurer).EnsureJob, desired)
	desired.Labels = map[string]string{"a": "1"}
	expect(w, w.EnsureJob, desired, kinds.EnsureUpdated)
	w.has(desired, `/spec/suspend: true`)
}

func TestAGeneratedKeySurvives(t *testing.T) {
	for _, immutable := range []bool{false, true} {
		w := newWorld(t)
		secret := func(name, key string) (*corev1.Secret, string) {
			desired := &corev1.Secret{ObjectMeta: w.meta(), Immutable: &immutable, StringData: map[string]string{"key": "generate"}}
			desired.Namespace = name
			w.admitWhen(cases.AtCreation, desired, `/data/key: `+base64.StdEncoding.EncodeToString([]byte(key)))
			live, _, err := try(w, w.EnsureSecret, desired, 2)
			w.must(err)
			w.admit(desired, ``)
			return desired, live.Annotations[recordKey]
		}
		desired, record := secret(w.namespace, "a random key")
		if _, other := secret(server.Namespace(t), "another key"); other == record {
			t.Errorf("the record does not depend on the live value, so anyone can test a guess at desired's: %s", record)
		}
		quietRestart(w, (*kinds.Ensurer).EnsureSecret, desired)
		desired.Labels = map[string]string{"a": "1"}
		expect(w, w.EnsureSecret, desired, kinds.EnsureUpdated)
		w.restore(desired, ``)
		quietRestart(w, (*kinds.Ensurer).EnsureSecret, desired)
		w.has(desired, `/data/key: YSByYW5kb20ga2V5`)

		w.restart()
		desired.StringData["key"] = "chosen"
		_, _, err := w.EnsureSecret(w.ctx, desired, recreate)
		w.must(err)
		w.has(desired, `/data/key: Y2hvc2Vu`)
	}
}

func TestAProofThatFailsIsWrittenByTheNextCall(t *testing.T) {
	w := newWorld(t)
	desired, down := &corev1.Secret{ObjectMeta: w.meta(), StringData: map[string]string{"key": "generate"}}, true
	w.admitWhen(cases.AtCreation, desired, `/data/key: cmFuZG9t`)
	w.intercept(interceptor.Funcs{Patch: func(ctx context.Context, next client.WithWatch, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
		if down {
			return apierrors.NewServiceUnavailable("try later")
		}
		return next.Patch(ctx, obj, patch, opts...)
	}})
	_, _, err := try(w, w.EnsureSecret, desired, 1)
	w.must(err)
	down = false
	expect(w, w.EnsureSecret, desired, kinds.EnsureUpdated)
	quietRestart(w, (*kinds.Ensurer).EnsureSecret, desired)
	w.has(desired, `/data/key: cmFuZG9t`)
}

func TestASlowCreationIsNoRestore(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	desired := w.job()
	server.SetRule(desired, func(_ cases.Document, create bool) cases.Edits {
		if !create {
			return nil
		}
		time.Sleep(2100 * time.Millisecond)
		return cases.Edits{"/spec/suspend": true}
	})
	_, _, err := try(w, w.EnsureJob, desired, 2)
	w.must(err)
	quietRestart(w, (*kinds.Ensurer).EnsureJob, desired)
}

func TestAChangeToAStampedFieldArrives(t *testing.T) {
	const args = podSpec + "/containers/0/args"
	for name, prepare := range map[string]func(w *world, desired *kinds.Deployment){
		"adopted": func(w *world, desired *kinds.Deployment) {
			w.must(server.Client.Create(w.ctx, desired.DeepCopy(), client.FieldOwner("manager")))
		},
		"with more fields than digests": func(w *world, desired *kinds.Deployment) {
			desired.Spec.Template.Annotations = map[string]string{}
			for i := range 116 {
				desired.Spec.Template.Annotations["k"+strconv.Itoa(i)] = "v"
			}
			expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
		},
		"edited without managedFields": func(w *world, desired *kinds.Deployment) {
			desired.Spec.Template.Spec.Containers[0].Args = []string{"new"}
			expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
			w.outside(desired, args+`: [theirs], /metadata/managedFields: [{}]`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			desired, stamp := w.deployment(), w.edits(args+`/1: "--stamp=$fresh"`).Rule("")
			desired.Spec.Template.Spec.Containers[0].Args = []string{"old"}
			server.SetRule(desired, stamp)
			prepare(w, desired)
			w.restart()
			desired.Spec.Template.Spec.Containers[0].Args = []string{"new"}
			expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
			w.has(desired, args+"/0: new")
			w.patchStatus(desired, `{"replicas": 1}`)
			_, _, err := try(w, w.EnsureDeployment, desired, 0)
			w.must(err)
		})
	}
}

func TestAnEditedRestore(t *testing.T) {
	w := newWorld(t)
	binding, deployment := &rbacv1.RoleBinding{ObjectMeta: w.meta(), RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "view"}}, w.deployment()
	expect(w, w.EnsureRoleBinding, binding, kinds.EnsureCreated)
	w.restore(binding, `/roleRef/name: admin`)
	refused(w, w.EnsureRoleBinding, binding, "roleRef.name")

	w.admitWhen(cases.WhereMissing, deployment, sidecar)
	expect(w, w.EnsureDeployment, deployment, kinds.EnsureCreated)
	w.restore(deployment, podSpec+`/containers/0/image: "other:1", `+podSpec+`/hostNetwork: true`)
	expect(w, w.EnsureDeployment, deployment, kinds.EnsureUpdated)
	w.has(deployment, podSpec+`/containers/0/image: "web:1", `+podSpec+`/hostNetwork: null, `+podSpec+`/containers/1/name: proxy`)
	quietRestart(w, (*kinds.Ensurer).EnsureDeployment, deployment)
}

func TestAClaimRestoredFromASnapshot(t *testing.T) {
	w := newWorld(t)
	desired := w.claim("1Gi")
	expect(w, w.EnsurePersistentVolumeClaim, desired, kinds.EnsureCreated)
	w.outside(desired, `/metadata/finalizers: null`)
	w.replace(desired, `/spec/dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}`)
	quietRestart(w, (*kinds.Ensurer).EnsurePersistentVolumeClaim, desired)
	desired.Labels = map[string]string{"a": "1"}
	expect(w, w.EnsurePersistentVolumeClaim, desired, kinds.EnsureUpdated, recreate)
	w.has(desired, `/spec/dataSource/name: nightly`)
}

func TestExportAndApply(t *testing.T) {
	w := newNamedWorld(t)
	job := w.job()
	job.Spec.Suspend = new(true)
	expect(w, w.EnsureJob, job, kinds.EnsureCreated)
	w.apply(job, podSpec+`/nodeSelector/zone: a`)
	w.outside(job, `/spec/suspend: false`)
	notRecreated(w, w.EnsureJob, job, "another client made the difference")

	untracked := w.job()
	untracked.Name = "untracked"
	w.admitWhen(cases.AtCreation, untracked, podSpec+`/hostname: mutated`)
	expect(w, w.EnsureJob, untracked, kinds.EnsureCreated)
	w.admit(untracked, ``)
	w.outside(untracked, `/metadata/managedFields: [{}]`)
	w.apply(untracked, `/metadata/labels/theirs: "1"`)
	notRecreated(w, w.EnsureJob, untracked, "not recreated")

	claim := w.claim("10Gi")
	expect(w, w.EnsurePersistentVolumeClaim, claim, kinds.EnsureCreated)
	w.bind(claim)
	w.apply(claim, size+"20Gi")
	expect(w, w.EnsurePersistentVolumeClaim, claim, kinds.EnsureUnchanged, recreate)

	owner, child := w.owner("o"), w.account("a")
	w.pass(owner, child)
	w.apply(child, `/metadata/labels/theirs: "1"`)
	w.sameLines(w.pass(owner), "ServiceAccount a")

	// The applier also comes to own what admission added.
	deployment := w.deployment()
	w.admitWhen(cases.AtCreation, deployment, sidecar)
	expect(w, w.EnsureDeployment, deployment, kinds.EnsureCreated)
	w.apply(deployment, podSpec+`/containers/0/image: "other:1", `+podSpec+`/containers/1/workingDir: /theirs`)
	expect(w, w.EnsureDeployment, deployment, kinds.EnsureUpdated)
	survivesRestart(w, (*kinds.Ensurer).EnsureDeployment, deployment)
	w.has(deployment, podSpec+`/containers/0/image: "web:1", `+podSpec+`/containers/1/name: proxy, `+podSpec+`/containers/1/workingDir: null`)
}

func TestAnEditThroughAnotherAPIVersion(t *testing.T) {
	w := newWorld(t)
	desired := &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: w.meta(), Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
		MaxReplicas: 3, ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"},
	}}
	expect(w, w.EnsureHorizontalPodAutoscaler, desired, kinds.EnsureCreated)
	// In v1, the behavior is an annotation.
	w.outside(&autoscalingv1.HorizontalPodAutoscaler{ObjectMeta: w.meta()},
		`/metadata/annotations/autoscaling.alpha.kubernetes.io~1behavior: '{"ScaleUp":{"SelectPolicy":"Max","Policies":[{"Type":"Pods","Value":9,"PeriodSeconds":9}]}}'`)
	w.has(desired, `/spec/behavior/scaleUp/policies/0/value: 9`)
	refused(w, w.EnsureHorizontalPodAutoscaler, desired, "spec.behavior")
}

func TestAnEditInsideAnInjectedItem(t *testing.T) {
	for _, down := range []bool{false, true} {
		w := newWorld(t)
		desired := w.deployment()
		w.admitWhen(cases.AtCreation, desired, sidecar)
		created, _ := expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
		edits := podSpec + `/containers/0/env: [{name: DEBUG, value: "1"}], ` + podSpec + `/containers/1/env/1: {name: DEBUG, value: "1"}`
		if down {
			w.admit(desired, ``)
		} else { // only a dry run knows what the image was
			edits += `, ` + podSpec + `/containers/1/image: "other:1"`
		}
		w.outside(desired, edits)
		expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
		w.has(desired, podSpec+"/containers: "+text(created.Spec.Template.Spec.Containers))
		quietRestart(w, (*kinds.Ensurer).EnsureDeployment, desired)
	}
}

func TestTheLogNamesEachCause(t *testing.T) {
	w := newWorld(t)
	desired := w.deployment()
	w.admit(desired, sidecar)
	expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
	w.must(server.Client.Patch(w.ctx, w.deployment(), client.RawPatch(types.MergePatchType, []byte(`{"spec":{"minReadySeconds":5}}`)), client.FieldOwner("kubectl-edit")))
	logs := w.logs()
	desired.Spec.Template.Spec.Containers[0].Image = "web:2"
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
	for _, want := range []string{
		`spec.minReadySeconds: drift, set by \"kubectl-edit\"; overwrite, because desired wins`,
		`containers[name=app].image: desired changed; overwrite, because desired wins`,
		`containers[name=proxy]: mutated by admission; keep, because a mutation stays`,
	} {
		if all := strings.Join(*logs, "\n"); !strings.Contains(all, want) {
			t.Errorf("logged %s, want %s", all, want)
		}
	}
}
