package builtin

import policyv1 "k8s.io/api/policy/v1"

// +reconcile:kind
type PodDisruptionBudget = policyv1.PodDisruptionBudget
