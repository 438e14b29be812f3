package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +reconcile:generate

// Cluster is a network of machines. Only the DNS servers of its subnets may change.
type Cluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   ClusterSpec   `json:"spec"`
	Status ClusterStatus `json:"status,omitzero"`
}

// ClusterSpec is the desired state of a Cluster.
type ClusterSpec struct {
	// Region has no marker, so it is immutable after creation.
	Region string `json:"region"`

	// Subnets may come in any order.
	// +reconcile:listKey=cidr
	Subnets []Subnet `json:"subnets,omitempty"`
}

// Subnet is a range of addresses.
type Subnet struct {
	CIDR string `json:"cidr"`

	// DNSNameservers are asked in this order.
	// +reconcile:mutable
	DNSNameservers []string `json:"dnsNameservers,omitempty"`

	AllocationPools []AllocationPool `json:"allocationPools,omitempty"`
}

// AllocationPool is a part of a subnet that machines get their addresses from.
type AllocationPool struct {
	Start string `json:"start"`
	End   string `json:"end"`
}

// ClusterStatus is the observed state of a Cluster.
type ClusterStatus struct {
	Ready bool `json:"ready,omitempty"`
}

// +kubebuilder:object:root=true

// ClusterList is a list of Clusters.
type ClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Cluster `json:"items"`
}
