package builtin

import (
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
)

// +reconcile:kind
// +reconcile:serverKeys("metadata.annotations")=autoscaling.alpha.kubernetes.io/conditions,autoscaling.alpha.kubernetes.io/behavior,autoscaling.alpha.kubernetes.io/metrics,autoscaling.alpha.kubernetes.io/current-metrics
// +reconcile:default("spec.minReplicas")=1
// +reconcile:default("spec.metrics")=[{"type":"Resource","resource":{"name":"cpu","target":{"type":"Utilization","averageUtilization":80}}}]
// +reconcile:default("spec.behavior.scaleUp")={}
// +reconcile:default("spec.behavior.scaleUp.stabilizationWindowSeconds")=0
// +reconcile:default("spec.behavior.scaleUp.selectPolicy")=Max
// +reconcile:default("spec.behavior.scaleUp.policies")=[{"type":"Pods","value":4,"periodSeconds":15},{"type":"Percent","value":100,"periodSeconds":15}]
// +reconcile:default("spec.behavior.scaleDown")={}
// +reconcile:default("spec.behavior.scaleDown.selectPolicy")=Max
// +reconcile:default("spec.behavior.scaleDown.policies")=[{"type":"Percent","value":100,"periodSeconds":15}]
type HorizontalPodAutoscaler = autoscalingv2.HorizontalPodAutoscaler

// +reconcile:kind
// +reconcile:serverKeys("metadata.annotations")=autoscaling.alpha.kubernetes.io/conditions,autoscaling.alpha.kubernetes.io/current-metrics
// +reconcile:default("spec.minReplicas")=1
// +reconcile:default("spec.targetCPUUtilizationPercentage")=80
type HorizontalPodAutoscalerV1 = autoscalingv1.HorizontalPodAutoscaler
