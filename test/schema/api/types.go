// Package api has a custom resource with every spelling and placement of the schema tags that reconcile-gen reads.
//
// +groupName=schema.example.test
// +versionName=v1
package api

import (
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Sample is the resource.
//
// +kubebuilder:object:root=true
type Sample struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Defaults   *Defaults   `json:"defaults,omitempty"`
	NoDefaults *NoDefaults `json:"noDefaults,omitempty"`
	Unsent     *Unsent     `json:"unsent,omitempty"`
	Lists      *Lists      `json:"lists,omitempty"`
	Rules      *Rules      `json:"rules,omitempty"`
	Lacking    *Lacking    `json:"lacking,omitempty"`
}

// Selected has the generated functions.
//
// +reconcile:generate
type Selected = Sample

// Defaults has tags that the server applies.
type Defaults struct {
	// +kubebuilder:default=a
	Bare string `json:"bare,omitempty"`
	// +kubebuilder:default="a, b"
	Quoted string `json:"quoted,omitempty"`
	// +kubebuilder:default=`a"b`
	Raw string `json:"raw,omitempty"`
	// +kubebuilder:default=two words
	Spaced string `json:"spaced,omitempty"`
	// +kubebuilder:default='a'
	SingleQuoted string `json:"singleQuoted,omitempty"`
	// +kubebuilder:default=https://example.test/a#b
	URL string `json:"url,omitempty"`
	// +kubebuilder:default=ref(Constant)
	LooksLikeRef string `json:"looksLikeRef,omitempty"`
	// +kubebuilder:default:=3
	Colon int32 `json:"colon,omitempty"`
	//+kubebuilder:default=-4
	Tight int64 `json:"tight,omitempty"`
	// +kubebuilder:default= 5
	Padded int32 `json:"padded,omitempty"`
	// +kubebuilder:default=true
	Flag *bool `json:"flag,omitempty"`
	// +kubebuilder:default=0
	Zero *int32 `json:"zero,omitempty"`
	// +kubebuilder:default=""
	Empty *string `json:"empty,omitempty"`
	// +kubebuilder:default=7
	OmitZero int32 `json:"omitZero,omitzero"`
	// +default="a"
	JSON string `json:"json,omitempty"`
	// +default={"name": "a", "sizes": [1, 2]}
	JSONObject *Part `json:"jsonObject,omitempty"`
	// +default=["a", "b"]
	JSONList []string `json:"jsonList,omitempty"`
	// +kubebuilder:default={a,b}
	List []string `json:"list,omitempty"`
	// +kubebuilder:default=a;b
	Semicolons []string `json:"semicolons,omitempty"`
	// +kubebuilder:default={{name: a}, {name: b, weight: 2}}
	Parts []Part `json:"parts,omitempty"`
	// +kubebuilder:default={a: b}
	Map map[string]string `json:"map,omitempty"`
	// +kubebuilder:default={}
	Struct *Part `json:"struct,omitempty"`
	// +kubebuilder:default={name: a}
	ZeroStruct Part `json:"zeroStruct,omitzero"`
	// +kubebuilder:default="1Gi"
	Quantity *resource.Quantity `json:"quantity,omitzero"`
	// +kubebuilder:default="25%"
	IntOrString *intstr.IntOrString `json:"intOrString,omitempty"`
	// +kubebuilder:default="30s"
	Duration *metav1.Duration `json:"duration,omitempty"`
	// +default="plain"
	// +kubebuilder:default=kubebuilder
	KubebuilderLast string `json:"kubebuilderLast,omitempty"`
	// +kubebuilder:default=kubebuilder
	// +default="plain"
	KubebuilderFirst string `json:"kubebuilderFirst,omitempty"`
	// +kubebuilder:default=first
	// +kubebuilder:default=last
	Twice string `json:"twice,omitempty"`
	// +default="plain"
	// +default=ref(Constant)
	BesideRef string `json:"besideRef,omitempty"`

	// +kubebuilder:default=apart

	// Apart has its tag one blank line further up.
	Apart string `json:"apart,omitempty"`

	// +kubebuilder:default=apart

	ApartWithoutDoc string `json:"apartWithoutDoc,omitempty"`

	// +kubebuilder:default=apart

	// +kubebuilder:default=doc
	ApartAndDoc string `json:"apartAndDoc,omitempty"`
	// +kubebuilder:default=field
	OverType Typed `json:"overType,omitempty"`
	// +kubebuilder:default={a}
	// +optional
	SentAsNull []string `json:"sentAsNull"`

	Port *corev1.ContainerPort `json:"port,omitempty"`
}

// Constant is what ref names.
const Constant = "constant"

// Part has defaults of its own.
type Part struct {
	Name string `json:"name,omitempty"`
	// +kubebuilder:default=1
	Weight int32   `json:"weight,omitempty"`
	Sizes  []int32 `json:"sizes,omitempty"`
}

// Typed has a default where controller-gen takes none.
//
// +kubebuilder:default=constant
type Typed string

// PlainTyped has the other spelling.
//
// +default="constant"
type PlainTyped string

// NoDefaults has tags that look like a default of "constant", and are none.
type NoDefaults struct {
	// +default=ref(Constant)
	Ref        string      `json:"ref,omitempty"`
	Typed      Typed       `json:"typed,omitempty"`
	PlainTyped *PlainTyped `json:"plainTyped,omitempty"`
	/* +kubebuilder:default=constant */
	InBlock  string `json:"inBlock,omitempty"`
	Trailing string `json:"trailing,omitempty"` // +kubebuilder:default=constant
	Next     string `json:"next,omitempty"`

	// +kubebuilder:default=constant

	// Only the nearest block counts.

	// TooFar has none.
	TooFar string `json:"tooFar,omitempty"`
	// +k8s:alpha(since: "1.36")=+default="constant"
	Wrapped string `json:"wrapped,omitempty"`
	// +kubebuilder:default = constant
	SpacedName string `json:"spacedName,omitempty"`
	// +default=null
	Null string `json:"null,omitempty"`
	// +kubebuilder:default=constant
	// +optional
	AlwaysSent string `json:"alwaysSent"`
	// +kubebuilder:default=constant
	// +nullable
	// +optional
	Nullable *string `json:"nullable"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Schemaless Inner `json:"schemaless,omitzero"`
}

// Inner has a default that holds where it has a schema.
type Inner struct {
	Name string `json:"name,omitempty"`
	// +kubebuilder:default=constant
	Value string `json:"value,omitempty"`
}

// Unsent has values that never reach the server, or that it drops.
type Unsent struct {
	Lists    map[string][]string             `json:"lists,omitempty"`
	Maps     map[string]map[string]string    `json:"maps,omitempty"`
	Pointers map[string]*Part                `json:"pointers,omitempty"`
	Bytes    map[string][]byte               `json:"bytes,omitempty"`
	Raw      map[string]apiextensionsv1.JSON `json:"raw,omitempty"`
	Quantity *resource.Quantity              `json:"quantity,omitzero"`
	Time     *metav1.Time                    `json:"time,omitzero"`
}
