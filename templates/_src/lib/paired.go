package lib

func zzEqualPaired[T any, K comparable](live, desired []T, p zzPairing[*T, K], equal func(live, desired *T) bool) bool {
	if len(live) == 0 || len(live) < len(desired) || len(live) > len(desired) && p.keep == nil {
		return len(live) == len(desired)
	}
	ok, last := true, -1
	zzEachPair(live, desired, p, func(i, j int) {
		if j < 0 {
			ok = ok && p.keep != nil && p.keep(&live[i])
			return
		}
		ok = ok && i >= 0 && (i > last || p.order == zzAnyOrder) && (p.same != nil || equal(&live[i], &desired[j]))
		last = i
	})
	return ok
}

// zzMergePaired merges each item with its partner, and rebuilds the list if items come, go or have to move.
func zzMergePaired[S ~[]T, T any, K comparable](live *S, desired S, p zzPairing[*T, K], merge, copyInto func(*T, *T)) {
	items, inStep := *live, len(*live) == len(desired) && (p.same == nil || len(desired) == 0)
	for i := 0; inStep && i < len(items); i++ {
		inStep = p.key(&items[i]) == p.key(&desired[i])
	}
	if inStep {
		for i := range items {
			merge(&items[i], &desired[i])
		}
		return
	}
	sources, rebuild := zzMergePairs(len(items), len(desired), func(n int) *T {
		if n < len(items) {
			return &items[n]
		}
		return &desired[n-len(items)]
	}, p, merge)
	if !rebuild {
		return
	}
	var merged S
	if desired != nil || len(sources) > 0 {
		merged = make(S, len(sources))
	}
	for at, n := range sources {
		if n < len(items) {
			merged[at] = items[n]
		} else {
			merged[at] = desired[n-len(items)]
			copyInto(&desired[n-len(items)], &merged[at])
		}
	}
	*live = merged
}

// zzMergePairs is zzMergePaired for items that are numbered through both lists. It returns those of the new list.
func zzMergePairs[P any, K comparable](live, desired int, item func(n int) P, p zzPairing[P, K], merge func(P, P)) (sources []int, rebuild bool) {
	last := -1
	zzPairUp(live, desired, item, p, func(i, j int) {
		switch {
		case j < 0:
			rebuild = rebuild || p.keep == nil || !p.keep(item(i))
		case i < 0:
			rebuild = true
		default:
			rebuild, last = rebuild || p.order == zzInOrder && i < last, i
			if p.same == nil { // items that pair by content are equal already
				merge(item(i), item(live+j))
			}
		}
	})
	if rebuild {
		sources = zzArrange(live, desired, item, p)
	}
	return sources, rebuild
}

// zzArrange keeps live's order as far as it may.
func zzArrange[P any, K comparable](live, desired int, item func(n int) P, p zzPairing[P, K]) (sources []int) {
	partner, paired, wanted, ordered := make([]int, desired), make([]bool, live), map[K]bool{}, p.order == zzInOrder
	zzPairUp(live, desired, item, p, func(i, j int) {
		if j >= 0 {
			partner[j] = i
		}
		if j >= 0 && i >= 0 {
			paired[i] = true
		}
		if j >= 0 && ordered && p.keep != nil {
			wanted[p.key(item(live+j))] = true
		}
	})
	var duplicates []int
	add := func(j int) {
		if partner[j] < 0 {
			sources = append(sources, live+j)
		} else if ordered {
			sources = append(sources, partner[j])
		}
	}
	next := 0
	for i := range paired {
		switch {
		case paired[i] && ordered: // the place goes to desired's next paired item, after any new ones
			for done := false; !done; next++ {
				add(next)
				done = partner[next] >= 0
			}
		case !paired[i] && (p.keep == nil || !p.keep(item(i))):
		case wanted[p.key(item(i))]: // a kept duplicate has to stay behind desired's item, or the two would swap partners
			duplicates = append(duplicates, i)
		default:
			sources = append(sources, i)
		}
	}
	for ; next < desired; next++ {
		add(next)
	}
	return append(sources, duplicates...)
}
