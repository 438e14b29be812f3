package owner

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
)

// View is an owner as a call or a pass was given it. It is safe for concurrent use.
type View struct {
	// Ref refers to the owner, though not as a controller.
	Ref metav1.OwnerReference
	// Seen is a copy of the owner's metadata, which later changes to the caller's object do not reach.
	Seen *metav1.ObjectMeta

	guard *Guard
	gvk   schema.GroupVersionKind
	// content is a copy of an owner that has no generation by which to tell its specs apart.
	content runtime.Object

	mu sync.Mutex
	// stored is the server's owner once it has been asked for. It is nil if that is gone, or has another UID.
	stored *unstructured.Unstructured
	asked  bool
}

// View takes a snapshot of an owner.
func (g *Guard) View(obj client.Object) (*View, error) {
	gvk, err := g.Client.API.GroupVersionKindFor(obj)
	if err != nil {
		return nil, err
	}
	v := &View{
		guard: g, gvk: gvk,
		Ref: metav1.OwnerReference{APIVersion: gvk.GroupVersion().String(), Kind: gvk.Kind, Name: obj.GetName(), UID: obj.GetUID()},
		Seen: &metav1.ObjectMeta{
			Namespace: obj.GetNamespace(), Name: obj.GetName(), UID: obj.GetUID(), ResourceVersion: obj.GetResourceVersion(),
			Generation: obj.GetGeneration(), DeletionTimestamp: obj.GetDeletionTimestamp().DeepCopy(),
			Finalizers: slices.Clone(obj.GetFinalizers()), Labels: maps.Clone(obj.GetLabels()), Annotations: maps.Clone(obj.GetAnnotations()),
		},
	}
	if obj.GetGeneration() == 0 {
		v.content = obj.DeepCopyObject()
	}
	return v, nil
}

// GroupKind returns the owner's kind.
func (v *View) GroupKind() schema.GroupKind { return v.gvk.GroupKind() }

// CanOwn reports whether Kubernetes allows an object in a namespace to refer to the owner.
func (v *View) CanOwn(namespace string) bool {
	return v.Seen.Namespace == "" || v.Seen.Namespace == namespace
}

// Same reports whether two references are to one owner. It goes by the name too, as the fake client's objects have no UID.
func Same(a, b metav1.OwnerReference) bool {
	return a.UID == b.UID && a.Kind == b.Kind && a.Name == b.Name
}

// Index returns the position of the reference to an owner, or -1.
func Index(refs []metav1.OwnerReference, owner metav1.OwnerReference) int {
	return slices.IndexFunc(refs, func(ref metav1.OwnerReference) bool { return Same(ref, owner) })
}

// read asks the server for the owner, at most once.
func (v *View) read(ctx context.Context) (*unstructured.Unstructured, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.asked {
		return v.stored, nil
	}
	stored, err := v.guard.Client.ReadStored(ctx, v.gvk, client.ObjectKey{Namespace: v.Seen.Namespace, Name: v.Seen.Name})
	if client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the owner, %s %q: %w", v.Ref.Kind, v.Ref.Name, err)
	}
	if v.asked = true; err == nil && stored.GetUID() == v.Seen.UID {
		v.stored = stored
	}
	return v.stored, nil
}

// hasNewerSpec reports whether the server's owner differs from the view in more than its status and metadata.
func (v *View) hasNewerSpec(stored *unstructured.Unstructured) bool {
	switch {
	case stored.GetResourceVersion() == v.Seen.ResourceVersion:
		return false
	case v.content == nil && stored.GetDeletionTimestamp() != nil && v.Seen.DeletionTimestamp == nil:
		return stored.GetGeneration() > v.Seen.Generation+1 // the deletion itself counts as one
	case v.content == nil:
		return stored.GetGeneration() != v.Seen.Generation
	}
	return slices.ContainsFunc(jsondoc.Differing(jsondoc.EncodeValue(v.content), jsondoc.EncodeValue(stored.Object)), func(part jsondoc.MemberPair) bool {
		return !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, part.Name) && part.From.Sorted() != part.To.Sorted()
	})
}
