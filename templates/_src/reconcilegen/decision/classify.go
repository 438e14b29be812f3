package decision

import (
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// Cause is why live and desired differ in a field.
type Cause string

// The causes.
const (
	DesiredChanged Cause = "desired changed"
	Drift          Cause = "drift"
	Mutation       Cause = "mutated by admission"
	Unknown        Cause = "unknown"
)

// Classify returns the cause of a difference. It goes by the record and managedFields alone, and never by a dry run.
func Classify(e Evidence) Cause {
	ours := e.Owner == ownership.Self && !e.Ambiguous
	switch {
	case e.History == record.Changed:
		return DesiredChanged
	case e.Owner == ownership.Nobody && !e.Wanted, e.History == record.Proved:
		return Mutation
	case e.History == record.ChangedNearby && e.Immutable, e.History == record.Unproved && ours:
		return DesiredChanged
	case e.Ambiguous:
		return Unknown
	case ours && e.History == record.Unchanged:
		return Mutation
	case e.Owner == ownership.Other, e.Owner == ownership.Peer, e.Owner == ownership.Nobody && e.History != record.NoDigest:
		return Drift
	}
	return Unknown
}
