package reconcilegen

import (
	"hash/maphash"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/children"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/owner"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// Ensurer creates or patches objects until they are as desired. It is safe for concurrent use.
type Ensurer struct {
	client   *request.Client
	manager  record.Manager
	memory   *memory
	owners   *owner.Guard
	children *children.Tracker
}

// EnsurerOption configures an Ensurer.
type EnsurerOption func(*Ensurer)

// NewEnsurer returns an Ensurer that reads and writes through c.
func NewEnsurer(c client.Client, opts ...EnsurerOption) *Ensurer {
	requests := &request.Client{API: c}
	e := &Ensurer{
		client: requests, memory: &memory{seed: maphash.MakeSeed()},
		owners: &owner.Guard{Client: requests}, children: &children.Tracker{Client: requests},
	}
	for _, opt := range opts {
		opt(e)
	}
	e.manager.Former = slices.DeleteFunc(e.manager.Former, func(name string) bool { return name == e.manager.Name })
	requests.FieldManager, e.children.Manager = ownership.FieldManager(e.manager.Name), e.manager
	return e
}

// WithManager names the Ensurer.
func WithManager(name string) EnsurerOption {
	return func(e *Ensurer) { e.manager.Name = name }
}

// WithFormerManager takes over the keys and children of another name.
func WithFormerManager(name string) EnsurerOption {
	return func(e *Ensurer) { e.manager.Former = append(e.manager.Former, name) }
}

// WithChildIndex gives the cache an index of children.
func WithChildIndex(indexer client.FieldIndexer, uncached ...client.Object) EnsurerOption {
	return func(e *Ensurer) { e.children.Index = &children.Index{Indexer: indexer, Uncached: uncached} }
}
