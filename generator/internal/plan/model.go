// Package plan resolves every marker, upstream tag and built-in rule into one tree of per-field rules.
// The emitters and explain read only that tree, which is what keeps the functions in agreement.
//
// The tree shares its nodes: a type that is reached twice under the same rules is one Node, and a
// recursive type is a cycle.
package plan

import (
	"go/build/constraint"
	"go/token"
	"go/types"

	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
)

// Package is the plan of one Go package. It has no Roots if the package selects no type.
type Package struct {
	Source *load.Package
	Roots  []*Root
	// Ensurer is nil if no alias asks for one.
	Ensurer *Ensurer
	// Builds are the build constraints under which all that the plan names is declared.
	Builds []constraint.Expr
}

// Root is a selected type.
type Root struct {
	Decl   *types.TypeName
	Pos    token.Position
	Alias  bool // gets functions, not methods, and starts out mutable
	Ensure bool
	// Builtin marks a kind of Kubernetes itself.
	Builtin bool
	// Status says that the status is covered, and Functions names what is generated.
	Status    bool
	Functions []string
	Slot      *Slot

	Lifecycle Lifecycle
	// Policy is nil without that marker.
	Policy *Policy
}

// Slot holds a value: the root, a field, an item or the target of a pointer.
//
// Where a condition decides the rules, only Cond, Then and Else are set.
type Slot struct {
	Cond       *Cond
	Then, Else *Slot

	Rules
	Node *Node
	// Args has one condition for each of Node.Params.
	Args []Cond
	// Origins lists the markers that decide something at this very slot. Rules that it does not account
	// for are inherited.
	Origins []Origin
}

// Base returns the slot as it is when no condition holds.
func (s *Slot) Base() *Slot {
	for s.Cond != nil {
		s = s.Else
	}
	return s
}

// Cases returns the slot as it is under each combination of its conditions.
func (s *Slot) Cases() []*Slot {
	if s.Cond == nil {
		return []*Slot{s}
	}
	return append(s.Then.Cases(), s.Else.Cases()...)
}

// ForMerging skips the conditions of update markers, which make no difference to comparing and merging.
func (s *Slot) ForMerging() *Slot {
	for s.Cond != nil && s.Cond.Kind == UpdateCond {
		s = s.Else
	}
	return s
}

// ForUpdating skips all other conditions.
func (s *Slot) ForUpdating() *Slot {
	for s.Cond != nil && s.Cond.Kind != UpdateCond {
		s = s.Else
	}
	return s
}

// KeepsWhole reports whether preserve is decided at the slot itself, not for each field, key or item.
func (s *Slot) KeepsWhole() bool {
	return s.Preserve && (s.Default != nil || s.Node.Shape.Kind != Struct && !s.Node.Keep)
}

// Bare reports whether the slot adds nothing to how its node compares and merges.
func (s *Slot) Bare() bool {
	s = s.ForMerging()
	return s.Cond == nil && !s.Ignore && !s.Initial && !s.KeepsWhole() && s.Default == nil && s.Custom.Equal == "" && s.After == ""
}

// Rules are the effective rules of a slot, inherited ones included.
type Rules struct {
	Ignore bool
	// PartOf is set on a field that is ignored only because the Custom functions of another see to it. It is that one's JSON name.
	PartOf string
	// Initial lets a value be merged only while live's is unset. AlwaysThere is set beside it on an item, which never is.
	Initial, AlwaysThere bool
	// Presence is set on an Entry only.
	Presence Presence
	// Preserve keeps the live value while desired is unset. Other keys and items are kept by Node.Keep.
	Preserve bool
	// Sensitive is set where the marker stands, and holds for everything below.
	Sensitive bool
	Default   *Default
	// Custom names the functions of a built-in rule that compare and merge the field.
	Custom Custom
	// After names a built-in func(merged, desired *T) that runs once the field's struct is merged.
	After string
	// SentCounts marks a struct that is left out when zero, so that the server does not fill in its fields' defaults
	// either. One that is sent differs from one that is not, whatever their fields hold.
	SentCounts bool
	// Atomic marks a map or struct that managedFields list as a whole.
	Atomic bool
	// Transition marks the time of a condition. It is ignored, but moves with the status beside it.
	Transition bool
	Update     Update
	// Waived says that a marker refuses setting or clearing the value, but cannot apply: with a default there always is one.
	Waived bool
	// Delegated says that a policy leaves the slot, and all below it, to a webhook.
	Delegated bool
}

// Custom has built-in functions of (live, desired *T, keep bool), where T holds the field. For a map they take a
// function from a key to its rule in place of keep, and View is a func(*T) that gives the map as the server has it.
type Custom struct{ Equal, Merge, View string }

// Update says which changes ValidateUpdate refuses at a slot.
type Update struct {
	// Frozen refuses a change of a leaf, and a change of membership in a list, map or pointer.
	Frozen bool
	// Set and Unset decide the steps from unset to set and back, ahead of everything else.
	Set, Unset Transition
	// Absent is what they take as unset. A CRD's validation rules go by whether the field is sent.
	Absent   Emptiness
	GrowOnly bool
	NoAdd    bool
	NoRemove bool
	// Refuse is the message of a built-in rule that refuses the update whatever the field holds.
	Refuse string
	// Entry is set where a marker names one key or item, and so decides whether it may come and go.
	Entry EntryUpdate
	// Says has the user's messages. Claims says that no message further out may reword the slot's errors.
	Says   Messages
	Claims bool
}

// Messages has the detail for each sort of error, or "" for the usual one. Change holds for all that inherits Frozen.
type Messages struct{ Change, Unset, Shrink, Add, Remove string }

// EntryUpdate says which steps between absent and present are refused for an Entry.
type EntryUpdate struct{ Own, NoAdd, NoRemove bool }

// Limits reports whether the rule refuses anything that Frozen does not account for.
func (u Update) Limits() bool {
	return u.Set == Refused || u.Unset == Refused || u.GrowOnly || u.NoAdd || u.NoRemove || u.Refuse != "" ||
		u.Entry.NoAdd || u.Entry.NoRemove
}

// Transition is a verdict on setting or clearing a value.
type Transition int

// The verdicts.
const (
	AsAnyChange Transition = iota
	Allowed
	Refused
)

// Default is the value that unset stands for. Either Func or Value is set.
type Default struct {
	Value *Value
	// Func is a func(merged *T) FieldType, where T holds the field.
	Func *Func
	// ReadsDesired marks a built-in func(merged, desired *T) FieldType. The server could not work this
	// default out from the merged object.
	ReadsDesired bool
	// WrittenOut says that MergeInto merges the default into live, where it would otherwise write unset: the server
	// could not work it out, or parts of live's value are kept.
	WrittenOut bool
	// OwnSide marks the derived default of a list key. Items pair before they are merged, so each reads itself.
	OwnSide bool
	// StandsFor says which values get the default.
	StandsFor Emptiness
	// Recurs marks a default that applies again within its own value. Where both sides are unset, there is no more to check.
	Recurs bool
	// Schema marks a default from a CRD's schema.
	Schema bool
	// ForAbsent marks the default of one key of a map, which a missing key stands for too.
	ForAbsent bool
}

// Value is a constant that has been checked against its type.
type Value struct {
	Shape *Shape
	// Text is a leaf: a string's content, or else the JSON form.
	Text string
	// Quoted tells the two forms of an IntOrString apart.
	Quoted bool
	// Items are a list's items, a map's values, a struct's fields or a pointer's target.
	Items []*Value
	// Keys has the map key or the Go field name of each item.
	Keys []string
	// JSON is the whole value.
	JSON string
}

// Func is a function that a marker names.
type Func struct {
	Name string
	Pkg  *types.Package // nil in a built-in rule
	Pos  token.Position // of the marker
	// Subject is the type that its parameters point to. It is nil in a built-in rule.
	Subject types.Type
	// Root is set for a condition that takes the selected objects first.
	Root types.Type
	Doc  string
}

// Cond is a condition of a marker.
type Cond struct {
	Func Func
	Kind CondKind
	On   CondSubject
	// Param indexes the Params of the enclosing node when On is OnParam.
	Param int
}

// CondKind gives a condition's signature, and so the functions that consult it.
type CondKind int

// The kinds of condition.
const (
	DesiredCond CondKind = iota // func(desired *T) bool
	MergedCond                  // func(merged, desired *T) bool, in built-in rules
	UpdateCond                  // func(oldObj, newObj *T) bool
)

// CondSubject says what a condition is asked about.
type CondSubject int

// The subjects.
const (
	OnHolder CondSubject = iota // the struct that holds the slot
	OnValue                     // the slot's own value, behind any pointers
	OnParam                     // nothing: it was asked further out, and the answer is handed down
)

// Param is the answer to a condition that was asked further out and matters at or below a node.
type Param struct {
	Func Func
	Kind CondKind
}

// Node is a type under one set of rules.
type Node struct {
	Shape *Shape
	// Fields are a struct's covered fields, in declaration order.
	Fields []*Field
	// Stages has the same fields in the order in which they are merged.
	Stages []Stage
	// Elem is an item of a list, array or map, or the target of a pointer.
	Elem *Slot
	// Named has the keys or items that have rules of their own.
	Named []*Entry
	List  List
	// Keep says that live keys or items which desired lacks stay, in a map or a list that pairs by key or value.
	Keep bool
	// KeepOnly names a built-in func(*Item) bool that narrows Keep.
	KeepOnly string
	// NullIsAbsent marks a map from which the server drops an entry whose value is null.
	NullIsAbsent bool
	// ServerKeys are keys of a map that the server controls. They are neither compared nor merged.
	ServerKeys []string
	// Compare names a built-in func(a, b T) bool that replaces the comparison of a leaf. On a map
	// it is a faster way to the same answer.
	Compare string
	// Frozen says that a leaf, or the membership of a list, map or pointer, may not change.
	Frozen bool
	// Preserved marks a struct whose fields inherit preserve.
	Preserved bool
	// Partial marks a struct with serialised fields that are not covered, such as the root's status.
	Partial bool
	Params  []Param
	// Root is the selected type, if a condition at or below the node takes it.
	Root types.Type
	// Variant is a word that tells this node from others of its type, for the names of helpers.
	Variant string
	// Below sums up the rules at and below the node.
	Below Summary
}

// Summary says which kinds of rule occur in a subtree.
type Summary struct {
	Keeps       bool // preserve, ignore or initial
	Sensitive   bool
	Checks      bool // anything that ValidateUpdate may refuse
	Mutable     bool // anything that it may allow
	Waived      bool
	Transitions bool
}

// Field is a serialised field of a struct.
type Field struct {
	*Member
	Pos  token.Position
	Slot *Slot
	// Apart marks the status of the selected object, which is validated with the rest, and has its own functions otherwise.
	Apart bool
	// NilIsZero marks an embedded pointer whose nil means the same as its zero value.
	NilIsZero bool
	// Witness is set for any other embedded pointer. It leads to a field that is sent whenever the pointer is not nil.
	Witness []*Field
	// ErrorName is the JSON name by which errors and diffs speak of the field as a whole. An inline struct has none
	// of its own. It borrows its Witness's, or its first field's where the struct that holds it has no path either.
	ErrorName string
}

// List says how the items of two lists pair.
type List struct {
	Pairing Pairing
	Keys    []Key
	Ordered bool
	// OrderFree lets ValidateUpdate accept a new order, as a CRD's validation rules do for maps and sets.
	OrderFree bool
	// Anonymous marks composite items that pair by position. One counts as added or removed only if the length changes.
	Anonymous bool
	// SecretKeys says that what pairs the items is sensitive, so that no path may show it.
	SecretKeys bool
}

// Key is one of the fields by which items pair.
type Key struct {
	// Name is its JSON path within an item.
	Name string
	// Way has the structs that lead from the item to it, and then the field itself.
	Way []*Field
}

// Field is the key itself.
func (k Key) Field() *Field { return k.Way[len(k.Way)-1] }

// Pairing is a way to pair items.
type Pairing int

// The pairings.
const (
	ByPosition Pairing = iota
	ByKey
	ByValue
)
