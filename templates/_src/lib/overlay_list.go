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
	targets, order := zzPlaceItems(keys[:len(old)], keys[len(old):], at)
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

// zzPlaceItems numbers the base's items and then the new ones. It returns the number that each item of the override
// goes onto, and all numbers in the order of the result. Items with one key pair in order, and those for which the
// base has no more go onto the last.
func zzPlaceItems[K comparable](base, override []K, at zzNewItems) (targets, order []int) {
	// first and next chain the items by key, and 0 ends a chain.
	first, last, next := map[K]int{}, map[K]int{}, append(make([]int, 0, 16), make([]int, len(base))...)
	for i := len(base) - 1; i >= 0; i-- {
		next[i], first[base[i]] = first[base[i]], i
	}
	numbers, named := make([]int, len(base)+2*len(override)), make([]int, 0, 16)
	targets, order = numbers[:len(override)], numbers[len(override):len(override)]
	for j, key := range override {
		n, seen := last[key]
		if seen {
			n = zzOr(next[n], n)
		} else {
			var inBase bool
			if n, inBase = first[key]; !inBase {
				n, next = len(next), append(next, 0)
			}
			named = append(named, n)
		}
		targets[j], last[key] = n, n
	}
	if at == zzNewLast || slices.Equal(base, override) {
		for n := range next {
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
	for i, key := range base {
		if _, isNamed := last[key]; isNamed || first[key] != i {
			continue
		}
		for ; len(named) > 0 && (named[0] < i || named[0] >= len(base)); named = named[1:] {
			add(named[0])
		}
		add(i)
	}
	for _, n := range named {
		add(n)
	}
	return targets, order
}
