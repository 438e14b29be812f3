package ensure

import (
	"hash/maphash"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The bounds of an Ensurer's memory.
const (
	zzMemoryObjects = 16384
	zzMemoryAge     = 12 * time.Hour
	// zzMemoryAgeInDoubt is for a refusal that a blocked dry run might have averted.
	zzMemoryAgeInDoubt = 5 * time.Minute
)

// zzMemory holds a lesson for each object. The plain ones are apart, so that they push out none that cost requests.
type zzMemory struct {
	seed          maphash.Seed
	plain, costly *cache.LRUExpireCache
	// lasting has the kinds that have been read, so that their caches keep nobody waiting any more, and the memory of Children.
	lasting sync.Map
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
	replaced         bool
	// notes has each difference, by a hash of its place.
	notes map[uint64]zzNote
	// logged is a hash of the places that were logged.
	logged uint64
	// kept is what the successor inherits, from the deletion until it is created. Nothing else here holds values.
	kept client.Object
}

type zzNote struct {
	live, merged uint64
	stood        bool
	evidence     zzEvidence
}

func zzNewMemory() *zzMemory {
	return &zzMemory{seed: maphash.MakeSeed(), plain: cache.NewLRUExpireCache(zzMemoryObjects), costly: cache.NewLRUExpireCache(zzMemoryObjects)}
}

func (m *zzMemory) recall(key zzMemoryKey) *zzLesson {
	found, ok := m.plain.Get(key)
	if !ok {
		found, _ = m.costly.Get(key)
	}
	lesson, _ := found.(*zzLesson)
	return lesson
}

func (m *zzMemory) store(key zzMemoryKey, lesson *zzLesson, age time.Duration) {
	in, out := m.plain, m.costly
	if lesson.notes != nil || lesson.kept != nil {
		in, out = out, in
	}
	in.Add(key, lesson, age)
	out.Remove(key)
}

func (m *zzMemory) hash(text []byte) uint64 { return maphash.Bytes(m.seed, text) }

// about reports whether there is a lesson, and it is about this very object.
func (l *zzLesson) about(obj client.Object) bool { return l != nil && l.uid == obj.GetUID() }

func (c *zzCall) memoryKey() zzMemoryKey {
	return zzMemoryKey{c.kind, client.ObjectKeyFromObject(c.desired)}
}
