package model

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// Update is what the markers and tags at a slot say about updates. The slot's Validation follows from it.
type Update struct {
	// Frozen refuses a change of a leaf, and a change of membership in a list, map or pointer.
	Frozen bool
	// Set and Unset decide the steps from unset to set and back, ahead of everything else.
	Set, Unset Transition
	// Absent is what they take as unset. A CRD's validation rules go by whether the field is sent.
	Absent   shapes.Emptiness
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

// Messages has the wording for each sort of error. Change holds for all that inherits Frozen.
type Messages struct{ Change, Unset, Shrink, Add, Remove Wording }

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

// UpdateMarkers are the markers that say which updates are allowed.
var UpdateMarkers = marker.Builtin.InGroup(markers.Updating)

// IsUpdateMarker reports whether a marker says which updates are allowed.
func IsUpdateMarker(name markers.Name) bool { return slices.Contains(UpdateMarkers, name) }

// LimitedByMarker reports whether a user's marker at this very slot refuses some update. No server need agree with it.
func (s *Slot) LimitedByMarker() bool {
	return slices.ContainsFunc(s.Origins, func(o Origin) bool {
		return o.Source == FromMarker && IsUpdateMarker(o.Name) && o.Name != markers.Mutable
	})
}

// OrderedInUpdates reports whether a new order of the items is a change to ValidateUpdate.
func (l List) OrderedInUpdates() bool { return l.Ordered && !l.OrderFree }

// All returns the different messages.
func (m Messages) All() (all []string) {
	for _, message := range []string{m.Change.Text, m.Unset.Text, m.Shrink.Text, m.Add.Text, m.Remove.Text} {
		if message != "" && !slices.Contains(all, message) {
			all = append(all, message)
		}
	}
	return all
}

// Invalid reports whether some of the errors are of that type.
func (m Messages) Invalid() bool {
	return m.Change.Invalid || m.Unset.Invalid || m.Shrink.Invalid || m.Add.Invalid || m.Remove.Invalid
}

// HasUsersLimit reports whether a user's growOnly, noUnset, noAddItem or noRemoveItem stands at this very slot.
func (s *Slot) HasUsersLimit() bool {
	return slices.ContainsFunc(s.Origins, func(o Origin) bool {
		return o.Source == FromMarker && slices.Contains([]markers.Name{markers.GrowOnly, markers.NoUnset, markers.NoAddItem, markers.NoRemoveItem}, o.Name)
	})
}

// ServerRule is what the built-in rules and upstream tags say about a change at a slot, whatever the user's markers do.
type ServerRule int

// The server's rules.
const (
	ServerAsParent ServerRule = iota
	ServerAllows
	ServerRefuses
)
