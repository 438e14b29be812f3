package lib

// zzPairing says how the items of two lists, to which P points, find each other. Those with one key pair in order.
type zzPairing[P any, K comparable] struct {
	key func(P) K
	// same is set where the key is only a hash of the item's content.
	same func(a, b P) bool
	// keep picks the live items that stay although desired lacks them.
	keep  func(P) bool
	order zzOrder
}

type zzOrder bool

const zzInOrder zzOrder = true

const zzAnyOrder zzOrder = false

func zzByKey[P any, K comparable](key func(P) K, order zzOrder) zzPairing[P, K] {
	return zzPairing[P, K]{key: key, order: order}
}

func zzByValue[T comparable](order zzOrder) zzPairing[*T, T] {
	return zzPairing[*T, T]{key: zzDeref[T], order: order}
}

func zzByContent[P any](hash func(P) uint64, same func(a, b P) bool, order zzOrder) zzPairing[P, uint64] {
	return zzPairing[P, uint64]{key: hash, same: same, order: order}
}

func zzKeepingOthers[P any, K comparable](p zzPairing[P, K]) zzPairing[P, K] {
	p.keep = func(P) bool { return true }
	return p
}

func zzKeepingOnly[P any, K comparable](p zzPairing[P, K], keep func(P) bool) zzPairing[P, K] {
	p.keep = keep
	return p
}

// zzEachPair visits every item j of b in order with its partner i in a, and then the items of a that have
// none. A missing partner is -1. Nothing is allocated unless many items are out of step.
//
//go:noinline
func zzEachPair[T any, K comparable](a, b []T, p zzPairing[*T, K], visit func(i, j int)) {
	zzPairUp(len(a), len(b), func(n int) *T {
		if n < len(a) {
			return &a[n]
		}
		return &b[n-len(a)]
	}, p, visit)
}

// zzPairUp is zzEachPair for items that are numbered through both lists.
func zzPairUp[P any, K comparable](lenA, lenB int, item func(n int) P, p zzPairing[P, K], visit func(i, j int)) {
	isPair := func(i, j int) bool {
		if p.same != nil {
			return p.same(item(i), item(lenA+j))
		}
		return p.key(item(i)) == p.key(item(lenA+j))
	}
	start := 0
	for ; start < lenA && start < lenB && isPair(start, start); start++ {
		visit(start, start)
	}
	if lenA == lenB && start == lenA {
		return
	}
	// For many items, first and next chain them by key. They count from 1, so that 0 ends a chain.
	var few [32]bool
	taken, first, next := few[:], map[K]int(nil), []int(nil)
	if lenA-start > len(few) {
		taken, first, next = make([]bool, lenA-start), make(map[K]int, lenA-start), make([]int, lenA+1)
		for n := lenA; n > start; n-- {
			key := p.key(item(n - 1))
			next[n], first[key] = first[key], n
		}
	}
	for j := start; j < lenB; j++ {
		// Comparing the first items that are out of step again would double the time at each level of a recursive type.
		partner, tried := -1, -1
		if j == start {
			tried = start
		}
		if first != nil {
			key := p.key(item(lenA + j))
			before, n := 0, first[key]
			for n > 0 && p.same != nil && (n-1 == tried || !isPair(n-1, j)) {
				before, n = n, next[n]
			}
			if partner = n - 1; before == 0 {
				first[key] = next[n]
			} else {
				next[before] = next[n]
			}
		}
		for i := start; first == nil && partner < 0 && i < lenA; i++ {
			if !taken[i-start] && i != tried && isPair(i, j) {
				partner = i
			}
		}
		if partner >= 0 {
			taken[partner-start] = true
		}
		visit(partner, j)
	}
	for i := start; i < lenA; i++ {
		if !taken[i-start] {
			visit(i, -1)
		}
	}
}

// zzKeyPair is a key of two parts, of which the second may be a pair again.
type zzKeyPair[A, B comparable] struct {
	a A
	b B
}

func zzKeyOf[A, B comparable](a A, b B) zzKeyPair[A, B] { return zzKeyPair[A, B]{a, b} }
