package reconcilegen

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// EnsureOption configures one call.
type EnsureOption func(*options)

type options struct {
	controller client.Object
	sharers    []client.Object
	recreate   *metav1.DeletionPropagation
	hooks      []hook
	adopt      bool
	noCreate   bool
	dryRun     bool
}

func (o *options) apply(opts []EnsureOption) {
	for _, opt := range opts {
		opt(o)
	}
}

// WithOwner makes obj the object's controller.
func WithOwner(obj client.Object) EnsureOption {
	return func(o *options) { o.controller = obj }
}

// WithSharedOwner gives the object a reference to obj that is no controller's.
func WithSharedOwner(obj client.Object) EnsureOption {
	return func(o *options) { o.sharers = append(o.sharers, obj) }
}

// WithAdoption lets a call with an owner take over any existing object.
func WithAdoption() EnsureOption {
	return func(o *options) { o.adopt = true }
}

// WithRecreate deletes and creates the object where desired asks for a forbidden update.
func WithRecreate(propagationPolicy metav1.DeletionPropagation) EnsureOption {
	return func(o *options) { o.recreate = &propagationPolicy }
}

// WithoutCreate makes a missing object an error.
func WithoutCreate() EnsureOption {
	return func(o *options) { o.noCreate = true }
}

// WithDryRun stores nothing.
func WithDryRun() EnsureOption {
	return func(o *options) { o.dryRun = true }
}
