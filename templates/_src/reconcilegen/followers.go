package reconcilegen

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/decision"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// findFollowers finds the differences that exist only because of something else: a derived default, or a node port that is
// kept while the type needs it. They get the cause of the differences that are overwritten, or of what desired has gained.
func (r *review) findFollowers(decided decision.Decision) {
	if !slices.Contains(r.kept, true) {
		return
	}
	c, own, overwrites := r.call, r.record.Own(), slices.Contains(r.kept, false)
	if !overwrites && !(own.Current() && c.sums().Outdates(own)) {
		return
	}
	byDesired := slices.ContainsFunc(decided.Differences, func(d decision.Difference) bool { return !d.Kept() && d.Cause == decision.DesiredChanged })
	// before is a desired object that has none of the leading changes.
	before := c.encode(c.keeping(r.draft, func(i int) bool { return !r.kept[i] }))
	if own.Current() {
		lessGains := c.sums().WithoutGains(own.Desired, c.kind.root(), before, r.sentByPeer)
		before, byDesired = lessGains, byDesired || lessGains != before
	}
	if !byDesired && !overwrites {
		return
	}
	with, without := c.differences(r.live, r.liveDoc, c.decode(r.mergedDoc)), c.differences(r.live, r.liveDoc, c.decode(before))
	for i, change := range r.changes {
		if e := &r.evidence[i]; r.kept[i] && with.Touches(change) && !without.Touches(change) {
			if e.Owner, e.History, e.Ambiguous = ownership.Other, record.NoDigest, false; byDesired {
				e.Owner, e.History = ownership.Self, record.Changed
			}
		}
	}
}

// sentByPeer reports whether another manager has sent a field as desired has it, so that admission has answered it.
func (r *review) sentByPeer(s *layout.Path) bool {
	change := diff.Change{Path: s}
	claim := r.owners.Of(change)
	return claim.Owner == ownership.Peer && claim.Peer.History(change, r.call.sums()) == record.Unchanged
}
