package history

import (
	"context"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

const (
	theirFinalizer = "example.test/theirs"
	inBackground   = client.PropagationPolicy(metav1.DeletePropagationBackground)
)

var withoutFinalizers = client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))

// theirValue returns a value that nobody has had yet, or none.
func (h *history) theirValue(f *fieldState) cases.Value {
	if h.edits++; f.optional && h.chance(3) {
		return nil
	}
	return f.value(100 + h.edits)
}

// update reports whether the server took the other client's edits.
func (h *history) update(live cases.Document, edits cases.Edits) bool {
	return h.taken("sets", edits, h.Client.Update(h.ctx, object(h.apply(live, edits)), client.FieldOwner(h.editor)))
}

// updateAndClear is an update that also empties managedFields, which then stay empty.
func (h *history) updateAndClear(live cases.Document, edits cases.Edits) bool {
	edits["/metadata/managedFields"] = []cases.Value{map[string]cases.Value{}}
	taken := h.update(live, edits)
	if taken {
		h.sawClearing()
	}
	return taken
}

// exportAndApply does what kubectl get, an editor and kubectl apply --server-side --force-conflicts do.
func (h *history) exportAndApply(live cases.Document, edits cases.Edits) bool {
	exported := object(h.apply(h.apply(live, edits), cases.Edits{"/metadata/managedFields": nil}))
	applied := client.RawPatch(types.ApplyPatchType, []byte(text(exported.Object)))
	taken := h.taken("exports it, and applies it with", edits, h.Client.Patch(h.ctx, exported, applied, client.FieldOwner("kubectl"), client.ForceOwnership))
	if taken {
		h.sawApply()
	}
	return taken
}

func (h *history) taken(verb string, edits cases.Edits, err error) bool {
	h.logf("%s %s %s: %v", h.editor, verb, text(edits), apierrors.ReasonForError(err))
	if !apierrors.IsInvalid(err) && !apierrors.IsForbidden(err) && !apierrors.IsConflict(err) {
		h.must(err)
	}
	return err == nil
}

// edit changes one field, or expands a claim.
func (h *history) edit(live cases.Document, f *fieldState, value cases.Value, send func(cases.Document, cases.Edits) bool) {
	edits := cases.Edits{f.pointer: value}
	if h.queued && h.chance(2) {
		edits["/spec/suspend"] = false
	}
	if send(live, edits) {
		h.sawEdit(live, h.observe(), f, value)
	}
}

// addToIt scales the object, or changes something else that is not the managers' alone.
func (h *history) addToIt(live cases.Document) {
	h.edits++
	pointers := append(slices.Sorted(maps.Keys(h.kept)), "/metadata/annotations/theirs", "/metadata/finalizers", cacheLabel)
	pointer := pointers[h.random.IntN(len(pointers))]
	value, stands := word(h.edits), true
	switch {
	case h.kept[pointer] != nil:
		value = h.kept[pointer](h.edits)
	case pointer == cacheLabel:
		value, stands = nil, false
	case pointer == "/metadata/finalizers":
		others, _ := live.Get(pointer).([]cases.Value)
		value, stands = append(slices.DeleteFunc(slices.Clone(others), func(v cases.Value) bool { return v == theirFinalizer }), theirFinalizer), false
	}
	if h.update(live, cases.Edits{pointer: value}) {
		if h.sawEdit(live, h.observe(), nil, nil); stands {
			h.theirs[pointer] = value
		}
	}
}

// replace does what kubectl replace --force does with an edited copy.
func (h *history) replace(live cases.Document, f *fieldState) {
	edits := cases.Edits{f.pointer: h.theirValue(f)}
	if h.chance(2) {
		edits["/metadata/managedFields"] = nil
	}
	h.logf("%s replaces it, with %s", h.editor, text(edits))
	sent := h.createAnew(live, edits, h.editor)
	h.sawReplacement(sent, h.observe(), f)
}

// restore creates the object from a backup, in which one field may be edited. Like Velero, it may then put the old
// managedFields back.
func (h *history) restore(live cases.Document, edited *fieldState) {
	edits := cases.Edits{"/metadata/managedFields": nil}
	if edited != nil {
		edits[edited.pointer] = h.theirValue(edited)
	}
	entries := object(live).GetManagedFields()
	putsBack := h.twist(2) && len(entries) > 0
	h.logf("it is restored with %s; managedFields are put back: %t", text(edits), putsBack)
	sent := h.createAnew(live, edits, "restore")
	if putsBack {
		for i := range entries { // a history is over in a second, and a backup is older than that
			entries[i].Time = &metav1.Time{Time: object(live).GetCreationTimestamp().Add(-time.Hour)}
		}
		patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"managedFields":`+text(entries)+`}}`))
		h.must(h.Client.Patch(h.ctx, object(h.blank), patch, client.FieldOwner("restore")))
	}
	h.sawReplacement(sent, h.observe(), edited)
	if putsBack {
		h.sawPutBack()
	}
}

// createAnew deletes the object, and creates an edited copy, which it returns as it was sent.
func (h *history) createAnew(live cases.Document, edits cases.Edits, fieldManager string) cases.Document {
	maps.Copy(edits, cases.Edits{"/status": nil, "/metadata/resourceVersion": nil, "/metadata/uid": nil, "/metadata/finalizers": nil})
	if h.queued {
		edits["/spec/selector"], edits["/spec/template/metadata/labels"] = nil, nil
	}
	h.must(h.Client.Delete(h.ctx, object(live), inBackground))
	h.release()
	sent := h.apply(live, edits)
	h.must(h.Client.Create(h.ctx, object(sent), client.FieldOwner(fieldManager)))
	return sent
}

// release takes the other client's finalizer from an object that is being deleted, and waits until it is gone.
func (h *history) release() {
	h.logf("the deletion ends")
	h.await(func() bool {
		live := object(h.observe())
		if live.Object == nil {
			return true
		}
		rest := slices.DeleteFunc(live.GetFinalizers(), func(name string) bool { return name == theirFinalizer || !h.controllers })
		if len(rest) < len(live.GetFinalizers()) {
			live.SetFinalizers(rest)
			if err := h.Client.Update(h.ctx, live); !apierrors.IsConflict(err) {
				h.must(client.IgnoreNotFound(err))
			}
		}
		return false
	})
}

func (h *history) volume() *corev1.PersistentVolume {
	claim := object(h.blank)
	return &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: claim.GetName()}, Spec: corev1.PersistentVolumeSpec{
		StorageClassName:       storageClass,
		AccessModes:            []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Capacity:               corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("3Gi")},
		ClaimRef:               &corev1.ObjectReference{Namespace: claim.GetNamespace(), Name: claim.GetName()},
		PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: "none.example.test", VolumeHandle: "v"}},
	}}
}

// bind gives the claim a volume.
func (h *history) bind() {
	h.logf("the claim is bound")
	volume := h.volume()
	h.must(h.Client.Create(h.ctx, volume))
	if !h.controllers {
		patch := client.RawPatch(types.MergePatchType,
			[]byte(`{"spec":{"volumeName":"`+volume.Name+`"},"status":{"phase":"Bound","capacity":{"storage":"3Gi"}}}`))
		h.must(h.Client.Patch(h.ctx, object(h.blank), patch))
		h.must(h.Client.Status().Patch(h.ctx, object(h.blank), patch))
	}
	h.await(func() bool { return h.observe().Get("/status/phase") == "Bound" })
}

// cleanUp leaves the controllers nothing to watch.
func (h *history) cleanUp() {
	h.webhook.SetRule(object(h.blank), nil)
	if h.holdsData {
		h.must(client.IgnoreNotFound(h.Client.Delete(h.ctx, h.volume())))
	}
	if h.read().Get("/metadata/finalizers") != nil {
		h.must(client.IgnoreNotFound(h.Client.Patch(h.ctx, object(h.blank), withoutFinalizers)))
	}
	h.must(client.IgnoreNotFound(h.Client.Delete(h.ctx, object(h.blank), inBackground)))
}

func (h *history) await(done func() bool) {
	h.must(wait.PollUntilContextTimeout(h.ctx, 50*time.Millisecond, 3*time.Minute, true, func(context.Context) (bool, error) { return done(), nil }))
}
