package builtin

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/lib"
)

// zzPodRequestsAreDerived reports whether each request that desired lacks is the total of the containers'
// requests, or else the Pod's limit.
func zzPodRequestsAreDerived(merged, desired *corev1.Pod) bool {
	live, want := merged.Spec.Resources, desired.Spec.Resources
	if live == nil || want == nil {
		return false
	}
	for name, have := range live.Requests {
		if _, written := want.Requests[name]; written {
			continue
		}
		limit, limited := want.Limits[name]
		total, requested := zzContainersTotal(&desired.Spec, name, true)
		if zzIsHugePages(name) {
			total, requested = zzContainersTotal(&desired.Spec, name, false)
			requested = requested && !limited
		}
		if requested && have.MilliValue() != total || !requested && (!limited || !lib.EqualMilli(have, limit)) {
			return false
		}
	}
	return true
}

// zzPodLimitsAreDerived reports whether each limit that desired lacks is the total of the containers' limits,
// or the Pod's request where that is more. For other than huge pages, servers do so from 1.36, which is not proved.
func zzPodLimitsAreDerived(merged, desired *corev1.Pod) bool {
	live, want := merged.Spec.Resources, desired.Spec.Resources
	if live == nil || want == nil {
		return false
	}
	for name, have := range live.Limits {
		if _, written := want.Limits[name]; written {
			continue
		}
		total, limited := zzContainersTotal(&desired.Spec, name, false)
		request := live.Requests[name]
		isTotal := have.MilliValue() == total || have.MilliValue() == request.MilliValue() && have.MilliValue() > total
		if !limited || !isTotal || !zzIsHugePages(name) && !zzAllAreLimited(&desired.Spec, name) {
			return false
		}
	}
	return true
}

func zzAllAreLimited(s *corev1.PodSpec, name corev1.ResourceName) bool {
	for _, containers := range [...][]corev1.Container{s.InitContainers, s.Containers} {
		for i := range containers {
			if _, limited := containers[i].Resources.Limits[name]; !limited {
				return false
			}
		}
	}
	return true
}

func zzIsHugePages(name corev1.ResourceName) bool {
	return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

// zzContainersTotal returns, in thousandths, the most of a resource that the containers request or are
// limited to at any one time. Sidecars keep running; other init containers run one by one.
func zzContainersTotal(s *corev1.PodSpec, name corev1.ResourceName, requests bool) (total int64, found bool) {
	amount := func(c *corev1.Container) int64 {
		value, ok := c.Resources.Requests[name]
		if !ok || !requests {
			value, ok = c.Resources.Limits[name]
		}
		found = found || ok
		return value.MilliValue()
	}
	var peak int64
	for i := range s.InitContainers {
		if c := &s.InitContainers[i]; lib.Deref(c.RestartPolicy) == corev1.ContainerRestartPolicyAlways {
			total += amount(c)
		} else if during := total + amount(c); during > peak {
			peak = during
		}
	}
	for i := range s.Containers {
		total += amount(&s.Containers[i])
	}
	if peak > total {
		return peak, found
	}
	return total, found
}
