package builtin

import discoveryv1 "k8s.io/api/discovery/v1"

// +reconcile:kind
// +reconcile:default("ports[*].name")=""
// +reconcile:default("ports[*].protocol")=TCP
// +reconcile:ignore("endpoints[*].deprecatedTopology")
// +reconcile:immutable("addressType")
type EndpointSlice = discoveryv1.EndpointSlice
