package conformance

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// keepInRareKinds is the part of withKeptFields for the kinds of package rare.
func keepInRareKinds(live, desired client.Object) {
	switch d := desired.(type) {
	case *appsv1.ReplicaSet:
		l := live.(*appsv1.ReplicaSet)
		d.Spec.Replicas = cmp.Or(d.Spec.Replicas, l.Spec.Replicas)
		keepMetadata(&l.Spec.Template, &d.Spec.Template)
	case *corev1.ReplicationController:
		l := live.(*corev1.ReplicationController)
		d.Spec.Replicas = cmp.Or(d.Spec.Replicas, l.Spec.Replicas)
		keepMetadata(l.Spec.Template, d.Spec.Template)
	case *corev1.PodTemplate:
		keepMetadata(&live.(*corev1.PodTemplate).Template, &d.Template)
	case *corev1.PersistentVolume:
		keepBinding(&live.(*corev1.PersistentVolume).Spec, &d.Spec)
	case *corev1.Node:
		keepNode(&live.(*corev1.Node).Spec, &d.Spec)
	case *coordinationv1.Lease:
		l, s := live.(*coordinationv1.Lease).Spec, &d.Spec
		s.HolderIdentity, s.LeaseDurationSeconds = cmp.Or(s.HolderIdentity, l.HolderIdentity), cmp.Or(s.LeaseDurationSeconds, l.LeaseDurationSeconds)
		s.AcquireTime, s.RenewTime = cmp.Or(s.AcquireTime, l.AcquireTime), cmp.Or(s.RenewTime, l.RenewTime)
		s.LeaseTransitions = cmp.Or(s.LeaseTransitions, l.LeaseTransitions)
	case *storagev1.CSINode:
		d.Spec.Drivers = keepInPlace(live.(*storagev1.CSINode).Spec.Drivers, d.Spec.Drivers, func(l, d *storagev1.CSINodeDriver) bool {
			if l.Name == d.Name && len(d.TopologyKeys) == 0 {
				d.TopologyKeys = l.TopologyKeys
			}
			if l.Name == d.Name && (d.Allocatable == nil || d.Allocatable.Count == nil) {
				d.Allocatable = cmp.Or(l.Allocatable, d.Allocatable)
			}
			return l.Name == d.Name
		})
	case *resourcev1.ResourceSlice:
		keepTaintTimes(live.(*resourcev1.ResourceSlice).Spec.Devices, d.Spec.Devices)
	}
}

func keepBinding(live, desired *corev1.PersistentVolumeSpec) {
	desired.VolumeAttributesClassName = cmp.Or(desired.VolumeAttributesClassName, live.VolumeAttributesClassName)
	switch l, d := live.ClaimRef, desired.ClaimRef; {
	case d == nil:
		desired.ClaimRef = l
	case l != nil && l.Name == d.Name && l.Namespace == d.Namespace:
		d.UID = cmp.Or(d.UID, l.UID)
	}
}

func keepNode(live, desired *corev1.NodeSpec) {
	desired.ProviderID = cmp.Or(desired.ProviderID, live.ProviderID)
	if len(desired.PodCIDRs) == 0 {
		desired.PodCIDR, desired.PodCIDRs = cmp.Or(desired.PodCIDR, live.PodCIDR), live.PodCIDRs
	}
	desired.Unschedulable = desired.Unschedulable || live.Unschedulable
	desired.Taints = keepInPlace(live.Taints, desired.Taints, func(l, d *corev1.Taint) bool {
		if l.MatchTaint(d) {
			d.Value = cmp.Or(d.Value, l.Value)
		}
		return l.MatchTaint(d)
	})
}

func keepTaintTimes(live, desired []resourcev1.Device) {
	for _, l := range live {
		for _, d := range desired {
			for _, was := range l.Taints {
				for i, taint := range d.Taints {
					if l.Name == d.Name && was.Key == taint.Key && was.Effect == taint.Effect {
						d.Taints[i].TimeAdded = cmp.Or(taint.TimeAdded, was.TimeAdded)
					}
				}
			}
		}
	}
}

// keepInPlace returns live's items, each replaced by desired's if pair finds one, and then desired's new ones.
func keepInPlace[T any](live, desired []T, pair func(l, d *T) bool) []T {
	for i := range live {
		for j := range desired {
			if pair(&live[i], &desired[j]) {
				live[i] = desired[j]
				desired = slices.Delete(desired, j, j+1)
				break
			}
		}
	}
	return append(live, desired...)
}
