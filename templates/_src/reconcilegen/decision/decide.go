package decision

import (
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// Decision is what to do with an object. It is final once it asks nothing.
type Decision struct {
	Action action
	// Resolutions has one entry for each difference.
	Resolutions []Resolution
	// Ask is the dry run whose outcome could change the decision.
	Ask ask
	// Why is the reason for refusing although the caller allows a recreation.
	Why string
}

type action uint8

const (
	Leave action = iota
	Patch
	Refuse
	Recreate
)

type Resolution uint8

const (
	Keep Resolution = iota
	Overwrite
	// Undecided stands until a dry run says more.
	Undecided
)

// ask names a dry run. Of two, the later comes first: its outcome may spare the other.
type ask uint8

const (
	AskNothing ask = iota
	// askServer is the update that ValidateUpdate refuses.
	askServer
	// AskUpdate is an update without the undecided differences.
	AskUpdate
	// AskCreate is a creation of desired under another name.
	AskCreate
)

// Decide says what to do about the differences. It reads nothing but its arguments.
func Decide(f Facts, differences []Evidence) Decision {
	d := Decision{Resolutions: make([]Resolution, len(differences))}
	// The server's word outweighs a built-in rule, but not a marker.
	accepted := f.Server == ServerAccepts
	var going, culprits []Evidence
	for i, e := range differences {
		var ask ask
		if d.Resolutions[i], ask = e.judge(f); ask > d.Ask && (e.Immutable || !f.Forbidden || accepted) {
			d.Ask = ask
		}
		if d.Resolutions[i] == Overwrite {
			if going = append(going, e); e.Immutable && (e.Marked || !accepted) {
				culprits = append(culprits, e)
			}
		}
	}
	switch {
	case len(going) == 0:
		d.Action = Leave
	case !f.Forbidden, accepted && len(culprits) == 0:
		d.Action = Patch
	case !f.Recreate:
		d.Action = Refuse
	case len(culprits) == 0: // they are refused only together
		d.recreateFor(f, going, true)
	default:
		d.recreateFor(f, culprits, f.HoldsData)
	}
	if d.Action == Refuse && f.Contested && !f.Upheld && f.Server == serverUnasked && d.Ask == AskNothing {
		d.Ask = askServer
	}
	return d
}

// recreateFor decides on a recreation if one of the differences justifies it, or all if that is asked for.
func (d *Decision) recreateFor(f Facts, differences []Evidence, all bool) {
	causes, marked := 0, false
	for _, e := range differences {
		if why := e.objection(f); why != "" {
			d.Why = why
		} else {
			causes, marked = causes+1, marked || e.Marked
		}
	}
	if causes == 0 || all && causes < len(differences) {
		d.Action = Refuse
		return
	}
	if d.Action, d.Why = Recreate, ""; d.Ask == AskNothing && f.Server == serverUnasked && !marked {
		d.Ask = askServer
	}
}

// judge says whether live's value stands.
func (e Evidence) judge(f Facts) (Resolution, ask) {
	added := e.Writer == ownership.Nobody && !e.Wanted
	switch {
	case e.Expanded(f):
		return Keep, AskNothing
	case e.Changed() && !added:
		return e.goesUnlessRemade(e.Immutable && f.Recreate)
	case added, e.Recall == Admitted, e.Recall == SameValue && e.Immutable, e.Writer == ownership.Self && !e.Ambiguous && e.History == record.AsWritten:
		return e.judgeAdmitted(f)
	case e.Writer == ownership.Nobody, (e.Writer == ownership.Other || e.Writer == ownership.Peer) && !e.Ambiguous,
		e.Recall == New, e.Recall == Moved && !f.Shared && e.Writer != ownership.Author:
		if e.Writer == ownership.Self && e.History == record.AsWritten && !e.Immutable {
			return e.goesUnlessUndone()
		}
		return e.goesUnlessRemade(e.Immutable && (f.Recreate || e.Recall == unseen))
	}
	return e.judgeDoubtful(f)
}

func (e Evidence) Changed() bool {
	return e.History == record.Changed || e.History == record.ChangedNearby && e.Immutable
}

// Expanded reports whether someone else made a bound claim larger.
func (e Evidence) Expanded(f Facts) bool {
	return e.Size && e.Larger && !f.Replaced && (e.Writer == ownership.Other || (f.Written || e.Writer == ownership.Peer) && !e.Untouched)
}

// goesUnlessRemade is for desired's change or another client's edit. If check is set, it stands where a
// new object would have the same value.
func (e Evidence) goesUnlessRemade(check bool) (Resolution, ask) {
	switch {
	case check && e.OnCreate == unasked:
		return Undecided, AskCreate
	case check && e.OnCreate == AsLive:
		return Keep, AskNothing
	}
	return Overwrite, AskNothing
}

// goesUnlessUndone is for a part of our value that has gone since the last call. Another client may have removed it, or
// admission during someone else's write. It stands where the server would undo the repair.
func (e Evidence) goesUnlessUndone() (Resolution, ask) {
	switch e.OnUpdate {
	case unasked:
		return Undecided, AskUpdate
	case AsLive:
		return Keep, AskNothing
	}
	return Overwrite, AskNothing
}

// judgeAdmitted is for what admission is known to have done. Any change by the server upholds it, since two
// dry runs within a second cannot tell a time stamp from a fixed value.
func (e Evidence) judgeAdmitted(f Facts) (Resolution, ask) {
	switch {
	case e.Immutable, e.Recall >= Moved && !f.Changed, e.OnUpdate.Remade(), e.OnCreate.Remade(), e.OnUpdate == Blocked:
		return Keep, AskNothing
	case e.OnUpdate == unasked:
		return Undecided, AskUpdate
	case e.OnCreate == unasked:
		return Undecided, AskCreate
	case e.OnCreate == Blocked:
		return Keep, AskNothing
	}
	return Overwrite, AskNothing
}

// judgeDoubtful is for what anyone may have done. It stands if the server makes the same value, or a new one each time.
func (e Evidence) judgeDoubtful(f Facts) (Resolution, ask) {
	mayHideAChange := f.Replaced || (e.Writer == ownership.Other || f.Copied && e.Writer == ownership.Author) && e.Recall != SameValue ||
		e.Secret && e.History != record.AsWritten
	switch {
	case e.OnCreate == AsLive, e.OnUpdate == AsLive && !e.Immutable, e.OnCreate == FreshValue && !mayHideAChange:
		return Keep, AskNothing
	case e.OnCreate == unasked, e.OnCreate == ThirdValue:
		return Undecided, AskCreate
	case e.OnUpdate == unasked && !e.Immutable && !e.OnCreate.Remade():
		return Undecided, AskUpdate
	}
	return Overwrite, AskNothing
}

// objection returns the reason why a difference that goes justifies no recreation, if there is one.
func (e Evidence) objection(f Facts) string {
	// A record is not written when desired moves to what live already has, so its digests may be out of date.
	ours := e.Untouched || e.Writer == ownership.Self || e.Writer == ownership.Nobody || e.Writer == ownership.Peer
	tried := e.OnCreate == AsSent || e.OnCreate == FixedValue || e.OnCreate == ThirdValue
	switch {
	case e.Size:
		return "a bound claim is never recreated for its size"
	case f.HoldsData && (!f.Written || f.Replaced):
		return "it holds data, and this manager has not written it"
	case f.HoldsData && (e.History != record.Changed || !ours):
		return "it holds data, and the record does not show that desired made the difference"
	case e.Changed() && (ours || e.Writer == ownership.Author || f.Sealed), f.Replaced:
		return ""
	case e.Writer == ownership.Peer:
		return "another manager may want it as it is"
	case f.Sealed && (e.Writer == ownership.Other || !f.SealedByDesired):
		return ""
	case e.Writer == ownership.Other:
		return "another client made the difference"
	case e.OnCreate == FreshValue:
		return "admission would make a difference again"
	case e.History == record.AsWritten: // and so desired is not the cause
	case e.Secret && (f.Sealed || tried && (e.Writer == ownership.Self || e.Writer == ownership.Author)):
		return ""
	case e.History == record.NoDigest && tried && !f.Written && (e.Writer == ownership.Author && (e.Wanted || !e.Ambiguous) || e.Writer == ownership.Nobody):
		return ""
	}
	return "nothing shows that desired made the difference"
}
