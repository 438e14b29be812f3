package reconcilegen

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/decision"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// update brings an object that exists into line. It never writes to live, which may be a cache's own.
func (c *call) update(ctx context.Context, live client.Object) (client.Object, EnsureResult, error) {
	unchanged := EnsureResult{Action: EnsureUnchanged}
	c.aim(live)
	if err := c.checkController(live); err != nil {
		return live, unchanged, err
	}
	if c.idle(live) {
		c.learnIdle(live)
		return live, unchanged, nil
	}
	if c.settled(live) {
		return live, unchanged, nil
	}

	c.prepare()
	r := c.review(c.draft(live))
	decided := r.decide()
	if r.needsReread(decided) {
		live, err := c.reread(ctx)
		return c.reconcile(ctx, live, err)
	}
	for decided.Ask != decision.AskNothing {
		if err := r.probe(ctx, decided); err != nil {
			return live, unchanged, err
		}
		decided = r.decide()
	}

	switch {
	case decided.Action == decision.Refuse:
		r.learn(ctx, decided)
		return live, EnsureResult{Diff: c.kind.Diff(r.live, r.next)}, r.refusal(decided)
	case decided.Action == decision.Recreate:
		replacement, err := r.replace(ctx)
		return replacement, EnsureResult{Action: EnsureRecreated, Diff: c.kind.Diff(r.live, r.next)}, err
	case decided.Action == decision.Patch || r.needsRecord():
		return r.write(ctx, decided)
	}
	r.learn(ctx, decided)
	return live, unchanged, nil
}

// needsRecord reports whether what every write adds is worth a write of its own. Digests alone never are.
func (r *review) needsRecord() bool {
	if r.call.cached.about(r.read) && r.call.cached.record == r.call.sumRecord(r.read) { // admission may strip it
		return false
	}
	// A tag makes a child only beside a record that is no copy.
	child := r.call.label.Key != ""
	_, listed := r.record.Managers[r.call.manager]
	outdated := !r.record.Lists(r.call.manager, r.call.normal.owned) || child && !listed
	return r.call.sumMissing(r.read) != 0 || child && r.writers.Replaced || outdated && r.call.nextRecord(r.record, r.live) != r.record.Text
}

// needsReread reports whether the call would act on an object from which a cache has taken something.
func (r *review) needsReread(decided decision.Decision) bool {
	quiet := r.recalled && decided.Ask == decision.AskNothing && (decided.Action == decision.Refuse || decided.Action == decision.Leave && !r.needsRecord())
	mayBeCopy := r.call.label.Key != "" && r.call.cached != nil && !r.call.cached.about(r.read)
	return !r.call.uncached && (!quiet || mayBeCopy) && r.read.GetUID() != "" && r.writers.LooksStripped(r.call.root())
}

// write patches the object to the next one, and learns from the reply.
func (r *review) write(ctx context.Context, decided decision.Decision) (client.Object, EnsureResult, error) {
	shown := r.call.kind.Shallow(r.next)
	r.call.addShared(shown)
	result := EnsureResult{Action: EnsureUpdated, Diff: r.call.kind.Diff(r.live, shown)}
	if decided.Action == decision.Leave && len(result.Diff) == 0 {
		result.Diff = []string{"metadata.annotations: record of owned keys brought up to date"}
	}
	reply, err := r.send(ctx, r.next, r.call.dryRun)
	if err != nil {
		return r.read, EnsureResult{}, err
	}
	same := reply.GetResourceVersion() == r.read.GetResourceVersion()
	if r.call.dryRun != nil { // it keeps the resourceVersion whatever it would change
		same = len(r.call.kind.Diff(r.call.bare(r.read), r.call.bare(reply))) == 0 && r.call.label.IsOn(r.read) &&
			r.record.Lists(r.call.manager, record.Of(reply).Managers[r.call.manager].Keys)
	}
	if same {
		result = EnsureResult{Action: EnsureUnchanged}
	}
	r.call.learnReply(ctx, reply)
	return reply, result, nil
}

// send patches the object to next, with the record that goes with it.
func (r *review) send(ctx context.Context, next client.Object, dryRun []string) (client.Object, error) {
	if len(r.changes) == 0 {
		next = r.call.bare(r.read)
	} else if record.HasCopy(r.storedDoc) {
		next = r.call.decode(record.KeepCopies(r.call.root(), r.storedDoc, r.liveDoc, r.call.encode(next)))
	}
	rec := r.record
	if rec.Author = r.writers.Author; r.facts.Replaced || r.writers.Replaced { // the new UID changes the record, which makes it ours again
		rec.Copy, rec.Moved = r.read.GetUID(), true
	}
	return r.call.patch(ctx, r.call.withRecord(r.call.bare(r.read), rec.Text, rec.Labels), r.call.recorded(next, rec), dryRun)
}
