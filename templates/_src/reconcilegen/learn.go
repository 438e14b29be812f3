package reconcilegen

import (
	"cmp"
	"context"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/decision"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// recall adds what the memory knows about a difference, and reports whether it knows it.
func (r *review) recall(change diff.Change, claim ownership.Claim, e *decision.Evidence) bool {
	cached := r.call.cached
	if !r.sameMeaning {
		return false
	}
	noted, found := cached.noteOn(r.call.ensurer.memory.hash(change))
	switch {
	case !found && r.restamped(*e):
		_, found = cached.noteOn(r.call.ensurer.memory.hashAnyLive(change))
		e.Answered = found
	case !found:
	case r.stripped:
		// Someone may have removed the value and set it again, unless nothing has happened to the spec.
		if found = cached.version == r.read.GetResourceVersion() || cached.generation != 0 && cached.generation == r.read.GetGeneration(); found {
			*e = noted.evidence
		}
	case noted.owner == claim.Owner:
		known := noted.evidence
		e.Answered, e.OnCreate, e.OnUpdate, e.WithChange = known.Answered, known.OnCreate, known.OnUpdate, known.WithChange
	default:
		found = false
	}
	return found
}

// restamped reports whether a value has last changed in some manager's write, although nothing proves it a mutation. If a
// webhook gives it anew in each write, only the memory keeps two managers from answering each other for ever.
func (r *review) restamped(e decision.Evidence) bool {
	if e.Owner == ownership.Untracked {
		return !r.stripped && len(r.record.Managers) > 1 && r.call.cached.record != r.call.sumRecord(r.read)
	}
	return e.Sensitive && (e.Owner == ownership.Self || e.Owner == ownership.Peer)
}

// learn remembers the evidence behind a decision that writes nothing.
func (r *review) learn(ctx context.Context, decided decision.Decision) {
	c, entry := r.call, r.call.newEntry(r.read)
	entry.replaced, entry.restored, entry.unproved = r.facts.Replaced, r.facts.Restored, r.unproved
	entry.serverRefused = r.facts.Contested && r.facts.Server == decision.ServerRefuses && !r.noServer()
	inDoubt := entry.serverRefused
	if entry.plain = len(r.changes) == 0 && !c.fromServer; !entry.plain {
		entry.meaning = c.meaning()
	}
	switch {
	case decided.Resolution != decision.Keep:
		if !r.record.Lists(c.normal.keys) || c.sumMissing(r.read) != 0 {
			entry.record = 0
		}
	case !entry.plain:
		entry.desired = c.sumDesired()
	}
	for i, change := range r.changes {
		e := r.evidence[i]
		inDoubt = inDoubt || !decided.Differences[i].Kept() && e.OnCreate == decision.NoAnswer && !r.noServer()
		e.Immutable = false // it may depend on the status
		if entry.notes = append(entry.notes, note{c.ensurer.memory.hash(change), r.claims[i].Owner, e}); e.Answered && decision.Classify(e) != decision.Mutation {
			entry.notes = append(entry.notes, note{c.ensurer.memory.hashAnyLive(change), r.claims[i].Owner, e})
		}
	}
	slices.SortFunc(entry.notes, func(a, b note) int { return cmp.Compare(a.difference, b.difference) })
	if c.cached.about(r.read) {
		entry.kept, entry.logged = c.cached.kept, c.cached.logged
		if inDoubt && r.recalled {
			entry.until = c.cached.until
		}
	}
	if inDoubt && entry.until.IsZero() {
		entry.until = time.Now().Add(ageOfARefusal)
	}
	if !c.dryRun {
		entry.logged = r.logMutations(ctx, decided, entry.logged)
	}
	c.remember(entry)
}

// learnReply remembers how the reply to a write differs from desired. The optimistic lock lets nobody else write in between,
// so these differences were kept, or are the server's own. It returns the object as it is in the end.
func (c *call) learnReply(ctx context.Context, reply client.Object) client.Object {
	if c.asDesired(c.bare(reply)) {
		entry := c.newEntry(reply)
		entry.desired, entry.meaning = c.sumDesired(), c.meaning()
		c.remember(entry)
		return reply
	}
	if c.cached != nil {
		c.cached = &cacheEntry{uid: c.cached.uid, logged: c.cached.logged}
	}
	c.fromServer = true
	r := c.review(c.draft(reply))
	for i, change := range r.changes {
		e := &r.evidence[i]
		e.Answered = true
		r.unproved = r.unproved || e.History != record.Proved && r.record.Own().Proves && r.proof(change, *e) != ""
	}
	// A creation that admission held up looks like a restore, until a second write says otherwise.
	r.unproved = (r.unproved || r.owners.Restored) && !c.proving
	if r.learn(ctx, decision.Decide(r.facts, r.evidence)); r.unproved {
		return c.prove(ctx, reply)
	}
	return reply
}

// proofTries is how often the second write is tried in one call, if others keep writing to the object.
const proofTries = 3

// prove writes the record once more, now that it can show what admission did. If that fails, the next call tries again.
func (c *call) prove(ctx context.Context, reply client.Object) client.Object {
	c.proving = true
	live, _, err := c.update(ctx, reply)
	for tries := 1; apierrors.IsConflict(err) && tries < proofTries; tries++ {
		live, err = c.reread(ctx)
		live, _, err = c.reconcile(ctx, live, err)
	}
	if err != nil {
		log.FromContext(ctx).Error(err, "The object was written, but its ownership annotation does not yet show what admission changed",
			"alias", c.kind.base.Name, "object", c.object().Name())
		return reply
	}
	return live
}

// proof returns what the record needs to recognise a sensitive difference as a mutation, if it needs anything.
func (r *review) proof(change diff.Change, e decision.Evidence) string {
	if !e.Sensitive || change.Has(layout.Initial) || e.Owner == ownership.Nobody && !e.Wanted {
		return ""
	}
	return r.prover().Proof(change)
}

func (r *review) prover() record.Prover {
	return record.Prover{Name: r.read.GetName(), Live: r.sumLive}
}

// held returns what the replacement of a deleted object inherits, or nil.
func (c *call) held() client.Object {
	if c.cached == nil {
		return nil
	}
	return c.cached.kept
}

// hold remembers what the replacement of an object inherits.
func (c *call) hold(old, kept client.Object) {
	entry := cacheEntry{uid: old.GetUID()}
	if c.cached.about(old) {
		entry = *c.cached
	}
	entry.kept, entry.until = kept, time.Time{}
	c.remember(&entry)
}
