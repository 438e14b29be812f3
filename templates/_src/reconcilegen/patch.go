package reconcilegen

import (
	"context"
	"errors"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
)

// patch sends the differences from live to next, on condition that live is still current, and returns the
// reply. That of a client which only pretends to make a dry run has no resourceVersion.
func (c *call) patch(ctx context.Context, live, next client.Object, dryRun []string) (client.Object, error) {
	return c.patchWith(ctx, live, next, func(reply client.Object, patch client.Patch, opts client.PatchOptions) error {
		return c.client.Patch(ctx, reply, patch, &opts)
	}, dryRun)
}

func (c *call) patchWith(
	ctx context.Context, live, next client.Object, send func(client.Object, client.Patch, client.PatchOptions) error, dryRun []string,
) (client.Object, error) {
	from, to := c.encode(live), c.encode(next)
	if c.failed != nil {
		return nil, c.failed
	}
	patch, err := c.buildPatch(ctx, live, from, to)
	if err != nil {
		return nil, err
	}
	reply := cloneObject(next)
	if dryRun != nil {
		reply.SetResourceVersion("")
	}
	err = send(reply, patch, client.PatchOptions{DryRun: dryRun, FieldManager: ownership.FieldManager(c.manager)})

	// The server applies a patch before it checks the version, and answers so if a path is gone.
	misfit := apierrors.NewGenericServerResponse(http.StatusUnprocessableEntity, "", schema.GroupResource{}, "", "", 0, false)
	if patch.Type() == types.JSONPatchType && apierrors.IsInvalid(err) && strings.HasSuffix(err.Error(), misfit.Error()) {
		return nil, c.conflict()
	}
	return reply, c.hideSecrets(err, from, to)
}

// buildPatch names only what differs. Fields that the Go types do not know are in neither document, so they stay.
func (c *call) buildPatch(ctx context.Context, live client.Object, from, to jsondoc.Doc) (client.Patch, error) {
	version := jsondoc.Quote(live.GetResourceVersion())
	var patch diff.JSONPatch
	if patch.Edit(c.root(), "", from, to, from); !patch.KeepsItems {
		if members, ok := diff.MergePatch(c.root(), from, to); ok {
			metadata := members["metadata"].Members()
			metadata["resourceVersion"] = version
			members["metadata"] = jsondoc.Object(metadata)
			return client.RawPatch(types.MergePatchType, []byte(jsondoc.Object(members))), nil
		}
	}

	// The server applies a patch to a built-in kind's typed form. A custom resource may lack a struct that Go always has.
	if len(patch.Ops) >= diff.PatchOpsAtMost || patch.Assumes && !c.kind.Builtin {
		stored, storedVersion, err := c.readStored(ctx)
		if err != nil {
			return nil, err
		}
		if storedVersion != live.GetResourceVersion() {
			return nil, c.conflict()
		}
		patch = diff.JSONPatch{}
		if patch.Edit(c.root(), "", from, to, stored); len(patch.Ops) >= diff.PatchOpsAtMost {
			patch = diff.JSONPatch{WholeLists: true}
			patch.Edit(c.root(), "", from, to, stored)
		}
	}
	patch.Add("/metadata/resourceVersion", version)
	return client.RawPatch(types.JSONPatchType, []byte(jsondoc.EncodeValue(patch.Ops))), nil
}

func (c *call) conflict() error {
	return newConflict(c.kind.Name, c.desired.GetName(), "the object has been modified since it was read")
}

func newConflict(kind, name, why string) error {
	return apierrors.NewConflict(schema.GroupResource{Resource: kind}, name, errors.New(why))
}
