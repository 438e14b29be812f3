// Package rare selects the built-in kinds that package builtin does not, with no further markers. Few operators write them.
package rare

//go:generate go run github.com/reconcilegen/reconcile-gen/cmd/reconcile-gen engineDir=../internal/reconcilegen

import (
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
)

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type PersistentVolume = corev1.PersistentVolume

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type PodTemplate = corev1.PodTemplate

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ReplicationController = corev1.ReplicationController

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type Endpoints = corev1.Endpoints //nolint:staticcheck // It is deprecated, and still served.

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type Node = corev1.Node

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type CoreEvent = corev1.Event

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type Event = eventsv1.Event

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ReplicaSet = appsv1.ReplicaSet

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ControllerRevision = appsv1.ControllerRevision

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type HorizontalPodAutoscalerV1 = autoscalingv1.HorizontalPodAutoscaler

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type CertificateSigningRequest = certificatesv1.CertificateSigningRequest

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type Lease = coordinationv1.Lease

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type FlowSchema = flowcontrolv1.FlowSchema

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type PriorityLevelConfiguration = flowcontrolv1.PriorityLevelConfiguration

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type IPAddress = networkingv1.IPAddress

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ServiceCIDR = networkingv1.ServiceCIDR

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type RuntimeClass = nodev1.RuntimeClass

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type DeviceClass = resourcev1.DeviceClass

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ResourceClaim = resourcev1.ResourceClaim

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ResourceClaimTemplate = resourcev1.ResourceClaimTemplate

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ResourceSlice = resourcev1.ResourceSlice

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type CSINode = storagev1.CSINode

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type CSIStorageCapacity = storagev1.CSIStorageCapacity

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type VolumeAttachment = storagev1.VolumeAttachment

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type VolumeAttributesClass = storagev1.VolumeAttributesClass
