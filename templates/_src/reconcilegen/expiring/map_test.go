package expiring

import (
	"testing"
	"time"
)

func TestAStoreForgetsOnlyWhatIsNotUsed(t *testing.T) {
	var s Map[string, int]
	s.Put("used", 1)
	s.Put("unused", 2)
	for range 5 {
		s.since = s.since.Add(time.Hour - maxAge)
		if s.Put("other", 3); s.Load("used") != 1 {
			t.Fatal("it forgot an entry that is in use")
		}
	}
	if s.Drop("used"); s.Load("unused") != 0 || s.Load("used") != 0 {
		t.Error("it still has an entry that is unused, or dropped")
	}
}

func TestAStoreIsBounded(t *testing.T) {
	var s Map[int, bool]
	for i := range 3 * maxEntries {
		s.Put(i, true)
	}
	if kept := len(s.recent) + len(s.older); kept > 2*maxEntries || !s.Load(2*maxEntries) {
		t.Errorf("it keeps %d entries, want the latest %d and at most as many more", kept, maxEntries)
	}
}
