package diff

import (
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// likenessItems is the most changed items of an unkeyed list that are compared with each other.
const likenessItems = 256

func survives(origin int) bool { return origin >= 0 }

// survivors returns, for each wanted item, the index of the live item that it continues, or -1.
// A surviving item takes the fields that the Go types do not know with it, so in doubt it is new.
func survivors(s *layout.Path, have, want []jsondoc.Doc) []int {
	origins := slices.Repeat([]int{-1}, len(want))
	if s.Has(layout.Opaque) {
		return origins
	}
	taken := make([]bool, len(have))
	for i := range min(len(have), len(want)) {
		if have[i] == want[i] && hasFields(have[i]) {
			origins[i], taken[i] = i, true
		}
	}
	pair := func(identity func(item jsondoc.Doc) string) {
		free := map[string][]int{}
		for i, item := range have {
			if !taken[i] && hasFields(item) {
				id := identity(item)
				free[id] = append(free[id], i)
			}
		}
		for i, item := range want {
			if survives(origins[i]) || len(free) == 0 {
				continue
			}
			if id := identity(item); len(free[id]) > 0 {
				origins[i], free[id] = free[id][0], free[id][1:]
				taken[origins[i]] = true
			}
		}
	}
	if pair(jsondoc.Doc.String); s.Keys != nil {
		pair(s.ItemKey)
		return origins
	}

	old, edited := map[int]leaves{}, map[int]leaves{}
	for i, item := range have {
		if !taken[i] && item.IsObject() {
			old[i] = leaves{}.add("", item)
		}
	}
	for i, item := range want {
		if !survives(origins[i]) && item.IsObject() {
			edited[i] = leaves{}.add("", item)
		}
	}
	for i := range edited {
		if old[i] != nil && sameName(have[i], want[i]) && bestLikeness(i, old, edited) {
			origins[i] = i
		}
	}
	return origins
}

func hasFields(item jsondoc.Doc) bool { return item.IsObject() || item.IsList() && item.Holds("{") }

// sameName reports whether two items agree on the fields that usually name one.
func sameName(a, b jsondoc.Doc) bool {
	return a.Member("name") == b.Member("name") && a.Member("key") == b.Member("key") && a.Member("id") == b.Member("id")
}

// bestLikeness reports whether the edited item at index i is the old one at i: they share half of
// the smaller one's values, or its name, and neither has as much in common with another item.
func bestLikeness(i int, old, edited map[int]leaves) bool {
	if len(old) > likenessItems || len(edited) > likenessItems {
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

// leaves has the values in an item that are not zero, each after its path.
type leaves map[string]bool

func (l leaves) add(path string, doc jsondoc.Doc) leaves {
	for in := doc.Open(); in.Next(); {
		if in.InObject {
			l.add(path+"."+in.Name(), in.Value)
		} else {
			l.add(path+"[]", in.Value)
		}
	}
	if !doc.IsZero() && !doc.IsObject() && !doc.IsList() {
		l[path+"="+doc.String()] = true
	}
	return l
}

// common counts those with a prefix that both have.
func (l leaves) common(other leaves, prefix string) (count int) {
	for leaf := range l {
		if other[leaf] && strings.HasPrefix(leaf, prefix) {
			count++
		}
	}
	return count
}
