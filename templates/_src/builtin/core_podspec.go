package builtin

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/lib"
)

// +reconcile:preserve("metadata.labels")
// +reconcile:preserve("metadata.annotations")
// +reconcile:serverKeys("metadata.annotations")=pod.alpha.kubernetes.io/init-containers,pod.beta.kubernetes.io/init-containers,pod.alpha.kubernetes.io/init-container-statuses,pod.beta.kubernetes.io/init-container-statuses
type PodTemplateSpec = corev1.PodTemplateSpec

// +reconcile:default("dnsPolicy")=ClusterFirst
// +reconcile:default("restartPolicy")=Always
// +reconcile:default("schedulerName")=default-scheduler
// +reconcile:default("terminationGracePeriodSeconds")=30
// +reconcile:default("securityContext")={}
// +reconcile:custom(path: "serviceAccountName", equal: "zzSameServiceAccount", merge: "zzSetServiceAccount")
// +reconcile:hashAs(path: "serviceAccountName", func: "zzServiceAccountOf")
// +reconcile:ignore(path: "serviceAccount", partOf: "serviceAccountName")
// +reconcile:mutable("serviceAccount")
type PodSpec = corev1.PodSpec

// zzSameServiceAccount lets the deprecated serviceAccount stand in for an empty serviceAccountName.
func zzSameServiceAccount(live, desired *corev1.PodSpec, keep bool) bool {
	name := zzServiceAccountOf(desired)
	return name == zzServiceAccountOf(live) || keep && name == ""
}

// zzSetServiceAccount writes both fields, or the server would restore the old name from the other.
func zzSetServiceAccount(live, desired *corev1.PodSpec, keep bool) {
	if !zzSameServiceAccount(live, desired, keep) {
		live.ServiceAccountName = zzServiceAccountOf(desired)
		live.DeprecatedServiceAccount = live.ServiceAccountName
	}
}

func zzServiceAccountOf(s *corev1.PodSpec) string {
	return lib.Or(s.ServiceAccountName, s.DeprecatedServiceAccount)
}

// +reconcile:default("terminationMessagePath")=/dev/termination-log
// +reconcile:default("terminationMessagePolicy")=File
// +reconcile:default(path: "imagePullPolicy", func: "zzContainerPullPolicy")
type Container = corev1.Container

// zzContainerPullPolicy returns Always for the tag latest or no tag and no digest, else IfNotPresent.
func zzContainerPullPolicy(c *corev1.Container) corev1.PullPolicy {
	return zzPullPolicy(c.Image)
}

// +reconcile:default("protocol")=TCP
type ContainerPort = corev1.ContainerPort

// +reconcile:default("timeoutSeconds")=1
// +reconcile:default("periodSeconds")=10
// +reconcile:default("successThreshold")=1
// +reconcile:default("failureThreshold")=3
type Probe = corev1.Probe

// +reconcile:default("path")=/
// +reconcile:default("scheme")=HTTP
type HTTPGetAction = corev1.HTTPGetAction

// +reconcile:default("service")=""
type GRPCAction = corev1.GRPCAction

// +reconcile:default("apiVersion")=v1
type ObjectFieldSelector = corev1.ObjectFieldSelector

// +reconcile:default("fileKeyRef.optional")=false
type EnvVarSource = corev1.EnvVarSource
