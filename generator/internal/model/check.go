package model

import (
	"cmp"
	"regexp"
	"slices"
)

// Validation is all that is checked at one case of a slot. Go, CEL and explain print it, and decide nothing more.
type Validation struct {
	// Checks are in the order of their events.
	Checks []Check
	// Entry refuses that a named key or item comes or goes. The list or map that holds it asks.
	Entry *Check
	// NeedsOld and NeedsNew guard all but the checks of Sets and Clears: that value must be set, or have a default.
	NeedsOld, NeedsNew bool
	// Within says that the fields, the items or the target are checked in their turn.
	Within bool
	// Rewords says that the errors from within get the node's message here, unless they are Final.
	Rewords bool
	// Concealed says that an error must not show the value. Revealed says that it stands below a sensitive=false.
	Concealed, Revealed bool
}

// Check is one way in which an update is refused.
type Check struct {
	Refuses Event
	// Usual is the detail where the user gives none.
	Usual string
	// Wording is the marker's own, or else the one that the slot inherits.
	Wording
	// Final is set unless a slot further out Rewords the error.
	Final bool
}

// Event is something that an update does to a value.
type Event int

// The events.
const (
	// Updates is any update, whatever the value.
	Updates Event = iota
	// Sets and Clears go by the values as they are written.
	Sets
	Clears
	// These go by the values with their defaults in place, and all but Differs look behind pointers.
	Shrinks
	AddsItem
	RemovesItem
	Differs
	// These are found while the targets or items are paired.
	ComesOrGoes
	ChangesMembers
	Reorders
)

// The usual details.
const (
	IsImmutable    = "field is immutable"
	IsSetOnce      = "cannot be changed once set"
	CannotBeSet    = "cannot be set after creation"
	CannotClear    = "cannot be removed once set"
	MayOnlyGrow    = "may only grow"
	CannotAdd      = "items cannot be added"
	CannotRemove   = "items cannot be removed"
	HasFixedItems  = "items cannot be added or removed"
	CannotComeOrGo = IsImmutable + ": it cannot be set or removed"
	MembersChanged = IsImmutable + ": " + HasFixedItems
	Reordered      = IsImmutable + ": items cannot be reordered"
)

// Detail is the text of the check's error.
func (c Check) Detail() string { return cmp.Or(c.Text, c.Usual) }

// Of returns the check that refuses an event, or nil.
func (v Validation) Of(event Event) *Check {
	if i := slices.IndexFunc(v.Checks, func(c Check) bool { return c.Refuses == event }); i >= 0 {
		return &v.Checks[i]
	}
	return nil
}

// Refuses reports whether there is a check for one of the events.
func (v Validation) Refuses(events ...Event) bool {
	return slices.ContainsFunc(v.Checks, func(c Check) bool { return slices.Contains(events, c.Refuses) })
}

// ReadsContent reports whether more is checked than that a value is set or cleared.
func (v Validation) ReadsContent() bool {
	return v.Within || v.Refuses(Shrinks, AddsItem, RemovesItem, Differs)
}

// Wording is what a marker says about its errors.
type Wording struct {
	// Text is the detail, or "" for the usual one. With Fills, it has placeholders for the values.
	Text  string
	Fills bool
	// Invalid makes it a field.Invalid, which has the new value.
	Invalid bool
}

// Placeholder matches those in a Text.
var Placeholder = regexp.MustCompile(`\{(?:old|new)\}`)

// NeedsValues reports whether an error shows a value.
func (w Wording) NeedsValues() bool { return w.Fills || w.Invalid }
