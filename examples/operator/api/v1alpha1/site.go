package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Site is a static web site.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +reconcile:generate
// +reconcile:policy
type Site struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   SiteSpec   `json:"spec"`
	Status SiteStatus `json:"status,omitzero,omitempty"`
}

// SiteSpec says what to serve, and to whom. A field without a marker is immutable after creation.
type SiteSpec struct {
	// Domain is the name that the site is known by.
	Domain string `json:"domain"`

	// Port is where the web server listens.
	// +kubebuilder:default=8080
	Port int32 `json:"port,omitempty"`

	// Image is the web server.
	// +reconcile:mutable
	Image string `json:"image"`

	// Replicas is the number of servers. Leave it out to let an autoscaler decide.
	// +reconcile:mutable
	Replicas *int32 `json:"replicas,omitempty"`

	// Pages are the site's files, by name.
	// +reconcile:mutable
	Pages map[string]string `json:"pages,omitempty"`

	// Isolated closes all ports but the web server's.
	// +reconcile:mutable
	Isolated bool `json:"isolated,omitempty"`

	// Service overrides the spec of the site's Service, except for its selector.
	// +reconcile:mutable
	Service *corev1.ServiceSpec `json:"service,omitempty"`
}

// SiteStatus is what the operator last saw.
type SiteStatus struct {
	// Address is where the site is served within the cluster.
	Address string `json:"address,omitempty"`

	// Conditions has Ready, which says that a server is up.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// SiteList is a list of sites.
//
// +kubebuilder:object:root=true
type SiteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Site `json:"items"`
}
