package builtin

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/reconcilegen/reconcile-gen/templates/_src/lib"
)

// The server rounds each quantity up to the next 1m.
//
// +reconcile:compare(path: "[*]", func: "zzEqualMilli")
// +reconcile:hashAs(path: "[*]", func: "zzRoundedUp")
// +reconcile:compare(func: "zzEqualResources")
type ResourceList = corev1.ResourceList

func zzRoundedUp(q *resource.Quantity) resource.Quantity {
	rounded := *q
	rounded.RoundUp(resource.Milli)
	return rounded
}

// zzEqualResources looks the usual resources up, which is faster than starting to range over a map.
func zzEqualResources(live, desired corev1.ResourceList) bool {
	left := len(desired)
	if len(live) != left || left == 0 {
		return len(live) == left
	}
	for _, name := range [...]corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		// A quantity with a format is there. Asking the map would copy it once more.
		if want := desired[name]; want.Format != "" {
			if have := live[name]; have == want || have.Format != "" && lib.EqualMilli(have, want) {
				left--
			}
		}
	}
	return left == 0 || lib.HasEntries(live, desired, lib.EqualMilli)
}

// zzSameResources compares two lists in which a missing key stands for its value in the first of the
// defaults that has it.
func zzSameResources(live, desired corev1.ResourceList, rule func(corev1.ResourceName) lib.Rule, defaults ...corev1.ResourceList) bool {
	for name, want := range desired {
		have, ok := live[name]
		same := ok && lib.EqualMilli(have, want) || !ok && zzIsDefaultResource(desired, name, defaults)
		if !same && !lib.LetsBe(rule(name), ok, true) {
			return false
		}
	}
	for name := range live {
		if _, ok := desired[name]; !ok && !lib.LetsBe(rule(name), true, false) && !zzIsDefaultResource(live, name, defaults) {
			return false
		}
	}
	return true
}

// zzMergedResources returns live if zzSameResources holds, and otherwise a new list for which it does.
func zzMergedResources(live, desired corev1.ResourceList, rule func(corev1.ResourceName) lib.Rule, defaults ...corev1.ResourceList) corev1.ResourceList {
	if zzSameResources(live, desired, rule, defaults...) {
		return live
	}
	merged := corev1.ResourceList{}
	for name, want := range desired {
		if _, ok := live[name]; !lib.LetsBe(rule(name), ok, true) {
			merged[name] = want.DeepCopy()
		}
	}
	for name, have := range live {
		want, ok := desired[name]
		if lib.LetsBe(rule(name), true, ok) || ok && lib.EqualMilli(have, want) || !ok && zzIsDefaultResource(live, name, defaults) {
			merged[name] = have
		}
	}
	if len(merged) == 0 {
		return nil
	}
	return merged
}

// zzResourcesWith returns a list with the keys that it lacks filled in from the first of the defaults that has them.
func zzResourcesWith(list corev1.ResourceList, defaults ...corev1.ResourceList) corev1.ResourceList {
	filled := list
	for _, source := range defaults {
		for name, value := range source {
			if _, ok := filled[name]; !ok {
				grown := corev1.ResourceList{name: value}
				maps.Copy(grown, filled)
				filled = grown
			}
		}
	}
	return filled
}

func zzIsDefaultResource(list corev1.ResourceList, name corev1.ResourceName, defaults []corev1.ResourceList) bool {
	for _, source := range defaults {
		if value, ok := source[name]; ok {
			return lib.EqualMilli(list[name], value)
		}
	}
	return false
}

// +reconcile:kind
// +reconcile:refuse(path: "spec.scopes", when: "zzQuotaScopesChange")=field is immutable, except for its order
type ResourceQuota = corev1.ResourceQuota

// zzQuotaScopesChange reports whether the scopes differ as sets.
func zzQuotaScopesChange(oldObj, newObj *corev1.ResourceQuota) bool {
	for _, scope := range oldObj.Spec.Scopes {
		if !slices.Contains(newObj.Spec.Scopes, scope) {
			return true
		}
	}
	for _, scope := range newObj.Spec.Scopes {
		if !slices.Contains(oldObj.Spec.Scopes, scope) {
			return true
		}
	}
	return false
}

// +reconcile:kind
// +reconcile:custom(path: "spec.limits[*].default", equal: "zzSameDefaultLimits", merge: "zzSetDefaultLimits", view: "zzDefaultLimits")
// +reconcile:custom(path: "spec.limits[*].defaultRequest", equal: "zzSameDefaultRequests", merge: "zzSetDefaultRequests", view: "zzDefaultRequests")
type LimitRange = corev1.LimitRange

// zzSameDefaultLimits takes a missing key from max, for the type Container.
func zzSameDefaultLimits(live, desired *corev1.LimitRangeItem, rule func(corev1.ResourceName) lib.Rule) bool {
	from := zzContainerLimitsOf(live)
	return zzSameResources(live.Default, desired.Default, rule, from.Max)
}

func zzSetDefaultLimits(live, desired *corev1.LimitRangeItem, rule func(corev1.ResourceName) lib.Rule) {
	from := zzContainerLimitsOf(live)
	live.Default = zzMergedResources(live.Default, desired.Default, rule, from.Max)
}

// zzSameDefaultRequests takes a missing key from default, max or min, in that order, for the type Container.
func zzSameDefaultRequests(live, desired *corev1.LimitRangeItem, rule func(corev1.ResourceName) lib.Rule) bool {
	from := zzContainerLimitsOf(live)
	return zzSameResources(live.DefaultRequest, desired.DefaultRequest, rule, from.Default, from.Max, from.Min)
}

func zzSetDefaultRequests(live, desired *corev1.LimitRangeItem, rule func(corev1.ResourceName) lib.Rule) {
	from := zzContainerLimitsOf(live)
	live.DefaultRequest = zzMergedResources(
		live.DefaultRequest, desired.DefaultRequest, rule, from.Default, from.Max, from.Min)
}

func zzDefaultLimits(item *corev1.LimitRangeItem) corev1.ResourceList {
	return zzResourcesWith(item.Default, zzContainerLimitsOf(item).Max)
}

func zzDefaultRequests(item *corev1.LimitRangeItem) corev1.ResourceList {
	from := zzContainerLimitsOf(item)
	return zzResourcesWith(item.DefaultRequest, from.Default, from.Max, from.Min)
}

// zzContainerLimitsOf returns nothing for an item of another type, which the server does not default.
func zzContainerLimitsOf(item *corev1.LimitRangeItem) corev1.LimitRangeItem {
	if item.Type != corev1.LimitTypeContainer {
		return corev1.LimitRangeItem{}
	}
	return *item
}
