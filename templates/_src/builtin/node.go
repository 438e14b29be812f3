package builtin

import nodev1 "k8s.io/api/node/v1"

// +reconcile:kind
// +reconcile:immutable("handler")
type RuntimeClass = nodev1.RuntimeClass
