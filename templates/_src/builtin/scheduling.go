package builtin

import schedulingv1 "k8s.io/api/scheduling/v1"

// +reconcile:kind
// +reconcile:default("preemptionPolicy")=PreemptLowerPriority
// +reconcile:immutable("preemptionPolicy")
// +reconcile:immutable("value")
type PriorityClass = schedulingv1.PriorityClass
