package conformance

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// withKeptFields returns what a careful author would send as a replace: desired, plus the kept fields that
// the server does not put back by itself. It shares nothing with the rules that it is a check on.
func withKeptFields(live, desired client.Object) client.Object {
	live, desired = clone(live), clone(desired)
	keepMetadata(live, desired)
	desired.SetFinalizers(live.GetFinalizers())
	keepInRareKinds(live, desired)
	switch d := desired.(type) {
	case *appsv1.Deployment:
		l := live.(*appsv1.Deployment)
		d.Spec.Replicas = cmp.Or(d.Spec.Replicas, l.Spec.Replicas)
		keepMetadata(&l.Spec.Template, &d.Spec.Template)
	case *appsv1.StatefulSet:
		l := live.(*appsv1.StatefulSet)
		d.Spec.Replicas = cmp.Or(d.Spec.Replicas, l.Spec.Replicas)
		keepMetadata(&l.Spec.Template, &d.Spec.Template)
	case *appsv1.DaemonSet:
		keepMetadata(&live.(*appsv1.DaemonSet).Spec.Template, &d.Spec.Template)
	case *batchv1.Job:
		l := live.(*batchv1.Job)
		d.Spec.Selector = cmp.Or(d.Spec.Selector, l.Spec.Selector)
		keepMetadata(&l.Spec.Template, &d.Spec.Template)
	case *batchv1.CronJob:
		keepMetadata(&live.(*batchv1.CronJob).Spec.JobTemplate.Spec.Template, &d.Spec.JobTemplate.Spec.Template)
	case *corev1.Pod:
		keepAdmitted(&live.(*corev1.Pod).Spec, &d.Spec)
	case *corev1.Service:
		keepAllocated(&live.(*corev1.Service).Spec, &d.Spec)
	case *corev1.ServiceAccount:
		l := live.(*corev1.ServiceAccount)
		d.ImagePullSecrets = keepItems(l.ImagePullSecrets, d.ImagePullSecrets,
			func(r corev1.LocalObjectReference) string { return r.Name })
		d.Secrets = keepItems(l.Secrets, d.Secrets, func(r corev1.ObjectReference) string { return r.Name })
	case *corev1.PersistentVolumeClaim:
		l := live.(*corev1.PersistentVolumeClaim)
		d.Spec.VolumeName = cmp.Or(d.Spec.VolumeName, l.Spec.VolumeName)
		d.Spec.StorageClassName = cmp.Or(d.Spec.StorageClassName, l.Spec.StorageClassName)
	case *networkingv1.Ingress:
		d.Spec.IngressClassName = cmp.Or(d.Spec.IngressClassName, live.(*networkingv1.Ingress).Spec.IngressClassName)
	case *rbacv1.ClusterRole:
		if d.AggregationRule != nil && len(d.Rules) == 0 {
			d.Rules = live.(*rbacv1.ClusterRole).Rules
		}
	case *admissionregistrationv1.ValidatingWebhookConfiguration:
		for i := range d.Webhooks {
			for _, l := range live.(*admissionregistrationv1.ValidatingWebhookConfiguration).Webhooks {
				keepBundle(l.Name == d.Webhooks[i].Name, l.ClientConfig.CABundle, &d.Webhooks[i].ClientConfig.CABundle)
			}
		}
	case *admissionregistrationv1.MutatingWebhookConfiguration:
		for i := range d.Webhooks {
			for _, l := range live.(*admissionregistrationv1.MutatingWebhookConfiguration).Webhooks {
				keepBundle(l.Name == d.Webhooks[i].Name, l.ClientConfig.CABundle, &d.Webhooks[i].ClientConfig.CABundle)
			}
		}
	case *apiregistrationv1.APIService:
		verifies := d.Spec.Service != nil && !d.Spec.InsecureSkipTLSVerify
		keepBundle(verifies, live.(*apiregistrationv1.APIService).Spec.CABundle, &d.Spec.CABundle)
	}
	return desired
}

func keepMetadata(live, desired metav1.Object) {
	union := func(live, desired map[string]string) map[string]string {
		all := map[string]string{}
		maps.Copy(all, live)
		maps.Copy(all, desired)
		return all
	}
	desired.SetLabels(union(live.GetLabels(), desired.GetLabels()))
	desired.SetAnnotations(union(live.GetAnnotations(), desired.GetAnnotations()))
}

func keepBundle(applies bool, live []byte, desired *[]byte) {
	if applies && len(*desired) == 0 {
		*desired = live
	}
}

func keepItems[T any](live, desired []T, key func(T) string) []T {
	others := slices.DeleteFunc(live, func(l T) bool {
		return slices.ContainsFunc(desired, func(d T) bool { return key(d) == key(l) })
	})
	return append(others, desired...)
}

func keepAllocated(live, desired *corev1.ServiceSpec) {
	if desired.Type == corev1.ServiceTypeLoadBalancer {
		desired.LoadBalancerClass = cmp.Or(desired.LoadBalancerClass, live.LoadBalancerClass)
	}
	dual := desired.IPFamilyPolicy == nil || *desired.IPFamilyPolicy != corev1.IPFamilyPolicySingleStack
	if dual && len(desired.IPFamilies) == 1 && len(live.IPFamilies) == 2 && desired.IPFamilies[0] == live.IPFamilies[0] {
		desired.IPFamilies = live.IPFamilies
	}
}

func keepAdmitted(live, desired *corev1.PodSpec) {
	const token = "kube-api-access-"
	if live.ServiceAccountName == "default" {
		desired.ServiceAccountName = cmp.Or(desired.ServiceAccountName, "default")
	}
	if len(desired.ImagePullSecrets) == 0 {
		desired.ImagePullSecrets = live.ImagePullSecrets
	}
	for _, volume := range live.Volumes {
		if strings.HasPrefix(volume.Name, token) {
			desired.Volumes = append(desired.Volumes, volume)
		}
	}
	keepMounts := func(live, desired []corev1.Container) {
		for _, l := range live {
			i := slices.IndexFunc(desired, func(d corev1.Container) bool { return d.Name == l.Name })
			for _, mount := range l.VolumeMounts {
				if i >= 0 && strings.HasPrefix(mount.Name, token) {
					desired[i].VolumeMounts = append(desired[i].VolumeMounts, mount)
				}
			}
		}
	}
	keepMounts(live.InitContainers, desired.InitContainers)
	keepMounts(live.Containers, desired.Containers)
}
