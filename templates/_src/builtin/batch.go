package builtin

import (
	"math"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/lib"
)

// The labels that the server generates are kept like any others on the pod template.
//
// +reconcile:kind
// +reconcile:default("spec.parallelism")=1
// +reconcile:default("spec.completionMode")=NonIndexed
// +reconcile:default("spec.suspend")=false
// +reconcile:default("spec.manualSelector")=false
// +reconcile:default(path: "spec.backoffLimit", func: "zzBackoffLimit")
// +reconcile:default(path: "spec.podReplacementPolicy", func: "zzPodReplacementPolicy")
// +reconcile:custom(path: "spec.completions", equal: "zzSameCompletions", merge: "zzSetCompletions")
// +reconcile:hashAs(path: "spec.completions", func: "zzCompletionsOf")
// +reconcile:preserve(path: "spec.selector", while: "zzSelectorIsGenerated")
// +reconcile:immutable("spec.selector")
// +reconcile:immutable("spec.completionMode")
// +reconcile:immutable("spec.podFailurePolicy")
// +reconcile:immutable("spec.backoffLimitPerIndex")
// +reconcile:immutable("spec.successPolicy")
// +reconcile:immutable("spec.managedBy")
// +reconcile:immutable(path: "spec.completions", when: "zzCompletionsAreFixed")
// +reconcile:immutable("spec.template")
// +reconcile:mutable(path: "spec.template.metadata.labels", when: "zzJobAwaitsStart")
// +reconcile:mutable(path: "spec.template.metadata.annotations", when: "zzJobAwaitsStart")
// +reconcile:mutable(path: "spec.template.spec.nodeSelector", when: "zzJobAwaitsStart")
// +reconcile:mutable(path: "spec.template.spec.tolerations", when: "zzJobAwaitsStart")
// +reconcile:mutable(path: "spec.template.spec.schedulingGates", when: "zzJobAwaitsStart")
// +reconcile:mutable(path: "spec.template.spec.affinity.nodeAffinity", when: "zzJobAwaitsStart")
// +reconcile:mutable(path: "spec.template.spec.affinity", when: "zzWaitingJobTogglesAffinity")
// +reconcile:mutable(path: "spec.template.spec.containers[*].resources", when: "zzJobIsAtRest")
// +reconcile:mutable(path: "spec.template.spec.initContainers[*].resources", when: "zzJobIsAtRest")
type Job = batchv1.Job

var (
	zzUsualBackoffLimit int32 = 6
	zzNoBackoffLimit    int32 = math.MaxInt32
	zzOneCompletion     int32 = 1
)

// zzBackoffLimit returns 6, or 2147483647 with backoffLimitPerIndex.
func zzBackoffLimit(s *batchv1.JobSpec) *int32 {
	if s.BackoffLimitPerIndex != nil {
		return &zzNoBackoffLimit
	}
	return &zzUsualBackoffLimit
}

var (
	zzReplaceFailed      = batchv1.Failed
	zzReplaceTerminating = batchv1.TerminatingOrFailed
)

// zzPodReplacementPolicy returns TerminatingOrFailed, or Failed with podFailurePolicy.
func zzPodReplacementPolicy(s *batchv1.JobSpec) *batchv1.PodReplacementPolicy {
	if s.PodFailurePolicy != nil {
		return &zzReplaceFailed
	}
	return &zzReplaceTerminating
}

// zzSameCompletions takes unset for 1, but only if parallelism is unset too.
func zzSameCompletions(live, desired *batchv1.JobSpec, keep bool) bool {
	return keep && desired.Completions == nil || lib.EqualValuePtr(zzCompletionsOf(live), zzCompletionsOf(desired))
}

func zzSetCompletions(live, desired *batchv1.JobSpec, keep bool) {
	if zzSameCompletions(live, desired, keep) {
		return
	}
	if want := zzCompletionsOf(desired); want != nil {
		completions := *want
		live.Completions = &completions
		return
	}
	live.Completions = nil
	if live.Parallelism == nil { // written out, or the server would default completions as well
		parallelism := int32(1)
		live.Parallelism = &parallelism
	}
}

func zzCompletionsOf(s *batchv1.JobSpec) *int32 {
	if s.Completions == nil && s.Parallelism == nil {
		return &zzOneCompletion
	}
	return s.Completions
}

// zzCompletionsAreFixed reports whether the Job is not Indexed, or the new value is not the new parallelism.
func zzCompletionsAreFixed(_, newObj *batchv1.Job) bool {
	s := &newObj.Spec
	return lib.Deref(s.CompletionMode) != batchv1.IndexedCompletion ||
		!lib.EqualValuePtr(zzCompletionsOf(s), lib.Or(s.Parallelism, &zzOneCompletion))
}

// zzSelectorIsGenerated reports whether desired has no manual selector.
func zzSelectorIsGenerated(_, desired *batchv1.Job) bool {
	return !lib.Deref(desired.Spec.ManualSelector) || desired.Spec.Selector == nil
}

// zzJobAwaitsStart reports whether the old Job is suspended and has no status.startTime.
func zzJobAwaitsStart(oldObj, _ *batchv1.Job) bool {
	return lib.Deref(oldObj.Spec.Suspend) && oldObj.Status.StartTime == nil
}

// zzJobIsAtRest reports whether the old Job is suspended, has no active pod, and has either not started or the
// condition Suspended. Servers accept that from 1.36, which is not proved.
func zzJobIsAtRest(oldObj, _ *batchv1.Job) bool {
	stopped := oldObj.Status.StartTime == nil
	for _, condition := range oldObj.Status.Conditions {
		stopped = stopped || condition.Type == batchv1.JobSuspended && condition.Status == corev1.ConditionTrue
	}
	return lib.Deref(oldObj.Spec.Suspend) && oldObj.Status.Active == 0 && stopped
}

// zzWaitingJobTogglesAffinity reports whether it is set or cleared for a permitted change of nodeAffinity alone.
func zzWaitingJobTogglesAffinity(oldObj, newObj *batchv1.Job) bool {
	return zzJobAwaitsStart(oldObj, newObj) &&
		zzTogglesNodeAffinity(oldObj.Spec.Template.Spec.Affinity, newObj.Spec.Template.Spec.Affinity)
}

// The job template gets the defaults of a pod template, but none of a Job.
//
// +reconcile:kind
// +reconcile:default("spec.concurrencyPolicy")=Allow
// +reconcile:default("spec.suspend")=false
// +reconcile:default("spec.successfulJobsHistoryLimit")=3
// +reconcile:default("spec.failedJobsHistoryLimit")=1
type CronJob = batchv1.CronJob

// +reconcile:default("rules[*].onPodConditions[*].status")="True"
type PodFailurePolicy = batchv1.PodFailurePolicy
