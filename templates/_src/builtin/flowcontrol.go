package builtin

import flowcontrolv1 "k8s.io/api/flowcontrol/v1"

// +reconcile:kind
// +reconcile:default("spec.matchingPrecedence")=1000
type FlowSchema = flowcontrolv1.FlowSchema

// +reconcile:kind
// +reconcile:default("spec.limited.nominalConcurrencyShares")=30
// +reconcile:default("spec.limited.lendablePercent")=0
// +reconcile:default("spec.limited.limitResponse.queuing.queues")=64
// +reconcile:default("spec.limited.limitResponse.queuing.handSize")=8
// +reconcile:default("spec.limited.limitResponse.queuing.queueLengthLimit")=50
// +reconcile:default("spec.exempt.nominalConcurrencyShares")=0
// +reconcile:default("spec.exempt.lendablePercent")=0
type PriorityLevelConfiguration = flowcontrolv1.PriorityLevelConfiguration
