// Package unions has an overlay for each struct that holds a built-in union.
package unions

import (
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type VolumeSource = corev1.VolumeSource

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type PersistentVolumeSource = corev1.PersistentVolumeSource

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type VolumeProjection = corev1.VolumeProjection

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type ClusterTrustBundleProjection = corev1.ClusterTrustBundleProjection

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type DownwardAPIVolumeFile = corev1.DownwardAPIVolumeFile

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type FlockerVolumeSource = corev1.FlockerVolumeSource

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type FCVolumeSource = corev1.FCVolumeSource

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type VolumeMount = corev1.VolumeMount

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type EnvVar = corev1.EnvVar

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type EnvVarSource = corev1.EnvVarSource

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type EnvFromSource = corev1.EnvFromSource

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type ProbeHandler = corev1.ProbeHandler

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type LifecycleHandler = corev1.LifecycleHandler

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type PodResourceClaim = corev1.PodResourceClaim

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type SeccompProfile = corev1.SeccompProfile

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type AppArmorProfile = corev1.AppArmorProfile

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type Toleration = corev1.Toleration

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type DeploymentStrategy = appsv1.DeploymentStrategy

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type StatefulSetUpdateStrategy = appsv1.StatefulSetUpdateStrategy

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type DaemonSetUpdateStrategy = appsv1.DaemonSetUpdateStrategy

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type MetricSpec = autoscalingv2.MetricSpec

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type MetricTarget = autoscalingv2.MetricTarget

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type PodFailurePolicyRule = batchv1.PodFailurePolicyRule

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type IngressBackend = networkingv1.IngressBackend

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type ServiceBackendPort = networkingv1.ServiceBackendPort

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type NetworkPolicyPeer = networkingv1.NetworkPolicyPeer

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type IngressClassParametersReference = networkingv1.IngressClassParametersReference

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type PodDisruptionBudgetSpec = policyv1.PodDisruptionBudgetSpec

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type WebhookClientConfig = admissionregistrationv1.WebhookClientConfig

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type ParamRef = admissionregistrationv1.ParamRef

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type ConversionClientConfig = apiextensionsv1.WebhookClientConfig

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type CustomResourceConversion = apiextensionsv1.CustomResourceConversion

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type Subject = flowcontrolv1.Subject

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type PriorityLevelConfigurationSpec = flowcontrolv1.PriorityLevelConfigurationSpec

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type LimitResponse = flowcontrolv1.LimitResponse

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type VolumeAttachmentSource = storagev1.VolumeAttachmentSource

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type ExactDeviceRequest = resourcev1.ExactDeviceRequest

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type DeviceSubRequest = resourcev1.DeviceSubRequest

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type DeviceRequest = resourcev1.DeviceRequest

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type DeviceAttribute = resourcev1.DeviceAttribute

// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
type ResourceSliceSpec = resourcev1.ResourceSliceSpec
