package ensure

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// patch sends the differences from live to obj, on condition that live is still current, and leaves
// the reply in obj. Fields that the Go types do not know are in neither, so the patch leaves them alone.
func (c *zzCall[T, P]) patch(ctx context.Context, live, obj P) error {
	from, to, err := zzEncodeBoth[T](live, obj)
	if err != nil {
		return err
	}
	opts := &client.PatchOptions{DryRun: c.dryRun}
	version := zzEncodeValue(live.GetResourceVersion())
	if members, ok := zzMergePatch(c.root(), from, to); ok {
		metadata := members["metadata"].members()
		metadata["resourceVersion"] = version
		members["metadata"] = zzEncodeValue(metadata)
		return c.client.Patch(ctx, obj, client.RawPatch(types.MergePatchType, zzEncodeValue(members)), opts)
	}

	var patch zzJSONPatch
	if patch.edit(c.root(), "", from, to, from); patch.assumes {
		stored, err := c.stored(ctx, live, from)
		if err != nil {
			return err
		}
		patch = zzJSONPatch{}
		patch.edit(c.root(), "", from, to, stored)
	}
	patch.add("/metadata/resourceVersion", version)
	err = c.client.Patch(ctx, obj, client.RawPatch(types.JSONPatchType, zzEncodeValue(patch.ops)), opts)

	// The server applies a patch before it checks the version, and answers so if a path is gone.
	misfit := apierrors.NewGenericServerResponse(http.StatusUnprocessableEntity, "", schema.GroupResource{}, "", "", 0, false)
	if apierrors.IsInvalid(err) && strings.HasSuffix(err.Error(), misfit.Error()) {
		return c.conflict()
	}
	return err
}

// stored returns the JSON that the server will apply a patch to. For a built-in kind that is the typed
// form. A custom resource may lack a struct that the Go type always has, so it is read again.
func (c *zzCall[T, P]) stored(ctx context.Context, live P, typed zzDoc) (zzDoc, error) {
	gvk, err := c.client.GroupVersionKindFor(live)
	if err != nil {
		return nil, err
	}
	_, protobuf := client.Object(live).(interface{ MarshalToSizedBuffer([]byte) (int, error) })
	if protobuf && (!strings.Contains(gvk.Group, ".") || strings.HasSuffix(gvk.Group, ".k8s.io")) {
		return typed, nil
	}
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(gvk)
	if err := c.client.Get(ctx, client.ObjectKeyFromObject(live), stored); err != nil {
		return nil, err
	}
	if stored.GetResourceVersion() != live.GetResourceVersion() {
		return nil, c.conflict()
	}
	return zzEncode(&stored.Object)
}

func (c *zzCall[T, P]) conflict() error {
	return apierrors.NewConflict(schema.GroupResource{Resource: c.name}, c.desired.GetName(),
		errors.New("the object has been modified since it was read"))
}

// zzMergePatch returns the members of a JSON merge patch between two objects. It fails where that
// would lose something: such a patch cannot edit an item of a list, nor store a null.
func zzMergePatch(s *zzSpot, from, to zzDoc) (patch map[string]zzDoc, ok bool) {
	have, want := from.members(), to.members()
	// A struct that may not be stored at all is sent whole, since it may have required fields.
	whole := zzMayBeAbsent(s, from)
	patch = map[string]zzDoc{}
	for _, name := range zzMemberNames(have, want) {
		at, old, value := s.member(name), have[name], want[name]
		switch {
		case old.same(value) && (!whole || value.isNull()):
		case value == nil:
			patch[name] = zzDoc("null")
		case old.isObject() && value.isObject():
			members, ok := zzMergePatch(at, old, value)
			if !ok {
				return nil, false
			}
			patch[name] = zzEncodeValue(members)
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
func zzMayBeAbsent(s *zzSpot, doc zzDoc) bool {
	if s.has(zzIsOpaque) || doc.isZero() {
		return true
	}
	for name, member := range doc.members() {
		if !zzMayBeAbsent(s.member(name), member) {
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

// zzJSONPatch builds an RFC 6902 patch.
type zzJSONPatch struct {
	ops []zzPatchOp
	// assumes says that the patch is only right if the server stores the object as it was shown.
	assumes bool
}

type zzPatchOp struct {
	Op    string `json:"op"`
	From  string `json:"from,omitempty"`
	Path  string `json:"path"`
	Value zzDoc  `json:"value,omitempty"`
}

func (p *zzJSONPatch) add(pointer string, value zzDoc) {
	p.ops = append(p.ops, zzPatchOp{Op: "add", Path: pointer, Value: value})
}

// edit turns the object from into the object to, where the server holds stored.
func (p *zzJSONPatch) edit(s *zzSpot, pointer string, from, to, stored zzDoc) {
	p.assumes = p.assumes || zzMayBeAbsent(s, from)
	have, want, held := from.members(), to.members(), stored.members()
	escape := strings.NewReplacer("~", "~0", "/", "~1")
	for _, name := range zzMemberNames(have, want) {
		old, value := have[name], want[name]
		if old.same(value) {
			continue
		}
		at, path := s.member(name), pointer+"/"+escape.Replace(name)
		switch {
		case value == nil:
			p.add(path, zzDoc("0")) // a remove fails on a field that only the typed form has
			p.ops = append(p.ops, zzPatchOp{Op: "remove", Path: path})
		case value.isObject() && held[name].isObject() && !at.has(zzIsOpaque):
			p.edit(at, path, old, value, held[name])
		case value.isList() && held[name].isList() && p.editItems(at, path, old.items(), value.items(), held[name].items()):
		default:
			// An omitzero struct that holds only unknown fields does not show in the typed form.
			p.assumes = p.assumes || old == nil && value.isObject() && !at.has(zzIsMap|zzIsOpaque)
			p.add(path, value)
		}
	}
}

// editItems turns one list into another so that each surviving item is moved or edited, never written
// anew. It does nothing and reports false if none survives.
func (p *zzJSONPatch) editItems(s *zzSpot, pointer string, have, want, held []zzDoc) bool {
	origins := zzSurvivors(s, have, want)
	if len(held) != len(have) || !slices.ContainsFunc(origins, zzSurvives) {
		return false
	}
	index := func(i int) string { return pointer + "/" + strconv.Itoa(i) }
	survivors := map[int]bool{}
	for _, origin := range origins {
		if zzSurvives(origin) {
			survivors[origin] = true
		}
	}
	for i := len(have) - 1; i >= 0; i-- {
		if !survivors[i] {
			p.ops = append(p.ops, zzPatchOp{Op: "remove", Path: index(i)})
		}
	}
	waiting := slices.Sorted(maps.Keys(survivors)) // they follow the items that are in place
	for i, origin := range origins {
		if !zzSurvives(origin) {
			p.add(index(i), want[i])
			continue
		}
		if ahead := slices.Index(waiting, origin); ahead > 0 {
			p.ops = append(p.ops, zzPatchOp{Op: "move", From: index(i + ahead), Path: index(i)})
			waiting = slices.Delete(waiting, ahead, ahead+1)
		} else {
			waiting = waiting[1:]
		}
		switch {
		case have[origin].same(want[i]):
		case held[origin].isObject():
			p.edit(s.item(""), index(i), have[origin], want[i], held[origin])
		default:
			p.ops = append(p.ops, zzPatchOp{Op: "replace", Path: index(i), Value: want[i]})
		}
	}
	return true
}
