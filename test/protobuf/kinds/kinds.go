// Package kinds selects Istio's kinds, whose specs are protobuf messages.
package kinds

import (
	extensionsv1alpha1 "istio.io/client-go/pkg/apis/extensions/v1alpha1"
	networkingv1 "istio.io/client-go/pkg/apis/networking/v1"
	telemetryv1 "istio.io/client-go/pkg/apis/telemetry/v1"
)

// +reconcile:ensure
type VirtualService = networkingv1.VirtualService

// +reconcile:generate
// +reconcile:overlay
// +reconcile:changes
// +reconcile:hash
// +reconcile:onChange("spec.trafficPolicy.loadBalancer.consistentHash.httpCookie.ttl")=Cookie
// +reconcile:onChange("spec.subsets[*].labels")=Select
// +reconcile:override("spec.trafficPolicy.loadBalancer.consistentHash.useSourceIp")=deny
type DestinationRule = networkingv1.DestinationRule

// +reconcile:generate
type Telemetry = telemetryv1.Telemetry

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type WasmPlugin = extensionsv1alpha1.WasmPlugin

// FrozenPlugin may not change at all.
//
// +reconcile:generate
// +reconcile:immutable("spec")
type FrozenPlugin = extensionsv1alpha1.WasmPlugin

// CanaryService leaves its weights to a canary controller, and the route called debug to anyone.
//
// +reconcile:ensure
// +reconcile:listKey("spec.http")=name
// +reconcile:ordered("spec.http")
// +reconcile:ignore("spec.http[name=debug]")
// +reconcile:listKey("spec.http[*].route")=destination.host,destination.subset
// +reconcile:initial("spec.http[*].route[*].weight")
// +reconcile:default("spec.http[*].timeout")=1m30s
// +reconcile:default("spec.http[*].retries")={attempts: 2, retryRemoteLocalities: false}
// +reconcile:default("spec.http[*].fault.abort")={httpStatus: 503}
// +reconcile:preserve("spec.http[*].fault.delay.fixedDelay")
// +reconcile:sensitive("spec.http[*].headers.request.set[authorization]")
// +reconcile:unordered("spec.hosts")
// +reconcile:unordered("spec.tcp")
// +reconcile:immutable("spec.http[*].match[*].uri.exact")
// +reconcile:noRemoveItem("spec.hosts")
type CanaryService = networkingv1.VirtualService

// MarkedTelemetry has rules about enums.
//
// +reconcile:generate
// +reconcile:listKey("spec.tracing")=match.mode
// +reconcile:ignore("spec.tracing[match.mode=SERVER]")
// +reconcile:default("spec.accessLogging[*].match.mode")=CLIENT
type MarkedTelemetry = telemetryv1.Telemetry
