package ensure

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// update brings an object that exists into line. It never writes to live, which may be a cache's own.
func (c *zzCall) update(ctx context.Context, live client.Object) (client.Object, EnsureResult, error) {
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
	decision := r.decide()
	if r.needsReread(decision) {
		live, err := c.reread(ctx)
		return c.reconcile(ctx, live, err)
	}
	for decision.ask != zzAskNothing {
		if err := r.probe(ctx, decision); err != nil {
			return live, unchanged, err
		}
		decision = r.decide()
	}

	switch {
	case decision.action == zzRefuse:
		r.learn(ctx, decision)
		return live, EnsureResult{Diff: c.kind.diff(r.live, r.next)}, r.refusal(decision)
	case decision.action == zzRecreate:
		replacement, err := r.replace(ctx)
		return replacement, EnsureResult{Action: EnsureRecreated, Diff: c.kind.diff(r.live, r.next)}, err
	case decision.action == zzPatch || r.needsRecord():
		return r.write(ctx, decision)
	}
	r.learn(ctx, decision)
	return live, unchanged, nil
}

// needsRecord reports whether what every write adds is worth a write of its own. Digests alone never are.
func (r *zzReview) needsRecord() bool {
	if r.call.lesson.about(r.read) && r.call.lesson.record == r.call.sumRecord(r.read) { // admission may strip it
		return false
	}
	// A tag makes a child only beside a record that is no copy.
	child := r.call.tag.key != ""
	_, listed := r.record.Managers[r.call.manager]
	outdated := !r.record.lists(r.call.manager, r.call.wish.owned) || child && !listed
	return r.call.sumMissing(r.read) != 0 || child && r.writers.replaced || outdated && r.call.nextRecord(r.record, r.live) != r.record.text
}

// needsReread reports whether the call would act on an object from which a cache has taken something.
func (r *zzReview) needsReread(decision zzDecision) bool {
	quiet := r.recalled && decision.ask == zzAskNothing && (decision.action == zzRefuse || decision.action == zzLeave && !r.needsRecord())
	mayBeCopy := r.call.tag.key != "" && r.call.lesson != nil && !r.call.lesson.about(r.read)
	return !r.call.uncached && (!quiet || mayBeCopy) && r.read.GetUID() != "" && r.writers.looksStripped(r.call.root())
}

// write patches the object to the next one, and learns from the reply.
func (r *zzReview) write(ctx context.Context, decision zzDecision) (client.Object, EnsureResult, error) {
	shown := r.call.kind.shallow(r.next)
	r.call.addShared(shown)
	result := EnsureResult{Action: EnsureUpdated, Diff: r.call.kind.diff(r.live, shown)}
	if decision.action == zzLeave && len(result.Diff) == 0 {
		result.Diff = []string{"metadata.annotations: record of owned keys brought up to date"}
	}
	reply, err := r.send(ctx, r.next, r.call.dryRun)
	if err != nil {
		return r.read, EnsureResult{}, err
	}
	same := reply.GetResourceVersion() == r.read.GetResourceVersion()
	if r.call.dryRun != nil { // it keeps the resourceVersion whatever it would change
		same = len(r.call.kind.diff(r.call.bare(r.read), r.call.bare(reply))) == 0 && r.call.tag.isOn(r.read) &&
			r.record.lists(r.call.manager, zzRecordOf(reply).Managers[r.call.manager].Keys)
	}
	if same {
		result = EnsureResult{Action: EnsureUnchanged}
	}
	r.call.learnReply(ctx, reply)
	return reply, result, nil
}

// send patches the object to next, with the record that goes with it.
func (r *zzReview) send(ctx context.Context, next client.Object, dryRun []string) (client.Object, error) {
	if len(r.changes) == 0 {
		next = r.call.bare(r.read)
	} else if r.storedDoc.holdsRecord() {
		next = r.call.decode(zzKeepCopies(r.call.root(), r.storedDoc, r.liveDoc, r.call.encode(next)))
	}
	record := r.record
	if record.Author = r.writers.author; r.facts.replaced || r.writers.replaced { // the new UID changes the record, which makes it ours again
		record.Copy, record.moved = r.read.GetUID(), true
	}
	return r.call.patch(ctx, r.call.withRecord(r.call.bare(r.read), record.text, record.tags), r.call.recorded(next, record), dryRun)
}
