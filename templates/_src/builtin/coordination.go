package builtin

import coordinationv1 "k8s.io/api/coordination/v1"

// Whoever holds the lease writes its spec.
//
// +reconcile:kind
// +reconcile:preserve("spec")
type Lease = coordinationv1.Lease
