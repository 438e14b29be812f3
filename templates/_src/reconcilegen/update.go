package reconcilegen

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/decision"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
)

// update brings an object that exists into line. It never writes to live, which may be a cache's own.
func (c *call) update(ctx context.Context, live client.Object) (client.Object, EnsureResult, error) {
	if err := c.aim(live); err != nil {
		return live, unchanged, err
	}
	if err := c.checkController(live); err != nil || c.idle(live) {
		return live, unchanged, err
	}
	c.normalize()
	d := c.draft(live)
	if err := c.checkStranger(live, d.record); err != nil || c.adoptsForDeletedOwner(live, d.record) {
		return live, unchanged, err
	}

	r := c.review(d)
	decided := r.decide()
	if decided.Resolution != decision.Keep || decided.DryRun != decision.NoDryRun || r.needsRecord() {
		if err := c.checkOwnerVersions(ctx, d.record); err != nil {
			return live, unchanged, err
		}
	}
	if r.needsReread(decided) {
		live, err := c.reread(ctx)
		return c.reconcile(ctx, live, err)
	}
	for ; decided.DryRun != decision.NoDryRun; decided = r.decide() {
		if err := r.dryRun(ctx, decided); err != nil {
			return live, unchanged, err
		}
		r.recalled = false
	}
	r.logDecision(ctx, decided)

	switch {
	case decided.Resolution == decision.Refuse:
		r.learn(ctx, decided)
		return live, EnsureResult{Diff: c.kind.diff(r.live, r.next)}, r.refusal(decided)
	case decided.Resolution == decision.Recreate:
		replacement, action, err := r.replace(ctx)
		return replacement, EnsureResult{Action: action, Diff: c.kind.diff(r.live, r.next)}, err
	case decided.Resolution == decision.Overwrite || r.needsRecord():
		return r.write(ctx)
	}
	r.learn(ctx, decided)
	return live, unchanged, nil
}

// needsRecord reports whether what every write adds is worth a write of its own. Digests alone never are.
func (r *review) needsRecord() bool {
	c := r.call
	if c.cached.about(r.read) && c.cached.record == c.sumRecord(r.read) { // admission may strip it
		return r.unproved
	}
	// A label makes a child only beside a record that is no copy.
	child := c.parent != nil
	outdated := !r.record.Lists(c.normal.keys) || child && !r.record.Listed()
	return r.unproved || c.sumMissing(r.read) != 0 || child && r.owners.Replaced ||
		outdated && r.record.Next(c.sums().Entry(c.normal.keys, nil), r.live) != r.record.Text
}

// needsReread reports whether the call would go by a cached object that is not to be trusted for this decision.
func (r *review) needsReread(decided decision.Decision) bool {
	c := r.call
	leaves := decided.DryRun == decision.NoDryRun && decided.Resolution == decision.Keep && !r.needsRecord()
	refuses := decided.DryRun == decision.NoDryRun && decided.Resolution == decision.Refuse
	switch {
	case c.fromServer:
		return false
	case leaves && c.cacheIsBehind(r.read):
		return true
	case r.leftToOthers && !leaves: // the write has managedFields, of which a cache may have dropped some
		return true
	case leaves && len(r.changes) == 0 && r.mayHideRemoval():
		return true
	}
	mayBeCopy := c.parent != nil && c.cached != nil && !c.cached.about(r.read)
	return r.stripped && (mayBeCopy || !r.recalled || !leaves && !refuses)
}

// mayHideRemoval reports whether live may be as desired only because a cache strips a field that desired has emptied.
func (r *review) mayHideRemoval() bool {
	c := r.call
	if r.read.GetUID() == "" || !r.record.Own().Current() || !c.readOwners(r.read, r.record, c.encode(r.live), jsondoc.Absent).LooksStripped() {
		return false
	}
	checked := c.cached.about(r.read) && (c.cached.plain || c.cached.meaning == c.meaning())
	return !checked && c.sums().Outdates(r.record.Own())
}
