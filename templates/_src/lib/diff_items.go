package lib

import "strconv"

//go:noinline
func zzDiffList[T any](d zzDiff, live, merged []T, diff func(zzDiff, *T, *T)) {
	zzDiffByIndex(d, zzPointers(live), zzPointers(merged), diff)
}

//go:noinline
func zzDiffKeyed[T any, K comparable](d zzDiff, live, merged []T, name string, key func(*T) K, diff func(zzDiff, *T, *T)) {
	if len(live)+len(merged) > 0 {
		zzDiffByLabel(d, zzPointers(live), zzPointers(merged), key, zzLabelBy(name, key), zzOrMissing(diff))
	}
}

//go:noinline
func zzDiffLabeled[T any, K comparable](d zzDiff, live, merged []T, key func(*T) K, label func(*T) string, diff func(zzDiff, *T, *T)) {
	zzDiffByLabel(d, zzPointers(live), zzPointers(merged), key, label, zzOrMissing(diff))
}

// zzDiffPairs is zzDiffLabeled for a diff that takes nil for a missing item.
func zzDiffPairs[T any, K comparable](d zzDiff, live, merged []T, key func(*T) K, label func(*T) string, diff func(zzDiff, *T, *T)) {
	zzDiffByLabel(d, zzPointers(live), zzPointers(merged), key, label, diff)
}

//go:noinline
func zzPointers[T any](items []T) []*T {
	pointers := make([]*T, len(items))
	for i := range items {
		pointers[i] = &items[i]
	}
	return pointers
}

//go:noinline
func zzLabelBy[P any, K comparable](name string, key func(P) K) func(P) string {
	return func(item P) string { return name + "=" + zzWord(key(item)) }
}

//go:noinline
func zzOrMissing[P any](diff func(zzDiff, P, P)) func(zzDiff, P, P) {
	return func(d zzDiff, live, merged P) { zzDiffPtr(d, live, merged, diff) }
}

func zzDiffByIndex[P any](d zzDiff, live, merged []P, diff func(zzDiff, P, P)) {
	for i := 0; i < len(live) || i < len(merged); i++ {
		d.inItem(func() string { return strconv.Itoa(i) }, func(d zzDiff) { zzDiffPtr(d, zzAt(live, i), zzAt(merged, i), diff) })
	}
}

// zzDiffByLabel names an item by its index if the label is secret or there is none.
func zzDiffByLabel[P any, K comparable](d zzDiff, live, merged []P, key func(P) K, label func(P) string, diff func(zzDiff, P, P)) {
	name := func(items []P, i int) string {
		if d.secret || label == nil {
			return strconv.Itoa(i)
		}
		return label(items[i])
	}
	partners := make([]int, 0, 8)
	paired, moved, both := make([]bool, len(live)), false, append(append([]P{}, live...), merged...)
	zzPairUp(len(live), len(merged), func(n int) P { return both[n] }, zzByKey(key, zzAnyOrder), func(i, j int) {
		if i >= 0 && j >= 0 {
			moved = moved || len(partners) > 0 && i < partners[len(partners)-1]
			partners, paired[i] = append(partners, i), true
		}
		d.inItem(func() string {
			if j < 0 {
				return name(live, i)
			}
			return name(merged, j)
		}, func(d zzDiff) { diff(d, zzAt(live, i), zzAt(merged, j)) })
	})
	if !moved {
		return
	}
	var before, after []string
	for i := range live {
		if paired[i] {
			before, after = append(before, name(live, i)), append(after, name(live, partners[len(after)]))
		}
	}
	zzReport(d.apart(), &before, &after)
}

// zzAt returns the zero value for an item that is missing.
func zzAt[T any](items []T, i int) (item T) {
	if i >= 0 && i < len(items) {
		item = items[i]
	}
	return item
}
