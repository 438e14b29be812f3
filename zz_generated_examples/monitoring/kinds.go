// Package monitoring selects a kind of prometheus-operator, with one rule of its own.
package monitoring

//go:generate go run github.com/reconcilegen/reconcile-gen/cmd/reconcile-gen

import monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"

// ServiceMonitor leaves the sample limit to the cluster's administrators.
//
// +reconcile:generate
// +reconcile:preserve("spec.sampleLimit")
type ServiceMonitor = monitoringv1.ServiceMonitor
