package ownership

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// This file is about the values that desired has given up.

// OnlySelf reports whether this manager added an item or a field, and nobody else has set any part of it.
func (o *Owners) OnlySelf(item *layout.Path) (added bool) {
	for _, set := range o.entries {
		claim, whole := set.at(item, o.views)
		if claim != jsondoc.Absent && !whole && set.owner != Self {
			return false
		}
		added = added || !whole && created(claim)
	}
	return added
}

// HeldByOthers reports whether another client has set a value or a part of it, or has added an item. unsure says that one
// may have. With authorIsSelf, that is all which the author's claim shows.
func (o *Owners) HeldByOthers(s *layout.Path, authorIsSelf bool) (held, unsure bool) {
	if !o.Tracked() || o.Restored {
		return false, true
	}
	for _, set := range o.entries {
		switch claim, whole := set.at(s, o.views); {
		case set.owner == Self:
		case claim == jsondoc.Absent:
			unsure = unsure || set.APIVersion != o.obj.APIVersion()
		// A peer's claim outlasts its wish. What it still wants is in the record.
		case whole, set.owner == Untracked, set.owner == Peer, set.owner == Author && authorIsSelf:
			unsure = true
		case !s.IsItem() || created(claim):
			return true, false
		}
	}
	return false, unsure
}

// Without returns the object's managedFields without this manager's claims on some keys. The server keeps the claim on a value
// that a patch leaves as it is, so that value would still be there after all others have given it up too.
func (o *Owners) Without(keys record.Keys) []metav1.ManagedFieldsEntry {
	entries := slices.Clone(o.obj.GetManagedFields())
	for i, entry := range entries {
		if set := o.identify(newFieldSet(entry)); set.owner == Self && entry.Subresource == "" {
			entries[i].FieldsV1 = &metav1.FieldsV1{}
			_ = entries[i].FieldsV1.UnmarshalJSON([]byte(claimWithout(o.obj.Root, set.fields, o.obj.Live, keys).String())) // it only keeps the text
		}
	}
	return entries
}

func claimWithout(s *layout.Path, claim, live jsondoc.Doc, keys record.Keys) jsondoc.Doc {
	type part struct {
		path  *layout.Path
		value jsondoc.Doc
	}
	// The server may tell items apart by other keys than ours.
	byServer, parts := openClaim(s, claim).keys, map[string]part{}
	s.Each(live, func(child *layout.Path, value jsondoc.Doc) {
		if child.IsItem() {
			parts[layout.KeyOf(byServer, value)] = part{child, value}
		} else {
			parts["f:"+child.Name] = part{child, value}
		}
	})
	var rest []jsondoc.Part
	for in := claim.Open(); in.Next(); {
		name, below := in.Name(), in.Value
		if strings.HasPrefix(name, "k:") || strings.HasPrefix(name, "v:") {
			name = layout.KeyOf(byServer, jsondoc.Compact(name[2:]))
		}
		if p, found := parts[name]; found {
			below = claimWithout(p.path, below, p.value, keys)
			if slices.Contains(keys[s.Text()], p.path.Name) || below.IsEmpty() != in.Value.IsEmpty() { // an empty one would claim the whole value
				continue
			}
		}
		rest = append(rest, jsondoc.Part{Key: in.Key, Value: below})
	}
	return jsondoc.EmptyObject.Refilled(rest...)
}
