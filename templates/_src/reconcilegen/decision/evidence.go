package decision

import (
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// Facts is what a decision knows about the object as a whole.
type Facts struct {
	// Recreate says that the caller allows it.
	Recreate  bool
	HoldsData bool
	// Forbidden says that ValidateUpdate refuses the update without the differences that stand.
	Forbidden bool
	// Contested says that the refusal depends on the version of the server, and upheld that an earlier call has asked it.
	Contested, Upheld bool
	// Server is what a dry run of that update gave.
	Server verdict
	// Written says that this manager has left its digests on this object, and shared that the record has another's entry.
	Written, Shared bool
	// Replaced says that another client created the object under a copied record, and copied that it
	// did so before Ensure's last write.
	Replaced, Copied bool
	// Sealed says that nobody can change the content, and sealedByDesired that desired asks for that.
	Sealed, SealedByDesired bool
	// Changed says that desired is not what the memory's notes were made for.
	Changed bool
}

type verdict uint8

const (
	serverUnasked verdict = iota
	ServerRefuses
	ServerAccepts
)

// Evidence is what is known about one difference between live and desired.
type Evidence struct {
	// Immutable says that ValidateUpdate refuses to remove the difference, and marked that a user's marker is why.
	Immutable, Marked bool
	// Wanted says that desired has a value here or gives up its key, and secret that no digest covers all of it.
	Wanted, Secret bool
	// Size marks the size of a bound claim, and larger that live's is the greater.
	Size, Larger bool

	History record.History
	// Untouched says that live holds what this manager last wanted here.
	Untouched bool
	Writer    ownership.Owner
	// Ambiguous says that the writer's claim does not prove who made this very difference.
	Ambiguous bool
	Recall    recall
	// OnCreate and onUpdate are what the server made of desired's value in dry runs.
	OnCreate, OnUpdate Sample
}

// recall is what the memory says of a difference.
type recall uint8

const (
	unseen recall = iota
	// New says that the object was seen without the difference.
	New
	// Moved says that another value stood here.
	Moved
	// SameValue says that this value stood, but someone may have set it since.
	SameValue
	Admitted
)

// Sample is the outcome of a dry run at one place.
type Sample uint8

const (
	unasked Sample = iota
	// Blocked says that the dry run was refused, or gave no object.
	Blocked
	AsSent
	AsLive
	// ThirdValue is neither desired's nor live's. A second dry run turns it into FixedValue or FreshValue.
	ThirdValue
	FixedValue
	FreshValue
)

// Remade reports whether the server changed the place in some way.
func (s Sample) Remade() bool { return s >= AsLive }
