package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +reconcile:generate
// +reconcile:policy
// +reconcile:status
// +reconcile:immutable("metadata.annotations[infra.example.com/submitter]", message: "the submitter is billed, and cannot change")

// Workload is work that waits in a queue until there is quota for it.
type Workload struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   WorkloadSpec   `json:"spec"`
	Status WorkloadStatus `json:"status,omitzero"`
}

// WorkloadSpec is what a Workload asks for.
type WorkloadSpec struct {
	// +reconcile:mutable(when: "isWaiting", message: "an admitted workload cannot move to another queue")
	Queue string `json:"queue"`

	// +reconcile:mutable
	Priority int32 `json:"priority,omitempty"`

	// +reconcile:listKey=name
	// +kubebuilder:validation:MaxItems=100
	PodSets []PodSet `json:"podSets"`
}

// PodSet is a group of like pods.
type PodSet struct {
	Name  string `json:"name"`
	Image string `json:"image"`

	// +reconcile:growOnly
	// +reconcile:mutable(when: "isReclaimable", message: "may fall only for the pod set that status.reclaimable names")
	Count int32 `json:"count"`
}

// isWaiting reports whether the workload has not been admitted.
func isWaiting(oldRoot, _ *Workload, _, _ *WorkloadSpec) bool { return oldRoot.Status.Admission == nil }

// isReclaimable reports whether status.reclaimable names this pod set.
func isReclaimable(oldRoot, _ *Workload, oldSet, _ *PodSet) bool {
	return oldRoot.Status.Reclaimable == oldSet.Name
}

// WorkloadStatus is what the queue has done about a Workload.
type WorkloadStatus struct {
	// +reconcile:setOnce(message: "an admission is final")
	Admission *Admission `json:"admission,omitempty"`

	// +reconcile:growOnly
	Attempts int32 `json:"attempts,omitempty"`

	// Reclaimable names the pod set that may give back some of its pods.
	Reclaimable string `json:"reclaimable,omitempty"`

	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// Admission says where a Workload runs.
type Admission struct {
	Cluster string `json:"cluster"`
	Flavor  string `json:"flavor,omitempty"`
}

// +kubebuilder:object:root=true

// WorkloadList is a list of Workloads.
type WorkloadList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Workload `json:"items"`
}
