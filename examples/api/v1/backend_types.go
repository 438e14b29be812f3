package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
// +reconcile:generate
// +reconcile:mutable

// Backend is a server that is reached over TLS. All of it may change.
type Backend struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec BackendSpec `json:"spec"`
}

// BackendSpec is the desired state of a Backend.
type BackendSpec struct {
	Host string `json:"host"`

	// +kubebuilder:default=443
	Port int32 `json:"port,omitempty"`

	// CABundle is injected by a certificate manager, unless it is given.
	// +reconcile:preserve
	CABundle []byte `json:"caBundle,omitempty"`

	// Token is sent with each request.
	// +reconcile:sensitive
	Token string `json:"token,omitempty"`
}

// +kubebuilder:object:root=true

// BackendList is a list of Backends.
type BackendList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Backend `json:"items"`
}
