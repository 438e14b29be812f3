package reconcilegen

import (
	"cmp"
	"hash/maphash"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/decision"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/expiring"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
)

// ageInDoubt is for how long a refusal holds that rests on a refused dry run. The server may change its mind.
const ageInDoubt = 5 * time.Minute

// memory holds a lesson for each object. The plain ones are apart, so that they push out none that cost requests.
type memory struct {
	seed          maphash.Seed
	plain, costly expiring.Map[memoryKey, *cacheEntry]
	// filled has the kinds that have been read, so that their caches keep nobody waiting any more.
	filled expiring.Map[*Kind, bool]
	// children has a *childMemory, a type that only some packages get.
	children atomic.Value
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
	// desired is a hash of desired's text if every difference stood, and meaning one of what it means.
	desired, meaning uint64
	// upheld says that the server refused the update of this version to this meaning.
	replaced, upheld bool
	// notes has each difference, sorted by the hash of its place.
	notes []cacheNote
	// until is set if the lesson runs out.
	until time.Time
	// logged is a hash of the places that were logged.
	logged uint64
	// kept is what the successor inherits, from the deletion until it is created. Nothing else here holds values.
	kept client.Object
}

type cacheNote struct {
	place, live, merged uint64
	stood               bool
	evidence            decision.Evidence
}

func (l *cacheEntry) noteAt(place uint64) (note cacheNote, found bool) {
	i, found := slices.BinarySearchFunc(l.notes, place, func(note cacheNote, place uint64) int { return cmp.Compare(note.place, place) })
	if found {
		note = l.notes[i]
	}
	return note, found
}

func (m *memory) recall(key memoryKey) *cacheEntry {
	entry := m.plain.Load(key)
	if entry == nil {
		entry = m.costly.Load(key)
	}
	if entry != nil && !entry.until.IsZero() && time.Now().After(entry.until) {
		return nil
	}
	return entry
}

func (m *memory) store(key memoryKey, entry *cacheEntry) {
	in, out := &m.plain, &m.costly
	if entry.notes != nil || entry.kept != nil {
		in, out = out, in
	}
	in.Put(key, entry)
	out.Drop(key)
}

func (m *memory) hash(text jsondoc.Doc) uint64 { return maphash.String(m.seed, string(text)) }

// about reports whether there is a lesson, and it is about this very object.
func (l *cacheEntry) about(obj client.Object) bool { return l != nil && l.uid == obj.GetUID() }

func (c *call) memoryKey() memoryKey {
	return memoryKey{c.kind, client.ObjectKeyFromObject(c.desired)}
}
