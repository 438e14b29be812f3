package ensure

import (
	"testing"
	"time"
)

func TestAStoreForgetsOnlyWhatIsNotUsed(t *testing.T) {
	var s zzStore[string, int]
	s.put("used", 1)
	s.put("unused", 2)
	for range 5 {
		s.since = s.since.Add(time.Hour - zzStoreAge)
		if s.put("other", 3); s.load("used") != 1 {
			t.Fatal("it forgot an entry that is in use")
		}
	}
	if s.drop("used"); s.load("unused") != 0 || s.load("used") != 0 {
		t.Error("it still has an entry that is unused, or dropped")
	}
}

func TestAStoreIsBounded(t *testing.T) {
	var s zzStore[int, bool]
	for i := range 3 * zzStoreEntries {
		s.put(i, true)
	}
	if kept := len(s.recent) + len(s.older); kept > 2*zzStoreEntries || !s.load(2*zzStoreEntries) {
		t.Errorf("it keeps %d entries, want the latest %d and at most as many more", kept, zzStoreEntries)
	}
}
