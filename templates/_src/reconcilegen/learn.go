package reconcilegen

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"sort"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/decision"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// settled reports whether all differences stood when live and desired were last as they are.
func (c *call) settled(live client.Object) bool {
	return c.cached.about(live) && live.GetUID() != "" && c.cached.version == live.GetResourceVersion() &&
		c.cached.record == c.sumRecord(live) && c.cached.desired == c.sumDesired()
}

type protobuf interface{ Marshal() ([]byte, error) }

// sumDesired is a hash of desired as it is spelt. A built-in kind is encoded many times faster as protobuf, though
// that writes to its quantities.
func (c *call) sumDesired() uint64 {
	if c.desiredSum != 0 {
		return c.desiredSum
	}
	if _, ok := c.aimed.(protobuf); ok && c.kind.Builtin {
		text, err := cloneObject(c.aimed).(protobuf).Marshal()
		c.desiredSum, c.failed = maphash.Bytes(c.memory.seed, text), cmp.Or(c.failed, err)
	} else {
		c.desiredSum = c.memory.hash(c.encode(c.aimed))
	}
	return c.desiredSum
}

// sumMeaning is a hash of desired that respelling leaves alone.
func (c *call) sumMeaning() uint64 {
	sums := c.desiredSums()
	return maphash.Bytes(c.memory.seed, slices.Concat(sums.Root.Hash[:], sums.Hidden))
}

// consultMemory adds what the lesson says of a change, and reports whether that makes the evidence complete.
func (r *review) consultMemory(change diff.Change, e *decision.Evidence) bool {
	entry := r.call.cached
	if !entry.about(r.read) {
		return false
	}
	sameVersion := entry.version == r.read.GetResourceVersion()
	note, noted := entry.noteAt(maphash.String(r.call.memory.seed, change.Key()))
	sameLive, sameWish := note.live == r.call.memory.hash(change.Live), note.merged == r.call.memory.hash(change.Merged)
	// A value may have been removed and set again, unless its writer is the same or nothing has happened.
	undisturbed := sameVersion || entry.generation != 0 && entry.generation == r.read.GetGeneration()
	if r.writers.Tracked() {
		undisturbed = sameVersion || e.Writer == note.evidence.Writer
	}
	complete := noted && sameLive && sameWish && undisturbed && !r.facts.Changed
	if complete {
		*e = note.evidence
	}

	switch {
	case noted && !note.stood:
	case noted && sameWish:
		e.History, e.Recall = record.AsWritten, decision.Moved
		if sameLive && undisturbed {
			e.Recall = decision.Admitted
		} else if sameLive {
			e.Recall = decision.SameValue
		}
	case e.History == record.AsWritten && noted: // it is respelt
		e.Recall = decision.Moved
	default:
		e.Recall = decision.New
		// If nobody else has written here since, desired must have changed.
		if (sameVersion || e.Writer == ownership.Self && !e.Ambiguous) && (e.History == record.Unsure || e.History == record.NoDigest) {
			e.History, e.Untouched = record.Changed, true
		}
		e.Untouched = e.Untouched || noted && sameLive && !e.Size
	}
	return complete
}

// learnIdle forgets the differences of an object that has none.
func (c *call) learnIdle(live client.Object) {
	if c.cached.notes != nil || c.cached.version != live.GetResourceVersion() {
		entry := c.newLesson(live)
		entry.kept = c.cached.kept
		c.remember(entry)
	}
}

// learnReply remembers how the reply to a write differs from desired. The optimistic lock lets nobody else
// write in between, so these differences stood already, or are the server's own.
func (c *call) learnReply(ctx context.Context, reply client.Object) {
	switch {
	case c.dryRun != nil:
	case c.asDesired(c.bare(reply)):
		entry := c.newLesson(reply)
		entry.desired = c.sumDesired() // for a cache that strips what is compared
		c.remember(entry)
	default:
		if c.cached != nil {
			c.cached = &cacheEntry{uid: c.cached.uid, logged: c.cached.logged}
		}
		r := c.review(c.draft(reply))
		r.learn(ctx, decision.Decision{Resolutions: make([]decision.Resolution, len(r.changes))})
	}
}

// learn remembers the evidence and the fate of each change, and logs those that admission made.
func (r *review) learn(ctx context.Context, decided decision.Decision) {
	entry := r.call.newLesson(r.read)
	entry.replaced = r.facts.Replaced
	if entry.upheld = r.facts.Upheld || r.facts.Contested && r.facts.Server == decision.ServerRefuses; entry.upheld {
		entry.until = time.Now().Add(ageInDoubt)
	}
	if len(r.changes) > 0 {
		entry.meaning, entry.notes = r.call.sumMeaning(), make([]cacheNote, 0, len(r.changes))
	}
	if decided.Action == decision.Leave {
		entry.desired = r.call.sumDesired()
	} else if !r.record.Lists(r.call.manager, r.call.normal.owned) || r.call.sumMissing(r.read) != 0 {
		entry.record = 0
	}
	var paths, markers []string
	for i, change := range r.changes {
		e, place := r.evidence[i], maphash.String(r.call.memory.seed, change.Key())
		stood := decided.Resolutions[i] == decision.Keep
		if stood && !e.Expanded(r.facts) {
			paths, markers, entry.logged = append(paths, change.ShownPath()), append(markers, change.Marker()), entry.logged+place
		} else if !stood && e.OnCreate == decision.Blocked {
			entry.until = time.Now().Add(ageInDoubt)
		}
		e.Immutable = false // it may depend on the status
		entry.notes = append(entry.notes, cacheNote{place, r.call.memory.hash(change.Live), r.call.memory.hash(change.Merged), stood, e})
	}
	sort.Slice(entry.notes, func(i, j int) bool { return entry.notes[i].place < entry.notes[j].place })
	known := r.call.cached.about(r.read)
	if known {
		entry.kept = r.call.cached.kept
	}
	nothingNew := known && r.call.cached.version == entry.version && r.call.cached.desired == entry.desired && r.call.cached.record == entry.record
	if r.recalled && entry.upheld == r.facts.Upheld && (nothingNew || !entry.until.IsZero()) { // the old lesson runs out in its time
		return
	}
	if r.call.remember(entry) && len(paths) > 0 && (!known || r.call.cached.logged != entry.logged) {
		log.FromContext(ctx).Info("The API server changes these paths, so Ensure leaves them; markers on the alias settle them for good",
			"alias", r.call.kind.Name, "object", r.call.objectName(), "paths", slices.Compact(paths), "markers", record.SortedSet(markers))
	}
}

// hold remembers what the successor of an object inherits.
func (c *call) hold(old, kept client.Object) {
	entry := cacheEntry{uid: old.GetUID()}
	if c.cached.about(old) {
		entry = *c.cached
	}
	entry.kept, entry.until, c.cached = kept, time.Time{}, &entry
	c.remember(&entry)
}

func (c *call) newLesson(live client.Object) *cacheEntry {
	return &cacheEntry{uid: live.GetUID(), version: live.GetResourceVersion(), generation: live.GetGeneration(), record: c.sumRecord(live)}
}

func (c *call) remember(entry *cacheEntry) (stored bool) {
	if stored = c.dryRun == nil && c.failed == nil; stored {
		c.memory.store(c.memoryKey(), entry)
	}
	return stored
}
