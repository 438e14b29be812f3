// Package controller gives each Site its children.
//
// +reconcile:children
package controller

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"example.test/api"
)

// +reconcile:ensure
// +reconcile:status
type Site = api.Site

// +reconcile:ensure
type Deployment = appsv1.Deployment

// +reconcile:ensure
type ConfigMap = corev1.ConfigMap

// +reconcile:ensure
// +reconcile:initial("data[password]")
type Secret = corev1.Secret

// +reconcile:ensure
// +reconcile:prune=false
type ServiceAccount = corev1.ServiceAccount
