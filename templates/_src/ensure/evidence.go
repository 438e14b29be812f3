package ensure

// zzFacts is what a decision knows about the object as a whole.
type zzFacts struct {
	// recreate says that the caller allows it.
	recreate  bool
	holdsData bool
	// forbidden says that ValidateUpdate refuses the update without the differences that stand.
	forbidden bool
	// contested says that the refusal depends on the version of the server, and upheld that an earlier call has asked it.
	contested, upheld bool
	// server is what a dry run of that update gave.
	server zzVerdict
	// written says that this manager has left its digests on this object, and shared that the record has another's entry.
	written, shared bool
	// replaced says that another client created the object under a copied record, and copied that it
	// did so before Ensure's last write.
	replaced, copied bool
	// sealed says that nobody can change the content, and sealedByDesired that desired asks for that.
	sealed, sealedByDesired bool
	// changed says that desired is not what the memory's notes were made for.
	changed bool
}

type zzVerdict uint8

const (
	zzServerUnasked zzVerdict = iota
	zzServerRefuses
	zzServerAccepts
)

// zzEvidence is what is known about one difference between live and desired.
type zzEvidence struct {
	// frozen says that ValidateUpdate refuses to remove the difference, and marked that a user's marker is why.
	frozen, marked bool
	// wanted says that desired has a value here or gives up its key, and secret that no digest covers all of it.
	wanted, secret bool
	// size marks the size of a bound claim, and larger that live's is the greater.
	size, larger bool

	history zzHistory
	// untouched says that live holds what this manager last wanted here.
	untouched bool
	writer    zzWriter
	// vague says that the writer's claim does not prove who made this very difference.
	vague  bool
	recall zzRecall
	// onCreate and onUpdate are what the server made of desired's value in dry runs.
	onCreate, onUpdate zzSample
}

// zzHistory compares desired with what was last written.
type zzHistory uint8

const (
	zzNoDigest zzHistory = iota
	zzAsWritten
	// zzUnsure is for a secret, or a digest of more than this place that has changed.
	zzUnsure
	// zzChangedNearby says that some frozen value here or beside it has changed.
	zzChangedNearby
	zzChanged
)

// zzWriter is who has a place in managedFields, in the order in which one claim outweighs another.
type zzWriter uint8

const (
	// zzUntracked is for an object whose managedFields prove nothing.
	zzUntracked zzWriter = iota
	// zzNobody has what admission adds, and what another client removes.
	zzNobody
	// zzSelf is this manager, or another that sent what desired has.
	zzSelf
	// zzPeer is another manager of Ensure.
	zzPeer
	// zzAuthor made the object before Ensure had a field manager on it. Other programs may share its name.
	zzAuthor
	zzOther
)

// zzRecall is what the memory says of a difference.
type zzRecall uint8

const (
	zzUnseen zzRecall = iota
	// zzNew says that the object was seen without the difference.
	zzNew
	// zzMoved says that another value stood here.
	zzMoved
	// zzSameValue says that this value stood, but someone may have set it since.
	zzSameValue
	zzAdmitted
)

// zzSample is the outcome of a dry run at one place.
type zzSample uint8

const (
	zzUnasked zzSample = iota
	// zzBlocked says that the dry run was refused, or gave no object.
	zzBlocked
	zzAsSent
	zzAsLive
	// zzThirdValue is neither desired's nor live's. A second dry run turns it into zzFixedValue or zzFreshValue.
	zzThirdValue
	zzFixedValue
	zzFreshValue
)

// remade reports whether the server changed the place in some way.
func (s zzSample) remade() bool { return s >= zzAsLive }
