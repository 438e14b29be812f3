// Package large has kinds whose policies would be too long if each field were spelled out.
//
// +groupName=large.example.test
// +versionName=v1
package large

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +reconcile:generate(only: "ValidateUpdate")
// +reconcile:policy
type Fleet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec FleetSpec `json:"spec"`
}

type FleetSpec struct {
	// +kubebuilder:validation:MaxItems=8
	Templates []corev1.PodTemplateSpec `json:"templates,omitempty"`
}

// Batch has exceptions deep within its templates, which stand within two loops, and shows its values.
//
// +reconcile:generate(only: "ValidateUpdate")
// +reconcile:policy
// +reconcile:mutable("spec.groups[*][*].template.spec.nodeSelector", when: "isSuspended")
// +reconcile:mutable("spec.groups[*][*].template.spec.containers[*].resources", when: "isSuspended")
// +reconcile:noUnset("spec.groups[*][*].template.spec.containers[*].image")
type Batch struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BatchSpec `json:"spec"`
}

func isSuspended(oldObj, _ *Batch) bool { return !oldObj.Spec.Running }

type BatchSpec struct {
	// +reconcile:mutable
	Running bool `json:"running,omitempty"`
	// +reconcile:listKey("[*]")=name
	Groups map[string][]Set `json:"groups,omitempty"`
	// +reconcile:setOnce
	Helper *corev1.Container `json:"helper,omitempty"`
}

type Set struct {
	Name string `json:"name"`
	// +reconcile:growOnly
	Count int32 `json:"count,omitempty"`
	// +reconcile:immutable(messagef: "from «{old}» to «{new}»")
	Template corev1.PodTemplateSpec `json:"template"`
}
