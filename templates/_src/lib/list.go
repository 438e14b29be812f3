package lib

import "slices"

func zzEqualList[T any](live, desired []T, equal func(live, desired *T) bool) bool {
	if len(live) != len(desired) {
		return false
	}
	for i := range live {
		if !equal(&live[i], &desired[i]) {
			return false
		}
	}
	return true
}

func zzMergeValueList[S ~[]T, T comparable](live *S, desired S) {
	if !slices.Equal(*live, desired) {
		*live = slices.Clone(desired)
	}
}

// zzMergeList merges items that pair by position.
func zzMergeList[S ~[]T, T any](live *S, desired S, merge, copyInto func(*T, *T)) {
	if len(*live) == len(desired) {
		for i := range desired {
			merge(&(*live)[i], &desired[i])
		}
		return
	}
	merged := slices.Clone(desired)
	for i := range merged {
		if i < len(*live) {
			merged[i] = (*live)[i]
			merge(&merged[i], &desired[i])
		} else {
			copyInto(&desired[i], &merged[i])
		}
	}
	*live = merged
}

// zzReplaceItems copies the items that differ.
func zzReplaceItems[S ~[]T, T any](live *S, desired S, equal func(*T, *T) bool, copyInto func(*T, *T)) {
	zzMergeList(live, desired, func(live, desired *T) {
		if !equal(live, desired) {
			copyInto(desired, live)
		}
	}, copyInto)
}

func zzCopyList[S ~[]T, T any](in S, copyInto func(in, out *T)) S {
	if in == nil {
		return nil
	}
	out := make(S, len(in))
	for i := range in {
		copyInto(&in[i], &out[i])
	}
	return out
}
