package children

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	utilrand "k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// Index lets a cache find the children of one owner by their label.
type Index struct {
	Indexer client.FieldIndexer
	// Uncached has the kinds that the client does not read from that cache.
	Uncached []client.Object

	mu    sync.Mutex
	field string
}

// indexField returns the field by which the cache finds the children of a kind, if there is one. The cache shows the index
// each object before anyone can read it, so a family learns of a child that it lacks at once.
func (t *Tracker) indexField(ctx context.Context, kind *request.Kind, known *kindInfo) (string, error) {
	index := t.Index
	index.mu.Lock()
	defer index.mu.Unlock()
	if known.indexed.Load() {
		return index.field, nil
	}
	if slices.ContainsFunc(index.Uncached, func(obj client.Object) bool {
		gvk, _ := t.Client.API.GroupVersionKindFor(obj) // Prune lists no kind that fails here
		return gvk == known.gvk
	}) {
		return "", nil
	}
	if index.field == "" {
		index.field = "reconcile-gen.children." + utilrand.String(8) // several Ensurers may share the cache
	}
	err := index.Indexer.IndexField(ctx, kind.Shallow(nil), index.field, func(obj client.Object) (keys []string) {
		for label := range record.ChildLabels(obj.GetLabels()) {
			keys = append(keys, label.Key)
			t.notice(label, true)
		}
		return keys
	})
	known.indexed.Store(err == nil)
	return index.field, err
}

// notice takes note of a child label in the cache. changed says that its object has just come, gone or changed.
func (t *Tracker) notice(label record.Label, changed bool) {
	label = t.Manager.Renamed(label)
	if f := t.families.Load(label.Family()); f != nil {
		if isMember, seen := f.knows(label.Value); !isMember && (changed || !seen) {
			f.listed.Store(0)
		}
	}
}

// Without an index, a cache looks at every object of a kind to answer a label selector. So one owner's listing serves as a
// scan for all, and the next scan waits in proportion to the size of the cache. A small cache is scanned in every pass.
const (
	smallCache        = 256
	scanWaitPerObject = 100 * time.Microsecond
	// relistAge is how often each owner lists all the same, since a scan sees nothing of a kind that is not cached.
	relistAge = 5 * time.Minute
)

// scan is a label selector that shows the tracker every object which it is asked about.
type scan struct {
	labels.Selector
	tracker *Tracker
	objects *atomic.Int64
}

func (s scan) Matches(of labels.Labels) bool {
	s.objects.Add(1)
	set, _ := of.(labels.Set)
	for label := range record.ChildLabels(set) {
		s.tracker.notice(label, false)
	}
	return s.Selector.Matches(of)
}

func (t *Tracker) scanned(objects int64) {
	if objects > smallCache {
		t.nextScan.Store(time.Now().Add(time.Duration(objects) * scanWaitPerObject).UnixNano())
	}
}
