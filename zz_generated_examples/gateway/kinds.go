// Package gateway selects a kind of Gateway API. Its defaults and list keys come from that module's own tags.
package gateway

//go:generate go run github.com/reconcilegen/reconcile-gen/cmd/reconcile-gen

import gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

// +reconcile:generate
type HTTPRoute = gatewayv1.HTTPRoute
