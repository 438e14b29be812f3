package lib

import (
	"maps"
	"slices"
)

// A map of live is replaced when it changes, never edited: one map often serves as both selector and labels.

func zzEqualValueMap[K, V comparable](live, desired map[K]V) bool {
	return len(live) == len(desired) && zzHasValues(live, desired)
}

// zzHasValues reports whether live has every entry of desired.
func zzHasValues[K, V comparable](live, desired map[K]V) bool {
	left := len(desired)
	if left == 0 {
		return true
	}
	for key, want := range desired {
		if have, ok := live[key]; !ok || have != want {
			return false
		}
		if left--; left == 0 {
			break // saves the search for another entry
		}
	}
	return true
}

//go:noinline
func zzMergeValueMap[M ~map[K]V, K, V comparable](live *M, desired M) {
	if !zzEqualValueMap(*live, desired) {
		*live = maps.Clone(desired)
	}
}

// zzAddValues gives live every entry of desired, and keeps its others.
//
//go:noinline
func zzAddValues[M ~map[K]V, K, V comparable](live *M, desired M) {
	if !zzHasValues(*live, desired) {
		merged := maps.Clone(desired)
		for key, value := range *live {
			if _, wanted := merged[key]; !wanted {
				merged[key] = value
			}
		}
		*live = merged
	}
}

func zzEqualMap[K comparable, V any](live, desired map[K]V, equal func(live, desired V) bool) bool {
	return len(live) == len(desired) && zzHasEntries(live, desired, equal)
}

// zzHasEntries reports whether live has an equal entry for every entry of desired. Inlined into the function of a
// recursive type, it would move each entry to the heap.
//
//go:noinline
func zzHasEntries[K comparable, V any](live, desired map[K]V, equal func(live, desired V) bool) bool {
	left := len(desired)
	if left == 0 {
		return true
	}
	for key, want := range desired {
		if have, ok := live[key]; !ok || !equal(have, want) {
			return false
		}
		if left--; left == 0 {
			break // saves the search for another entry
		}
	}
	return true
}

//go:noinline
func zzMergeMap[M ~map[K]V, K comparable, V any](live *M, desired M, equal func(V, V) bool, merge, copyInto func(*V, *V)) {
	if !zzEqualMap(*live, desired, equal) {
		*live = zzMergedEntries(*live, desired, equal, merge, copyInto)
	}
}

// zzAddEntries merges every entry of desired into live, and keeps its others.
func zzAddEntries[M ~map[K]V, K comparable, V any](live *M, desired M, equal func(V, V) bool, merge, copyInto func(*V, *V)) {
	if !zzHasEntries(*live, desired, equal) {
		merged := make(M, len(*live))
		maps.Copy(merged, *live)
		maps.Copy(merged, zzMergedEntries(*live, desired, equal, merge, copyInto))
		*live = merged
	}
}

// zzMergedEntries returns a new map with desired's keys.
func zzMergedEntries[M ~map[K]V, K comparable, V any](live, desired M, equal func(V, V) bool, merge, copyInto func(*V, *V)) M {
	merged := maps.Clone(desired)
	var have, want, value V
	for key := range desired {
		var found bool
		have, found = live[key]
		switch want = desired[key]; {
		case !found:
			copyInto(&want, &value)
		case equal(have, want):
			value = have
		default:
			copyInto(&have, &value)
			merge(&value, &want)
		}
		merged[key] = value
	}
	return merged
}

func zzCopyMap[M ~map[K]V, K comparable, V any](in M, copyInto func(in, out *V)) M {
	out := maps.Clone(in)
	for key := range in {
		var value V
		copyInto(zzPtr(in[key]), &value)
		out[key] = value
	}
	return out
}

// zzByAddress serves values that hold a lock, whose own functions take pointers.
func zzByAddress[V, R any](f func(a, b *V) R) func(a, b V) R {
	return func(a, b V) R { return f(&a, &b) }
}

// zzEqualExcept compares labels or annotations apart from keys that the server controls. With keep, live may have more.
func zzEqualExcept(live, desired map[string]string, keep bool, serverKeys ...string) bool {
	for key, want := range desired {
		if have, ok := live[key]; (!ok || have != want) && !slices.Contains(serverKeys, key) {
			return false
		}
	}
	if keep {
		return true
	}
	for key := range live {
		if _, wanted := desired[key]; !wanted && !slices.Contains(serverKeys, key) {
			return false
		}
	}
	return true
}

func zzMergeExcept(live *map[string]string, desired map[string]string, keep bool, serverKeys ...string) {
	if zzEqualExcept(*live, desired, keep, serverKeys...) {
		return
	}
	merged := map[string]string{}
	for key, value := range *live {
		if keep || slices.Contains(serverKeys, key) {
			merged[key] = value
		}
	}
	for key, value := range desired {
		if !slices.Contains(serverKeys, key) {
			merged[key] = value
		}
	}
	*live = merged
}

// zzSortedKeys returns the keys of both maps in a stable order.
func zzSortedKeys[K comparable, V any](a, b map[K]V) []K {
	keys := make([]K, 0, len(a))
	for key := range a {
		keys = append(keys, key)
	}
	for key := range b {
		if _, seen := a[key]; !seen {
			keys = append(keys, key)
		}
	}
	zzSortBy(keys, zzText[K])
	return keys
}
