package model

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// Node is a type under one set of rules.
type Node struct {
	Shape *shapes.Shape
	// Fields are a struct's covered fields, in declaration order.
	Fields []*Field
	// Stages has the same fields in the order in which they are merged.
	Stages []Stage
	// Unions are the sets of a struct's fields that exclude each other.
	Unions []Union
	// Elem is an item of a list, array or map, or the target of a pointer.
	Elem *Slot
	// Named has the keys or items that have rules of their own.
	Named []*Entry
	List  List
	// Overlay is set for a list in the tree of an overlay.
	Overlay ListOverlay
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
	// Normalize is a user's func(T) T, by whose results values are compared.
	Normalize *Func
	// Frozen says that a leaf, or the membership of a list, map or pointer, may not change.
	Frozen bool
	// Says is the wording of the errors about that, and of those from within that have no rule of their own.
	Says Wording
	// Hidden and Revealed say what the slots further out, and its own, have decided about showing the value.
	Hidden, Revealed bool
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
	// Classes has the classes that onChange markers give below the node.
	Classes []string

	asWritten *Node
}

// Summary says which kinds of rule occur in a subtree.
type Summary struct {
	Keeps       bool // preserve, ignore or initial
	Sensitive   bool
	Hidden      bool
	Checks      bool // anything that ValidateUpdate may refuse
	Mutable     bool // anything that it may allow
	Waived      bool
	Transitions bool
	Denies      bool
	Volatile    bool
}

// Field is a serialised field of a struct.
type Field struct {
	*shapes.Member
	Pos  token.Position
	Slot *Slot
	// Apart marks the status of the selected object, which is validated with the rest, and has its own functions otherwise.
	Apart bool
	// OwnMetadata marks the metadata of the selected object.
	OwnMetadata bool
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
	// ManagedKeys are those by which managedFields tell the items apart, where a listKey stands in their place.
	ManagedKeys []Key
	Ordered     bool
	// OrderFree lets ValidateUpdate accept a new order, as a CRD's validation rules do for maps and sets.
	OrderFree bool
	// Anonymous marks composite items that pair by position. One counts as added or removed only if the length changes.
	Anonymous bool
	// Placed says that the user takes an item's position for its identity, so that rules which keep values reach into it.
	Placed bool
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

// Normalized reports whether a function of the user's decides which keys are the same.
func (k Key) Normalized() bool { return k.Field().Slot.Base().Node.Target().Normalize != nil }

// Pairing is a way to pair items.
type Pairing int

// The pairings.
const (
	ByPosition Pairing = iota
	ByKey
	ByValue
)

// Slots returns the node's own slots: its fields', or its Elem and then those of its named entries.
func (n *Node) Slots() (slots []*Slot) {
	if n.Elem != nil {
		slots = append(slots, n.Elem)
	}
	for _, e := range n.Named {
		slots = append(slots, e.Slot)
	}
	for _, f := range n.Fields {
		slots = append(slots, f.Slot)
	}
	return slots
}

// Target returns the node behind any pointers.
func (n *Node) Target() *Node {
	for n.Shape.Kind == shapes.Pointer {
		n = n.Elem.Node
	}
	return n
}

// Stage is the fields of a struct that are merged at one time.
type Stage struct {
	Fields []*Field
	// Rounds is how often. One derived default may read another, and each field changes at most once.
	Rounds int
}

// SpecFields returns the fields of a struct but for the selected object's status.
func (n *Node) SpecFields() []*Field {
	return slices.DeleteFunc(slices.Clone(n.Fields), func(f *Field) bool { return f.Apart })
}

// AsWritten returns the node without its Normalize.
func (n *Node) AsWritten() *Node {
	if n.Normalize == nil {
		return n
	}
	if n.asWritten == nil {
		plain := *n
		plain.Normalize = nil
		n.asWritten = &plain
	}
	return n.asWritten
}
