// +groupName=limits.example.test
package v1

import (
	"math/big"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.replicas
// +reconcile:generate(only: "ValidateUpdate")
// +reconcile:policy
// +reconcile:policy("spec.notes[free]")=false
// +reconcile:mutable("spec.keyed[*].free", when: "isDraft")
type Proxy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec   `json:"spec"`
	Status Status `json:"status,omitempty"`
}

// isDraft cannot be translated, and need not be.
func isDraft(oldObj, _ *Proxy) bool { return strings.ToLower(oldObj.Name) == "draft" }

type Spec struct {
	// +reconcile:growOnly
	Replicas *int32 `json:"replicas,omitempty"`

	// +reconcile:listKey=name
	// +reconcile:noRemoveItem
	// +reconcile:immutable("[*]")
	Keyed []Item `json:"keyed,omitempty"`

	Groups []Group `json:"groups,omitempty"`
	Large  *Large  `json:"large,omitempty"`

	// +reconcile:unordered
	Sets []Set `json:"sets,omitempty"`

	// +reconcile:immutable(message: "100% \"frozen\": it's # {a} \\n $x\r\nsecond line\n- é")
	Worded string `json:"x-worded,omitempty"`

	// +reconcile:immutable(messagef: "from {old} to {new}")
	Shown *Shown `json:"shown,omitempty"`

	// +nullable
	// +reconcile:noUnset
	Nullable *string `json:"nullable,omitempty"`

	// +reconcile:policy=false
	// +kubebuilder:validation:Type=integer
	// +kubebuilder:validation:Schemaless
	Big *big.Int `json:"big,omitempty"`

	Notes  map[string]string `json:"notes,omitempty"`
	ByName map[string]Item   `json:"byName,omitempty"`
}

type Item struct {
	Name string `json:"name"`
	Size int32  `json:"size,omitempty"`
	// +reconcile:policy=false
	Free string `json:"free,omitempty"`
}

type Group struct {
	// +reconcile:listKey=name
	Keyed []Item `json:"keyed,omitempty"`
}

type Shown struct {
	Name  string `json:"name,omitempty"`
	Token string `json:"token,omitempty"`
	// +reconcile:sensitive
	Pins   []string          `json:"pins,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`
	// +reconcile:mutable
	// +reconcile:immutable("[*]", messagef: "not {new}")
	Each map[string]string `json:"each,omitempty"`
}

// Large goes into the policy's table.
type Large struct {
	// +reconcile:listKey=name
	// +reconcile:mutable
	// +reconcile:immutable("[*]")
	Keyed     []Item            `json:"keyed,omitempty"`
	Container *corev1.Container `json:"container,omitempty"`
}

type Set struct {
	// +reconcile:unordered
	Tags []string `json:"tags,omitempty"`
}

type Status struct {
	Replicas int32 `json:"replicas,omitempty"`
}
