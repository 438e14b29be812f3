package builtin

import corev1 "k8s.io/api/core/v1"

// Passwords often stand in these fields, so messages hide them wherever the types occur.

// +reconcile:anywhere
// +reconcile:hidden("command")
// +reconcile:hidden("args")
type HiddenInContainer = corev1.Container

// +reconcile:anywhere
// +reconcile:hidden("command")
// +reconcile:hidden("args")
type HiddenInEphemeralContainer = corev1.EphemeralContainerCommon

// +reconcile:anywhere
// +reconcile:hidden("value")
type HiddenInEnvVar = corev1.EnvVar

// +reconcile:anywhere
// +reconcile:hidden("value")
type HiddenInHTTPHeader = corev1.HTTPHeader

// +reconcile:anywhere
// +reconcile:hidden("data")
// +reconcile:hidden("binaryData")
type HiddenInConfigMap = corev1.ConfigMap

// +reconcile:anywhere
// +reconcile:hidden("data")
// +reconcile:hidden("stringData")
type HiddenInSecret = corev1.Secret
