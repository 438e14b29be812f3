package ensure

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// zzLikenessItems is the most changed items of an unkeyed list that are compared with each other.
const zzLikenessItems = 256

func zzSurvives(origin int) bool { return origin >= 0 }

// zzSurvivors returns, for each wanted item, the index of the live item that it continues, or -1.
// A surviving item takes the fields that the Go types do not know with it, so in doubt it is new.
func zzSurvivors(s *zzPlace, have, want []zzDoc) []int {
	origins := slices.Repeat([]int{-1}, len(want))
	if s.has(zzIsOpaque) {
		return origins
	}
	taken := make([]bool, len(have))
	pair := func(identity func(index int, item zzDoc) string) {
		free := map[string][]int{}
		for i, item := range have {
			if !taken[i] && (item.isObject() || item.isList() && slices.Contains(item, '{')) {
				id := identity(i, item)
				free[id] = append(free[id], i)
			}
		}
		for i, item := range want {
			if zzSurvives(origins[i]) || len(free) == 0 {
				continue
			}
			if id := identity(i, item); len(free[id]) > 0 {
				origins[i], free[id] = free[id][0], free[id][1:]
				taken[origins[i]] = true
			}
		}
	}
	pair(func(i int, item zzDoc) string { return strconv.Itoa(i) + string(item) })
	pair(func(_ int, item zzDoc) string { return string(item) })
	if s.keys != nil {
		pair(func(_ int, item zzDoc) string { return s.itemKey(item) })
		return origins
	}

	old, edited := map[int]sets.Set[string]{}, map[int]sets.Set[string]{}
	for i, item := range have {
		if !taken[i] && item.isObject() {
			old[i] = zzLeaves(sets.New[string](), "", item)
		}
	}
	for i, item := range want {
		if !zzSurvives(origins[i]) && item.isObject() {
			edited[i] = zzLeaves(sets.New[string](), "", item)
		}
	}
	for i := range edited {
		if old[i] != nil && zzSameName(have[i], want[i]) && zzBestLikeness(i, old, edited) {
			origins[i] = i
		}
	}
	return origins
}

// zzSameName reports whether two items agree on the fields that usually name one.
func zzSameName(a, b zzDoc) bool {
	x, y := a.members(), b.members()
	return x["name"].same(y["name"]) && x["key"].same(y["key"]) && x["id"].same(y["id"])
}

// zzBestLikeness reports whether the edited item at index i is the old one at i: they share half of
// the smaller one's values, or its name, and neither has as much in common with another item.
func zzBestLikeness(i int, old, edited map[int]sets.Set[string]) bool {
	if len(old) > zzLikenessItems || len(edited) > zzLikenessItems {
		return false
	}
	common := old[i].Intersection(edited[i])
	shared := len(common)
	named := slices.ContainsFunc(common.UnsortedList(), func(leaf string) bool { return strings.HasPrefix(leaf, ".name=") })
	if !named && 2*shared < len(old[i]) && 2*shared < len(edited[i]) {
		return false
	}
	for j, other := range old {
		if j != i && len(other.Intersection(edited[i])) >= shared {
			return false
		}
	}
	for j, other := range edited {
		if j != i && len(other.Intersection(old[i])) >= shared {
			return false
		}
	}
	return true
}

// zzLeaves adds each value in doc that is not zero to leaves, with its path.
func zzLeaves(leaves sets.Set[string], path string, doc zzDoc) sets.Set[string] {
	for name, member := range doc.members() {
		zzLeaves(leaves, path+"."+name, member)
	}
	for _, item := range doc.items() {
		zzLeaves(leaves, path+"[]", item)
	}
	if !doc.isZero() && !doc.isObject() && !doc.isList() {
		leaves.Insert(path + "=" + string(doc))
	}
	return leaves
}
