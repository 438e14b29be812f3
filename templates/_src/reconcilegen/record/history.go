package record

import (
	"cmp"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
)

// History says how desired compares, at one difference, with what was last written.
type History uint8

// The histories.
const (
	NoDigest History = iota
	Unchanged
	Changed
	// ChangedNearby says that one digest covers several immutable values, and that one of them has changed.
	ChangedNearby
	// Unsure says that one digest covers more than this value and has changed, or that the value is sensitive.
	Unsure
	// Proved says that admission turned this sensitive value of desired into the live one.
	Proved
	// Unproved says that admission did not, so the two were the same after the last write.
	Unproved
)

// History compares an object with what the entry's manager last wrote.
func (e Entry) History(change diff.Change, now *Sums) History {
	history := now.compare(e.Desired, change)
	if history == NoDigest || history == Unsure || history == ChangedNearby {
		history = cmp.Or(e.Immutable.compare(change, now), history)
	}
	switch {
	case history != Unchanged || !now.Hides(change):
		return history
	case e.Proves:
		return Unproved
	}
	return Unsure
}

func (e Entry) digested() bool { return e.Desired != nil || e.Immutable != nil }

// Current reports whether the entry has digests that were made for this very object.
func (e Entry) Current() bool { return e.digested() && !e.Carried }

// History goes by the manager's entry. A manager that has not written the object yet, as after a renaming, goes by the
// entry that is closest to desired.
func (r Record) History(change diff.Change, now *Sums) History {
	if own := r.Own(); own.Current() {
		return own.History(change, now)
	}
	found := map[History]bool{}
	for _, entry := range r.Managers {
		found[entry.History(change, now)] = true
	}
	for _, history := range []History{Unchanged, Unsure, Unproved, ChangedNearby, Changed} {
		if found[history] {
			return history
		}
	}
	return NoDigest
}

// AnyUnchanged reports whether some manager last wrote this very object with what desired has at a change.
func (r Record) AnyUnchanged(change diff.Change, now *Sums) bool {
	for _, entry := range r.Managers {
		if entry.Current() && entry.History(change, now) == Unchanged {
			return true
		}
	}
	return false
}
