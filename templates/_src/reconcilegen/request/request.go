// Package request sends the engine's requests about one object. It decides nothing.
package request

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/expiring"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// Kind is what a request needs to know about an alias.
type Kind struct {
	Name string
	// Shallow returns a shallow copy, or an empty object for nil.
	Shallow func(obj client.Object) client.Object
	Layout  *layout.Entry
	// Builtin marks a kind that the API server itself serves.
	Builtin bool
}

// Client is the client of one Ensurer.
type Client struct {
	API          client.Client
	FieldManager string
	// filled has the kinds that have been read, so that their caches keep nobody waiting any more.
	filled expiring.Map[*Kind, bool]
}

// Object names the object that a request is about.
type Object struct {
	Client *Client
	Kind   *Kind
	Key    client.ObjectKey
}

// Name returns the object's name, after its namespace if it has one.
func (o Object) Name() string { return strings.TrimPrefix(o.Key.String(), "/") }

// Conflict returns the error after which a controller tries again with newer objects.
func Conflict(kind, name, why string) error {
	return apierrors.NewConflict(schema.GroupResource{Resource: kind}, name, errors.New(why))
}

// Modified returns the conflict for an object that has changed since it was read.
func (o Object) Modified() error {
	return Conflict(o.Kind.Name, o.Key.Name, "the object has been modified since it was read")
}

// Denied reports whether the server has looked at the content of a write, and refused it.
func Denied(err error) bool {
	return apierrors.IsInvalid(err) || err != nil && strings.Contains(err.Error(), "denied the request")
}

// Refused reports whether the server has answered a request with an error that trying again would not end.
func Refused(err error) bool {
	return Denied(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) || apierrors.IsAlreadyExists(err)
}

// Older reports whether a is an earlier resourceVersion of an object than b. Versions that are no numbers have no order.
func Older(a, b string) bool {
	if a == b {
		return false
	}
	first, errA := strconv.ParseUint(a, 10, 64)
	second, errB := strconv.ParseUint(b, 10, 64)
	return errA == nil && errB == nil && first < second
}

// bypassCache tells a client with EnableReadYourWritesConsistency that its cache will never see the outcome of a request,
// and so must not wait for it. The option is set by name, since older versions of controller-runtime lack it.
func bypassCache[T client.CreateOptions | client.PatchOptions | client.DeleteOptions | client.ListOptions](options *T) *T {
	_ = json.Unmarshal([]byte(`{"DisableReadYourWritesConsistency":true}`), options) // the text is valid
	return options
}
