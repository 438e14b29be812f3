package lib

// zzPairing says how the items of two lists find each other. Items with the same key pair in order.
type zzPairing[T any, K comparable] struct {
	key func(*T) K
	// same is set where the key is only a hash of the item's content.
	same func(a, b *T) bool
	// keep picks the live items that stay although desired lacks them.
	keep    func(*T) bool
	ordered bool
}

func zzByKey[T any, K comparable](key func(*T) K) zzPairing[T, K] {
	return zzPairing[T, K]{key: key}
}

func zzByValue[T comparable]() zzPairing[T, T] {
	return zzPairing[T, T]{key: zzDeref[T]}
}

func zzByContent[T any](hash func(*T) uint64, same func(a, b *T) bool) zzPairing[T, uint64] {
	return zzPairing[T, uint64]{key: hash, same: same}
}

func (p zzPairing[T, K]) inOrder() zzPairing[T, K] {
	p.ordered = true
	return p
}

func (p zzPairing[T, K]) keepingOthers() zzPairing[T, K] {
	p.keep = func(*T) bool { return true }
	return p
}

func (p zzPairing[T, K]) keepingOnly(keep func(*T) bool) zzPairing[T, K] {
	p.keep = keep
	return p
}

func (p zzPairing[T, K]) isPair(a, b *T) bool {
	if p.same != nil {
		return p.same(a, b)
	}
	return p.key(a) == p.key(b)
}

// eachPair visits every item j of b in order with its partner i in a, and then the items of a that have
// none. A missing partner is -1. Nothing is allocated unless many items are out of step.
func (p zzPairing[T, K]) eachPair(a, b []T, visit func(i, j int)) {
	start := 0
	for ; start < len(a) && start < len(b) && p.isPair(&a[start], &b[start]); start++ {
		visit(start, start)
	}
	var few [32]bool
	taken, index := few[:], zzItemIndex[K]{}
	if len(a)-start > len(few) {
		taken, index = make([]bool, len(a)-start), p.indexItems(a, start)
	}
	for j := start; j < len(b); j++ {
		// Comparing the first items that are out of step again would double the time at each level of a recursive type.
		partner, tried := -1, -1
		if j == start {
			tried = start
		}
		if index.first != nil {
			partner = p.takeItem(index, a, &b[j], tried)
		}
		for i := start; index.first == nil && partner < 0 && i < len(a); i++ {
			if !taken[i-start] && i != tried && p.isPair(&a[i], &b[j]) {
				partner = i
			}
		}
		if partner >= 0 {
			taken[partner-start] = true
		}
		visit(partner, j)
	}
	for i := start; i < len(a); i++ {
		if !taken[i-start] {
			visit(i, -1)
		}
	}
}

// zzItemIndex chains the items of a list by key. It counts from 1, so that 0 ends a chain.
type zzItemIndex[K comparable] struct {
	first map[K]int
	next  []int
}

func (p zzPairing[T, K]) indexItems(items []T, start int) zzItemIndex[K] {
	index := zzItemIndex[K]{first: make(map[K]int, len(items)-start), next: make([]int, len(items)+1)}
	for n := len(items); n > start; n-- {
		key := p.key(&items[n-1])
		index.next[n], index.first[key] = index.first[key], n
	}
	return index
}

// takeItem removes the first partner of item from the index and returns it, or returns -1.
func (p zzPairing[T, K]) takeItem(index zzItemIndex[K], items []T, item *T, tried int) int {
	key := p.key(item)
	before, n := 0, index.first[key]
	for n > 0 && p.same != nil && (n-1 == tried || !p.same(&items[n-1], item)) {
		before, n = n, index.next[n]
	}
	if before == 0 {
		index.first[key] = index.next[n]
	} else {
		index.next[before] = index.next[n]
	}
	return n - 1
}

// zzKeyPair is a key of two parts, of which the second may be a pair again.
type zzKeyPair[A, B comparable] struct {
	a A
	b B
}

func zzKeyOf[A, B comparable](a A, b B) zzKeyPair[A, B] {
	return zzKeyPair[A, B]{a, b}
}

func zzEqualPaired[T any, K comparable](live, desired []T, p zzPairing[T, K], equal func(live, desired *T) bool) bool {
	if len(live) == 0 || len(live) < len(desired) || len(live) > len(desired) && p.keep == nil {
		return len(live) == len(desired)
	}
	ok, last := true, -1
	p.eachPair(live, desired, func(i, j int) {
		if j < 0 {
			ok = ok && p.keep != nil && p.keep(&live[i])
			return
		}
		ok = ok && i >= 0 && (i > last || !p.ordered) && (p.same != nil || equal(&live[i], &desired[j]))
		last = i
	})
	return ok
}

// zzMergePaired merges each item with its partner, and rebuilds the list if items come, go or have to move.
func zzMergePaired[S ~[]T, T any, K comparable](live *S, desired S, p zzPairing[T, K], merge, copyInto func(*T, *T)) {
	if len(*live)+len(desired) == 0 {
		return
	}
	items, rebuild, last := *live, false, -1
	p.eachPair(items, desired, func(i, j int) {
		switch {
		case j < 0:
			rebuild = rebuild || p.keep == nil || !p.keep(&items[i])
		case i < 0:
			rebuild = true
		default:
			rebuild, last = rebuild || p.ordered && i < last, i
			if p.same == nil { // items that pair by content are equal already
				merge(&items[i], &desired[j])
			}
		}
	})
	if rebuild {
		*live = p.rebuildList(items, desired, copyInto)
	}
}

// rebuildList keeps live's order as far as it may.
func (p zzPairing[T, K]) rebuildList(live, desired []T, copyInto func(in, out *T)) []T {
	partner, paired := make([]int, len(desired)), make([]bool, len(live))
	wanted := map[K]bool{}
	p.eachPair(live, desired, func(i, j int) {
		if j >= 0 {
			partner[j] = i
		}
		if j >= 0 && i >= 0 {
			paired[i] = true
		}
		if j >= 0 && p.ordered && p.keep != nil {
			wanted[p.key(&desired[j])] = true
		}
	})
	var merged, duplicates []T
	if desired != nil {
		merged = make([]T, 0, len(desired))
	}
	add := func(j int) {
		if partner[j] < 0 {
			merged = append(merged, desired[j])
			copyInto(&desired[j], &merged[len(merged)-1])
		} else if p.ordered {
			merged = append(merged, live[partner[j]])
		}
	}
	next := 0
	for i := range live {
		switch {
		case paired[i] && p.ordered: // the place goes to desired's next paired item, after any new ones
			for done := false; !done; next++ {
				add(next)
				done = partner[next] >= 0
			}
		case !paired[i] && (p.keep == nil || !p.keep(&live[i])):
		case wanted[p.key(&live[i])]: // a kept duplicate has to stay behind desired's item, or the two would swap partners
			duplicates = append(duplicates, live[i])
		default:
			merged = append(merged, live[i])
		}
	}
	for ; next < len(desired); next++ {
		add(next)
	}
	return append(merged, duplicates...)
}
