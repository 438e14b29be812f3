package request

import (
	"context"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
)

// ClearServerFields removes the metadata that only the server may set, so that obj can be created.
func ClearServerFields(obj client.Object) {
	obj.SetResourceVersion("")
	obj.SetUID("")
	obj.SetGeneration(0)
	obj.SetCreationTimestamp(metav1.Time{})
	obj.SetDeletionTimestamp(nil)
	obj.SetDeletionGracePeriodSeconds(nil)
	obj.SetManagedFields(nil)
}

// Create sends a copy of obj, less what only the server may set. It returns the reply, or with an error that copy.
func (o Object) Create(ctx context.Context, obj client.Object, dryRun bool) (client.Object, error) {
	obj = obj.DeepCopyObject().(client.Object)
	ClearServerFields(obj)
	options := &client.CreateOptions{FieldManager: o.Client.FieldManager}
	if dryRun {
		bypassCache(options).DryRun = []string{metav1.DryRunAll}
	}
	if err := o.Client.API.Create(ctx, obj, options); err != nil {
		return obj, o.hideSecrets(err, jsondoc.EncodeValue(obj))
	}
	return obj, nil
}

// Delete makes the version a precondition beside the UID, because the reason for a deletion may have gone since the read.
func (o Object) Delete(ctx context.Context, obj client.Object, policy metav1.DeletionPropagation, dryRun bool) error {
	uid, version := obj.GetUID(), obj.GetResourceVersion()
	options := &client.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &uid, ResourceVersion: &version}}
	if dryRun {
		bypassCache(options).DryRun = []string{metav1.DryRunAll}
	}
	if policy != "" {
		options.PropagationPolicy = &policy
	}
	return o.Client.API.Delete(ctx, obj.DeepCopyObject().(client.Object), options)
}

// Edit is a change to an object that was read.
type Edit struct {
	// From is the JSON of the object as it was read, and To that of Next.
	From, To jsondoc.Doc
	// Next is what the object should become. It has the resourceVersion of the object that was read. The client writes its
	// reply over it, so it must share no memory with an object that is still in use.
	Next client.Object
	// Subresource is empty for the object itself.
	Subresource string
	DryRun      bool
}

// Patch sends the differences of an edit, on condition that the object is still as it was read. It returns the reply. That of
// a client which only pretends to make a dry run has no resourceVersion.
func (o Object) Patch(ctx context.Context, edit Edit) (client.Object, error) {
	patch, err := o.buildPatch(ctx, edit)
	if err != nil {
		return nil, err
	}
	reply, options := edit.Next, client.PatchOptions{FieldManager: o.Client.FieldManager}
	if edit.DryRun {
		reply.SetResourceVersion("")
		bypassCache(&options).DryRun = []string{metav1.DryRunAll}
	}
	switch ofSubresource := (&client.SubResourcePatchOptions{PatchOptions: options}); edit.Subresource {
	case "":
		err = o.Client.API.Patch(ctx, reply, patch, &options)
	case "status":
		err = o.Client.API.Status().Patch(ctx, reply, patch, ofSubresource)
	default:
		err = o.Client.API.SubResource(edit.Subresource).Patch(ctx, reply, patch, ofSubresource)
	}
	if err == nil {
		return reply, nil
	}
	// The server applies a patch before it checks the version, and answers so if a path is gone.
	misfit := apierrors.NewGenericServerResponse(http.StatusUnprocessableEntity, "", schema.GroupResource{}, "", "", 0, false)
	if patch.Type() == types.JSONPatchType && apierrors.IsInvalid(err) && strings.HasSuffix(err.Error(), misfit.Error()) {
		return nil, o.Modified()
	}
	return nil, o.hideSecrets(err, edit.From, edit.To)
}

// buildPatch names only what differs. Fields that the Go types do not know are in neither document, so they stay.
func (o Object) buildPatch(ctx context.Context, edit Edit) (client.Patch, error) {
	root, version := o.Kind.Layout.Root(), jsondoc.Quote(edit.Next.GetResourceVersion())
	var patch diff.JSONPatch
	if patch.Edit(root, "", edit.From, edit.To, edit.From); !patch.KeepsItems {
		if members, ok := diff.MergePatch(root, edit.From, edit.To); ok {
			members["metadata"] = members["metadata"].With("resourceVersion", version)
			return client.RawPatch(types.MergePatchType, []byte(jsondoc.Object(members).String())), nil
		}
	}

	// The server applies a patch to a built-in kind's typed form. A custom resource may lack a struct that Go always has.
	if len(patch.Ops) >= diff.PatchOpsAtMost || patch.Assumes && !o.Kind.Builtin {
		stored, err := o.ReadJSON(ctx)
		if err != nil {
			return nil, err
		}
		if stored.Member("metadata").Member("resourceVersion") != version {
			return nil, o.Modified()
		}
		patch = diff.JSONPatch{}
		if patch.Edit(root, "", edit.From, edit.To, stored); len(patch.Ops) >= diff.PatchOpsAtMost {
			patch = diff.JSONPatch{WholeLists: true}
			patch.Edit(root, "", edit.From, edit.To, stored)
		}
	}
	patch.Add("/metadata/resourceVersion", version)
	return client.RawPatch(types.JSONPatchType, []byte(jsondoc.List(patch.Ops).String())), nil
}
