package conformance

import (
	"errors"
	"fmt"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

// controlled is a server whose objects kube-controller-manager writes into.
type controlled struct {
	*apiserver.Server
	namespace string
}

func TestWhatControllersWriteStays(t *testing.T) {
	c := controlled{Server: apiserver.New(t, apiserver.Options{})}
	stop, err := c.StartControllers("persistentvolume-binder-controller", "job-controller", "clusterrole-aggregation-controller")
	if errors.Is(err, apiserver.ErrNoControllerManager) {
		t.Skipf("%v; install micromamba, and hack/envtest-assets.sh fetches it", err)
	}
	check(t, err)
	defer func() { check(t, stop()) }()
	c.namespace = c.Namespace(t)

	t.Run("volumes and claims", c.volumesAndClaims)
	t.Run("jobs", c.jobs)
	t.Run("aggregated roles", c.aggregatedRoles)
}

func (c controlled) ensure(t *testing.T, desired client.Object, want string) {
	t.Helper()
	if _, action, err := ensure(t.Context(), c.Client, desired); err != nil || action != want {
		t.Fatalf("%s: got %q and %v, want %s", desired.GetName(), action, err, want)
	}
}

// await returns an object once something holds for it.
func await[P client.Object](t *testing.T, c controlled, obj P, holds func(P) bool) P {
	t.Helper()
	live := clone(obj)
	eventually(t, func() error {
		if err := c.Client.Get(t.Context(), client.ObjectKeyFromObject(obj), live); err != nil || holds(live) {
			return err
		}
		return fmt.Errorf("it is still %v", live)
	})
	return live
}

// staysQuiet checks that desired equals live once the controllers have written, and that so it does after a change.
func staysQuiet[P client.Object](t *testing.T, c controlled, desired P, written func(P) bool) {
	t.Helper()
	if diff := kindFor(desired).diff(await(t, c, desired, written), desired); diff != nil {
		t.Errorf("%s: %q", desired.GetName(), diff)
	}
	c.ensure(t, desired, "unchanged")
	desired.SetLabels(map[string]string{"added": "1"})
	live, _, err := ensure(t.Context(), c.Client, desired)
	if err != nil || !written(live.(P)) || live.GetLabels()["added"] != "1" {
		t.Errorf("after a change: %v, and the error %v", live, err)
	}
}

func (c controlled) volumesAndClaims(t *testing.T) {
	size, modes := corev1.ResourceList{"storage": resource.MustParse("1Gi")}, []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: "disk"}, Spec: corev1.PersistentVolumeSpec{
		Capacity: size, AccessModes: modes, PersistentVolumeSource: corev1.PersistentVolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/data"}},
	}}
	claim := func(name string) *corev1.PersistentVolumeClaim {
		return &corev1.PersistentVolumeClaim{
			ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace, Name: name},
			Spec:       corev1.PersistentVolumeClaimSpec{AccessModes: modes, Resources: corev1.VolumeResourceRequirements{Requests: size}},
		}
	}
	c.ensure(t, volume, "created")
	c.ensure(t, claim("first"), "created")
	staysQuiet(t, c, claim("first"), func(c *corev1.PersistentVolumeClaim) bool {
		return c.Status.Phase == corev1.ClaimBound && c.Spec.VolumeName == "disk"
	})
	c.ensure(t, claim("second"), "created")
	bound := func(v *corev1.PersistentVolume) bool {
		return v.Status.Phase == corev1.VolumeBound && v.Spec.ClaimRef != nil && v.Spec.ClaimRef.Name == "first" && v.Spec.ClaimRef.UID != ""
	}
	staysQuiet(t, c, volume, bound)

	volume.Spec.ClaimRef = &corev1.ObjectReference{Namespace: c.namespace, Name: "first"}
	c.ensure(t, volume, "unchanged")
	check(t, retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		expanded := await(t, c, volume, bound)
		expanded.Spec.Capacity = corev1.ResourceList{"storage": resource.MustParse("2Gi")}
		return c.Client.Update(t.Context(), expanded)
	}))
	c.ensure(t, volume, "unchanged")
	if second := await(t, c, claim("second"), func(*corev1.PersistentVolumeClaim) bool { return true }); second.Spec.VolumeName != "" {
		t.Errorf("the second claim got the volume %q", second.Spec.VolumeName)
	}
}

func (c controlled) jobs(t *testing.T) {
	job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace, Name: "task"}}
	job.Spec.Template.Spec = corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "run", Image: "task:1"}}}
	check(t, client.IgnoreAlreadyExists(c.Client.Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace, Name: "default"}})))
	c.ensure(t, job, "created")
	staysQuiet(t, c, job, func(j *batchv1.Job) bool { return j.Status.Active == 1 })
	job.Spec.Suspend = new(true)
	c.ensure(t, job, "updated")
	staysQuiet(t, c, job, func(j *batchv1.Job) bool { return len(j.Status.Conditions) > 0 })
}

func (c controlled) aggregatedRoles(t *testing.T) {
	labels := map[string]string{"part-of": c.namespace}
	whole := &rbacv1.ClusterRole{
		ObjectMeta:      metav1.ObjectMeta{Name: "whole"},
		AggregationRule: &rbacv1.AggregationRule{ClusterRoleSelectors: []metav1.LabelSelector{{MatchLabels: labels}}},
	}
	c.ensure(t, whole, "created")
	c.ensure(t, &rbacv1.ClusterRole{
		ObjectMeta: metav1.ObjectMeta{Name: "part", Labels: labels},
		Rules:      []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"get"}}},
	}, "created")
	staysQuiet(t, c, whole, func(r *rbacv1.ClusterRole) bool { return len(r.Rules) == 1 })
}
