package ensure

// history compares an object with what a manager last wrote, at one place.
func (e zzRecordEntry) history(change zzChange, now *zzSums) zzHistory {
	history := now.compare(e.Desired, change)
	if history == zzNoDigest || history == zzUnsure {
		if frozen := e.Frozen.compare(change, now.frozen); frozen != zzNoDigest {
			history = frozen
		}
	}
	if history == zzAsWritten && now.hides(change) {
		return zzUnsure
	}
	return history
}

func (e zzRecordEntry) digested() bool { return e.Desired != nil || e.Frozen != nil }

// current reports whether the entry has digests that were made for this very object.
func (e zzRecordEntry) current() bool { return e.digested() && !e.Carried }

// history goes by the manager's entry. One that has not written the object yet, as after a renaming, goes by the
// entry that is closest to desired.
func (r zzRecord) history(manager string, change zzChange, now *zzSums) zzHistory {
	if own := r.Managers[manager]; own.current() {
		return own.history(change, now)
	}
	closest := zzNoDigest
	for _, entry := range r.Managers {
		if history := entry.history(change, now); history != zzNoDigest && (closest == zzNoDigest || history < closest) {
			closest = history
		}
	}
	return closest
}
