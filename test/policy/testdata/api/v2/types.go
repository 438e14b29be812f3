// +groupName=limits.example.test
package v2

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "example.test/api/v1"
)

// +kubebuilder:object:root=true
// +kubebuilder:storageversion
type Proxy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec v1.Spec `json:"spec"`
}
