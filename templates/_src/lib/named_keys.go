package lib

import "maps"

// These serve a map in which some keys have rules of their own. If null is set, a value for which it holds is as good as none.

// zzEqualByKey would move each entry to the heap if it were inlined into the function of a recursive type.
//
//go:noinline
func zzEqualByKey[K comparable, V any](live, desired map[K]V, rule func(K) zzRule, null func(V) bool, equal func(K, V, V) bool) bool {
	for key := range desired {
		if !zzEqualAtKey(live, desired, key, rule(key), null, equal) {
			return false
		}
	}
	for key := range live {
		if _, wanted := desired[key]; !wanted && !zzEqualAtKey(live, desired, key, rule(key), null, equal) {
			return false
		}
	}
	return true
}

func zzEqualAtKey[K comparable, V any](live, desired map[K]V, key K, rule zzRule, null func(V) bool, equal func(K, V, V) bool) bool {
	have, inLive := live[key]
	want, inDesired := desired[key]
	switch {
	case zzLetsBe(rule, inLive, inDesired):
		return true
	case inLive == inDesired || rule&zzDefaulted != 0:
		return equal(key, have, want)
	}
	return null != nil && null(have) && null(want)
}

func zzMergeByKey[M ~map[K]V, K comparable, V any](live *M, desired M, rule func(K) zzRule, null func(V) bool,
	equal func(K, V, V) bool, merge func(K, *V, *V), copyInto func(*V, *V)) {
	if zzEqualByKey(*live, desired, rule, null, equal) {
		return
	}
	merged := M{}
	maps.Copy(merged, *live)
	for _, key := range zzSortedKeys(*live, desired) {
		have, inLive := (*live)[key]
		want, inDesired := desired[key]
		var value V
		switch {
		case zzEqualAtKey(*live, desired, key, rule(key), null, equal):
			continue
		case !inDesired:
			delete(merged, key)
			continue
		case inLive:
			copyInto(&have, &value)
			merge(key, &value, &want)
		default:
			copyInto(&want, &value)
		}
		merged[key] = value
	}
	if *live = merged; len(merged) == 0 && desired == nil {
		*live = nil
	}
}

// zzByKeyAndAddress serves values that hold a lock, whose own functions take pointers.
func zzByKeyAndAddress[K, V, R any](f func(key K, a, b *V) R) func(key K, a, b V) R {
	return func(key K, a, b V) R { return f(key, &a, &b) }
}

func zzDiffByKey[K comparable, V any](d zzDiff, live, merged map[K]V, diff func(d zzDiff, key K, live, merged *V)) {
	for _, key := range zzSortedKeys(live, merged) {
		before, had := live[key]
		after, has := merged[key]
		d.atKey(key).inItem(func() string { return zzWord(key) }, func(d zzDiff) { diff(d, key, zzUnless(!had, &before), zzUnless(!has, &after)) })
	}
}

func zzValidateByKey[K comparable, V any](oldObj, newObj map[K]V, m zzMembership, limit func(K) zzLimit,
	validate func(K, V, V) zzErrors) (errs zzErrors) {
	errs.forbidIf(m == zzFixed && (zzLacksOtherKey(oldObj, newObj, limit) || zzLacksOtherKey(newObj, oldObj, limit)), "", zzMembersChanged)
	var refused []zzErrors
	check := func(key K) {
		before, inOld := oldObj[key]
		after, inNew := newObj[key]
		below := zzCheckLimit(limit(key), inOld, inNew, before, after)
		if inOld == inNew || limit(key).is == zzAbsentIsDefault {
			below = validate(key, before, after)
		}
		if len(below) > 0 {
			var entry zzErrors
			entry.addUnder("["+zzWord(key)+"]", below)
			refused = append(refused, entry)
		}
	}
	for key := range newObj {
		check(key)
	}
	for key := range oldObj {
		if _, stays := newObj[key]; !stays {
			check(key)
		}
	}
	return errs.withSorted(refused)
}

// zzLacksOtherKey reports whether a lacks a key of b that has no limit of its own.
func zzLacksOtherKey[K comparable, V any](a, b map[K]V, limit func(K) zzLimit) bool {
	for key := range b {
		if _, ok := a[key]; !ok && limit(key).is == zzAsOthers {
			return true
		}
	}
	return false
}
