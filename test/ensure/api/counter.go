package api

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Counter has a status whose zeros are sent, and a list that several controllers write.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Counter struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status CounterStatus `json:"status,omitempty"`
}

type CounterStatus struct {
	Count int32 `json:"count"`
	// +reconcile:preserve
	// +listType=map
	// +listMapKey=name
	Parents []Parent `json:"parents,omitempty"`
}

type Parent struct {
	Name string `json:"name"`
	Note string `json:"note,omitempty"`
}

// +kubebuilder:object:root=true
type CounterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Counter `json:"items"`
}
