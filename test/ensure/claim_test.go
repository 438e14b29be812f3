package ensure

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

const size = "/spec/resources/requests/storage: "

// bind does to a claim what the volume controller would, and gives it a class that allows expansion.
func (w *world) bind(claim *corev1.PersistentVolumeClaim) {
	w.Helper()
	class := &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}, Provisioner: "example.test/disk", AllowVolumeExpansion: new(true)}
	w.must(server.Client.Create(w.ctx, class))
	w.outside(claim, `/spec/volumeName: disk, /metadata/annotations/pv.kubernetes.io~1bind-completed: "yes"`)
	patch := func(text string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(text)) }
	w.must(server.Client.Status().Patch(w.ctx, claim.DeepCopy(), patch(`{"status":{"phase":"Bound","capacity":{"storage":"10Gi"}}}`)))
	w.await(func() bool {
		return server.Client.Patch(w.ctx, claim.DeepCopy(), patch(`{"spec":{"resources":{"requests":{"storage":"1Ti"}}}}`), client.DryRunAll) == nil
	})
}

// notRecreated checks that WithRecreate gives a forbidden update with some text, and stores nothing.
func notRecreated[P client.Object](w *world, ensure ensureFunc[P], desired P, text string) {
	w.Helper()
	_, _, err := try(w, ensure, desired, 0, recreate)
	if !forbidden(err) || !strings.Contains(err.Error(), text) {
		w.Fatalf("got %v, want a ForbiddenUpdateError that says %s", err, text)
	}
	if requests := w.count(func() { _, _, err = ensure(w.ctx, desired, recreate) }); requests != 0 || err == nil {
		w.Errorf("again: got %v after %d requests, want the refusal after none", err, requests)
	}
}

func TestExpandedClaimStands(t *testing.T) {
	for name, record := range map[string]string{"record kept": "", "record removed": "null", "record damaged": `"{"`} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			desired := w.claim("10Gi")
			expect(w, w.EnsurePersistentVolumeClaim, desired, kinds.EnsureCreated, recreate)
			w.bind(desired)
			w.outside(desired, size+"20Gi")
			desired = w.claim("20Gi")
			expect(w, w.EnsurePersistentVolumeClaim, desired, kinds.EnsureUnchanged, recreate)
			w.outside(desired, size+"30Gi")
			w.must(server.Client.Status().Patch(w.ctx, desired.DeepCopy(),
				client.RawPatch(types.MergePatchType, []byte(`{"status":{"capacity":{"storage":"30Gi"}}}`))))
			action := kinds.EnsureUnchanged
			if record != "" {
				w.outside(desired, recordPointer+": "+record)
			}
			if name == "record damaged" {
				action = kinds.EnsureUpdated
			}
			live, _ := expect(w, w.EnsurePersistentVolumeClaim, desired, action, recreate)
			survivesRestart(w, (*kinds.Ensurer).EnsurePersistentVolumeClaim, desired)
			if w.has(desired, size+"30Gi, /metadata/deletionTimestamp: null"); live.Annotations[recordKey] == "{" {
				t.Error("the damaged record is still there")
			}
			expect(w, w.EnsurePersistentVolumeClaim, w.claim("40Gi"), kinds.EnsureUpdated, recreate)
		})
	}
}

func TestStrangersClaimIsNotDeleted(t *testing.T) {
	w := newWorld(t)
	theirs := w.claim("10Gi")
	w.must(server.Client.Create(w.ctx, theirs.DeepCopy()))
	w.bind(theirs)
	notRecreated(w, w.EnsurePersistentVolumeClaim, w.claim("5Gi"), "never recreated for its size")
	theirs.Spec.AccessModes[0] = corev1.ReadWriteMany
	notRecreated(w, w.EnsurePersistentVolumeClaim, theirs, "this manager has not written it")
}

func TestOwnClaimIsRecreatedForAChangeButNotForItsSize(t *testing.T) {
	w := newWorld(t)
	desired := w.claim("10Gi")
	expect(w, w.EnsurePersistentVolumeClaim, desired, kinds.EnsureCreated)
	w.bind(desired)
	notRecreated(w, w.EnsurePersistentVolumeClaim, w.claim("5Gi"), "never recreated for its size")

	w.outside(desired, size+"20Gi")
	desired.Spec.AccessModes[0] = corev1.ReadWriteMany
	notRecreated(w, kinds.NewEnsurer(w.client, kinds.WithManager("new")).EnsurePersistentVolumeClaim, desired, "has not written it")
	if _, _, err := w.EnsurePersistentVolumeClaim(w.ctx, desired, recreate); !apierrors.IsAlreadyExists(err) {
		t.Fatalf("got %v, want AlreadyExists while a finalizer protects the claim", err)
	}
	w.outside(desired, `/metadata/finalizers: null`)
	expect(w, w.EnsurePersistentVolumeClaim, desired, kinds.EnsureCreated, recreate)
	w.has(desired, size+`20Gi, /spec/accessModes: [ReadWriteMany], /spec/volumeName: null, /metadata/annotations/pv.kubernetes.io~1bind-completed: null`)
}
