package builtin

import resourcev1 "k8s.io/api/resource/v1"

// +reconcile:kind
type DeviceClass = resourcev1.DeviceClass

// +reconcile:kind
// +reconcile:immutable("spec")
type ResourceClaim = resourcev1.ResourceClaim

// +reconcile:kind
// +reconcile:immutable("spec")
type ResourceClaimTemplate = resourcev1.ResourceClaimTemplate

// +reconcile:kind
// +reconcile:listKey("spec.devices")=name
// +reconcile:ordered("spec.devices")
// +reconcile:listKey("spec.devices[*].taints")=key,effect
// +reconcile:ordered("spec.devices[*].taints")
// +reconcile:preserve("spec.devices[*].taints[*].timeAdded")
// +reconcile:immutable("spec.driver")
// +reconcile:immutable("spec.pool.name")
// +reconcile:immutable("spec.nodeName")
type ResourceSlice = resourcev1.ResourceSlice

// Not proved: no server up to 1.34 has this kind.
//
// +reconcile:kind
// +reconcile:preserve("spec.taint.timeAdded")
type DeviceTaintRule = resourcev1.DeviceTaintRule

// +reconcile:default("allocationMode")=ExactCount
// +reconcile:default(path: "count", func: "zzExactRequestCount")
type ExactDeviceRequest = resourcev1.ExactDeviceRequest

// zzExactRequestCount returns 1 for the mode ExactCount.
func zzExactRequestCount(r *resourcev1.ExactDeviceRequest) int64 {
	return zzDeviceCount(r.AllocationMode)
}

// +reconcile:default("allocationMode")=ExactCount
// +reconcile:default(path: "count", func: "zzSubRequestCount")
type DeviceSubRequest = resourcev1.DeviceSubRequest

// zzSubRequestCount returns 1 for the mode ExactCount.
func zzSubRequestCount(r *resourcev1.DeviceSubRequest) int64 { return zzDeviceCount(r.AllocationMode) }

func zzDeviceCount(mode resourcev1.DeviceAllocationMode) int64 {
	if mode == "" || mode == resourcev1.DeviceAllocationModeExactCount {
		return 1
	}
	return 0
}
