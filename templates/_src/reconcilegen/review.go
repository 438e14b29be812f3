package reconcilegen

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/decision"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// review gathers the evidence on a draft's changes.
type review struct {
	// call is not embedded, as each of its methods would be compiled twice more.
	call *call
	*draft
	writers *ownership.Owners
	facts   decision.Facts
	// evidence has one entry for each change, and so has blamed, with the errors that refuse it.
	evidence []decision.Evidence
	blamed   []field.ErrorList
	// recalled says that the memory vouches for all the evidence.
	recalled bool
	liveSums *record.Sums
	// created is the reply to the first dry run of a creation.
	created *dryRunReply

	// next is the object under fates, and refusals is why it may not be sent.
	fates    []decision.Resolution
	next     client.Object
	refusals field.ErrorList
}

// review collects the evidence that costs no request.
func (c *call) review(d *draft) *review {
	r := &review{call: c, draft: d, writers: c.readWriters(d), next: d.live, recalled: true}
	if len(d.changes) == 0 {
		return r
	}
	own, found := d.record.Managers[c.manager]
	known := c.cached.about(d.read)
	r.facts = decision.Facts{
		Recreate: c.recreate != nil, HoldsData: c.kind.Lifecycle.HoldsData,
		Written: own.Current(), Shared: len(d.record.Managers) > 1 || !found && len(d.record.Managers) > 0,
		Replaced: r.writers.Replaced || known && c.cached.replaced && !r.writers.Tracked(),
		Copied:   d.record.Copy != "",
		Sealed:   c.kind.Lifecycle.Sealed(d.live), SealedByDesired: c.kind.Lifecycle.Sealed(c.desired),
		Changed: known && c.cached.meaning != c.sumMeaning(),
	}
	// No server is behind an object without a UID, and one that is being deleted needs no verdict.
	mute := d.read.GetUID() == "" || d.read.GetDeletionTimestamp() != nil
	if mute {
		r.facts.Server = decision.ServerRefuses
	}
	for _, change := range d.changes {
		e := r.gather(change)
		if mute {
			e.OnCreate, e.OnUpdate = decision.Blocked, decision.Blocked
		}
		r.evidence = append(r.evidence, e)
	}
	r.facts.Upheld = r.recalled && c.cached.upheld && c.cached.version == d.read.GetResourceVersion()
	return r
}

func (r *review) gather(change diff.Change) decision.Evidence {
	now := r.call.desiredSums()
	e := decision.Evidence{Marked: change.Marked(), Wanted: !change.Merged.IsZero() || now.Has(change), Secret: now.Hides(change)}
	e.History = r.record.History(r.call.manager, change, now)
	var peer record.Entry
	if e.Writer, e.Ambiguous, peer = r.writers.Of(change); e.Writer == ownership.Peer {
		switch peer.History(change, now) {
		case record.AsWritten:
			e.Writer, e.History = ownership.Self, record.AsWritten
		case record.Changed:
		default:
			e.Ambiguous = true
		}
	}
	if change.Text == r.call.kind.Lifecycle.Expandable(r.live) {
		e.Size, e.Larger = true, jsondoc.Exceeds(change.Live, change.Merged)
	}
	if e.Size || e.History >= record.ChangedNearby && change.Has(layout.Immutable) {
		if r.liveSums == nil {
			r.liveSums = r.call.sumUp(r.live, r.liveDoc, r.call.filled(r.live))
		}
		e.Untouched = r.record.History(r.call.manager, change, r.liveSums) == record.AsWritten
	}
	r.recalled = r.consultMemory(change, &e) && r.recalled
	if r.releases(change) {
		e.History, e.Wanted, e.Untouched = record.Changed, true, e.Untouched || e.Writer != ownership.Other
	}
	return e
}

// decide returns the decision on the evidence so far, and sets next to the object that it calls for.
func (r *review) decide() decision.Decision {
	if r.blamed == nil && len(r.changes) > 0 {
		r.findFrozen()
	}
	for {
		decided := decision.Decide(r.facts, r.evidence)
		if slices.Equal(decided.Resolutions, r.fates) {
			return decided
		}
		r.fates = decided.Resolutions
		r.findFollowers()
		r.next, r.refusals = r.live, nil
		if slices.Contains(r.fates, decision.Overwrite) {
			r.next, r.refusals = r.try(func(i int) bool { return r.fates[i] == decision.Overwrite })
		}
		r.facts.Forbidden, r.facts.Contested = len(r.refusals) > 0, r.call.kind.Lifecycle.Contested(r.live, r.next) != ""
	}
}

// findFollowers finds the differences that exist only because of something else: a derived default, or a
// node port that is kept while the type needs it. They go with the differences that go, and with what desired has gained.
func (r *review) findFollowers() {
	if !slices.ContainsFunc(r.fates, func(fate decision.Resolution) bool { return fate != decision.Overwrite }) {
		return
	}
	cause := decision.Evidence{Writer: ownership.Other}
	before := r.call.encode(r.call.blend(r.draft, func(i int) bool {
		if r.fates[i] == decision.Overwrite && r.evidence[i].Changed() {
			cause = decision.Evidence{Writer: ownership.Self, History: record.Changed}
		}
		return r.fates[i] == decision.Overwrite
	}))
	lessGains := before
	if own := r.record.Managers[r.call.manager]; own.Current() {
		lessGains = r.call.desiredSums().WithoutGains(own.Desired, r.call.root(), before, r.sentByPeer)
	}
	if lessGains != before {
		cause = decision.Evidence{Writer: ownership.Self, History: record.Changed}
	} else if !slices.Contains(r.fates, decision.Overwrite) {
		return
	}
	with, without := r.call.differences(r.live, r.liveDoc, r.call.decode(r.mergedDoc)), r.call.differences(r.live, r.liveDoc, r.call.decode(lessGains))
	for i, change := range r.changes {
		if e := &r.evidence[i]; r.fates[i] != decision.Overwrite && with.Touches(change) && !without.Touches(change) {
			e.Writer, e.History, e.Ambiguous, e.Recall = cause.Writer, cause.History, false, decision.New
		}
	}
}

// sentByPeer reports whether another manager has sent a place as desired has it, so that admission has answered it.
func (r *review) sentByPeer(s *layout.Path) bool {
	place := diff.Change{Path: s}
	writer, _, peer := r.writers.Of(place)
	return writer == ownership.Peer && peer.History(place, r.call.desiredSums()) == record.AsWritten
}
