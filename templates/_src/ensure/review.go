package ensure

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// zzReview gathers the evidence on a draft's changes.
type zzReview struct {
	// call is not embedded, as each of its methods would be compiled twice more.
	call *zzCall
	*zzDraft
	writers *zzWriters
	facts   zzFacts
	// evidence has one entry for each change, and so has blamed, with the errors that refuse it.
	evidence []zzEvidence
	blamed   []field.ErrorList
	// recalled says that the memory vouches for all the evidence.
	recalled bool
	liveSums *zzSums
	// created is the reply to the first dry run of a creation.
	created *zzReply

	// next is the object under fates, and refusals is why it may not be sent.
	fates    []zzFate
	next     client.Object
	refusals field.ErrorList
}

// review collects the evidence that costs no request.
func (c *zzCall) review(d *zzDraft) *zzReview {
	r := &zzReview{call: c, zzDraft: d, writers: c.readWriters(d), next: d.live, recalled: true}
	if len(d.changes) == 0 {
		return r
	}
	own, found := d.record.Managers[c.manager]
	known := c.lesson.about(d.read)
	r.facts = zzFacts{
		recreate: c.recreate != nil, holdsData: c.kind.holdsData,
		written: own.current(), shared: len(d.record.Managers) > 1 || !found && len(d.record.Managers) > 0,
		replaced: r.writers.replaced || known && c.lesson.replaced && !r.writers.tracked(),
		copied:   d.record.Copy != "",
		sealed:   c.kind.sealed(d.live), sealedByDesired: c.kind.sealed(c.desired),
		changed: known && c.lesson.meaning != c.sumMeaning(),
	}
	// No server is behind an object without a UID, and one that is being deleted needs no verdict.
	mute := d.read.GetUID() == "" || d.read.GetDeletionTimestamp() != nil
	if mute {
		r.facts.server = zzServerRefuses
	}
	for _, change := range d.changes {
		e := r.gather(change)
		if mute {
			e.onCreate, e.onUpdate = zzBlocked, zzBlocked
		}
		r.evidence = append(r.evidence, e)
	}
	r.facts.upheld = r.recalled && c.lesson.upheld && c.lesson.version == d.read.GetResourceVersion()
	return r
}

func (r *zzReview) gather(change zzChange) zzEvidence {
	now := r.call.desiredSums()
	e := zzEvidence{marked: change.marked(), wanted: !change.merged.isZero() || now.has(change), secret: now.hides(change)}
	e.history = r.record.history(r.call.manager, change, now)
	var peer zzRecordEntry
	if e.writer, e.vague, peer = r.writers.of(change); e.writer == zzPeer {
		switch peer.history(change, now) {
		case zzAsWritten:
			e.writer, e.history = zzSelf, zzAsWritten
		case zzChanged:
		default:
			e.vague = true
		}
	}
	if change.path == r.call.kind.expandable && r.call.kind.expands(r.live) {
		e.size, e.larger = true, zzExceeds(change.live, change.merged)
	}
	if e.size || e.history >= zzChangedNearby && change.has(zzIsFrozen) {
		if r.liveSums == nil {
			r.liveSums = r.call.sumUp(r.live, r.liveDoc, r.call.filled(r.live))
		}
		e.untouched = r.record.history(r.call.manager, change, r.liveSums) == zzAsWritten
	}
	r.recalled = r.consultMemory(change, &e) && r.recalled
	if r.releases(change) {
		e.history, e.wanted, e.untouched = zzChanged, true, e.untouched || e.writer != zzOther
	}
	return e
}

// decide returns the decision on the evidence so far, and sets next to the object that it calls for.
func (r *zzReview) decide() zzDecision {
	if r.blamed == nil && len(r.changes) > 0 {
		r.findFrozen()
	}
	for {
		decision := zzDecide(r.facts, r.evidence)
		if slices.Equal(decision.fates, r.fates) {
			return decision
		}
		r.fates = decision.fates
		r.findFollowers()
		r.next, r.refusals = r.live, nil
		if slices.Contains(r.fates, zzGoes) {
			r.next, r.refusals = r.try(func(i int) bool { return r.fates[i] == zzGoes })
		}
		r.facts.forbidden, r.facts.contested = len(r.refusals) > 0, r.call.kind.contests(r.live, r.next)
	}
}

// findFollowers finds the differences that exist only because of something else: a derived default, or a
// node port that is kept while the type needs it. They go with the differences that go, and with what desired has gained.
func (r *zzReview) findFollowers() {
	if !slices.ContainsFunc(r.fates, func(fate zzFate) bool { return fate != zzGoes }) {
		return
	}
	cause := zzEvidence{writer: zzOther}
	before := r.call.encode(r.call.blend(r.zzDraft, func(i int) bool {
		if r.fates[i] == zzGoes && r.evidence[i].changed() {
			cause = zzEvidence{writer: zzSelf, history: zzChanged}
		}
		return r.fates[i] == zzGoes
	}))
	lessGains := before
	if own := r.record.Managers[r.call.manager]; own.current() {
		lessGains = r.call.desiredSums().withoutGains(own.Desired, r.call.root(), before, r.sentByPeer)
	}
	if lessGains != before {
		cause = zzEvidence{writer: zzSelf, history: zzChanged}
	} else if !slices.Contains(r.fates, zzGoes) {
		return
	}
	with, without := r.call.differences(r.live, r.liveDoc, r.call.decode(r.mergedDoc)), r.call.differences(r.live, r.liveDoc, r.call.decode(lessGains))
	for i, change := range r.changes {
		if e := &r.evidence[i]; r.fates[i] != zzGoes && with.touches(change) && !without.touches(change) {
			e.writer, e.history, e.vague, e.recall = cause.writer, cause.history, false, zzNew
		}
	}
}

// sentByPeer reports whether another manager has sent a place as desired has it, so that admission has answered it.
func (r *zzReview) sentByPeer(s *zzPlace) bool {
	place := zzChange{zzPlace: s}
	writer, _, peer := r.writers.of(place)
	return writer == zzPeer && peer.history(place, r.call.desiredSums()) == zzAsWritten
}
