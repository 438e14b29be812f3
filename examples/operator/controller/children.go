package controller

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/reconcilegen/reconcile-gen/examples/operator/api/v1alpha1"
)

// +reconcile:ensure
type Deployment = appsv1.Deployment

// +reconcile:ensure
type Service = corev1.Service

// +reconcile:ensure
type ConfigMap = corev1.ConfigMap

// +reconcile:ensure
type NetworkPolicy = networkingv1.NetworkPolicy

// The children say only what the operator cares about. The server's defaults are left out.

func labels(site *v1alpha1.Site) map[string]string {
	return map[string]string{"web.example.com/site": site.Name}
}

func childMeta(site *v1alpha1.Site) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: site.Namespace, Name: site.Name, Labels: labels(site)}
}

func configMap(site *v1alpha1.Site) *ConfigMap {
	return &ConfigMap{ObjectMeta: childMeta(site), Data: site.Spec.Pages}
}

func deployment(site *v1alpha1.Site) *Deployment {
	return &Deployment{
		ObjectMeta: childMeta(site),
		Spec: appsv1.DeploymentSpec{
			Replicas: site.Spec.Replicas,
			Selector: &metav1.LabelSelector{MatchLabels: labels(site)},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels(site)},
				Spec: corev1.PodSpec{
					Containers: []corev1.Container{{
						Name:         "web",
						Image:        site.Spec.Image,
						Env:          []corev1.EnvVar{{Name: "DOMAIN", Value: site.Spec.Domain}},
						Ports:        []corev1.ContainerPort{{Name: "http", ContainerPort: site.Spec.Port}},
						VolumeMounts: []corev1.VolumeMount{{Name: "pages", MountPath: "/srv/www"}},
					}},
					Volumes: []corev1.Volume{{
						Name: "pages",
						VolumeSource: corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
							LocalObjectReference: corev1.LocalObjectReference{Name: site.Name},
						}},
					}},
				},
			},
		},
	}
}

func service(site *v1alpha1.Site) *Service {
	return &Service{
		ObjectMeta: childMeta(site),
		Spec: corev1.ServiceSpec{
			Selector: labels(site),
			Ports:    []corev1.ServicePort{{Name: "http", Port: site.Spec.Port}},
		},
	}
}

func networkPolicy(site *v1alpha1.Site) *NetworkPolicy {
	port := intstr.FromInt32(site.Spec.Port)
	return &NetworkPolicy{
		ObjectMeta: childMeta(site),
		Spec: networkingv1.NetworkPolicySpec{
			PodSelector: metav1.LabelSelector{MatchLabels: labels(site)},
			Ingress:     []networkingv1.NetworkPolicyIngressRule{{Ports: []networkingv1.NetworkPolicyPort{{Port: &port}}}},
		},
	}
}
