// Package history plays seeded histories on a real API server: managers, another client and admission take
// random turns with one object, and a model that knows who did what checks Ensure's promises after each.
// Histories of families do the same for owners and Prune, and histories of a status for the status write.
package history

import (
	"context"
	"flag"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/client-go/util/workqueue"
)

var (
	histories = flag.Int("histories", 160, "how many histories to play")
	firstSeed = flag.Int("seed", 1, "the seed of the first history")
)

// rareSeeds reach corners that the first seeds do not: copies, recreations and adoptions under two managers.
var rareSeeds = []int{365, 535, 752, 766, 910, 944, 1361, 1376, 1542, 1760, 1768, 1912, 1984, 1987, 2137, 2143, 4397}

// twistedSeeds reach corners with the twists: a second restore, an applied item, and a write that changes nothing.
var twistedSeeds = []int{657, 808, 876, 1136, 1280, 1477, 1528, 1996, 2256, 2385, 2433, 2744, 2920, 2992, 3141, 3308, 4495, 4585, 4613}

// rareChildSeeds leave a child refused after it was pruned, and have admission drop a key that another manager sent.
var rareChildSeeds = []int{1042, 1152}

// twistedChildSeeds have a proof that is no longer needed, and claims and copies whose managedFields say little.
var twistedChildSeeds = []int{564, 597, 973, 1447, 1595, 1984}

func chosenSeeds(count int, rare ...int) (seeds []int) {
	for i := range count {
		seeds = append(seeds, *firstSeed+i)
	}
	if *histories > 1 {
		seeds = append(seeds, rare...)
	}
	slices.Sort(seeds)
	return slices.Compact(seeds)
}

func TestHistories(t *testing.T) {
	c, half := newBusyCluster(t), (*histories+1)/2
	t.Run("object", func(t *testing.T) {
		playAll(t, c, chosenSeeds(*histories, slices.Concat(rareSeeds, twistedSeeds)...), playObject, promises)
	})
	t.Run("child", func(t *testing.T) {
		playAll(t, c, chosenSeeds(half, slices.Concat(rareChildSeeds, twistedChildSeeds)...), playChild, childPromises)
	})
}

// TestQuietHistories has no webhook, and plays the garbage collector itself, so that the model knows of each deletion.
func TestQuietHistories(t *testing.T) {
	c, half := newQuietCluster(t), (*histories+1)/2
	t.Run("family", func(t *testing.T) { playAll(t, c, chosenSeeds(half), playFamily, familyRules) })
	t.Run("status", func(t *testing.T) { playAll(t, c, chosenSeeds((half+1)/2), playStatus, statusRules) })
}

func playAll(t *testing.T, c *cluster, seeds []int, play func(*script), promises []string) {
	var mu sync.Mutex
	checked, broken := map[string]int{}, map[string][]int{}
	workqueue.ParallelizeUntil(t.Context(), 6, len(seeds), func(i int) {
		h := newScript(context.WithoutCancel(t.Context()), c, seeds[i])
		failure := h.run(play)
		mu.Lock()
		defer mu.Unlock()
		for name, count := range h.checked {
			checked[name] += count
		}
		if failure != nil {
			if broken[failure.promise] = append(broken[failure.promise], h.seed); len(broken[failure.promise]) <= 3 {
				t.Errorf("-run=%s$ -seed=%d -histories=1 breaks %q: %s\n%s", t.Name(), h.seed, failure.promise, failure.detail, strings.Join(h.log, "\n"))
			}
		}
	})
	for _, name := range slices.Sorted(maps.Keys(broken)) {
		t.Errorf("%d histories break %q, with the seeds %v", len(broken[name]), name, slices.Sorted(slices.Values(broken[name])))
	}
	for _, name := range promises {
		t.Logf("%7d checks of %q", checked[name], name)
		if *histories >= 160 && checked[name] == 0 {
			t.Errorf("no history came to check %q", name)
		}
	}
}
