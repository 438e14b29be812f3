// Package kinds has the aliases that the tests of Ensure work with.
//
// +reconcile:children
package kinds

import (
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
)

// +reconcile:ensure
// +reconcile:status
type Widget = api.Widget

// Gadget is a kind that no server of the tests serves.
//
// +reconcile:ensure
type Gadget = api.Gadget

// +reconcile:ensure
// +reconcile:status
type Deployment = appsv1.Deployment

// +reconcile:ensure
type Job = batchv1.Job

// +reconcile:ensure
type Pod = corev1.Pod

// +reconcile:ensure
type ConfigMap = corev1.ConfigMap

// +reconcile:ensure
type Secret = corev1.Secret

// +reconcile:ensure
type ServiceAccount = corev1.ServiceAccount

// +reconcile:ensure
type Service = corev1.Service

// +reconcile:ensure
type StatefulSet = appsv1.StatefulSet

// +reconcile:ensure
type PersistentVolumeClaim = corev1.PersistentVolumeClaim

// +reconcile:ensure
type RoleBinding = rbacv1.RoleBinding

// +reconcile:ensure
type ClusterRole = rbacv1.ClusterRole

// +reconcile:ensure
// +reconcile:prune=false
type Role = rbacv1.Role

// +reconcile:ensure
// +reconcile:prune
type Namespace = corev1.Namespace

// GuardedWidget has rules that the server does not know.
//
// +reconcile:ensure
// +reconcile:status
// +reconcile:noRemoveItem("spec.ports")
// +reconcile:immutable("spec.limits")
type GuardedWidget = api.Widget

// QueuedJob is started by a queue.
//
// +reconcile:ensure
// +reconcile:preserve("spec.suspend")
type QueuedJob = batchv1.Job

// StrictConfigMap has no labels and annotations but the desired ones.
//
// +reconcile:ensure
// +reconcile:preserve("metadata.labels")=false
// +reconcile:preserve("metadata.annotations")=false
type StrictConfigMap = corev1.ConfigMap

// LaxConfigMap leaves its annotations and owners to others.
//
// +reconcile:ensure
// +reconcile:ignore("metadata.annotations")
// +reconcile:ignore("metadata.ownerReferences")
type LaxConfigMap = corev1.ConfigMap

// SharedSecret has entries of several writers.
//
// +reconcile:ensure
// +reconcile:preserve("data")
type SharedSecret = corev1.Secret

// GeneratedSecret has a password that desired makes up anew on each call.
//
// +reconcile:ensure
// +reconcile:initial("data[password]")
// +reconcile:ignore("data[tls.crt]")
type GeneratedSecret = corev1.Secret

// GrowingStatefulSet may be recreated for larger claims, but not for smaller ones.
//
// +reconcile:ensure
// +reconcile:growOnly("spec.volumeClaimTemplates[*].spec.resources.requests[storage]")
type GrowingStatefulSet = appsv1.StatefulSet

// GrowingClaim has the same limit on a field that the server lets change once the claim is bound.
//
// +reconcile:ensure
// +reconcile:growOnly("spec.resources.requests[storage]")
type GrowingClaim = corev1.PersistentVolumeClaim

// +reconcile:ensure
// +reconcile:status
type Counter = api.Counter

// +reconcile:ensure
// +reconcile:immutable("spec.behavior")
type HorizontalPodAutoscaler = autoscalingv2.HorizontalPodAutoscaler

// NamedConfigMap has a rule for each of some keys.
//
// +reconcile:ensure
// +reconcile:ignore("metadata.labels[theirs]")
// +reconcile:initial("metadata.annotations[first]")
// +reconcile:preserve("data[ca.crt]")
// +reconcile:sensitive("data")=false
// +reconcile:sensitive("data[token]")
// +reconcile:immutable("data[id]")
type NamedConfigMap = corev1.ConfigMap

// VersionedStatefulSet has a label in its claim templates that changes with each release.
//
// +reconcile:ensure
// +reconcile:initial("spec.replicas")
// +reconcile:listKey("spec.volumeClaimTemplates")=metadata.name
// +reconcile:ignore("spec.volumeClaimTemplates[metadata.name=data].metadata.labels[version]")
// +reconcile:ignore("spec.template.spec.containers[name=proxy]")
type VersionedStatefulSet = appsv1.StatefulSet

// SharedEnvDeployment keeps the variables that others add.
//
// +reconcile:ensure
// +reconcile:preserve("spec.template.spec.containers[*].env")
type SharedEnvDeployment = appsv1.Deployment

// UnorderedBinding has subjects that pair by value, and to which the server adds an API group.
//
// +reconcile:ensure
// +reconcile:unordered("subjects")
type UnorderedBinding = rbacv1.RoleBinding

// OpenBinding is the same with subjects of others.
//
// +reconcile:ensure
// +reconcile:unordered("subjects")
// +reconcile:preserve("subjects")
type OpenBinding = rbacv1.RoleBinding

// KeyedBinding is OpenBinding with keys, of which one has a default that depends on another.
//
// +reconcile:ensure
// +reconcile:listKey("subjects")=kind,name,apiGroup
// +reconcile:preserve("subjects")
type KeyedBinding = rbacv1.RoleBinding

// SecretiveJob has a struct whose fields have no digests.
//
// +reconcile:ensure
// +reconcile:sensitive("spec")
type SecretiveJob = batchv1.Job
