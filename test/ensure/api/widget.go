// Package api has a custom resource with the shapes that make patching hard.
//
// +kubebuilder:object:generate=true
// +groupName=ensure.example.test
// +versionName=v1
package api

//go:generate ../../../bin/controller-gen object crd paths=. output:crd:dir=../testdata

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "ensure.example.test", Version: "v1"}

// AddToScheme registers the types.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Widget{}, &WidgetList{}, &Gadget{}, &GadgetList{}, &Counter{}, &CounterList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   WidgetSpec   `json:"spec,omitempty"`
	Status WidgetStatus `json:"status,omitempty"`
}

type WidgetSpec struct {
	// +kubebuilder:default=3
	Size int32 `json:"size,omitempty"`
	// +kubebuilder:default={mode: Fast}
	Tuning *Tuning `json:"tuning,omitempty"`
	// +listType=map
	// +listMapKey=port
	// +listMapKey=protocol
	Ports []Port `json:"ports,omitempty"`
	Rules []Rule `json:"rules,omitempty"`
	// +reconcile:preserve
	// +reconcile:listKey=name
	Members []Member `json:"members,omitempty"`
	// +reconcile:preserve
	// +listType=set
	Tags []string `json:"tags,omitempty"`
	// +reconcile:preserve
	// +reconcile:sensitive
	// +listType=set
	Tokens []string `json:"tokens,omitempty"`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf"
	// +kubebuilder:validation:MaxLength=64
	Zone string `json:"zone,omitempty"`
	// Shape has a rule that the CRD does not enforce.
	//
	// +k8s:update=NoModify
	Shape string `json:"shape,omitempty"`
	// +reconcile:sensitive
	// +kubebuilder:validation:Pattern=`^[a-z]+$`
	Password string                `json:"password,omitempty"`
	Limits   Limits                `json:"limits,omitempty"`
	Config   *apiextensionsv1.JSON `json:"config,omitempty"`
}

type Tuning struct {
	// +kubebuilder:default=Safe
	Mode string `json:"mode,omitempty"`
	// +kubebuilder:default=2
	Retries *int32 `json:"retries,omitempty"`
}

type Port struct {
	Port int32 `json:"port"`
	// +kubebuilder:default=TCP
	Protocol string `json:"protocol,omitempty"`
	Note     string `json:"note,omitempty"`
	Limits   Limits `json:"limits,omitempty"`
	Burst    Limits `json:"burst,omitzero,omitempty"`
}

type Rule struct {
	Host   string `json:"host,omitempty"`
	Weight int32  `json:"weight,omitempty"`
}

type Member struct {
	Name   string            `json:"name"`
	Labels map[string]string `json:"labels,omitempty"`
}

type Limits struct {
	CPU int32 `json:"cpu,omitempty"`
}

type WidgetStatus struct {
	Phase string `json:"phase,omitempty"`
	// +reconcile:setOnce
	ID string `json:"id,omitempty"`
	// +reconcile:sensitive
	// +kubebuilder:validation:Pattern=`^[a-z]+$`
	Token string `json:"token,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Recent is missing from the CRD that the tests install.
	Recent string `json:"recent,omitempty"`
}

// +kubebuilder:object:root=true
type WidgetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Widget `json:"items"`
}

// +kubebuilder:object:root=true
type Gadget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
}

// +kubebuilder:object:root=true
type GadgetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Gadget `json:"items"`
}
