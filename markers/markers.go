// Package markers declares reconcile-gen's vocabulary, once. The parser, the checks, the markers command
// and the reference in the manual all read it.
package markers

// Prefix starts every marker.
const Prefix = "+reconcile:"

// Name is the name of a marker.
type Name string

// The markers.
const (
	Generate     Name = "generate"
	Ensure       Name = "ensure"
	Status       Name = "status"
	Overlay      Name = "overlay"
	Changes      Name = "changes"
	Hash         Name = "hash"
	Children     Name = "children"
	Prune        Name = "prune"
	Preserve     Name = "preserve"
	Shared       Name = "shared"
	Ignore       Name = "ignore"
	Initial      Name = "initial"
	ListKey      Name = "listKey"
	Ordered      Name = "ordered"
	Unordered    Name = "unordered"
	Default      Name = "default"
	Sensitive    Name = "sensitive"
	Normalize    Name = "normalize"
	Volatile     Name = "volatile"
	OnChange     Name = "onChange"
	OneOf        Name = "oneOf"
	Override     Name = "override"
	Mutable      Name = "mutable"
	Immutable    Name = "immutable"
	SetOnce      Name = "setOnce"
	NoUnset      Name = "noUnset"
	GrowOnly     Name = "growOnly"
	NoAddItem    Name = "noAddItem"
	NoRemoveItem Name = "noRemoveItem"
	Policy       Name = "policy"
)

// The values of Override.
const (
	Append  = "append"
	Replace = "replace"
	Deny    = "deny"
)

// The values of an update marker's argument error.
const (
	Forbidden = "Forbidden"
	Invalid   = "Invalid"
)

// Group says what a marker is about.
type Group string

// The groups, in the order of the reference.
const (
	Selecting  Group = "Selecting types"
	Merging    Group = "Comparing and merging"
	Overlaying Group = "Overlaying"
	Changing   Group = "Classifying changes"
	Updating   Group = "Updating"
	Enforcing  Group = "Enforcing"
)

// Value says what may follow a marker's equals sign.
type Value string

// The kinds of value.
const (
	NoValue Value = ""
	Switch  Value = "BOOL"  // optional; true when left out
	Names   Value = "a,b"   // JSON field names
	Literal Value = "VALUE" // read by the type of the field
	Mode    Value = "MODE"  // one of a few words
	Class   Value = "Name"  // an exported Go name
)

// Definition describes one marker.
type Definition struct {
	Name  string
	Group Group
	Value Value
	// Args lists the named arguments that the marker takes. A path may also be given without its name.
	Args []string
	// Help is Markdown.
	Help    string
	Example string
}

// All returns the vocabulary, in the order of the reference.
func All() []Definition {
	path := []string{"path"}
	conditional := []string{"path", "when"}
	updating := []string{"path", "when", "cel", "message", "messagef", "error"}
	return []Definition{
		{
			Name: string(Generate), Group: Selecting, Value: Switch, Args: []string{"only"}, Example: "generate",
			Help: "Emit `EqualSpec`, `MergeInto`, `DiffSpec` and `ValidateUpdate` for a struct or an alias of one. " +
				"On a package: for each of its root object types except lists; `generate=false` opts one out. " +
				"`only: \"ValidateUpdate\"` emits just the listed functions, with commas between them.",
		},
		{
			Name: string(Ensure), Group: Selecting, Example: "ensure",
			Help: "On an alias of a whole object only: `generate`, plus an `Ensure<Name>` method on the package's `Ensurer`.",
		},
		{
			Name: string(Status), Group: Selecting, Example: "status",
			Help: "On a selected whole object: also emit `EqualStatus` and `MergeStatusInto`, and put the status under `ValidateUpdate`, " +
				"mutable except where marked. Beside `ensure` it adds `Ensure<Name>Status`.",
		},
		{
			Name: string(Overlay), Group: Selecting, Example: "overlay",
			Help: "On a selected type: also emit `OverlayOnto`, or `<Name>Overlay` for an alias, which applies a user's override to a base " +
				"as a strategic merge patch would.",
		},
		{
			Name: string(Changes), Group: Selecting, Example: "changes",
			Help: "On a selected type: also emit `Changes`, which says which fields differ and which `onChange` classes they are in.",
		},
		{
			Name: string(Hash), Group: Selecting, Example: "hash",
			Help: "On a selected type: also emit `HashSpec`, and a hash for each `onChange` class. They do not move when a library is upgraded.",
		},
		{
			Name: string(Children), Group: Selecting, Example: "children",
			Help: "On a package with `ensure` aliases: emit `Children`, which ensures an owner's children and prunes those that it no longer wants.",
		},
		{
			Name: string(Prune), Group: Selecting, Value: Switch, Example: "prune=false",
			Help: "Beside `ensure`: whether `Prune` deletes objects of this kind. It does, except for those that hold data: " +
				"PersistentVolumeClaims, PersistentVolumes, namespaces, CRDs, a Secret with an `initial` value, and a StatefulSet whose claims are deleted with it.",
		},
		{
			Name: string(Preserve), Group: Merging, Value: Switch, Args: conditional, Example: `preserve("spec.replicas")=false`,
			Help: "What desired leaves unset keeps its live value: a value, each field of a struct, a map's other keys, " +
				"a keyed list's or set's other items. What desired sets still wins. " +
				"`preserve=false` switches an inherited or built-in one off.",
		},
		{
			Name: string(Shared), Group: Merging, Value: Switch, Args: conditional, Example: "shared",
			Help: "As with server-side apply: what desired sets is enforced, and what others set stays. Ensure removes what it set earlier " +
				"and desired now lacks, unless another has changed it since. Everywhere else it acts as `preserve`.",
		},
		{
			Name: string(Ignore), Group: Merging, Args: conditional, Example: `ignore("spec.template.spec.containers[*].resources")`,
			Help: "Never compared or merged, whatever desired says.",
		},
		{
			Name: string(Initial), Group: Merging, Args: conditional, Example: `initial("data[password]")`,
			Help: "Desired's value is written only while live has none. After that it is never compared, changed or removed.",
		},
		{
			Name: string(Volatile), Group: Merging, Args: path, Example: "volatile",
			Help: "A difference here causes no write, but the value is written along with any other change.",
		},
		{
			Name: string(Normalize), Group: Merging, Args: []string{"path", "func", "cel"}, Example: `normalize(func: "lowerCase")`,
			Help: "Compare by what a `func(T) T` makes of the value, in every function and as a list key. Desired's own spelling is what gets written.",
		},
		{
			Name: string(ListKey), Group: Merging, Value: Names, Args: path, Example: "listKey=port,protocol",
			Help: "Items pair by these JSON fields, which may be nested, and order does not count. Duplicate keys pair in order.",
		},
		{
			Name: string(Ordered), Group: Merging, Args: path, Example: "ordered",
			Help: "Order counts in a keyed list. A list without keys is ordered already. There the marker says that an item is known by its " +
				"position, so that `preserve`, `shared`, `ignore` and `initial` reach into the items.",
		},
		{
			Name: string(Unordered), Group: Merging, Args: path, Example: "unordered",
			Help: "Order does not count. Duplicates still do.",
		},
		{
			Name: string(Default), Group: Merging, Value: Literal, Args: []string{"path", "func", "cel"}, Example: "default=8080",
			Help: "The value that unset stands for. With `func: \"f\"` in place of a value it is derived: " +
				"`f` is a `func(*T) FieldType`, where T holds the field, and reads the merged values.",
		},
		{
			Name: string(Sensitive), Group: Merging, Value: Switch, Args: path, Example: "sensitive",
			Help: "No message shows the value, and Ensure stores no digest of it. " +
				"`sensitive=false` shows a value that would be hidden, such as a container's arguments.",
		},
		{
			Name: string(OneOf), Group: Merging, Value: Names, Args: path, Example: "oneOf=bucket,volume",
			Help: "On a struct: at most one of these JSON fields is set. Setting one clears the others, in an overlay and under `preserve`.",
		},
		{
			Name: string(Override), Group: Overlaying, Value: Mode, Args: path, Example: `override("spec.hostNetwork")=deny`,
			Help: "What an override may do here. `append` puts a list's new items after the base's. `replace` takes a value that is not nil " +
				"in place of the base's whole. `deny` makes a different value an error.",
		},
		{
			Name: string(OnChange), Group: Changing, Value: Class, Args: path, Example: "onChange=Restart",
			Help: "Put changes in a class of your choosing, for `changes` and `hash`. Holds for the subtree until a nearer marker says otherwise.",
		},
		{
			Name: string(Mutable), Group: Updating, Args: updating, Example: `mutable(when: "notProvisioned")`,
			Help: "May change. Holds for the subtree until a nearer marker says otherwise.",
		},
		{
			Name: string(Immutable), Group: Updating, Args: updating, Example: `immutable("spec.groups[*]")`,
			Help: "May not change. Holds for the subtree until a nearer marker says otherwise.",
		},
		{
			Name: string(SetOnce), Group: Updating, Args: updating, Example: "setOnce",
			Help: "May go from unset to set. After that it may not be cleared, and its content is immutable except where marked.",
		},
		{
			Name: string(NoUnset), Group: Updating, Args: updating, Example: "noUnset",
			Help: "Mutable, but may not be cleared.",
		},
		{
			Name: string(GrowOnly), Group: Updating, Args: updating, Example: "growOnly",
			Help: "A number or quantity that may rise but not fall or be cleared.",
		},
		{
			Name: string(NoAddItem), Group: Updating, Args: updating, Example: "noAddItem",
			Help: "A mutable list or map that may not gain an item.",
		},
		{
			Name: string(NoRemoveItem), Group: Updating, Args: updating, Example: "noRemoveItem",
			Help: "A mutable list or map that may not lose an item.",
		},
		{
			Name: string(Policy), Group: Enforcing, Value: Switch, Args: path, Example: "policy",
			Help: "On a selected custom resource: write its update rules into `policyDir`, as a ValidatingAdmissionPolicy. " +
				"`policy=false` on a field or path leaves that to a webhook. " +
				"`cel:` beside a `when:` or `func:` stands for a function that cannot be translated.",
		},
	}
}
