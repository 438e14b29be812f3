package lib

import (
	"slices"
	"strconv"
	"strings"
)

// zzDiff stands at one path of an object, and collects a line for each difference between live and its merged copy.
type zzDiff struct {
	lines *[]string
	path  string
	// secret hides every value from here down; holdsSecret only one that is shown whole.
	secret, holdsSecret bool
}

type zzDiffer[T any] func(d zzDiff, live, merged *T)

func zzDiffLines[T any](live, merged *T, diff zzDiffer[T]) (lines []string) {
	diff(zzDiff{lines: &lines}, live, merged)
	return lines
}

func (d zzDiff) at(name string) zzDiff {
	d.path, d.holdsSecret = strings.TrimPrefix(d.path+"."+name, "."), false
	return d
}

func (d zzDiff) atItem(label string) zzDiff {
	d.path += "[" + label + "]"
	return d
}

func (d zzDiff) sensitive() zzDiff {
	d.secret = true
	return d
}

func (d zzDiff) partlySensitive() zzDiff {
	d.holdsSecret = true
	return d
}

// shown undoes partlySensitive.
func (d zzDiff) shown() zzDiff {
	d.holdsSecret = false
	return d
}

// zzReport adds a line. A nil value is unset.
func zzReport[T any](d zzDiff, live, merged *T) {
	show := func(v, other *T) string {
		switch {
		case v == nil:
			return "<unset>"
		case d.secret || d.holdsSecret:
			return "<hidden>"
		}
		return zzShow(v, other)
	}
	*d.lines = append(*d.lines, d.path+": "+show(live, merged)+" -> "+show(merged, live))
}

// zzUnless returns v, or nil if it is unset.
func zzUnless[T any](unset bool, v *T) *T {
	if unset {
		return nil
	}
	return v
}

func zzDiffValue[T comparable](d zzDiff, live, merged *T) {
	if !zzEqualValuePtr(live, merged) {
		zzReport(d, live, merged)
	}
}

// zzDiffField is zzDiffValue for a field, whose zero value is unset.
func zzDiffField[T comparable](d zzDiff, live, merged T) {
	var unset T
	zzDiffValue(d, zzUnless(live == unset, &live), zzUnless(merged == unset, &merged))
}

func zzDiffLeaf[T any](d zzDiff, live, merged T, equal func(a, b T) bool) {
	if unset := *new(T); !equal(live, merged) {
		zzReport(d, zzUnless(equal(live, unset), &live), zzUnless(equal(merged, unset), &merged))
	}
}

func zzDiffBy[T any](equal func(a, b T) bool) zzDiffer[T] {
	return func(d zzDiff, live, merged *T) {
		if !equal(*live, *merged) {
			zzReport(d, live, merged)
		}
	}
}

func zzDiffPtr[T any](d zzDiff, live, merged *T, diff zzDiffer[T]) {
	if live != nil && merged != nil {
		diff(d, live, merged)
	} else if live != merged {
		zzReport(d, live, merged)
	}
}

// zzDiffEmbedded is for an embedded pointer, which has no name of its own. Where it comes or goes with no field set,
// the line is about one that is sent all the same.
func zzDiffEmbedded[T, F any](d zzDiff, live, merged *T, name string, zero *F, diff zzDiffer[T]) {
	before := len(*d.lines)
	if live != merged {
		diff(d, zzOrZero(live), zzOrZero(merged))
	}
	if len(*d.lines) == before && (live == nil) != (merged == nil) {
		zzReport(d.at(name), zzUnless(live == nil, zero), zzUnless(merged == nil, zero))
	}
}

// zzDiffOmitted is for an omitzero struct, which gets other defaults once it is sent, even with empty fields.
func zzDiffOmitted[T any](d zzDiff, live, merged *T, liveOmitted, mergedOmitted bool, diff zzDiffer[T]) {
	before := len(*d.lines)
	if diff(d, live, merged); len(*d.lines) == before && liveOmitted != mergedOmitted {
		zzReport(d, zzUnless(liveOmitted, live), zzUnless(mergedOmitted, merged))
	}
}

func zzDiffValueList[S ~[]T, T comparable](d zzDiff, live, merged S) {
	zzDiffWholeList(d, live, merged, slices.Equal(live, merged))
}

// zzDiffWholeList gives one line for a list.
func zzDiffWholeList[S ~[]T, T any](d zzDiff, live, merged S, equal bool) {
	if !equal {
		zzReport(d, zzUnless(len(live) == 0, &live), zzUnless(len(merged) == 0, &merged))
	}
}

func zzDiffList[T any](d zzDiff, live, merged []T, diff zzDiffer[T]) {
	for i := 0; i < len(live) || i < len(merged); i++ {
		zzDiffPtr(d.atItem(strconv.Itoa(i)), zzItem(live, i), zzItem(merged, i), diff)
	}
}

func zzItem[T any](items []T, i int) *T {
	if i < 0 || i >= len(items) {
		return nil
	}
	return &items[i]
}

func zzDiffKeyed[T any, K comparable](d zzDiff, live, merged []T, name string, key func(*T) K, diff zzDiffer[T]) {
	zzDiffLabeled(d, live, merged, key, func(v *T) string { return name + "=" + zzWord(key(v)) }, diff)
}

func zzDiffLabeled[T any, K comparable](d zzDiff, live, merged []T, key func(*T) K, label func(*T) string, diff zzDiffer[T]) {
	zzDiffPairs(d, live, merged, key, label, func(d zzDiff, live, merged *T) { zzDiffPtr(d, live, merged, diff) })
}

// zzDiffPairs names an item by its label, or by its index if the label is secret or there is none.
// diff gets nil for a missing one.
func zzDiffPairs[T any, K comparable](d zzDiff, live, merged []T, key func(*T) K, label func(*T) string, diff zzDiffer[T]) {
	name := func(items []T, i int) string {
		if d.secret || label == nil {
			return strconv.Itoa(i)
		}
		return label(&items[i])
	}
	var partners []int
	zzByKey(key).eachPair(live, merged, func(i, j int) {
		if j < 0 {
			diff(d.atItem(name(live, i)), &live[i], nil)
			return
		}
		if i >= 0 {
			partners = append(partners, i)
		}
		diff(d.atItem(name(merged, j)), zzItem(live, i), &merged[j])
	})
	if slices.IsSorted(partners) {
		return
	}
	order := func() *[]string {
		var names []string
		for _, i := range partners {
			names = append(names, name(live, i))
		}
		return &names
	}
	after := order()
	slices.Sort(partners)
	d.holdsSecret = false
	zzReport(d, order(), after)
}

func zzDiffMap[K comparable, V any](d zzDiff, live, merged map[K]V, diff zzDiffer[V]) {
	for _, key := range zzSortedKeys(live, merged) {
		before, had := live[key]
		after, has := merged[key]
		zzDiffPtr(d.atItem(zzWord(key)), zzUnless(!had, &before), zzUnless(!has, &after), diff)
	}
}
