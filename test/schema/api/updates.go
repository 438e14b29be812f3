package api

// Lists has frozen lists. Whether the server lets their order change shows how it pairs their items.
//
// +kubebuilder:validation:XValidation:rule="self == oldSelf"
type Lists struct {
	Plain []Item `json:"plain,omitempty"`
	// +listType=atomic
	Atomic []Item `json:"atomic,omitempty"`
	// +listType=set
	Set []string `json:"set,omitempty"`
	// +listType="set"
	QuotedSet []string `json:"quotedSet,omitempty"`
	// +listType:=set
	ColonSet []string `json:"colonSet,omitempty"`
	// +listType=map
	// +listMapKey=name
	Map []Item `json:"map,omitempty"`
	// +listMapKey=name
	// +listMapKey=value
	// +listType=map
	TwoKeys []Item `json:"twoKeys,omitempty"`
	// +k8s:listType=map
	// +k8s:listMapKey=name
	K8s []Item `json:"k8s,omitempty"`
	// +listType=set
	// +listType=atomic
	Twice []string `json:"twice,omitempty"`
	// +k8s:alpha(since: "1.36")=+k8s:listType=set
	Wrapped []string `json:"wrapped,omitempty"`
	/* +listType=set */
	InBlock []string `json:"inBlock,omitempty"`

	// +listType=set

	// Apart has its tag one blank line further up.
	Apart    []string `json:"apart,omitempty"`
	OnType   Items    `json:"onType,omitempty"`
	Declared Declared `json:"declared,omitempty"`
	Pointer  *Items   `json:"pointer,omitempty"`
}

// Item is an item of a list.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Items has its list type on the type.
//
// +listType=map
// +listMapKey=name
type Items []Item

// Declared has it from Items.
type Declared Items

// Rules has the ways to write self == oldSelf, and some rules that are not quite that.
type Rules struct {
	Free string `json:"free,omitempty"`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf"
	Plain string `json:"plain,omitempty"`
	// +kubebuilder:validation:XValidation:rule="oldSelf==self",message="a, b"
	Mirrored *string `json:"mirrored,omitempty"`
	// +kubebuilder:validation:XValidation:message="rule=\"x\"", rule=`self == oldSelf`
	MessageFirst string `json:"messageFirst,omitempty"`
	// +kubebuilder:validation:XValidation:rule="(self == oldSelf)",reason=FieldValueForbidden
	Parenthesised string `json:"parenthesised,omitempty"`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",optionalOldSelf=false
	NotOptional string `json:"notOptional,omitempty"`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf || true"
	Longer string `json:"longer,omitempty"`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf"
	// +optional
	AlwaysSent string `json:"alwaysSent"`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf"
	// +kubebuilder:default=a
	Defaulted string `json:"defaulted,omitempty"`

	// +kubebuilder:validation:XValidation:rule="self == oldSelf"

	// Apart has its tag one blank line further up.
	Apart string `json:"apart,omitempty"`
	// +k8s:immutable
	K8s    string  `json:"k8s,omitempty"`
	OnType *Frozen `json:"onType,omitempty"`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf"
	Struct *Item `json:"struct,omitempty"`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf"
	List []string `json:"list,omitempty"`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf"
	Map map[string]string `json:"map,omitempty"`
	// +kubebuilder:validation:MaxProperties=4
	Values map[string]Frozen `json:"values,omitempty"`
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=4
	// +kubebuilder:validation:items:XValidation:rule="self == oldSelf"
	Items  []Item  `json:"items,omitempty"`
	Holder *Holder `json:"holder,omitempty"`
}

// Frozen has the rule on the type.
//
// +kubebuilder:validation:XValidation:rule="self == oldSelf"
// +kubebuilder:validation:MaxLength=20
type Frozen string

// Holder gets the rule of its inline struct.
type Holder struct {
	Inline `json:",inline"`

	Beside string `json:"beside,omitempty"`
}

// Inline has the rule.
//
// +kubebuilder:validation:XValidation:rule="self == oldSelf"
type Inline struct {
	Inside string `json:"inside,omitempty"`
}

// Lacking has update tags that controller-gen leaves out.
type Lacking struct {
	// +k8s:update=NoModify
	NoModify string `json:"noModify,omitempty"`
	// +k8s:alpha(since: "1.36")=+k8s:immutable
	Wrapped string    `json:"wrapped,omitempty"`
	OnType  Immutable `json:"onType,omitempty"`
}

// Immutable has the tag on the type.
//
// +k8s:immutable
type Immutable string
