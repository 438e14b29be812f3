package ensure

import (
	"sync"
	"time"
)

// A zzStore keeps an entry for at least zzStoreAge after its last use, or until zzStoreEntries others have been used.
const (
	zzStoreEntries = 250_000
	zzStoreAge     = 12 * time.Hour
)

// zzStore is a map that forgets. Unlike the caches of apimachinery, it costs nothing while it is empty, and little for an entry.
type zzStore[K comparable, V any] struct {
	mu            sync.Mutex
	recent, older map[K]V
	since         time.Time
}

func (s *zzStore[K, V]) load(key K) (value V) {
	s.mu.Lock()
	defer s.mu.Unlock()
	value, found := s.recent[key]
	if found {
		return value
	}
	if value, found = s.older[key]; found {
		s.renew(key, value)
	}
	return value
}

func (s *zzStore[K, V]) put(key K, value V) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.renew(key, value)
}

func (s *zzStore[K, V]) renew(key K, value V) {
	if len(s.recent) >= zzStoreEntries || time.Since(s.since) > zzStoreAge {
		s.recent, s.older, s.since = map[K]V{}, s.recent, time.Now()
	}
	s.recent[key] = value
	delete(s.older, key)
}

func (s *zzStore[K, V]) drop(key K) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.recent, key)
	delete(s.older, key)
}
