// Package api has the names that reconcile-gen declares in a package with an ensure alias. They hand each call to the
// engine, and their comments are what users read.
package api

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen"
)

// Ensurer creates or patches objects until they are as desired. It remembers what the API server
// makes of its writes, so create one for the life of the controller. It is safe for concurrent use.
type Ensurer struct{ zzEngine *reconcilegen.Ensurer }

// NewEnsurer returns an Ensurer that reads and writes through c.
func NewEnsurer(c client.Client, opts ...EnsurerOption) *Ensurer {
	return &Ensurer{reconcilegen.NewEnsurer(c, opts...)}
}

// EnsurerOption configures an Ensurer.
type EnsurerOption = reconcilegen.EnsurerOption

// WithManager names the Ensurer in the ownership annotation and in managedFields. Controllers that ensure the same
// object need different names, or each removes the other's labels and annotations.
func WithManager(name string) EnsurerOption { return reconcilegen.WithManager(name) }

// WithFormerManager takes over the keys and the children of another name, as after a renaming. "" is the unnamed manager.
// No Ensurer that is still running may use that name.
func WithFormerManager(name string) EnsurerOption { return reconcilegen.WithFormerManager(name) }

// EnsureOption configures one call.
type EnsureOption = reconcilegen.EnsureOption

// WithOwner makes owner the object's controller. An object that another owner controls is refused
// with a *controllerutil.AlreadyOwnedError.
func WithOwner(owner client.Object) EnsureOption { return reconcilegen.WithOwner(owner) }

// WithSharedOwner gives the object a reference to owner that is no controller's. Other owners' calls leave it alone.
func WithSharedOwner(owner client.Object) EnsureOption { return reconcilegen.WithSharedOwner(owner) }

// WithAdoption lets a call with an owner take over any existing object of desired's name. Without it, the object must have
// an ownership annotation, a reference to the owner, or all of desired's labels.
func WithAdoption() EnsureOption { return reconcilegen.WithAdoption() }

// WithRecreate deletes and creates the object where desired asks for a forbidden update. The replacement
// keeps what an update would keep, and nothing is deleted unless it passes a dry run.
func WithRecreate(propagationPolicy metav1.DeletionPropagation) EnsureOption {
	return reconcilegen.WithRecreate(propagationPolicy)
}

// WithoutCreate makes a missing object a NotFound error. Such a call never recreates the object either.
func WithoutCreate() EnsureOption { return reconcilegen.WithoutCreate() }

// WithLive completes a copy of desired from a copy of the object that the call read, which is nil if there is none.
// complete may run more than once. T must be the type of the call.
func WithLive[T any](complete func(desired, live *T)) EnsureOption {
	return reconcilegen.WithLive(complete)
}

// WithCheck shows each create, update and recreation to check before it is made, in a dry run too. check gets copies, and
// live is nil for a creation. Its error stops the call, and is returned wrapped. T must be the type of the call.
func WithCheck[T any](check func(live, next *T, action EnsureAction) error) EnsureOption {
	return reconcilegen.WithCheck(check)
}

// WithDryRun reports what the call would do. The server checks the write and stores nothing.
func WithDryRun() EnsureOption { return reconcilegen.WithDryRun() }

// EnsureResult says what a call did. Its Diff has a line for each difference that led to an update, a recreation or a refusal.
type EnsureResult = reconcilegen.EnsureResult

// EnsureAction is what a call did to the object.
type EnsureAction = reconcilegen.EnsureAction

// The actions. A call that returns an error reports EnsureUnchanged, or EnsureDeleted if it has deleted the object and
// could not yet create it again.
const (
	EnsureUnchanged = reconcilegen.EnsureUnchanged
	EnsureCreated   = reconcilegen.EnsureCreated
	EnsureUpdated   = reconcilegen.EnsureUpdated
	EnsureRecreated = reconcilegen.EnsureRecreated
	EnsureDeleted   = reconcilegen.EnsureDeleted
)

// ForbiddenUpdateError says that live differs from desired in fields that may not change, which its Errors name.
// Nothing was stored.
type ForbiddenUpdateError = reconcilegen.ForbiddenUpdateError
