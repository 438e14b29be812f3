package lib

import "slices"

// zzNewItems says where the items go that only the override has.
type zzNewItems bool

const zzNewFirst zzNewItems = false

const zzNewLast zzNewItems = true

//go:noinline
func zzOverlayList[S ~[]T, T any, K comparable](base *S, override S, key func(*T) K, at zzNewItems, overlay, copyInto func(*T, *T)) {
	zzOverlayListBy(base, override, func(_, _ []T, item *T) K { return key(item) }, at, overlay, copyInto)
}

// zzOverlayListBy overlays each item onto the one with its key. The key of an item of the override may depend on both lists.
//
//go:noinline
func zzOverlayListBy[S ~[]T, T any, K comparable](base *S, override S, key func(base, override []T, item *T) K, at zzNewItems,
	overlay, copyInto func(*T, *T)) {
	old := *base
	if len(override) == 0 {
		return
	}
	if len(old) == 0 {
		*base = zzCopyList(override, copyInto)
		return
	}
	keys := make([]K, 0, 16) // which stays on the stack for most lists
	for i := range old {
		keys = append(keys, key(nil, nil, &old[i]))
	}
	for j := range override {
		keys = append(keys, key(old, override, &override[j]))
	}
	targets, order := zzPlaceItems(zzFirsts(make([]int, 0, 16), keys), len(old), at)
	wanted := append(make([]*T, 0, 16), make([]*T, len(order))...)
	for j, n := range targets {
		if wanted[n] == nil {
			wanted[n] = &override[j]
			continue
		}
		wanted[n] = zzShallow(wanted[n]) // several items for one target count as one
		overlay(wanted[n], &override[j])
	}
	merged := make(S, len(order))
	for i, n := range order {
		if n >= len(old) {
			copyInto(wanted[n], &merged[i])
		} else if merged[i] = old[n]; wanted[n] != nil {
			overlay(&merged[i], wanted[n])
		}
	}
	*base = merged
}

// zzFirsts appends, for each key, the index at which it first occurs. Among a few keys, searching is faster than a map.
func zzFirsts[K comparable](firsts []int, keys []K) []int {
	if len(keys) <= 16 {
		for i, key := range keys {
			firsts = append(firsts, slices.Index(keys[:i+1], key))
		}
		return firsts
	}
	seen := make(map[K]int, len(keys))
	for i, key := range keys {
		if _, found := seen[key]; !found {
			seen[key] = i
		}
		firsts = append(firsts, seen[key])
	}
	return firsts
}

// zzPlaceItems numbers the base's items and then the new ones. It takes the zzFirsts of the keys of both lists, of which
// the base has old. It returns the number that each item of the override goes onto, and all numbers in the order of the
// result. Items with one key pair in order, and those for which the base has no more go onto the last.
func zzPlaceItems(firsts []int, old int, at zzNewItems) (targets, order []int) {
	size := len(firsts)
	numbers, named := make([]int, 4*size-old), make([]int, 0, 16)
	// next chains the base's items by key, and 0 ends a chain. last has one more than the latest number of each key.
	next, last := numbers[:size], numbers[size:2*size]
	targets, order = numbers[2*size:3*size-old], numbers[3*size-old:][:0]
	for i, first := range firsts[:old] {
		if first != i {
			next[last[first]-1] = i
		}
		last[first] = i + 1
	}
	clear(last)
	count := old
	for j, first := range firsts[old:] {
		n := last[first] - 1
		switch {
		case n >= 0:
			n = zzOr(next[n], n)
		case first < old:
			n, named = first, append(named, first)
		default:
			n, named, count = count, append(named, count), count+1
		}
		targets[j], last[first] = n, n+1
	}
	if at == zzNewLast || slices.Equal(firsts[:old], firsts[old:]) {
		for n := range count {
			order = append(order, n)
		}
		return targets, order
	}
	// As in a strategic merge patch, the override's items keep their order. Each other item goes before the first
	// of them that followed it in the base, or else last.
	add := func(n int) {
		for order = append(order, n); next[n] > 0; n = next[n] {
			order = append(order, next[n])
		}
	}
	for i, first := range firsts[:old] {
		if first != i || last[i] > 0 {
			continue
		}
		for ; len(named) > 0 && (named[0] < i || named[0] >= old); named = named[1:] {
			add(named[0])
		}
		add(i)
	}
	for _, n := range named {
		add(n)
	}
	return targets, order
}
