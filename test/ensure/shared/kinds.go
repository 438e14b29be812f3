// Package shared has the aliases with which an operator starts a port: they leave alone what desired does not set.
//
// +reconcile:children
package shared

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
)

// +reconcile:ensure
// +reconcile:shared
type Deployment = appsv1.Deployment

// +reconcile:ensure
// +reconcile:shared
type StatefulSet = appsv1.StatefulSet

// +reconcile:ensure
// +reconcile:shared
type Service = corev1.Service

// +reconcile:ensure
// +reconcile:shared
type ConfigMap = corev1.ConfigMap

// +reconcile:ensure
// +reconcile:shared
type Secret = corev1.Secret

// +reconcile:ensure
// +reconcile:status
// +reconcile:shared
// +reconcile:shared("status")
type Widget = api.Widget

// ScaledDeployment shares its pod template only, and never gives up the user that its pods run as.
//
// +reconcile:ensure
// +reconcile:shared("spec.template")
// +reconcile:preserve("spec.template.spec.containers[*].securityContext.runAsUser")
type ScaledDeployment = appsv1.Deployment

// ProvidedWidget has rules without keys, whose other fields a provider fills in.
//
// +reconcile:ensure
// +reconcile:ordered("spec.rules")
// +reconcile:preserve("spec.rules")
type ProvidedWidget = api.Widget

// PlacedWidget is the same, but gives up what desired no longer sets in a rule.
//
// +reconcile:ensure
// +reconcile:ordered("spec.rules")
// +reconcile:shared("spec.rules")
type PlacedWidget = api.Widget

// PortedStatefulSet also leaves alone what an earlier operator put into its claim templates.
//
// +reconcile:ensure
// +reconcile:shared
// +reconcile:ordered("spec.volumeClaimTemplates")
type PortedStatefulSet = appsv1.StatefulSet

// TightStatefulSet has only the markers that the preview of the port names.
//
// +reconcile:ensure
// +reconcile:preserve("spec.template.spec.containers[name=broker].env[name=DEBUG]")
// +reconcile:ignore("spec.volumeClaimTemplates")
type TightStatefulSet = appsv1.StatefulSet

// +reconcile:ensure
// +reconcile:preserve("spec.loadBalancerSourceRanges")
type TightService = corev1.Service

// +reconcile:ensure
// +reconcile:preserve("data[extra]")
type TightSecret = corev1.Secret
