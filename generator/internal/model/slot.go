package model

import (
	"github.com/reconcilegen/reconcile-gen/generator/internal/constants"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// Slot holds a value: the root, a field, an item or the target of a pointer.
//
// Where a condition decides the rules, only Cond, Then and Else are set.
type Slot struct {
	Cond       *Cond
	Then, Else *Slot

	Rules
	Validation Validation
	Node       *Node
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
	return s.Preserve && (s.Default != nil || s.Node.Shape.Kind != shapes.Struct && !s.Node.Keep)
}

// Bare reports whether the slot adds nothing to how its node compares and merges.
func (s *Slot) Bare() bool {
	s = s.ForMerging()
	return s.Cond == nil && !s.Ignore && !s.Initial && !s.KeepsWhole() && s.Default == nil && s.Custom.Equal == "" && s.After == "" &&
		s.Node.Normalize == nil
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
	// Shared says that what is preserved here is so by the shared marker. Ensure then removes the values that desired gives up.
	Shared bool
	// Sensitive is set where the marker stands, and holds for everything below. Nothing that is stored may depend on the value.
	Sensitive bool
	// Hidden keeps the value, and all below it, out of messages. It is set where a marker or a default says so, and
	// holds down to a slot that is Shown. Neither decides anything but what is shown.
	Hidden, Shown bool
	Default       *Default
	// Custom names the functions of a built-in rule that compare and merge the field.
	Custom Custom
	// After names a built-in func(merged, desired *T) that runs once the field's struct is merged.
	After string
	// SentCounts marks a struct that is left out when zero, so that the server does not fill in its fields' defaults
	// either. One that is sent differs from one that is not, whatever their fields hold.
	SentCounts bool
	// KeyedOnServer marks a list whose items managedFields tell apart.
	KeyedOnServer bool
	// Atomic marks a map or struct that managedFields list as a whole, as they do raw JSON in a built-in kind.
	Atomic bool
	// Transition marks the time of a condition. It is ignored, but moves with the status beside it.
	Transition bool
	Update     Update
	// ServerRule is what would hold without the user's markers.
	ServerRule ServerRule
	// Waived says that a marker refuses setting or clearing the value, but cannot apply: with a default there always is one.
	Waived bool
	// Volatile marks a value that is merged like any other, but is ignored in the root's Compared tree.
	Volatile bool
	// Class is set where an onChange stands, and holds down to the next.
	Class string
	// HashAs names a built-in function that gives the one spelling of a value which a built-in rule compares. It takes a
	// pointer to the struct that holds the field, or to the item.
	HashAs string
	// Override is set in the tree of an overlay only.
	Override Override
	// Delegated says that a policy leaves the slot, and all below it, to a webhook.
	Delegated bool
}

// Custom has built-in functions of (live, desired *T, keep bool), where T holds the field. For a map they take a
// function from a key to its rule in place of keep, and View is a func(*T) that gives the map as the server has it.
type Custom struct{ Equal, Merge, View string }

// Default is the value that unset stands for. Either Func or Value is set.
type Default struct {
	Value *constants.Value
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
	StandsFor shapes.Emptiness
	// Recurs marks a default that applies again within its own value. Where both sides are unset, there is no more to check.
	Recurs bool
	// Schema marks a default from a CRD's schema.
	Schema bool
	// ForAbsent marks the default of one key of a map, which a missing key stands for too.
	ForAbsent bool
}

// Checks reports whether ValidateUpdate may refuse anything at or below the slot.
func (s *Slot) Checks() bool {
	if s.Cond != nil {
		return s.Then.Checks() || s.Else.Checks()
	}
	return s.Node.Below.Checks || s.Update.Limits()
}
