// Package expiring has a map whose entries expire once they are no longer used.
package expiring

import (
	"sync"
	"time"
)

// A Map keeps an entry for at least maxAge after its last use, or until maxEntries others have been used.
const (
	maxEntries = 250_000
	maxAge     = 12 * time.Hour
)

// Map is a map that forgets. Unlike the caches of apimachinery, it costs nothing while it is empty, and little for an entry.
type Map[K comparable, V any] struct {
	mu            sync.Mutex
	recent, older map[K]V
	since         time.Time
}

// Load returns the zero value for a key that is missing.
func (s *Map[K, V]) Load(key K) (value V) {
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

// Put adds or replaces an entry.
func (s *Map[K, V]) Put(key K, value V) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.renew(key, value)
}

func (s *Map[K, V]) renew(key K, value V) {
	if len(s.recent) >= maxEntries || time.Since(s.since) > maxAge {
		s.recent, s.older, s.since = map[K]V{}, s.recent, time.Now()
	}
	s.recent[key] = value
	delete(s.older, key)
}

// Drop removes an entry.
func (s *Map[K, V]) Drop(key K) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.recent, key)
	delete(s.older, key)
}
