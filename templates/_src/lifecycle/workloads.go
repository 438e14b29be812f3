package lifecycle

import (
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/lib"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen"
)

var zzLifecycleOfStatefulSet = reconcilegen.Lifecycle[*appsv1.StatefulSet]{DeletesClaims: zzDeletesClaims}

func zzDeletesClaims(set *appsv1.StatefulSet) bool {
	policy := set.Spec.PersistentVolumeClaimRetentionPolicy
	return len(set.Spec.VolumeClaimTemplates) > 0 && policy != nil && policy.WhenDeleted == appsv1.DeletePersistentVolumeClaimRetentionPolicyType
}

var zzLifecycleOfJob = reconcilegen.Lifecycle[*batchv1.Job]{
	Untie: zzUntieJob, Contested: zzResizeOfSuspendedJob,
}

// zzResizeOfSuspendedJob returns a path if the resources of a container change, which servers accept from 1.36.
func zzResizeOfSuspendedJob(oldObj, newObj *batchv1.Job) string {
	same := func(a, b corev1.Container) bool {
		return maps.EqualFunc(a.Resources.Limits, b.Resources.Limits, lib.EqualMilli) &&
			maps.EqualFunc(a.Resources.Requests, b.Resources.Requests, lib.EqualMilli) && slices.Equal(a.Resources.Claims, b.Resources.Claims)
	}
	from, to := &oldObj.Spec.Template.Spec, &newObj.Spec.Template.Spec
	if lib.Deref(oldObj.Spec.Suspend) && len(from.Containers) == len(to.Containers) && len(from.InitContainers) == len(to.InitContainers) &&
		(!slices.EqualFunc(from.Containers, to.Containers, same) || !slices.EqualFunc(from.InitContainers, to.InitContainers, same)) {
		return "spec.template.spec.containers"
	}
	return ""
}

// zzUntieJob leaves behind the selector and the labels that the server made from the old Job's UID.
func zzUntieJob(replacement, old, desired *batchv1.Job) {
	if old.Spec.ManualSelector != nil && *old.Spec.ManualSelector && replacement.Spec.ManualSelector != nil && *replacement.Spec.ManualSelector {
		return
	}
	replacement.Spec.Selector = desired.Spec.Selector.DeepCopy()
	generated := []string{"controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"}
	zzLeaveKeys(replacement.Labels, desired.Labels, generated...)
	zzLeaveKeys(replacement.Spec.Template.Labels, desired.Spec.Template.Labels, generated...)
}

var zzLifecycleOfPod = reconcilegen.Lifecycle[*corev1.Pod]{Untie: zzUntiePod, Resizable: zzIsSizeOfPod}

// zzIsSizeOfPod covers the resources of the Pod and of its containers, and their resizePolicy. Which of them may change, and
// how, depends on the server's version, so a dry run decides.
func zzIsSizeOfPod(path string) bool {
	field := strings.TrimPrefix(path, "spec.")
	if strings.HasPrefix(field, "containers[") || strings.HasPrefix(field, "initContainers[") {
		_, field, _ = strings.Cut(field, "].")
	}
	return strings.HasPrefix(field, "resources") || strings.HasPrefix(field, "resizePolicy")
}

// zzUntiePod leaves behind the node, debug containers, and what the server works out for each new Pod.
func zzUntiePod(replacement, old, desired *corev1.Pod) {
	spec, want := &replacement.Spec, desired.Spec.DeepCopy()
	spec.NodeName, spec.EphemeralContainers = want.NodeName, nil
	zzLeaveKeys(replacement.Labels, desired.Labels, corev1.LabelTopologyZone, corev1.LabelTopologyRegion)
	spec.Priority, spec.PreemptionPolicy, spec.Overhead = want.Priority, want.PreemptionPolicy, want.Overhead
	if spec.ServiceAccountName != old.Spec.ServiceAccountName {
		spec.ImagePullSecrets = want.ImagePullSecrets
	}
	if zzExpandsLabelKeys(want) {
		spec.Affinity, spec.TopologySpreadConstraints = want.Affinity, want.TopologySpreadConstraints
	}

	token := func(name string) bool {
		return strings.HasPrefix(name, "kube-api-access-") &&
			!slices.ContainsFunc(want.Volumes, func(v corev1.Volume) bool { return v.Name == name })
	}
	spec.Volumes = slices.DeleteFunc(spec.Volumes, func(v corev1.Volume) bool { return token(v.Name) })
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i, c := range containers {
			containers[i].VolumeMounts = slices.DeleteFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return token(m.Name) })
		}
	}
}

// zzExpandsLabelKeys reports whether the server adds expressions to some selector, which it refuses to do twice.
func zzExpandsLabelKeys(spec *corev1.PodSpec) bool {
	var terms []corev1.PodAffinityTerm
	add := func(required []corev1.PodAffinityTerm, preferred []corev1.WeightedPodAffinityTerm) {
		terms = append(terms, required...)
		for _, weighted := range preferred {
			terms = append(terms, weighted.PodAffinityTerm)
		}
	}
	if a := spec.Affinity; a != nil && a.PodAffinity != nil {
		add(a.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution, a.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	if a := spec.Affinity; a != nil && a.PodAntiAffinity != nil {
		add(a.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution, a.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	return slices.ContainsFunc(terms, func(t corev1.PodAffinityTerm) bool { return len(t.MatchLabelKeys)+len(t.MismatchLabelKeys) > 0 }) ||
		slices.ContainsFunc(spec.TopologySpreadConstraints, func(c corev1.TopologySpreadConstraint) bool { return len(c.MatchLabelKeys) > 0 })
}
