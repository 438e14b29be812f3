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
type PersistentVolume = corev1.PersistentVolume

// +reconcile:ensure
type PodTemplate = corev1.PodTemplate

// +reconcile:ensure
type ReplicationController = corev1.ReplicationController

// +reconcile:ensure
type Endpoints = corev1.Endpoints //nolint:staticcheck // It is deprecated, and still served.

// +reconcile:ensure
type Node = corev1.Node

// +reconcile:ensure
type CoreEvent = corev1.Event

// +reconcile:ensure
type Event = eventsv1.Event

// +reconcile:ensure
type ReplicaSet = appsv1.ReplicaSet

// +reconcile:ensure
type ControllerRevision = appsv1.ControllerRevision

// +reconcile:ensure
type HorizontalPodAutoscalerV1 = autoscalingv1.HorizontalPodAutoscaler

// +reconcile:ensure
type CertificateSigningRequest = certificatesv1.CertificateSigningRequest

// +reconcile:ensure
type Lease = coordinationv1.Lease

// +reconcile:ensure
type FlowSchema = flowcontrolv1.FlowSchema

// +reconcile:ensure
type PriorityLevelConfiguration = flowcontrolv1.PriorityLevelConfiguration

// +reconcile:ensure
type IPAddress = networkingv1.IPAddress

// +reconcile:ensure
type ServiceCIDR = networkingv1.ServiceCIDR

// +reconcile:ensure
type RuntimeClass = nodev1.RuntimeClass

// +reconcile:ensure
type DeviceClass = resourcev1.DeviceClass

// +reconcile:ensure
type ResourceClaim = resourcev1.ResourceClaim

// +reconcile:ensure
type ResourceClaimTemplate = resourcev1.ResourceClaimTemplate

// +reconcile:ensure
type ResourceSlice = resourcev1.ResourceSlice

// +reconcile:ensure
type CSINode = storagev1.CSINode

// +reconcile:ensure
type CSIStorageCapacity = storagev1.CSIStorageCapacity

// +reconcile:ensure
type VolumeAttachment = storagev1.VolumeAttachment

// +reconcile:ensure
type VolumeAttributesClass = storagev1.VolumeAttributesClass
