package ensure

import (
	"cmp"
	"hash/maphash"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// zzAgeInDoubt is for how long a refusal holds that rests on a refused dry run. The server may change its mind.
const zzAgeInDoubt = 5 * time.Minute

// zzMemory holds a lesson for each object. The plain ones are apart, so that they push out none that cost requests.
type zzMemory struct {
	seed          maphash.Seed
	plain, costly zzStore[zzMemoryKey, *zzLesson]
	// filled has the kinds that have been read, so that their caches keep nobody waiting any more.
	filled zzStore[*zzKind, bool]
	// children has a *zzChildMemory, a type that only some packages get.
	children atomic.Value
}

type zzMemoryKey struct {
	kind *zzKind
	name client.ObjectKey
}

// zzLesson is how an object was last seen. It is never written once it is stored. Its hashes are seeded.
type zzLesson struct {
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
	notes []zzNote
	// until is set if the lesson runs out.
	until time.Time
	// logged is a hash of the places that were logged.
	logged uint64
	// kept is what the successor inherits, from the deletion until it is created. Nothing else here holds values.
	kept client.Object
}

type zzNote struct {
	place, live, merged uint64
	stood               bool
	evidence            zzEvidence
}

func (l *zzLesson) noteAt(place uint64) (note zzNote, found bool) {
	i, found := slices.BinarySearchFunc(l.notes, place, func(note zzNote, place uint64) int { return cmp.Compare(note.place, place) })
	if found {
		note = l.notes[i]
	}
	return note, found
}

func (m *zzMemory) recall(key zzMemoryKey) *zzLesson {
	lesson := m.plain.load(key)
	if lesson == nil {
		lesson = m.costly.load(key)
	}
	if lesson != nil && !lesson.until.IsZero() && time.Now().After(lesson.until) {
		return nil
	}
	return lesson
}

func (m *zzMemory) store(key zzMemoryKey, lesson *zzLesson) {
	in, out := &m.plain, &m.costly
	if lesson.notes != nil || lesson.kept != nil {
		in, out = out, in
	}
	in.put(key, lesson)
	out.drop(key)
}

func (m *zzMemory) hash(text zzDoc) uint64 { return maphash.String(m.seed, string(text)) }

// about reports whether there is a lesson, and it is about this very object.
func (l *zzLesson) about(obj client.Object) bool { return l != nil && l.uid == obj.GetUID() }

func (c *zzCall) memoryKey() zzMemoryKey {
	return zzMemoryKey{c.kind, client.ObjectKeyFromObject(c.desired)}
}
