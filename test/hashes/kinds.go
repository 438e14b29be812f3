// Package hashes pins the stored format of hashes. It imports nothing of this repository, so that it can be
// generated and tested against other versions of k8s.io/api.
package hashes

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Values has each sort of value.
//
// +reconcile:generate(only: "HashSpec")
// +reconcile:hash
type Values struct {
	// +reconcile:onChange=Restart
	Name string `json:"name,omitempty"`
	// +reconcile:default=80
	Port     int32                `json:"port,omitempty"`
	Enabled  *bool                `json:"enabled,omitempty"`
	Ratio    float32              `json:"ratio,omitempty"`
	Blob     []byte               `json:"blob,omitempty"`
	Size     resource.Quantity    `json:"size,omitzero"`
	Surge    intstr.IntOrString   `json:"surge,omitzero"`
	Since    metav1.Time          `json:"since,omitzero"`
	Timeout  metav1.Duration      `json:"timeout,omitzero"`
	Raw      runtime.RawExtension `json:"raw,omitzero"`
	Labels   map[string]string    `json:"labels,omitempty"`
	Optional *Server              `json:"optional,omitempty"`
	Plain    []*Server            `json:"plain,omitempty"`
	// +reconcile:listKey=host
	Keyed []Server `json:"keyed,omitempty"`
	// +reconcile:unordered
	Zones []string `json:"zones,omitempty"`
	// +reconcile:ignore
	Ignored string `json:"ignored,omitempty"`
	// +reconcile:initial
	Initial string `json:"initial,omitempty"`
	// +reconcile:volatile
	Volatile string `json:"volatile,omitempty"`
}

// Server is an item.
type Server struct {
	Host string `json:"host,omitempty"`
	// +reconcile:onChange=Restart
	Image string `json:"image,omitempty"`
}

// Rewritten has some fields of Values in another order, under other Go names and with other types, and one more.
//
// +reconcile:generate(only: "HashSpec")
// +reconcile:hash
type Rewritten struct {
	Added  struct{ Later []string } `json:"added"`
	Number *uint64                  `json:"port,omitempty"`
	Named  `json:",inline"`
	Share  float64 `json:"ratio,omitempty"`
}

// Named is embedded.
type Named struct {
	Title corev1.ResourceName `json:"name,omitempty"`
}

// +reconcile:generate(only: "HashSpec")
// +reconcile:hash
// +reconcile:onChange("spec.template")=Restart
// +reconcile:onChange("spec.template.spec.containers[*].resources")=Resize
type Deployment = appsv1.Deployment

// +reconcile:generate(only: "HashSpec")
// +reconcile:hash
type PodTemplate = corev1.PodTemplateSpec

// +reconcile:generate(only: "HashSpec")
// +reconcile:hash
type Secret = corev1.Secret
