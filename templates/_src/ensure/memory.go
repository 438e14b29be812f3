package ensure

import (
	"context"
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// The bounds of an Ensurer's memory.
const (
	zzMemoryObjects = 16384
	zzMemoryChanges = 128 // an object; more are remembered as one
	zzMemoryAge     = 12 * time.Hour
)

// zzMemory holds a lesson for each object that the server stored differently from how it was sent.
type zzMemory struct {
	seed    maphash.Seed
	lessons *cache.LRUExpireCache
}

// zzLesson says how an object differs from desired. It holds seeded hashes only, never values.
type zzLesson struct {
	uid types.UID
	// changes has a hash of each difference: its path, the live value and the desired one.
	changes []uint64
	// paths is a hash of the paths alone.
	paths uint64
	// record is a hash of a stale record and the keys that it should list, or else zero.
	record uint64
}

func zzNewMemory() *zzMemory {
	return &zzMemory{seed: maphash.MakeSeed(), lessons: cache.NewLRUExpireCache(zzMemoryObjects)}
}

func (m *zzMemory) recall(key string, uid types.UID) zzLesson {
	found, _ := m.lessons.Get(key)
	if lesson, ok := found.(zzLesson); ok && lesson.uid == uid {
		return lesson
	}
	return zzLesson{}
}

func (m *zzMemory) hash(parts ...string) uint64 {
	return maphash.String(m.seed, strings.Join(parts, "\x00"))
}

func (m *zzMemory) hashChange(change zzChange) uint64 {
	return m.hash(change.path, string(change.live), string(change.merged))
}

// explains reports whether the differences of now are those that the server made.
func (l zzLesson) explains(now zzLesson) bool {
	return len(l.changes) > 0 && slices.Equal(l.changes, now.changes)
}

func (c *zzCall[T, P]) memoryKey() string {
	return c.name + " " + c.objectName()
}

// lesson sums up how the draft's live object differs from desired.
func (c *zzCall[T, P]) lesson(draft zzDraft[T]) (zzLesson, []zzChange, error) {
	lesson := zzLesson{uid: P(draft.live).GetUID()}
	if draft.recordStale {
		lesson.record = c.memory.hash(draft.record.text, string(zzEncodeValue(c.owned)))
	}
	if !draft.differs {
		return lesson, nil, nil
	}
	live, merged, err := zzEncodeBoth(draft.live, draft.merged)
	if err != nil {
		return lesson, nil, err
	}
	changes := zzChanges(c.root(), live, merged)
	var all uint64
	for _, change := range changes {
		hash := c.memory.hashChange(change)
		all += hash
		lesson.changes = append(lesson.changes, hash)
		lesson.paths += c.memory.hash(change.path)
	}
	if len(changes) > zzMemoryChanges {
		lesson.changes = []uint64{all}
	}
	slices.Sort(lesson.changes)
	return lesson, changes, nil
}

// learn remembers how the reply to a write differs from desired. The optimistic lock lets nobody else
// write in between, so these differences are the server's own.
func (c *zzCall[T, P]) learn(ctx context.Context, reply P) error {
	if c.dryRun != nil {
		return nil
	}
	draft, err := c.draft(reply)
	if err != nil {
		return err
	}
	key := c.memoryKey()
	if !draft.differs && !draft.recordStale {
		c.memory.lessons.Remove(key)
		return nil
	}
	lesson, changes, err := c.lesson(draft)
	if err != nil {
		return err
	}
	logged := c.memory.recall(key, lesson.uid).paths == lesson.paths
	c.memory.lessons.Add(key, lesson, zzMemoryAge)
	if len(changes) > 0 && !logged {
		var paths, markers []string
		for _, change := range changes {
			paths, markers = append(paths, change.shownPath()), append(markers, change.marker())
		}
		slices.Sort(markers)
		log.FromContext(ctx).Info("The API server changes these paths, so Ensure leaves them; markers on the alias settle them for good",
			"alias", c.name, "object", c.objectName(), "paths", slices.Compact(paths), "markers", slices.Compact(markers))
	}
	return nil
}
