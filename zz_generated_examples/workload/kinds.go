// Package workload selects the two kinds that most operators own.
package workload

//go:generate go run github.com/reconcilegen/reconcile-gen/cmd/reconcile-gen

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

// +reconcile:generate
type Deployment = appsv1.Deployment

// +reconcile:generate
type Service = corev1.Service
