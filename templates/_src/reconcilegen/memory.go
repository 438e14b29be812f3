package reconcilegen

import (
	"cmp"
	"hash/maphash"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/decision"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/expiring"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
)

// The memory saves requests: it knows what was found when live and desired were last as they are now. The one thing that
// only it holds is what a replacement inherits while the old object is terminating.

// ageOfARefusal is for how long a refusal holds that rests on a refused dry run. The server may change its mind.
const ageOfARefusal = 5 * time.Minute

// memory holds an entry for each object. The cheap ones are apart, so that they push out none that cost requests.
type memory struct {
	seed          maphash.Seed
	cheap, costly expiring.Map[memoryKey, *cacheEntry]
}

type memoryKey struct {
	kind *Kind
	name client.ObjectKey
}

// cacheEntry is how an object was last seen. It is never written once it is stored. Its hashes are seeded.
type cacheEntry struct {
	uid        types.UID
	version    string
	generation int64
	// record is a sumRecord that calls for no write.
	record uint64
	// desired is a hash of desired's text if there was nothing to write, and meaning one of what it means.
	desired, meaning uint64
	// plain says that the cached object itself was as desired.
	plain bool
	// unproved says that the record does not yet show what admission did in our last write.
	unproved bool
	// replaced and restored are what managedFields showed, for a cache that strips them.
	replaced, restored bool
	// serverRefused says that the server refused the update of this version to this meaning.
	serverRefused bool
	// notes has each difference, sorted by its hash.
	notes []note
	// until is set if the entry runs out.
	until time.Time
	// logged is a hash of the paths of the mutations that were logged.
	logged uint64
	// kept is what the replacement inherits, from the deletion until it is created. Nothing else here holds values.
	kept client.Object
}

type note struct {
	difference uint64
	// owner is as managedFields had it. The evidence may have that of a difference which this one follows.
	owner    ownership.Owner
	evidence decision.Evidence
}

func (m *memory) recall(key memoryKey) *cacheEntry {
	entry := m.cheap.Load(key)
	if entry == nil {
		entry = m.costly.Load(key)
	}
	if entry != nil && !entry.until.IsZero() && time.Now().After(entry.until) {
		return nil
	}
	return entry
}

func (m *memory) store(key memoryKey, entry *cacheEntry) {
	in, out := &m.cheap, &m.costly
	if entry.notes != nil || entry.kept != nil {
		in, out = out, in
	}
	in.Put(key, entry)
	out.Drop(key)
}

// hash stands for a difference with both its values.
func (m *memory) hash(change diff.Change) uint64 {
	if change.Has(layout.Initial) {
		change.Merged = jsondoc.Absent
	}
	return maphash.Comparable(m.seed, [3]string{change.Key(), change.Live.String(), change.Merged.String()})
}

// hashAnyLive is hash without the live value.
func (m *memory) hashAnyLive(change diff.Change) uint64 {
	change.Live = jsondoc.Parse("any") // no JSON is spelt so
	return m.hash(change)
}

// about reports whether there is an entry, and it is about this very object.
func (e *cacheEntry) about(obj client.Object) bool { return e != nil && e.uid == obj.GetUID() }

func (e *cacheEntry) noteOn(difference uint64) (noted note, found bool) {
	i, found := slices.BinarySearchFunc(e.notes, difference, func(n note, hash uint64) int { return cmp.Compare(n.difference, hash) })
	if found {
		noted = e.notes[i]
	}
	return noted, found
}

func (c *call) memoryKey() memoryKey { return memoryKey{c.kind, client.ObjectKeyFromObject(c.given)} }

func (c *call) newEntry(live client.Object) *cacheEntry {
	return &cacheEntry{uid: live.GetUID(), version: live.GetResourceVersion(), generation: live.GetGeneration(), record: c.sumRecord(live)}
}

func (c *call) remember(entry *cacheEntry) {
	if !c.dryRun && c.failed == nil {
		c.cached = entry
		c.ensurer.memory.store(c.memoryKey(), entry)
	}
}
