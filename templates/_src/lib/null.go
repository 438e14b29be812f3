package lib

import "maps"

// These are about values that are not sent, or that the server drops.

func zzNilPtr[P ~*T, T any](p P) bool { return p == nil }

func zzNilList[S ~[]T, T any](list S) bool { return list == nil }

func zzNilMap[M ~map[K]V, K comparable, V any](m M) bool { return m == nil }

// zzWithoutNulls returns m without the null values for which other has no entry.
func zzWithoutNulls[M ~map[K]V, K comparable, V any](m, other M, null func(V) bool) M {
	dropped := func(key K, value V) bool {
		_, paired := other[key]
		return !paired && null(value)
	}
	for key, value := range m {
		if dropped(key, value) {
			rest := maps.Clone(m)
			maps.DeleteFunc(rest, dropped)
			return rest
		}
	}
	return m
}

// zzNilIfZero reads a pointer as omitzero sends it.
func zzNilIfZero[T any, P interface {
	*T
	IsZero() bool
}](p P) P {
	if p == nil || p.IsZero() {
		return nil
	}
	return p
}
