package lib

import "k8s.io/apimachinery/pkg/api/resource"

// This file lets the other templates compile against the helpers. It is never copied: there, lib.Or becomes zzOr.

func Or[T comparable](v, fallback T) T { return zzOr(v, fallback) }

func Deref[T any](p *T) T { return zzDeref(p) }

func EqualValuePtr[T comparable](live, desired *T) bool { return zzEqualValuePtr(live, desired) }

func EqualJSON[T ~[]byte](a, b T) bool { return zzEqualJSON(a, b) }

func EqualMilli(a, b resource.Quantity) bool { return zzEqualMilli(a, b) }

func HasEntries[K comparable, V any](live, desired map[K]V, equal func(live, desired V) bool) bool {
	return zzHasEntries(live, desired, equal)
}

type Rule = zzRule

func LetsBe(rule Rule, inLive, inDesired bool) bool { return zzLetsBe(rule, inLive, inDesired) }

// The emitter declares these, with the plan's text.
const zzIsImmutable, zzCannotClear, zzCannotComeOrGo, zzMembersChanged, zzReordered = "", "", "", "", ""
