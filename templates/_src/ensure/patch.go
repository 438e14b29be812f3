package ensure

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// patch sends the differences from live to next, on condition that live is still current, and returns the
// reply. That of a client which only pretends to make a dry run has no resourceVersion.
func (c *zzCall) patch(ctx context.Context, live, next client.Object, dryRun []string) (client.Object, error) {
	return c.patchWith(ctx, live, next, func(reply client.Object, patch client.Patch, opts client.PatchOptions) error {
		return c.client.Patch(ctx, reply, patch, &opts)
	}, dryRun)
}

func (c *zzCall) patchWith(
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
	reply := zzCloneObject(next)
	if dryRun != nil {
		reply.SetResourceVersion("")
	}
	err = send(reply, patch, client.PatchOptions{DryRun: dryRun, FieldManager: zzFieldManager(c.manager)})

	// The server applies a patch before it checks the version, and answers so if a path is gone.
	misfit := apierrors.NewGenericServerResponse(http.StatusUnprocessableEntity, "", schema.GroupResource{}, "", "", 0, false)
	if patch.Type() == types.JSONPatchType && apierrors.IsInvalid(err) && strings.HasSuffix(err.Error(), misfit.Error()) {
		return nil, c.conflict()
	}
	return reply, c.hideSecrets(err, from, to)
}

// buildPatch names only what differs. Fields that the Go types do not know are in neither document, so they stay.
func (c *zzCall) buildPatch(ctx context.Context, live client.Object, from, to zzDoc) (client.Patch, error) {
	version := zzQuote(live.GetResourceVersion())
	var patch zzJSONPatch
	if patch.edit(c.root(), "", from, to, from); !patch.keepsItems {
		if members, ok := zzMergePatch(c.root(), from, to); ok {
			metadata := members["metadata"].members()
			metadata["resourceVersion"] = version
			members["metadata"] = zzObject(metadata)
			return client.RawPatch(types.MergePatchType, []byte(zzObject(members))), nil
		}
	}

	// The server applies a patch to a built-in kind's typed form. A custom resource may lack a struct that Go always has.
	if len(patch.ops) >= zzPatchOpsAtMost || patch.assumes && !c.kind.builtin {
		stored, storedVersion, err := c.readStored(ctx)
		if err != nil {
			return nil, err
		}
		if storedVersion != live.GetResourceVersion() {
			return nil, c.conflict()
		}
		patch = zzJSONPatch{}
		if patch.edit(c.root(), "", from, to, stored); len(patch.ops) >= zzPatchOpsAtMost {
			patch = zzJSONPatch{wholeLists: true}
			patch.edit(c.root(), "", from, to, stored)
		}
	}
	patch.add("/metadata/resourceVersion", version)
	return client.RawPatch(types.JSONPatchType, []byte(zzEncodeValue(patch.ops))), nil
}

func (c *zzCall) conflict() error {
	return zzConflict(c.kind.name, c.desired.GetName(), "the object has been modified since it was read")
}

func zzConflict(kind, name, why string) error {
	return apierrors.NewConflict(schema.GroupResource{Resource: kind}, name, errors.New(why))
}

// zzMergePatch returns the members of a JSON merge patch between two objects. It fails where that
// would lose something: such a patch cannot edit an item of a list, nor store a null.
func zzMergePatch(s *zzPlace, from, to zzDoc) (patch map[string]zzDoc, ok bool) {
	patch = map[string]zzDoc{}
	pairs := zzDiffering(from, to)
	// A struct that may not be stored at all is sent whole, since it may have required fields.
	if zzMayBeAbsent(s, from) {
		have := from.members()
		for in := to.open(); in.next(); {
			if have[in.name()] == in.value && !in.value.isNull() {
				pairs = append(pairs, zzMemberPair{in.name(), in.value, in.value})
			}
		}
	}
	for _, pair := range pairs {
		name, at, old, value := pair.name, s.member(pair.name), pair.from, pair.to
		switch {
		case value == zzAbsent:
			patch[name] = "null"
		case old.isObject() && value.isObject():
			members, ok := zzMergePatch(at, old, value)
			if !ok {
				return nil, false
			}
			patch[name] = zzObject(members)
		case value.hasNull(), slices.ContainsFunc(zzSurvivors(at, old.items(), value.items()), zzSurvives):
			return nil, false
		default:
			patch[name] = value
		}
	}
	return patch, true
}

// zzMayBeAbsent reports whether doc could be the zero value of a struct, which the typed form shows
// whether the server stores it or not.
func zzMayBeAbsent(s *zzPlace, doc zzDoc) bool {
	if s.has(zzIsOpaque) || doc.isZero() {
		return true
	}
	for in := doc.open(); in.inObject && in.next(); {
		if !zzMayBeAbsent(s.member(in.name()), in.value) {
			return false
		}
	}
	for _, item := range doc.items() {
		if s.has(zzIsList|zzIsSet) || !zzMayBeAbsent(s.item(""), item) { // of lists, only a Go array is ever zero
			return false
		}
	}
	return doc.isObject() || doc.isList()
}
