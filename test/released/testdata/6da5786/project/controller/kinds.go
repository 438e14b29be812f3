// Package controller selects built-in kinds and a custom resource.
package controller

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"example.test/api"
)

// +reconcile:ensure
type ConfigMap = corev1.ConfigMap

// +reconcile:ensure
type Secret = corev1.Secret

// +reconcile:ensure
// +reconcile:ignore("spec.template.spec.containers[*].resources")
type Job = batchv1.Job

// +reconcile:ensure
type Database = api.Database

// +reconcile:generate
// +reconcile:immutable("spec.ports[*].port")
type Service = corev1.Service

// The release leaves these names to the user.

type Children []string

func WithSharedOwner() {}

func (*Ensurer) Children() Children { return nil }

func (*Ensurer) EnsureDatabaseStatus() {}
