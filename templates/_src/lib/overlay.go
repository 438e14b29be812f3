package lib

import "maps"

// None of these writes to memory that the base points to, which may be shared with other objects.

//go:noinline
func zzOverlayValuePtr[P ~*T, T any](base *P, override P) {
	if override != nil {
		*base = zzClonePtr[T](override)
	}
}

//go:noinline
func zzOverlayPtr[P ~*T, T any](base *P, override P, overlay, copyInto func(*T, *T)) {
	if override == nil {
		return
	}
	if *base == nil {
		*base = zzCopyPtr(override, copyInto)
		return
	}
	*base = zzShallow[T](*base)
	overlay(*base, override)
}

//go:noinline
func zzOverlayMap[M ~map[K]V, K comparable, V any](base *M, override M, overlay func(K, *V, *V), copyInto func(*V, *V)) {
	if len(override) == 0 {
		return
	}
	merged := make(M, len(*base)+len(override))
	maps.Copy(merged, *base)
	var have, want V
	for key := range override {
		var found bool
		have, found = merged[key]
		if want = override[key]; found {
			overlay(key, &have, &want)
		} else {
			copyInto(&want, &have)
		}
		merged[key] = have
	}
	*base = merged
}

// zzAppendOthers appends the items that the base lacks.
func zzAppendOthers[S ~[]T, T any, K comparable](base *S, override S, p zzPairing[*T, K], copyInto func(*T, *T)) {
	merged := (*base)[:len(*base):len(*base)]
	zzEachPair(*base, override, p, func(i, j int) {
		if i < 0 {
			merged = append(merged, make(S, 1)...)
			copyInto(&override[j], &merged[len(merged)-1])
		}
	})
	if len(merged) > len(*base) {
		*base = merged
	}
}

// zzClearIf unsets a member of a union that another displaces.
//
//go:noinline
func zzClearIf[T any](member *T, displaced bool) {
	if displaced {
		*member = *new(T)
	}
}
