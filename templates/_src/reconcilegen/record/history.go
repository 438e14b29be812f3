package record

import "github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"

// History compares desired with what was last written.
type History uint8

const (
	NoDigest History = iota
	AsWritten
	// Unsure is for a secret, or a digest of more than this place that has changed.
	Unsure
	// ChangedNearby says that some frozen value here or beside it has changed.
	ChangedNearby
	Changed
)

// History compares an object with what a manager last wrote, at one place.
func (e Entry) History(change diff.Change, now *Sums) History {
	history := now.compare(e.Desired, change)
	if history == NoDigest || history == Unsure {
		if frozen := e.Frozen.compare(change, now.Frozen); frozen != NoDigest {
			history = frozen
		}
	}
	if history == AsWritten && now.Hides(change) {
		return Unsure
	}
	return history
}

func (e Entry) digested() bool { return e.Desired != nil || e.Frozen != nil }

// Current reports whether the entry has digests that were made for this very object.
func (e Entry) Current() bool { return e.digested() && !e.Carried }

// History goes by the manager's entry. One that has not written the object yet, as after a renaming, goes by the
// entry that is closest to desired.
func (r Record) History(manager string, change diff.Change, now *Sums) History {
	if own := r.Managers[manager]; own.Current() {
		return own.History(change, now)
	}
	closest := NoDigest
	for _, entry := range r.Managers {
		if history := entry.History(change, now); history != NoDigest && (closest == NoDigest || history < closest) {
			closest = history
		}
	}
	return closest
}
