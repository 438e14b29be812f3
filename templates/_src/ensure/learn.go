package ensure

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"sort"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// settled reports whether all differences stood when live and desired were last as they are.
func (c *zzCall) settled(live client.Object) bool {
	return c.lesson.about(live) && live.GetUID() != "" && c.lesson.version == live.GetResourceVersion() &&
		c.lesson.record == c.sumRecord(live) && c.lesson.desired == c.sumDesired()
}

type zzProtobuf interface{ Marshal() ([]byte, error) }

// sumDesired is a hash of desired as it is spelt. A built-in kind is encoded many times faster as protobuf, though
// that writes to its quantities.
func (c *zzCall) sumDesired() uint64 {
	if c.desiredSum != 0 {
		return c.desiredSum
	}
	if _, ok := c.aimed.(zzProtobuf); ok && c.kind.builtin {
		text, err := zzCloneObject(c.aimed).(zzProtobuf).Marshal()
		c.desiredSum, c.failed = maphash.Bytes(c.memory.seed, text), cmp.Or(c.failed, err)
	} else {
		c.desiredSum = c.memory.hash(c.encode(c.aimed))
	}
	return c.desiredSum
}

// sumMeaning is a hash of desired that respelling leaves alone.
func (c *zzCall) sumMeaning() uint64 {
	sums := c.desiredSums()
	return maphash.Bytes(c.memory.seed, slices.Concat(sums.root.hash[:], sums.hidden))
}

// consultMemory adds what the lesson says of a change, and reports whether that makes the evidence complete.
func (r *zzReview) consultMemory(change zzChange, e *zzEvidence) bool {
	lesson := r.call.lesson
	if !lesson.about(r.read) {
		return false
	}
	sameVersion := lesson.version == r.read.GetResourceVersion()
	note, noted := lesson.noteAt(maphash.String(r.call.memory.seed, change.key()))
	sameLive, sameWish := note.live == r.call.memory.hash(change.live), note.merged == r.call.memory.hash(change.merged)
	// A value may have been removed and set again, unless its writer is the same or nothing has happened.
	undisturbed := sameVersion || lesson.generation != 0 && lesson.generation == r.read.GetGeneration()
	if r.writers.tracked() {
		undisturbed = sameVersion || e.writer == note.evidence.writer
	}
	complete := noted && sameLive && sameWish && undisturbed && !r.facts.changed
	if complete {
		*e = note.evidence
	}

	switch {
	case noted && !note.stood:
	case noted && sameWish:
		e.history, e.recall = zzAsWritten, zzMoved
		if sameLive && undisturbed {
			e.recall = zzAdmitted
		} else if sameLive {
			e.recall = zzSameValue
		}
	case e.history == zzAsWritten && noted: // it is respelt
		e.recall = zzMoved
	default:
		e.recall = zzNew
		// If nobody else has written here since, desired must have changed.
		if (sameVersion || e.writer == zzSelf && !e.vague) && (e.history == zzUnsure || e.history == zzNoDigest) {
			e.history, e.untouched = zzChanged, true
		}
		e.untouched = e.untouched || noted && sameLive && !e.size
	}
	return complete
}

// learnIdle forgets the differences of an object that has none.
func (c *zzCall) learnIdle(live client.Object) {
	if c.lesson.notes != nil || c.lesson.version != live.GetResourceVersion() {
		lesson := c.newLesson(live)
		lesson.kept = c.lesson.kept
		c.remember(lesson)
	}
}

// learnReply remembers how the reply to a write differs from desired. The optimistic lock lets nobody else
// write in between, so these differences stood already, or are the server's own.
func (c *zzCall) learnReply(ctx context.Context, reply client.Object) {
	switch {
	case c.dryRun != nil:
	case c.asDesired(c.bare(reply)):
		lesson := c.newLesson(reply)
		lesson.desired = c.sumDesired() // for a cache that strips what is compared
		c.remember(lesson)
	default:
		if c.lesson != nil {
			c.lesson = &zzLesson{uid: c.lesson.uid, logged: c.lesson.logged}
		}
		r := c.review(c.draft(reply))
		r.learn(ctx, zzDecision{fates: make([]zzFate, len(r.changes))})
	}
}

// learn remembers the evidence and the fate of each change, and logs those that admission made.
func (r *zzReview) learn(ctx context.Context, decision zzDecision) {
	lesson := r.call.newLesson(r.read)
	lesson.replaced = r.facts.replaced
	if lesson.upheld = r.facts.upheld || r.facts.contested && r.facts.server == zzServerRefuses; lesson.upheld {
		lesson.until = time.Now().Add(zzAgeInDoubt)
	}
	if len(r.changes) > 0 {
		lesson.meaning, lesson.notes = r.call.sumMeaning(), make([]zzNote, 0, len(r.changes))
	}
	if decision.action == zzLeave {
		lesson.desired = r.call.sumDesired()
	} else if !r.record.lists(r.call.manager, r.call.wish.owned) || r.call.sumMissing(r.read) != 0 {
		lesson.record = 0
	}
	var paths, markers []string
	for i, change := range r.changes {
		e, place := r.evidence[i], maphash.String(r.call.memory.seed, change.key())
		stood := decision.fates[i] == zzStands
		if stood && !e.expanded(r.facts) {
			paths, markers, lesson.logged = append(paths, change.shownPath()), append(markers, change.marker()), lesson.logged+place
		} else if !stood && e.onCreate == zzBlocked {
			lesson.until = time.Now().Add(zzAgeInDoubt)
		}
		e.frozen = false // it may depend on the status
		lesson.notes = append(lesson.notes, zzNote{place, r.call.memory.hash(change.live), r.call.memory.hash(change.merged), stood, e})
	}
	sort.Slice(lesson.notes, func(i, j int) bool { return lesson.notes[i].place < lesson.notes[j].place })
	known := r.call.lesson.about(r.read)
	if known {
		lesson.kept = r.call.lesson.kept
	}
	nothingNew := known && r.call.lesson.version == lesson.version && r.call.lesson.desired == lesson.desired && r.call.lesson.record == lesson.record
	if r.recalled && lesson.upheld == r.facts.upheld && (nothingNew || !lesson.until.IsZero()) { // the old lesson runs out in its time
		return
	}
	if r.call.remember(lesson) && len(paths) > 0 && (!known || r.call.lesson.logged != lesson.logged) {
		log.FromContext(ctx).Info("The API server changes these paths, so Ensure leaves them; markers on the alias settle them for good",
			"alias", r.call.kind.name, "object", r.call.objectName(), "paths", slices.Compact(paths), "markers", zzSortedSet(markers))
	}
}

// hold remembers what the successor of an object inherits.
func (c *zzCall) hold(old, kept client.Object) {
	lesson := zzLesson{uid: old.GetUID()}
	if c.lesson.about(old) {
		lesson = *c.lesson
	}
	lesson.kept, lesson.until, c.lesson = kept, time.Time{}, &lesson
	c.remember(&lesson)
}

func (c *zzCall) newLesson(live client.Object) *zzLesson {
	return &zzLesson{uid: live.GetUID(), version: live.GetResourceVersion(), generation: live.GetGeneration(), record: c.sumRecord(live)}
}

func (c *zzCall) remember(lesson *zzLesson) (stored bool) {
	if stored = c.dryRun == nil && c.failed == nil; stored {
		c.memory.store(c.memoryKey(), lesson)
	}
	return stored
}
