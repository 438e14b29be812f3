// Package diff finds the differences between two JSON documents, and turns them into patches.
package diff

import (
	"maps"
	"slices"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// Change is one difference between a live object and the merged one.
type Change struct {
	*layout.Path
	Live, Merged jsondoc.Doc
	// Order says that the difference is in the order of a keyed list. The values are lists of keys.
	Order bool
}

// Key is different for each change in an object.
func (c Change) Key() string {
	if c.Order {
		return c.Text() + "#order"
	}
	return c.Text()
}

// LiveIf returns the live value if use is set, and else the merged one.
func (c Change) LiveIf(use bool) jsondoc.Doc {
	if use {
		return c.Live
	}
	return c.Merged
}

// Changes returns the differences, each at the deepest path that both documents have.
func Changes(root *layout.Path, live, merged jsondoc.Doc) (changes []Change) {
	Blend(root, live, merged, func(change Change) jsondoc.Doc {
		changes = append(changes, change)
		return change.Merged
	})
	return changes
}

// Blend returns merged, with the value that pick gives at each difference. It asks in the order of Changes.
func Blend(s *layout.Path, live, merged jsondoc.Doc, pick func(Change) jsondoc.Doc) jsondoc.Doc {
	if live == merged {
		return merged
	}
	// A map or keyed list is opened even where one side lacks it, so that a difference stays the
	// same while others add their keys.
	filled := live.Len()+merged.Len() > 0
	switch {
	case s.Has(layout.Opaque | layout.Normalized): // no part of it means anything alone
	case s.Has(layout.Set) && (live.IsListOfObjects() || merged.IsListOfObjects()): // once it has defaults, an item has another path
	case s.Has(layout.Map) && filled, live.IsObject() && merged.IsObject():
		return blendMembers(s, live, merged, pick)
	case s.Keyed() && filled, itemsLineUp(s, live, merged):
		return blendItems(s, live, merged, pick)
	}
	return pick(Change{Path: s, Live: live, Merged: merged})
}

// itemsLineUp reports whether each item of a list without keys continues the one at its position.
func itemsLineUp(s *layout.Path, live, merged jsondoc.Doc) bool {
	if s.Keyed() || !live.IsListOfObjects() || !merged.IsListOfObjects() {
		return false
	}
	have, want := live.Items(), merged.Items()
	for i, origin := range survivors(s, have, want) {
		if origin != i {
			return false
		}
	}
	return len(have) == len(want)
}

func blendMembers(s *layout.Path, live, merged jsondoc.Doc, pick func(Change) jsondoc.Doc) jsondoc.Doc {
	picked := map[string]jsondoc.Doc{}
	for _, pair := range jsondoc.Differing(live, merged) {
		if value := Blend(s.Member(pair.Name), pair.From, pair.To, pick); value != pair.To {
			picked[pair.Name] = value
		}
	}
	if len(picked) > 0 {
		members := merged.Members()
		maps.Copy(members, picked)
		if blend := jsondoc.Object(members); !blend.IsEmpty() {
			return blend
		}
	} else if merged.IsObject() && !merged.IsEmpty() {
		return merged
	}
	return emptyOf(merged, live, jsondoc.EmptyObject)
}

func blendItems(s *layout.Path, live, merged jsondoc.Doc, pick func(Change) jsondoc.Doc) jsondoc.Doc {
	have, want := live.Items(), merged.Items()
	haveIDs, wantIDs := s.ItemIDs(have), s.ItemIDs(want)
	items, wanted := map[string]jsondoc.Doc{}, map[string]bool{}
	for i, id := range haveIDs {
		items[id] = have[i]
	}
	var haveOrder, wantOrder []string
	for i, id := range wantIDs {
		if wanted[id] = true; items[id] != jsondoc.Absent {
			wantOrder = append(wantOrder, id)
		}
		items[id] = Blend(s.ListItem(id), items[id], want[i], pick)
	}
	for _, id := range haveIDs {
		if wanted[id] {
			haveOrder = append(haveOrder, id)
		} else {
			items[id] = Blend(s.ListItem(id), items[id], jsondoc.Absent, pick)
		}
	}

	// One list gives the order, and the other's remaining items go in at their old positions.
	order, rest := slices.Clone(wantIDs), haveIDs
	if !slices.Equal(haveOrder, wantOrder) {
		change := Change{Path: s, Live: jsondoc.EncodeValue(haveOrder), Merged: jsondoc.EncodeValue(wantOrder), Order: true}
		if pick(change) == change.Live {
			order, rest = slices.Clone(haveIDs), wantIDs
		}
	}
	order = slices.DeleteFunc(order, func(id string) bool { return items[id] == jsondoc.Absent })
	placed := map[string]bool{}
	for _, id := range order {
		placed[id] = true
	}
	for i, id := range rest {
		switch {
		case placed[id] || items[id] == jsondoc.Absent:
		case i < len(order):
			order = slices.Insert(order, i, id)
		default:
			order = append(order, id)
		}
	}
	if len(order) == 0 {
		return emptyOf(merged, live, jsondoc.EmptyList)
	}
	blend := make([]jsondoc.Doc, len(order))
	for i, id := range order {
		blend[i] = items[id]
	}
	return jsondoc.List(blend)
}

// emptyOf returns an empty map or list, spelt as a or b spells it if either is empty.
func emptyOf(a, b, empty jsondoc.Doc) jsondoc.Doc {
	for _, doc := range []jsondoc.Doc{a, b} {
		if doc.IsNull() || doc == empty {
			return doc
		}
	}
	return empty
}
