package ensure

import (
	"maps"
	"slices"
)

// zzChange is one difference between a live object and the merged one.
type zzChange struct {
	*zzPlace
	live, merged zzDoc
	// order says that the difference is in the order of a keyed list. The values are lists of keys.
	order bool
}

// key is different for each change in an object.
func (c zzChange) key() string {
	if c.order {
		return c.path + "#order"
	}
	return c.path
}

// liveIf returns the live value if use is set, and else the merged one.
func (c zzChange) liveIf(use bool) zzDoc {
	if use {
		return c.live
	}
	return c.merged
}

// zzChanges returns the differences, each at the deepest place that both documents have.
func zzChanges(root *zzPlace, live, merged zzDoc) (changes []zzChange) {
	zzBlend(root, live, merged, func(change zzChange) zzDoc {
		changes = append(changes, change)
		return change.merged
	})
	return changes
}

// zzBlend returns merged, with the value that pick gives at each difference. It asks in the order of zzChanges.
func zzBlend(s *zzPlace, live, merged zzDoc, pick func(zzChange) zzDoc) zzDoc {
	if live == merged {
		return merged
	}
	// A map or keyed list is opened even where one side lacks it, so that a difference stays the
	// same while others add their keys.
	filled := len(live) > 2 && !live.isNull() || len(merged) > 2 && !merged.isNull()
	switch {
	case s.has(zzIsOpaque):
	case s.has(zzIsMap) && filled, live.isObject() && merged.isObject():
		return zzBlendMembers(s, live, merged, pick)
	case s.keyed() && filled, zzItemsLineUp(s, live, merged):
		return zzBlendItems(s, live, merged, pick)
	}
	return pick(zzChange{zzPlace: s, live: live, merged: merged})
}

// zzItemsLineUp reports whether each item of a list without keys continues the one at its position.
func zzItemsLineUp(s *zzPlace, live, merged zzDoc) bool {
	if s.keyed() || !live.isListOfObjects() || !merged.isListOfObjects() {
		return false
	}
	have, want := live.items(), merged.items()
	for i, origin := range zzSurvivors(s, have, want) {
		if origin != i {
			return false
		}
	}
	return len(have) == len(want)
}

func zzBlendMembers(s *zzPlace, live, merged zzDoc, pick func(zzChange) zzDoc) zzDoc {
	picked := map[string]zzDoc{}
	for _, pair := range zzDiffering(live, merged) {
		if value := zzBlend(s.member(pair.name), pair.from, pair.to, pick); value != pair.to {
			picked[pair.name] = value
		}
	}
	if len(picked) > 0 {
		members := merged.members()
		maps.Copy(members, picked)
		if blend := zzObject(members); !blend.isEmpty() {
			return blend
		}
	} else if merged.isObject() && !merged.isEmpty() {
		return merged
	}
	return zzEmptyOf(merged, live, "{}")
}

func zzBlendItems(s *zzPlace, live, merged zzDoc, pick func(zzChange) zzDoc) zzDoc {
	have, want := live.items(), merged.items()
	haveIDs, wantIDs := s.itemIDs(have), s.itemIDs(want)
	items, wanted := map[string]zzDoc{}, map[string]bool{}
	for i, id := range haveIDs {
		items[id] = have[i]
	}
	var haveOrder, wantOrder []string
	for i, id := range wantIDs {
		if wanted[id] = true; items[id] != zzAbsent {
			wantOrder = append(wantOrder, id)
		}
		items[id] = zzBlend(s.listItem(id), items[id], want[i], pick)
	}
	for _, id := range haveIDs {
		if wanted[id] {
			haveOrder = append(haveOrder, id)
		} else {
			items[id] = zzBlend(s.listItem(id), items[id], zzAbsent, pick)
		}
	}

	// One list gives the order, and the other's remaining items go in at their old positions.
	order, rest := slices.Clone(wantIDs), haveIDs
	if !slices.Equal(haveOrder, wantOrder) {
		change := zzChange{zzPlace: s, live: zzEncodeValue(haveOrder), merged: zzEncodeValue(wantOrder), order: true}
		if pick(change) == change.live {
			order, rest = slices.Clone(haveIDs), wantIDs
		}
	}
	order = slices.DeleteFunc(order, func(id string) bool { return items[id] == zzAbsent })
	placed := map[string]bool{}
	for _, id := range order {
		placed[id] = true
	}
	for i, id := range rest {
		switch {
		case placed[id] || items[id] == zzAbsent:
		case i < len(order):
			order = slices.Insert(order, i, id)
		default:
			order = append(order, id)
		}
	}
	if len(order) == 0 {
		return zzEmptyOf(merged, live, "[]")
	}
	var blend zzBuilder
	for _, id := range order {
		blend.add(zzAbsent, items[id])
	}
	return blend.list()
}

// zzEmptyOf returns an empty map or list, spelt as a or b spells it if either is empty.
func zzEmptyOf(a, b zzDoc, empty string) zzDoc {
	for _, doc := range []zzDoc{a, b} {
		if doc.isNull() || string(doc) == empty {
			return doc
		}
	}
	return zzDoc(empty)
}
