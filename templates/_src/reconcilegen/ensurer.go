package reconcilegen

import (
	"hash/maphash"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// Ensurer creates or patches objects until they are as desired. It remembers what the API server
// makes of its writes, so create one for the life of the controller. It is safe for concurrent use.
type Ensurer struct{ state }

// state has no methods, so that the types which embed it get no copies of them.
type state struct {
	client  client.Client
	manager string
	memory  *memory
}

// EnsurerOption configures an Ensurer.
type EnsurerOption func(*Ensurer)

// NewEnsurer returns an Ensurer that reads and writes through c.
func NewEnsurer(c client.Client, opts ...EnsurerOption) *Ensurer {
	e := &Ensurer{state{client: c, memory: &memory{seed: maphash.MakeSeed()}}}
	for _, opt := range opts {
		opt(e)
	}
	return e
}

// WithManager names the Ensurer in the record and in managedFields. Controllers that ensure the same object
// need different names, or each removes the other's labels and annotations.
func WithManager(name string) EnsurerOption {
	return func(e *Ensurer) { e.manager = name }
}

// EnsureOption configures one call.
type EnsureOption func(*ensureOptions)

type ensureOptions struct {
	owner    client.Object
	sharers  []client.Object
	recreate *metav1.DeletionPropagation
	dryRun   []string
	// label marks the object as a child, and fresh says that a cache may still show it as it no longer is.
	label record.Label
	fresh bool
}

func (o *ensureOptions) apply(opts []EnsureOption) {
	for _, opt := range opts {
		opt(o)
	}
}

// WithOwner makes owner the object's controller. An object that another owner controls is refused
// with a *controllerutil.AlreadyOwnedError.
func WithOwner(owner client.Object) EnsureOption {
	return func(o *ensureOptions) { o.owner = owner }
}

// WithSharedOwner gives the object a reference to owner that is no controller's. Other owners' calls leave it alone.
func WithSharedOwner(owner client.Object) EnsureOption {
	return func(o *ensureOptions) { o.sharers = append(o.sharers, owner) }
}

// WithRecreate deletes and creates the object where desired asks for a forbidden update. The replacement
// keeps what an update would keep, and nothing is deleted unless it passes a dry run.
func WithRecreate(propagationPolicy metav1.DeletionPropagation) EnsureOption {
	return func(o *ensureOptions) { o.recreate = &propagationPolicy }
}

// WithDryRun reports what the call would do. The server checks the write and stores nothing.
func WithDryRun() EnsureOption {
	return func(o *ensureOptions) { o.dryRun = []string{metav1.DryRunAll} }
}

// EnsureAction is what a call did to the object.
type EnsureAction string

// The actions. A call that returns an error reports EnsureUnchanged.
const (
	EnsureUnchanged EnsureAction = "unchanged"
	EnsureCreated   EnsureAction = "created"
	EnsureUpdated   EnsureAction = "updated"
	EnsureRecreated EnsureAction = "recreated"
)

// EnsureResult says what a call did.
type EnsureResult struct {
	Action EnsureAction
	// Diff has a line for each difference that led to an update, a recreation or a refusal.
	Diff []string
}

// ForbiddenUpdateError says that live differs from desired in fields that may not change. Nothing was stored.
type ForbiddenUpdateError struct{ Errors field.ErrorList }

func (e *ForbiddenUpdateError) Error() string {
	if len(e.Errors) == 0 {
		return "forbidden update"
	}
	return "forbidden update: " + e.Errors.ToAggregate().Error()
}
