package volumes

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

var errStopped = errors.New("the operator has stopped")

// stopping lets so many requests through.
type stopping struct {
	next http.RoundTripper
	left *atomic.Int32
}

func (s stopping) RoundTrip(req *http.Request) (*http.Response, error) {
	if s.left.Add(-1) < 0 {
		return nil, errStopped
	}
	return s.next.RoundTrip(req)
}

// database is a StatefulSet with its pods and bound claims, in a namespace of its own.
type database struct {
	*testing.T
	server *apiserver.Server
	owner  *corev1.ConfigMap
}

const replicas = 3

func (d database) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d database) await(what string, done func() bool) {
	d.Helper()
	if wait.PollUntilContextTimeout(d.Context(), 50*time.Millisecond, 2*time.Minute, true, func(context.Context) (bool, error) { return done(), nil }) != nil {
		d.Fatal("gave up waiting for", what)
	}
}

func (d database) desired(size string) *StatefulSet {
	labels := map[string]string{"app": "db"}
	return &StatefulSet{ObjectMeta: metav1.ObjectMeta{Namespace: d.owner.Namespace, Name: "db"}, Spec: appsv1.StatefulSetSpec{
		ServiceName: "db", Selector: &metav1.LabelSelector{MatchLabels: labels}, PodManagementPolicy: appsv1.ParallelPodManagement,
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "db", Image: "db:1"}}},
		},
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, StorageClassName: new("expandable"),
			Resources: corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{"storage": resource.MustParse(size)}},
		}}},
	}}
}

func (d database) live() *StatefulSet {
	d.Helper()
	live := &StatefulSet{}
	d.must(client.IgnoreNotFound(d.server.Client.Get(d.Context(), client.ObjectKey{Namespace: d.owner.Namespace, Name: "db"}, live)))
	return live
}

// newDatabase starts with one replica, which someone then scales and restarts.
func newDatabase(t *testing.T, server *apiserver.Server) database {
	d, c := database{t, server, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: server.Namespace(t), Name: "owner"}}}, server.Client
	d.must(c.Create(t.Context(), d.owner))
	desired := d.desired("1Gi")
	desired.Spec.Replicas = new(int32(0)) // so that no pod has the first template
	d.must(ensureGrowing(t.Context(), c, NewEnsurer(c), d.owner, desired))
	edit := fmt.Appendf(nil, `{"spec": {"replicas": %d, "template": {"metadata": {"annotations": {"restartedAt": "noon"}}}}}`, replicas)
	d.must(c.Patch(t.Context(), desired, client.RawPatch(types.MergePatchType, edit)))
	d.awaitPods()
	for _, claim := range d.claims() {
		claim.Spec.VolumeName = claim.Namespace + "-" + claim.Name
		d.must(c.Update(t.Context(), &claim))
		claim.Status.Phase, claim.Status.Capacity = corev1.ClaimBound, claim.Spec.Resources.Requests
		d.must(c.Status().Update(t.Context(), &claim))
	}
	return d
}

// awaitPods waits until the controller has found that all pods belong to the StatefulSet, and have its template.
func (d database) awaitPods() {
	d.Helper()
	d.await("the pods", func() bool {
		live := d.live()
		return live.Status.ObservedGeneration == live.Generation && live.Status.Replicas == replicas && live.Status.UpdatedReplicas == replicas
	})
}

func (d database) claims() []corev1.PersistentVolumeClaim {
	d.Helper()
	claims := &corev1.PersistentVolumeClaimList{}
	d.must(d.server.Client.List(d.Context(), claims, client.InNamespace(d.owner.Namespace)))
	return claims.Items
}

// identities has the UIDs of the pods and claims that are not being deleted.
func (d database) identities() (uids []types.UID) {
	d.Helper()
	for _, kind := range []string{"PodList", "PersistentVolumeClaimList"} {
		list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kind}}
		d.must(d.server.Client.List(d.Context(), list, client.InNamespace(d.owner.Namespace)))
		for _, item := range list.Items {
			if item.DeletionTimestamp == nil {
				uids = append(uids, item.UID)
			}
		}
	}
	return uids
}

// operate runs an operator until two passes in a row succeed, or until it has sent so many requests.
func (d database) operate(desired *StatefulSet, requests int32) (stopped bool) {
	d.Helper()
	config, left := rest.CopyConfig(d.server.Config), &atomic.Int32{}
	left.Store(requests)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return stopping{next, left} })
	c, err := client.New(config, client.Options{Scheme: d.server.Scheme, Mapper: d.server.Client.RESTMapper()})
	d.must(err)
	for ensurer, good := NewEnsurer(c), 0; good < 2; good++ {
		err := ensureGrowing(d.Context(), c, ensurer, d.owner, desired)
		if left.Load() < 0 {
			return true
		}
		if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
			good, err = -1, nil
			d.await("the garbage collector", func() bool { return d.live().DeletionTimestamp == nil })
		}
		d.must(err)
	}
	return false
}

func TestGrowingVolumes(t *testing.T) {
	server := apiserver.New(t, apiserver.Options{})
	stop, err := server.StartControllers("statefulset-controller", "garbage-collector-controller")
	if errors.Is(err, apiserver.ErrNoControllerManager) {
		t.Skip(err)
	}
	admin := database{T: t}
	admin.must(err)
	t.Cleanup(func() { admin.must(stop()) })
	admin.must(server.Client.Create(t.Context(), &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{Name: "expandable"}, Provisioner: "example.test/disks", AllowVolumeExpansion: new(true),
	}))

	for requests, stopped := int32(1), true; stopped && !t.Failed(); requests++ {
		t.Run(fmt.Sprint("stopped after request ", requests), func(t *testing.T) {
			d := newDatabase(t, server)
			before := d.identities()
			stopped = d.operate(d.desired("2Gi"), requests)
			d.operate(d.desired("2Gi"), 1000)
			d.awaitPods()
			if after := d.identities(); len(before) != 2*replicas || !slices.Equal(before, after) {
				t.Errorf("the pods and claims were %q, and are %q", before, after)
			}
			for _, claim := range append(d.claims(), d.live().Spec.VolumeClaimTemplates...) {
				if size := claim.Spec.Resources.Requests.Storage().String(); size != "2Gi" {
					t.Errorf("%s has %s", claim.Name, size)
				}
			}
			note := server.Client.Get(t.Context(), client.ObjectKey{Namespace: d.owner.Namespace, Name: "db-growing"}, &ConfigMap{})
			if count := *d.live().Spec.Replicas; count != replicas || !apierrors.IsNotFound(note) {
				t.Errorf("got %d replicas, and %v for the note", count, note)
			}
		})
	}

	t.Run("other changes are refused", func(t *testing.T) {
		d := newDatabase(t, server)
		uid, renamed := d.live().UID, d.desired("2Gi")
		renamed.Spec.ServiceName = "other"
		for _, desired := range []*StatefulSet{d.desired("500Mi"), renamed} {
			err := ensureGrowing(t.Context(), server.Client, NewEnsurer(server.Client), d.owner, desired)
			if _, refused := errors.AsType[*ForbiddenUpdateError](err); !refused || d.live().UID != uid || d.live().DeletionTimestamp != nil {
				t.Errorf("got %v, want a forbidden update and the same StatefulSet", err)
			}
		}
		if size := d.claims()[0].Spec.Resources.Requests.Storage().String(); size != "1Gi" {
			t.Errorf("a claim has grown to %s", size)
		}
	})
}
