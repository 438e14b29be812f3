package ensure

import (
	"context"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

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
	if _, _, err := try(w, w.EnsureJob, desired, 0, recreate); !apierrors.IsInvalid(err) {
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
	for _, writes := range []int{2, 0} {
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
	w.outside(desired, `/metadata/labels/theirs: "1"`)
	failed := false
	w.intercept(interceptor.Funcs{
		Create: func(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.CreateOption) error {
			if !failed && new(client.CreateOptions).ApplyOptions(opts).DryRun == nil {
				failed = true
				return apierrors.NewServiceUnavailable("try later")
			}
			return c.Create(ctx, obj, opts...)
		},
	})
	if _, _, err := w.EnsureJob(w.ctx, desired, recreate); !apierrors.IsServiceUnavailable(err) {
		t.Errorf("got %v, want ServiceUnavailable", err)
	}
	expect(w, w.EnsureJob, desired, kinds.EnsureCreated, recreate)
	w.has(desired, `/metadata/labels/theirs: "1"`)
}

func TestRuleThatTheServerDoesNotEnforce(t *testing.T) {
	w := newWorld(t)
	desired := w.widget()
	desired.Spec.Shape = "round"
	old, _ := expect(w, w.EnsureWidget, desired, kinds.EnsureCreated)
	desired.Spec.Shape = "square"
	refused(w, w.EnsureWidget, desired, "spec.shape")
	expect(w, w.EnsureWidget, desired, kinds.EnsureUpdated, recreate)
	w.has(desired, `/spec/shape: square, /metadata/uid: `+string(old.UID))

	// An update that keeps the old value is a refusal.
	server.SetRule(desired, func(_ cases.Document, create bool) cases.Edits {
		if create {
			return nil
		}
		return w.edits(`/spec/shape: square`)
	})
	desired.Spec.Shape = "flat"
	expect(w, w.EnsureWidget, desired, kinds.EnsureRecreated, recreate)
}

func TestMarkerNeedsNoWordFromTheServer(t *testing.T) {
	w := newWorld(t)
	desired := w.widget()
	expect(w, w.EnsureGuardedWidget, desired, kinds.EnsureCreated)
	desired.Spec.Limits.CPU = 2
	expect(w, w.EnsureGuardedWidget, desired, kinds.EnsureRecreated, recreate)
}

func TestReplacementKeepsWhatAnUpdateWould(t *testing.T) {
	for _, policy := range []metav1.DeletionPropagation{metav1.DeletePropagationBackground, metav1.DeletePropagationOrphan} {
		t.Run(string(policy), func(t *testing.T) {
			w := newWorld(t)
			pods := w.deployment().Spec
			desired := &appsv1.StatefulSet{ObjectMeta: w.meta(), Spec: appsv1.StatefulSetSpec{
				Selector: pods.Selector, Template: pods.Template,
				VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: w.claim("1Gi").Spec}},
			}}
			desired.Labels = map[string]string{"dropped": "1"}
			expect(w, w.EnsureStatefulSet, desired, kinds.EnsureCreated)
			w.outside(desired, `/spec/replicas: 7, /spec/template/metadata/annotations/restartedAt: noon, /metadata/labels/theirs: "1"`)
			desired.Labels, desired.Spec.VolumeClaimTemplates[0].Spec = nil, w.claim("2Gi").Spec
			if option := kinds.WithRecreate(policy); policy == metav1.DeletePropagationBackground {
				expect(w, w.EnsureStatefulSet, desired, kinds.EnsureRecreated, option)
			} else {
				w.outside(desired, `/metadata/finalizers: [example.test/theirs]`)
				if _, _, err := w.EnsureStatefulSet(w.ctx, desired, option); !apierrors.IsAlreadyExists(err) {
					t.Fatalf("got %v, want AlreadyExists", err)
				}
				w.outside(desired, `/metadata/finalizers: null`)
				desired.Spec.Template.Spec.Containers[0].Image = "web:2"
				expect(w, w.EnsureStatefulSet, desired, kinds.EnsureCreated, option)
			}
			w.has(desired, `/spec/replicas: 7, /spec/template/metadata/annotations: {restartedAt: noon}, /metadata/labels: {theirs: "1"},
				/metadata/finalizers: null, /spec/volumeClaimTemplates/0/spec/resources/requests/storage: 2Gi`)
		})
	}
}

func TestReplacementOfAPodStartsAfresh(t *testing.T) {
	w := newWorld(t)
	desired := w.pod()
	// Like a mesh's injector, it leaves alone what has its annotation.
	server.SetRule(desired, func(pod cases.Document, _ bool) cases.Edits {
		if pod.Get("/metadata/annotations/injected") != nil {
			return nil
		}
		return w.edits(`/metadata/annotations/injected: "yes", /spec/containers/1: {name: proxy, image: "proxy:1"}`)
	})
	old, _ := expect(w, w.EnsurePod, desired, kinds.EnsureCreated)
	binding := &corev1.Binding{ObjectMeta: w.meta(), Target: corev1.ObjectReference{Name: "node"}}
	w.must(server.Client.SubResource("binding").Create(w.ctx, old, binding))
	w.outside(desired, `/metadata/annotations/theirs: "1"`)
	desired.Spec.Containers[0].Args = []string{"new"}
	if _, _, err := w.EnsurePod(w.ctx, desired, recreate); !apierrors.IsAlreadyExists(err) {
		t.Fatalf("got %v, want AlreadyExists while the node holds the Pod", err)
	}
	w.must(server.Client.Delete(w.ctx, desired.DeepCopy(), client.GracePeriodSeconds(0)))
	expect(w, w.EnsurePod, desired, kinds.EnsureCreated, recreate)
	w.has(desired, `/spec/nodeName: null, /spec/containers/1/name: proxy, /spec/volumes/1: null, /metadata/annotations/theirs: "1"`)
}

func TestServiceHoldsItsOwnNodePort(t *testing.T) {
	w := newWorld(t)
	desired := w.service()
	desired.Spec.Type, desired.Spec.LoadBalancerClass, desired.Spec.Ports[0].NodePort = corev1.ServiceTypeLoadBalancer, new("example.test/a"), 30007
	old, _ := expect(w, w.EnsureService, desired, kinds.EnsureCreated)
	t.Cleanup(func() { w.must(server.Client.Delete(context.WithoutCancel(w.ctx), desired)) })
	desired.Spec.LoadBalancerClass = new("example.test/b")
	expect(w, w.EnsureService, desired, kinds.EnsureRecreated, recreate)
	w.has(desired, `/spec/ports/0/nodePort: 30007, /spec/loadBalancerClass: example.test/b, /spec/clusterIP: `+old.Spec.ClusterIP)
}

func TestJobUnderAFullQuota(t *testing.T) {
	w := newWorld(t)
	old, desired := w.changedJob()
	one := corev1.ResourceList{"count/jobs.batch": resource.MustParse("1")}
	quota := &corev1.ResourceQuota{ObjectMeta: w.meta(), Spec: corev1.ResourceQuotaSpec{Hard: one}}
	w.must(server.Client.Create(w.ctx, quota))
	quota.Status = corev1.ResourceQuotaStatus{Hard: one, Used: one}
	w.must(server.Client.Status().Update(w.ctx, quota))
	w.await(func() bool {
		second := w.job()
		second.Name = "second"
		err := server.Client.Create(w.ctx, second, client.DryRunAll)
		return err != nil && strings.Contains(err.Error(), "exceeded quota")
	})
	if _, _, err := try(w, w.EnsureJob, desired, 0, recreate); !apierrors.IsForbidden(err) || !strings.Contains(err.Error(), "raise that quota or delete") {
		t.Errorf("got %v, want Forbidden and the way out", err)
	}
	w.has(desired, `/metadata/uid: `+string(old.UID))
}

func TestGivingUpHeadless(t *testing.T) {
	w := newWorld(t)
	desired := w.service()
	desired.Spec.ClusterIP, desired.Spec.IPFamilyPolicy = corev1.ClusterIPNone, new(corev1.IPFamilyPolicyPreferDualStack)
	expect(w, w.EnsureService, desired, kinds.EnsureCreated)
	desired.Spec.IPFamilyPolicy = nil
	expect(w, w.EnsureService, desired, kinds.EnsureUnchanged, recreate)
	desired.Spec.ClusterIP = ""
	refused(w, w.EnsureService, desired, "spec.clusterIP")
	w.restart()
	if live, _ := expect(w, w.EnsureService, desired, kinds.EnsureRecreated, recreate); !strings.HasPrefix(live.Spec.ClusterIP, "10.") {
		t.Errorf("the address is %q", live.Spec.ClusterIP)
	}

	theirs := w.service()
	theirs.Name, theirs.Spec.ClusterIP = "theirs", corev1.ClusterIPNone
	w.must(server.Client.Create(w.ctx, theirs.DeepCopy()))
	expect(w, w.EnsureService, theirs, kinds.EnsureUnchanged, recreate)
	theirs.Spec.ClusterIP = ""
	refused(w, w.EnsureService, theirs, "spec.clusterIP")
	expect(w, w.EnsureService, theirs, kinds.EnsureRecreated, recreate)

	// The record shows that desired never had it.
	mutated := w.service()
	mutated.Name = "mutated"
	w.admitWhen(cases.AtCreation, mutated, `/spec/clusterIP: None, /spec/clusterIPs: [None]`)
	expect(w, w.EnsureService, mutated, kinds.EnsureCreated)
	w.admit(mutated, ``)
	survivesRestart(w, (*kinds.Ensurer).EnsureService, mutated)
}
