package ensure

import (
	"slices"
	"strconv"
	"strings"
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
			if !taken[i] && (item.isObject() || item.isList() && item.holds("{")) {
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

	old, edited := map[int]zzLeaves{}, map[int]zzLeaves{}
	for i, item := range have {
		if !taken[i] && item.isObject() {
			old[i] = zzLeaves{}.add("", item)
		}
	}
	for i, item := range want {
		if !zzSurvives(origins[i]) && item.isObject() {
			edited[i] = zzLeaves{}.add("", item)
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
	return a.member("name") == b.member("name") && a.member("key") == b.member("key") && a.member("id") == b.member("id")
}

// zzBestLikeness reports whether the edited item at index i is the old one at i: they share half of
// the smaller one's values, or its name, and neither has as much in common with another item.
func zzBestLikeness(i int, old, edited map[int]zzLeaves) bool {
	if len(old) > zzLikenessItems || len(edited) > zzLikenessItems {
		return false
	}
	shared, named := old[i].common(edited[i], ""), old[i].common(edited[i], ".name=") > 0
	if !named && 2*shared < len(old[i]) && 2*shared < len(edited[i]) {
		return false
	}
	for j, other := range old {
		if j != i && other.common(edited[i], "") >= shared {
			return false
		}
	}
	for j, other := range edited {
		if j != i && other.common(old[i], "") >= shared {
			return false
		}
	}
	return true
}

// zzLeaves has the values in an item that are not zero, each after its path.
type zzLeaves map[string]bool

func (l zzLeaves) add(path string, doc zzDoc) zzLeaves {
	for in := doc.open(); in.next(); {
		if in.inObject {
			l.add(path+"."+in.name(), in.value)
		} else {
			l.add(path+"[]", in.value)
		}
	}
	if !doc.isZero() && !doc.isObject() && !doc.isList() {
		l[path+"="+string(doc)] = true
	}
	return l
}

// common counts those with a prefix that both have.
func (l zzLeaves) common(other zzLeaves, prefix string) (count int) {
	for leaf := range l {
		if other[leaf] && strings.HasPrefix(leaf, prefix) {
			count++
		}
	}
	return count
}
