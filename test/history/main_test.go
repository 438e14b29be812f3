// Package history plays seeded histories on a real API server: managers, another client and admission take
// random turns with one object, and a model that knows who did what checks Ensure's promises after each.
// Histories of families do the same for Prune, with several owners and children.
package history

import (
	"context"
	"errors"
	"flag"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/workqueue"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/harness"
	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

var (
	histories = flag.Int("histories", 160, "how many histories to play")
	firstSeed = flag.Int("seed", 1, "the seed of the first history")
)

// cluster is what all histories share.
type cluster struct {
	*harness.Server
	namespace, elsewhere string
	// controllers says that kube-controller-manager runs. Without it, the tests do its chores.
	controllers bool
}

func newCluster(t *testing.T) *cluster {
	server, err := harness.Start(t.Context(), apiserver.Options{
		AddToScheme: []func(*runtime.Scheme) error{api.AddToScheme}, CRDPaths: []string{"../ensure/testdata/ensure.example.test_widgets.yaml"},
	})
	if err != nil {
		t.Fatal(err)
	}
	stopWith(t, server.Stop)
	return &cluster{Server: server, namespace: server.Namespace(t), elsewhere: server.Namespace(t)}
}

// withControllers starts kube-controller-manager, and adds what claims need.
func (c *cluster) withControllers(t *testing.T) *cluster {
	stop, err := c.StartControllers("garbage-collector-controller", "deployment-controller", "job-controller",
		"persistentvolume-binder-controller", "persistentvolumeclaim-protection-controller", "persistentvolume-protection-controller")
	switch {
	case errors.Is(err, apiserver.ErrNoControllerManager):
		t.Logf("playing without controllers: %v", err)
	case err != nil:
		t.Fatal(err)
	default:
		c.controllers = true
		stopWith(t, stop)
	}
	class := &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{Name: storageClass}, Provisioner: "kubernetes.io/no-provisioner",
		AllowVolumeExpansion: new(true), ReclaimPolicy: new(corev1.PersistentVolumeReclaimRetain),
	}
	if err := c.Client.Create(t.Context(), class); err != nil {
		t.Fatal(err)
	}
	return c
}

func stopWith(t *testing.T, stop func() error) {
	t.Cleanup(func() {
		if err := stop(); err != nil {
			t.Error(err)
		}
	})
}

// rareSeeds reach corners that the first seeds do not: copies, recreations and adoptions under two managers.
var rareSeeds = []int{365, 535, 752, 766, 910, 944, 1361, 1376, 1542, 1760, 1768, 1912, 1984, 1987, 2137, 2143, 4397}

// rareChildSeeds leave a child refused after it was pruned, and have admission drop a key that another manager sent.
var rareChildSeeds = []int{1042, 1152}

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
	playAll(t, newCluster(t).withControllers(t), chosenSeeds(*histories, rareSeeds...), playObject, promises)
}

func TestHistoriesOfAChild(t *testing.T) {
	playAll(t, newCluster(t).withControllers(t), chosenSeeds((*histories+1)/2, rareChildSeeds...), playChild, []string{onlyChildren, noLeak, deleteHasCause, settles})
}

// TestHistoriesOfFamilies plays the garbage collector itself, so that the model knows of each deletion.
func TestHistoriesOfFamilies(t *testing.T) {
	playAll(t, newCluster(t), chosenSeeds((*histories+1)/2), playFamily, pruneRules)
}

func playAll(t *testing.T, c *cluster, seeds []int, play func(*script), promises []string) {
	var mu sync.Mutex
	checked, broken := map[string]int{}, map[string]int{}
	workqueue.ParallelizeUntil(t.Context(), 6, len(seeds), func(i int) {
		h := newScript(context.WithoutCancel(t.Context()), c, seeds[i])
		failure := h.run(play)
		mu.Lock()
		defer mu.Unlock()
		for name, count := range h.checked {
			checked[name] += count
		}
		if failure != nil {
			if broken[failure.promise]++; broken[failure.promise] <= 3 {
				t.Errorf("-run=%s$ -seed=%d -histories=1 breaks %q: %s\n%s", t.Name(), h.seed, failure.promise, failure.detail, strings.Join(h.log, "\n"))
			}
		}
	})
	for _, name := range slices.Sorted(maps.Keys(broken)) {
		t.Errorf("%d histories break %q", broken[name], name)
	}
	for _, name := range promises {
		t.Logf("%7d checks of %q", checked[name], name)
		if len(seeds) >= 80 && checked[name] == 0 {
			t.Errorf("no history came to check %q", name)
		}
	}
}
