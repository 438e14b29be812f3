package decision

import (
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// Resolution is what happens to a difference, or to the whole object.
type Resolution string

// The resolutions.
const (
	Keep      Resolution = "keep"
	Overwrite Resolution = "overwrite"
	Refuse    Resolution = "refuse"
	Recreate  Resolution = "recreate"
)

// situation is all that a rule may look at.
type situation struct {
	Facts
	Evidence
	cause Cause
	// sendsChange says that some change of desired is about to be sent.
	sendsChange bool
}

// rule decides a difference when it applies. If it has a dry run, that must also give the outcome in shows.
type rule struct {
	name    string
	then    Resolution
	applies func(s situation) bool
	dryRun  DryRun
	shows   Outcome
}

// valueRules decide whether live's value stays. The first rule that holds decides.
var valueRules = []rule{
	{name: "someone expanded the claim", then: Keep, applies: func(s situation) bool {
		grownSinceAWrite := (s.Written || s.History != record.NoDigest) && !s.Untouched
		return s.Size && s.Larger && !s.Replaced && (s.Owner == ownership.Other || grownSinceAWrite)
	}},
	{name: "it only says how the object was first filled", then: Keep, applies: func(s situation) bool {
		return s.Provenance && s.cause != DesiredChanged
	}},
	{name: "desired switches the mutation off", then: Overwrite, dryRun: SwitchOff, shows: AsSent, applies: func(s situation) bool {
		return s.cause == Mutation && s.sendsChange && !s.Immutable
	}},
	{name: "a mutation stays", then: Keep, applies: func(s situation) bool {
		return s.cause == Mutation
	}},
	{name: "the server answered our write with it", then: Keep, applies: func(s situation) bool {
		return s.Answered
	}},
	{name: "a dry run creates the same value", then: Keep, dryRun: Create, shows: AsLive, applies: func(s situation) bool {
		return s.cause == Unknown || s.InsideMutation || s.Immutable && s.MayRecreate
	}},
	{name: "a dry run puts the same value back", then: Keep, dryRun: Update, shows: AsLive, applies: func(s situation) bool {
		return s.cause == Unknown && !s.Immutable && s.OnCreate != AnotherValue
	}},
	{name: "desired wins", then: Overwrite, applies: always},
}

// immutableRules decide what follows where a value is to be overwritten, and the update is refused. The first rule that
// holds decides. The name of one that refuses completes the sentence "not recreated, because".
var immutableRules = []rule{
	{name: "the call has no WithRecreate", then: Refuse, applies: func(s situation) bool {
		return !s.MayRecreate
	}},
	{name: "the call has WithoutCreate", then: Refuse, applies: func(s situation) bool {
		return s.NoCreate
	}},
	{name: "a limit never causes a delete", then: Refuse, applies: func(s situation) bool {
		return s.Limited
	}},
	{name: "a bound claim is never recreated for its size", then: Refuse, applies: func(s situation) bool {
		return s.Size
	}},
	{name: "its claims would be deleted with it; pass metav1.DeletePropagationOrphan to WithRecreate", then: Refuse, applies: func(s situation) bool {
		return s.TakesClaims
	}},
	{name: "it is shared, and this manager has not written it", then: Refuse, applies: func(s situation) bool {
		return s.Shared && !s.Written
	}},
	{name: "it holds data, and this manager has not written it", then: Refuse, applies: func(s situation) bool {
		return s.HoldsData && (!s.Written || s.Replaced || s.Restored)
	}},
	{name: "it holds data, and the record does not show that desired made the difference", then: Refuse, applies: func(s situation) bool {
		return s.HoldsData && (s.cause != DesiredChanged || s.History == record.ChangedNearby || !s.unedited())
	}},
	{name: "desired changed an immutable field", then: Recreate, applies: func(s situation) bool {
		return s.cause == DesiredChanged && (s.unedited() || s.Owner == ownership.Author || s.Sealed)
	}},
	{name: "someone replaced the object with an edited copy", then: Recreate, applies: func(s situation) bool {
		return s.Replaced
	}},
	{name: "another manager may want it as it is", then: Refuse, applies: func(s situation) bool {
		return s.Owner == ownership.Peer
	}},
	{name: "someone sealed other content", then: Recreate, applies: func(s situation) bool {
		return s.Sealed && (s.Owner == ownership.Other && !s.Ambiguous || !s.SealedByDesired)
	}},
	{name: "another client made the difference", then: Refuse, applies: func(s situation) bool {
		return s.Owner == ownership.Other
	}},
	{name: "admission changes that field, and may have made the difference", then: Refuse, applies: func(s situation) bool {
		return s.OnCreate == AnotherValue
	}},
	{name: "a sensitive value differs that only its writer can have set", then: Recreate, applies: func(s situation) bool {
		byWriter := s.OnCreate == AsSent && (s.Owner == ownership.Self || s.Owner == ownership.Author)
		return s.Sensitive && s.History != record.Unchanged && (s.Sealed || byWriter)
	}},
	{name: "the object was created differently before Ensure adopted it", then: Recreate, applies: func(s situation) bool {
		byAuthor := s.Owner == ownership.Author && (s.Wanted || !s.Ambiguous) || s.Owner == ownership.Nobody
		return s.History == record.NoDigest && !s.Written && s.OnCreate == AsSent && byAuthor
	}},
	{name: "nothing shows that desired made the difference", then: Refuse, applies: always},
}

func always(situation) bool { return true }

// unedited reports whether no other client has set the value. A digest alone does not show that, since the record is not
// written when desired moves to what live already has.
func (s situation) unedited() bool {
	return s.Untouched || s.Owner == ownership.Self || s.Owner == ownership.Nobody || s.Owner == ownership.Peer
}
