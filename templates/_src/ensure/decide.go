package ensure

// zzDecision is what to do with an object. It is final once it asks nothing.
type zzDecision struct {
	action zzAction
	// fates has one entry for each difference.
	fates []zzFate
	// ask is the dry run whose outcome could change the decision.
	ask zzAsk
	// why is the reason for refusing although the caller allows a recreation.
	why string
}

type zzAction uint8

const (
	zzLeave zzAction = iota
	zzPatch
	zzRefuse
	zzRecreate
)

type zzFate uint8

const (
	zzStands zzFate = iota
	zzGoes
	// zzUndecided stands until a dry run says more.
	zzUndecided
)

// zzAsk names a dry run. Of two, the later comes first: its outcome may spare the other.
type zzAsk uint8

const (
	zzAskNothing zzAsk = iota
	// zzAskServer is the update that ValidateUpdate refuses.
	zzAskServer
	// zzAskUpdate is an update without the undecided differences.
	zzAskUpdate
	// zzAskCreate is a creation of desired under another name.
	zzAskCreate
)

// zzDecide says what to do about the differences. It reads nothing but its arguments.
func zzDecide(f zzFacts, differences []zzEvidence) zzDecision {
	d := zzDecision{fates: make([]zzFate, len(differences))}
	// The server's word outweighs a built-in rule, but not a marker.
	accepted := f.server == zzServerAccepts
	var going, culprits []zzEvidence
	for i, e := range differences {
		var ask zzAsk
		if d.fates[i], ask = e.judge(f); ask > d.ask && (e.frozen || !f.forbidden || accepted) {
			d.ask = ask
		}
		if d.fates[i] == zzGoes {
			if going = append(going, e); e.frozen && (e.marked || !accepted) {
				culprits = append(culprits, e)
			}
		}
	}
	switch {
	case len(going) == 0:
		d.action = zzLeave
	case !f.forbidden, accepted && len(culprits) == 0:
		d.action = zzPatch
	case !f.recreate:
		d.action = zzRefuse
	case len(culprits) == 0: // they are refused only together
		d.recreateFor(f, going, true)
	default:
		d.recreateFor(f, culprits, f.holdsData)
	}
	if d.action == zzRefuse && f.contested && !f.upheld && f.server == zzServerUnasked && d.ask == zzAskNothing {
		d.ask = zzAskServer
	}
	return d
}

// recreateFor decides on a recreation if one of the differences justifies it, or all if that is asked for.
func (d *zzDecision) recreateFor(f zzFacts, differences []zzEvidence, all bool) {
	causes, marked := 0, false
	for _, e := range differences {
		if why := e.objection(f); why != "" {
			d.why = why
		} else {
			causes, marked = causes+1, marked || e.marked
		}
	}
	if causes == 0 || all && causes < len(differences) {
		d.action = zzRefuse
		return
	}
	if d.action, d.why = zzRecreate, ""; d.ask == zzAskNothing && f.server == zzServerUnasked && !marked {
		d.ask = zzAskServer
	}
}

// judge says whether live's value stands.
func (e zzEvidence) judge(f zzFacts) (zzFate, zzAsk) {
	added := e.writer == zzNobody && !e.wanted
	switch {
	case e.expanded(f):
		return zzStands, zzAskNothing
	case e.changed() && !added:
		return e.goesUnlessRemade(e.frozen && f.recreate)
	case added, e.recall == zzAdmitted, e.recall == zzSameValue && e.frozen, e.writer == zzSelf && !e.vague && e.history == zzAsWritten:
		return e.judgeAdmitted(f)
	case e.writer == zzNobody, (e.writer == zzOther || e.writer == zzPeer) && !e.vague,
		e.recall == zzNew, e.recall == zzMoved && !f.shared && e.writer != zzAuthor:
		if e.writer == zzSelf && e.history == zzAsWritten && !e.frozen {
			return e.goesUnlessUndone()
		}
		return e.goesUnlessRemade(e.frozen && (f.recreate || e.recall == zzUnseen))
	}
	return e.judgeDoubtful(f)
}

func (e zzEvidence) changed() bool {
	return e.history == zzChanged || e.history == zzChangedNearby && e.frozen
}

// expanded reports whether someone else made a bound claim larger.
func (e zzEvidence) expanded(f zzFacts) bool {
	return e.size && e.larger && !f.replaced && (e.writer == zzOther || (f.written || e.writer == zzPeer) && !e.untouched)
}

// goesUnlessRemade is for desired's change or another client's edit. If check is set, it stands where a
// new object would have the same value.
func (e zzEvidence) goesUnlessRemade(check bool) (zzFate, zzAsk) {
	switch {
	case check && e.onCreate == zzUnasked:
		return zzUndecided, zzAskCreate
	case check && e.onCreate == zzAsLive:
		return zzStands, zzAskNothing
	}
	return zzGoes, zzAskNothing
}

// goesUnlessUndone is for a part of our value that has gone since the last call. Another client may have removed it, or
// admission during someone else's write. It stands where the server would undo the repair.
func (e zzEvidence) goesUnlessUndone() (zzFate, zzAsk) {
	switch e.onUpdate {
	case zzUnasked:
		return zzUndecided, zzAskUpdate
	case zzAsLive:
		return zzStands, zzAskNothing
	}
	return zzGoes, zzAskNothing
}

// judgeAdmitted is for what admission is known to have done. Any change by the server upholds it, since two
// dry runs within a second cannot tell a time stamp from a fixed value.
func (e zzEvidence) judgeAdmitted(f zzFacts) (zzFate, zzAsk) {
	switch {
	case e.frozen, e.recall >= zzMoved && !f.changed, e.onUpdate.remade(), e.onCreate.remade(), e.onUpdate == zzBlocked:
		return zzStands, zzAskNothing
	case e.onUpdate == zzUnasked:
		return zzUndecided, zzAskUpdate
	case e.onCreate == zzUnasked:
		return zzUndecided, zzAskCreate
	case e.onCreate == zzBlocked:
		return zzStands, zzAskNothing
	}
	return zzGoes, zzAskNothing
}

// judgeDoubtful is for what anyone may have done. It stands if the server makes the same value, or a new one each time.
func (e zzEvidence) judgeDoubtful(f zzFacts) (zzFate, zzAsk) {
	mayHideAChange := f.replaced || (e.writer == zzOther || f.copied && e.writer == zzAuthor) && e.recall != zzSameValue ||
		e.secret && e.history != zzAsWritten
	switch {
	case e.onCreate == zzAsLive, e.onUpdate == zzAsLive && !e.frozen, e.onCreate == zzFreshValue && !mayHideAChange:
		return zzStands, zzAskNothing
	case e.onCreate == zzUnasked, e.onCreate == zzThirdValue:
		return zzUndecided, zzAskCreate
	case e.onUpdate == zzUnasked && !e.frozen && !e.onCreate.remade():
		return zzUndecided, zzAskUpdate
	}
	return zzGoes, zzAskNothing
}

// objection returns the reason why a difference that goes justifies no recreation, if there is one.
func (e zzEvidence) objection(f zzFacts) string {
	// A record is not written when desired moves to what live already has, so its digests may be out of date.
	ours := e.untouched || e.writer == zzSelf || e.writer == zzNobody || e.writer == zzPeer
	tried := e.onCreate == zzAsSent || e.onCreate == zzFixedValue || e.onCreate == zzThirdValue
	switch {
	case e.size:
		return "a bound claim is never recreated for its size"
	case f.holdsData && (!f.written || f.replaced):
		return "it holds data, and this manager has not written it"
	case f.holdsData && (e.history != zzChanged || !ours):
		return "it holds data, and the record does not show that desired made the difference"
	case e.changed() && (ours || e.writer == zzAuthor || f.sealed), f.replaced:
		return ""
	case e.writer == zzPeer:
		return "another manager may want it as it is"
	case f.sealed && (e.writer == zzOther || !f.sealedByDesired):
		return ""
	case e.writer == zzOther:
		return "another client made the difference"
	case e.onCreate == zzFreshValue:
		return "admission would make a difference again"
	case e.history == zzAsWritten: // and so desired is not the cause
	case e.secret && (f.sealed || tried && (e.writer == zzSelf || e.writer == zzAuthor)):
		return ""
	case e.history == zzNoDigest && tried && !f.written && (e.writer == zzAuthor && (e.wanted || !e.vague) || e.writer == zzNobody):
		return ""
	}
	return "nothing shows that desired made the difference"
}
