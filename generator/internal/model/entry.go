package model

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/constants"
)

// Entry is a key of a map, or an item of a keyed list, that a marker names.
type Entry struct {
	// Step is its step in a path, as DiffSpec prints it.
	Step string
	// Key is the map's key, or an item that has only its keys set.
	Key *constants.Value
	// Values has the value of each of an item's keys, or nil for an unset one.
	Values []*constants.Value
	// Slot takes the place of the node's Elem.
	Slot *Slot

	// Decides has the aspects of the markers that name it.
	Decides [AspectCount]bool
}

// Presence says what becomes of an entry that only one side has.
type Presence int

// The presences.
const (
	AsOthers Presence = iota // as the map or list has it
	Exact                    // it is added and removed
	Kept                     // it is added, and never removed
	Left                     // it is neither added nor removed
)

// NamedFor returns the entries whose markers decide one of the aspects.
func (n *Node) NamedFor(aspects ...Aspect) (entries []*Entry) {
	for _, e := range n.Named {
		if slices.ContainsFunc(aspects, func(a Aspect) bool { return e.Decides[a] }) {
			entries = append(entries, e)
		}
	}
	return entries
}
