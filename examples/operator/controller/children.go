package controller

import (
	"crypto/rand"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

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

// +reconcile:ensure
type PriorityClass = schedulingv1.PriorityClass

// +reconcile:ensure
// +reconcile:initial("data[password]")
type Secret = corev1.Secret

// ServiceSpec is what a user may override. The selector stays the operator's, or the site could take another's traffic.
//
// +reconcile:generate(only: "Overlay")
// +reconcile:overlay
// +reconcile:override("selector")=deny
type ServiceSpec = corev1.ServiceSpec

// Site is nobody's child. The operator writes its status.
//
// +reconcile:ensure
// +reconcile:status
// +reconcile:prune=false
type Site = v1alpha1.Site

// desiredChildren returns what a site should have. Prune removes what it had before.
func desiredChildren(site *Site) ([]client.Object, error) {
	overridden := service(site)
	if errs := ServiceSpecOverlay(&overridden.Spec, site.Spec.Service); errs != nil {
		return nil, fmt.Errorf("spec.service: %w", errs.ToAggregate())
	}
	children := []client.Object{priorityClass(site), secret(site), configMap(site), deployment(site), overridden}
	if site.Spec.Isolated {
		children = append(children, networkPolicy(site))
	}
	return children, nil
}

// The children say only what the operator cares about. The server's defaults are left out.

func labels(site *Site) map[string]string {
	return map[string]string{"web.example.com/site": site.Name}
}

func childMeta(site *Site) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: site.Namespace, Name: site.Name, Labels: labels(site)}
}

// priorityClass is cluster-scoped, so it can have no reference to the site.
func priorityClass(site *Site) *PriorityClass {
	return &PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: "site." + site.Namespace + "." + site.Name}, Value: 1000}
}

// secret has a new password each time. Only the first is stored.
func secret(site *Site) *Secret {
	return &Secret{ObjectMeta: childMeta(site), StringData: map[string]string{"password": rand.Text()}}
}

func configMap(site *Site) *ConfigMap {
	return &ConfigMap{ObjectMeta: childMeta(site), Data: site.Spec.Pages}
}

func deployment(site *Site) *Deployment {
	own := corev1.LocalObjectReference{Name: site.Name}
	return &Deployment{
		ObjectMeta: childMeta(site),
		Spec: appsv1.DeploymentSpec{
			Replicas: site.Spec.Replicas,
			Selector: &metav1.LabelSelector{MatchLabels: labels(site)},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels(site)},
				Spec: corev1.PodSpec{
					PriorityClassName: priorityClass(site).Name,
					Containers: []corev1.Container{{
						Name:         "web",
						Image:        site.Spec.Image,
						Env:          []corev1.EnvVar{{Name: "DOMAIN", Value: site.Spec.Domain}},
						EnvFrom:      []corev1.EnvFromSource{{Prefix: "ADMIN_", SecretRef: &corev1.SecretEnvSource{LocalObjectReference: own}}},
						Ports:        []corev1.ContainerPort{{Name: "http", ContainerPort: site.Spec.Port}},
						VolumeMounts: []corev1.VolumeMount{{Name: "pages", MountPath: "/srv/www"}},
					}},
					Volumes: []corev1.Volume{{
						Name:         "pages",
						VolumeSource: corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: own}},
					}},
				},
			},
		},
	}
}

func service(site *Site) *Service {
	return &Service{
		ObjectMeta: childMeta(site),
		Spec: corev1.ServiceSpec{
			Selector: labels(site),
			Ports:    []corev1.ServicePort{{Name: "http", Port: site.Spec.Port}},
		},
	}
}

func networkPolicy(site *Site) *NetworkPolicy {
	port := intstr.FromInt32(site.Spec.Port)
	return &NetworkPolicy{
		ObjectMeta: childMeta(site),
		Spec: networkingv1.NetworkPolicySpec{
			PodSelector: metav1.LabelSelector{MatchLabels: labels(site)},
			Ingress:     []networkingv1.NetworkPolicyIngressRule{{Ports: []networkingv1.NetworkPolicyPort{{Port: &port}}}},
		},
	}
}
