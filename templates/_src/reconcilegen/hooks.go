package reconcilegen

import (
	"errors"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// hook is a function of the caller's, without its type. It has either complete or check.
type hook struct {
	// fits returns an error if the function is for another type than obj.
	fits     func(obj client.Object) error
	complete func(desired, live client.Object)
	check    func(live, next client.Object, action EnsureAction) error
}

// WithLive completes a copy of desired from a copy of the object that the call read.
func WithLive[T any](complete func(desired, live *T)) EnsureOption {
	return withHook[T]("WithLive", hook{complete: func(desired, live client.Object) { complete(typed[T](desired), typed[T](live)) }})
}

// WithCheck shows each create, update and recreation to check before it is made.
func WithCheck[T any](check func(live, next *T, action EnsureAction) error) EnsureOption {
	return withHook[T]("WithCheck", hook{check: func(live, next client.Object, action EnsureAction) error {
		return check(typed[T](live), typed[T](next), action)
	}})
}

func withHook[T any](option string, h hook) EnsureOption {
	h.fits = func(obj client.Object) error {
		if other := typed[T](obj); other == nil {
			return fmt.Errorf("the function of %s takes a %T, but the call is for a %T", option, other, obj)
		}
		return nil
	}
	return func(o *options) { o.hooks = append(o.hooks, h) }
}

// typed returns nil for nil, and for an object of another type.
func typed[T any](obj client.Object) *T {
	pointer, _ := any(obj).(*T)
	return pointer
}

func (c *call) checkHookTypes() error {
	for _, h := range c.hooks {
		if err := h.fits(c.given); err != nil {
			return err
		}
	}
	return nil
}

// complete sets desired to the caller's object as its WithLive functions complete it. live may be nil.
func (c *call) complete(live client.Object) error {
	c.desired = c.given
	for _, h := range c.hooks {
		if h.complete == nil {
			continue
		}
		var read client.Object
		if c.desired = clone(c.desired); live != nil {
			read = clone(live)
		}
		h.complete(c.desired, read)
	}
	if c.desired == c.given {
		return nil
	}
	if client.ObjectKeyFromObject(c.desired) != client.ObjectKeyFromObject(c.given) {
		return errors.New("the function of WithLive has changed the name or the namespace; set those before the call")
	}
	record.Set(c.desired, "", nil) // it may have taken over live's metadata
	if c.controller == nil || c.kind.status {
		return nil
	}
	return c.setController(c.desired)
}

// check shows a write to the caller's WithCheck functions. live is nil for a creation. Neither copy has a record, which
// would differ in every write.
func (c *call) check(live, next client.Object, action EnsureAction) error {
	show := func(obj client.Object) client.Object {
		if obj != nil {
			obj = clone(obj)
			record.Set(obj, "", nil)
		}
		return obj
	}
	for _, h := range c.hooks {
		if h.check == nil {
			continue
		}
		shown := show(next)
		if c.addShared(shown); action == EnsureUpdated {
			shown.SetManagedFields(clone(live).GetManagedFields())
		} else {
			request.ClearServerFields(shown)
		}
		if err := h.check(show(live), shown, action); err != nil {
			return fmt.Errorf("not %s, because of its check: %w", action, err)
		}
	}
	return nil
}
