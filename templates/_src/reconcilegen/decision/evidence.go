package decision

import (
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// Facts is what a decision knows about the object as a whole.
type Facts struct {
	// MayRecreate says that the caller allows a recreation, and NoCreate that it forbids a creation.
	MayRecreate, NoCreate bool
	// Forbidden says that the update which overwrites the differences is refused, and Limited that a limit such as growOnly is why.
	Forbidden, Limited bool
	// Contested says that only the server can tell whether it refuses that update, and Server is what its dry run gave.
	Contested bool
	Server    Verdict
	// HoldsData says that deleting the object destroys more than the object, and TakesClaims that this recreation would
	// delete PersistentVolumeClaims.
	HoldsData, TakesClaims bool
	// Shared says that the whole alias is shared, so that desired may describe only a part of the object.
	Shared bool
	// Written says that this manager has left its digests on the object.
	Written bool
	// Replaced says that another client created the object under a copied record, and Restored that it copied managedFields too.
	Replaced, Restored bool
	// Sealed says that nobody can change the content, and SealedByDesired that desired asks for that.
	Sealed, SealedByDesired bool
}

// Verdict is what the server says to an update that a built-in rule refuses.
type Verdict uint8

// The verdicts.
const (
	ServerNotAsked Verdict = iota
	ServerRefuses
	ServerAccepts
)

// Evidence is what is known about one difference between live and desired.
type Evidence struct {
	// Wanted says that desired has a value here, or gives up its key.
	Wanted bool
	// History is what the record's digest says, and Untouched that live holds what this manager last wanted.
	History   record.History
	Untouched bool
	// Owner is who has the field in managedFields, and Ambiguous says that this does not prove who made the difference.
	Owner     ownership.Owner
	Ambiguous bool
	// InsideMutation says that another client has set only a part of a value that desired lacks.
	InsideMutation bool

	// Immutable says that an update which removes the difference is refused, and Marked that a user's marker is why.
	Immutable, Marked bool
	Sensitive         bool
	// Size marks the size of a bound claim, and Larger that live's is the greater.
	Size, Larger bool
	// Provenance marks a field that only says how the object was first filled.
	Provenance bool

	// Answered says that the server's reply to our last write had this very difference.
	Answered bool
	// OnCreate, OnUpdate and WithChange are the outcomes of the dry runs Create, Update and SwitchOff.
	OnCreate, OnUpdate, WithChange Outcome
}

// DryRun names a question to the server.
type DryRun uint8

// The dry runs.
const (
	NoDryRun DryRun = iota
	// Create creates desired under another name.
	Create
	// Update overwrites the differences that are undecided.
	Update
	// SwitchOff asks whether desired's changes end a mutation. It gives AsSent only if a control without them shows the mutation.
	SwitchOff
	// ForbiddenUpdate sends the update that a built-in rule refuses.
	ForbiddenUpdate
)

// Outcome is what a dry run gave at one difference.
type Outcome uint8

// The outcomes.
const (
	NotAsked Outcome = iota
	// NoAnswer says that the dry run was refused, gave no object or proved nothing.
	NoAnswer
	AsSent
	AsLive
	// AnotherValue is neither desired's nor live's.
	AnotherValue
)

func (e Evidence) outcome(of DryRun) Outcome {
	switch of {
	case Create:
		return e.OnCreate
	case Update:
		return e.OnUpdate
	}
	return e.WithChange
}
