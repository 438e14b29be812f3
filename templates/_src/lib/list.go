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

//go:noinline
func zzMergeValueList[S ~[]T, T comparable](live *S, desired S) {
	if !slices.Equal(*live, desired) {
		*live = desired[:0:0]
		*live = append(*live, desired...)
	}
}

// zzMergeList merges items that pair by position.
//
//go:noinline
func zzMergeList[S ~[]T, T any](live *S, desired S, merge, copyInto func(*T, *T)) {
	old := *live
	if len(old) != len(desired) {
		*live = desired[:0:0]
		*live = append(*live, desired...)
		copy(*live, old)
	}
	for i := range desired {
		if i < len(old) {
			merge(&(*live)[i], &desired[i])
		} else {
			copyInto(&desired[i], &(*live)[i])
		}
	}
}

// zzReplaceItems copies the items that differ.
//
//go:noinline
func zzReplaceItems[S ~[]T, T any](live *S, desired S, equal func(*T, *T) bool, copyInto func(*T, *T)) {
	old := *live
	if len(old) != len(desired) {
		*live = desired[:0:0]
		*live = append(*live, desired...)
		copy(*live, old)
	}
	for i := range desired {
		if i >= len(old) || !equal(&(*live)[i], &desired[i]) {
			copyInto(&desired[i], &(*live)[i])
		}
	}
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
