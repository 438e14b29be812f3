package ownership

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// structured-merge-diff can parse these sets, but no one import path serves every controller-runtime that we support: it
// is at v4 up to Kubernetes 1.33, and at v6 from 1.34. Importing either would add a module to the other half of users' projects.

// fieldSet is one entry of managedFields.
type fieldSet struct {
	metav1.ManagedFieldsEntry
	owner Owner
	// peer is the record's entry for a Peer.
	peer   record.Entry
	fields jsondoc.Doc
	opened map[string]level
}

// level is what an entry claims right below one path.
type level struct {
	claim jsondoc.Doc
	// whole says that the claim ends at or above the path. The value is atomic, a list in which the entry has no item, or
	// one of several items with the same key, which the server takes together.
	whole bool
	// index has the claims in a map or list, which may be many.
	index map[string]jsondoc.Doc
	// keys are those by which the server tells items apart, which may not be ours.
	keys []string
}

func (l level) member(name string) jsondoc.Doc {
	if l.index != nil {
		return l.index["f:"+name]
	}
	return l.claim.Member("f:" + name)
}

func (l level) item(value jsondoc.Doc) jsondoc.Doc { return l.index[layout.KeyOf(l.keys, value)] }

func newFieldSet(entry metav1.ManagedFieldsEntry) *fieldSet {
	set := &fieldSet{ManagedFieldsEntry: entry, owner: Other, opened: map[string]level{}}
	if entry.FieldsV1 != nil {
		text, _ := entry.FieldsV1.MarshalJSON() // without it the entry claims nothing
		set.fields = jsondoc.Compact(string(text))
	}
	return set
}

func (f *fieldSet) applied() bool { return f.Operation == metav1.ManagedFieldsOperationApply }

func (f *fieldSet) ensured() bool { return f.owner == Self || f.owner == Peer }

// at returns what the entry claims at s, if anything. whole says that the claim ends above s. The keys of an item are looked
// up in the views.
func (f *fieldSet) at(s *layout.Path, views []*layout.View) (claim jsondoc.Doc, whole bool) {
	if s.Parent == nil {
		return f.fields, false
	}
	above := f.below(s.Parent, views)
	if above.whole {
		return jsondoc.EmptyObject, true
	}
	if !s.IsItem() {
		return above.member(s.Name), false
	}
	for _, view := range views { // admission may have changed an item's key
		if item := view.At(s); item != jsondoc.Absent {
			if claim = above.item(item); claim != jsondoc.Absent {
				break
			}
		}
	}
	return claim, false
}

// below opens the claim at s. It makes each index once.
func (f *fieldSet) below(s *layout.Path, views []*layout.View) level {
	opened, found := f.opened[s.Text()]
	if !found {
		claim, whole := f.at(s, views)
		opened = openClaim(s, claim)
		// On any other map or struct, an empty claim is what is left once the entry's members are gone.
		opened.whole = whole || claim.IsEmpty() && (s.Has(layout.Atomic|layout.List|layout.Set) || s.IsItem())
		if opened.index != nil {
			f.opened[s.Text()] = opened
		}
	}
	return opened
}

func openClaim(s *layout.Path, claim jsondoc.Doc) level {
	opened := level{claim: claim}
	if !s.Has(layout.Map) && !namesItems(claim) {
		return opened
	}
	opened.index = map[string]jsondoc.Doc{}
	items, keys := map[jsondoc.Doc]jsondoc.Doc{}, map[string]jsondoc.Doc{}
	for in := claim.Open(); in.Next(); {
		switch name := in.Name(); {
		case strings.HasPrefix(name, "k:"):
			maps.Copy(keys, jsondoc.Compact(name[2:]).Members())
			fallthrough
		case strings.HasPrefix(name, "v:"):
			items[jsondoc.Compact(name[2:])] = in.Value
		default:
			opened.index[name] = in.Value
		}
	}
	known := slices.Concat(s.Keys, s.ManagedKeys)
	for name := range keys {
		if i := slices.IndexFunc(known, func(key string) bool { return strings.HasPrefix(key, name+"=") }); i >= 0 {
			name = known[i] // with its default
		}
		opened.keys = append(opened.keys, name)
	}
	for item, below := range items {
		opened.index[layout.KeyOf(opened.keys, item)] = below
	}
	return opened
}

func namesItems(claim jsondoc.Doc) (found bool) {
	for in := claim.Open(); !found && in.Next(); {
		found = strings.HasPrefix(in.Key, `"k:`) || strings.HasPrefix(in.Key, `"v:`)
	}
	return found
}

// created reports whether the claim is on a struct, map or item itself, and not only on some of its content.
func created(claim jsondoc.Doc) bool { return claim.IsEmpty() || claim.Member(".") != jsondoc.Absent }

// covers reports whether a claim has every part of a value. When another client removes a part, it leaves the claim.
// A zero may be Go's way to write an unset field, unless it is inside raw JSON.
func covers(s *layout.Path, claim, value jsondoc.Doc, inRaw bool) bool {
	switch {
	case value.IsZero() || value.IsEmpty():
		return !inRaw || value.IsNull() || claim != jsondoc.Absent
	case claim == jsondoc.Absent:
		return false
	case claim.IsEmpty(): // the value is atomic, or it has been emptied
		return s.Has(layout.Atomic) || !value.IsObject() && !s.Has(layout.Granular)
	}
	opened, inRaw := openClaim(s, claim), inRaw || s.Has(layout.Opaque)
	for in := value.Open(); in.Next(); {
		if in.InObject && !covers(s.Member(in.Name()), opened.member(in.Name()), in.Value, inRaw) ||
			!in.InObject && !covers(s.Item(""), opened.item(in.Value), in.Value, inRaw) {
			return false
		}
	}
	return true
}

// sharesValue reports whether two claims have a single value in common, other than the keys of an item.
func sharesValue(a, b, keys jsondoc.Doc) bool {
	theirs := b.Members()
	for in := a.Open(); in.Next(); {
		name, other := in.Name(), theirs[in.Name()]
		field, isField := strings.CutPrefix(name, "f:")
		itemKeys, _ := strings.CutPrefix(name, "k:")
		if isField && in.Value.IsEmpty() && other.IsEmpty() && keys.Member(field) == jsondoc.Absent ||
			other != jsondoc.Absent && sharesValue(in.Value, other, jsondoc.Compact(itemKeys)) {
			return true
		}
	}
	return false
}
