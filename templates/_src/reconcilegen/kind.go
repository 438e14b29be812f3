package reconcilegen

import (
	"context"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// Alias has the generated functions of one alias. The engine takes it as a Kind, and so is compiled once.
type Alias[P client.Object] struct {
	Name string
	// Shallow returns a shallow copy, or an empty object for nil.
	Shallow  func(obj P) P
	Equal    func(live, desired P) bool
	Merge    func(live, desired P) bool
	Validate func(oldObj, newObj P) field.ErrorList
	Diff     func(live, merged P) []string
	// Refresh is set for an alias with volatile values, which Merge leaves alone. It merges those too, even into an equal object.
	Refresh func(live, desired P)
	// Keys adds the keys of the preserved maps and lists outside the object's own metadata. It may be nil.
	Keys func(sum *KeySum, in P)
	// Layout describes the object, and refers to the structs in Layouts.
	Layout  layout.Entry
	Layouts *layout.Table
	// Status says that the functions and the layout are about the status alone.
	Status bool
	// Builtin marks a kind that the API server itself serves.
	Builtin   bool
	Lifecycle Lifecycle[P]
}

// Kind is an Alias whose functions take any client.Object of its type. Only ClearDerived may be nil.
type Kind struct {
	base      request.Kind
	status    bool
	equal     func(live, desired client.Object) bool
	merge     func(live, desired client.Object) bool
	validate  func(oldObj, newObj client.Object) field.ErrorList
	diff      func(live, merged client.Object) []string
	refresh   func(live, desired client.Object)
	keys      func(sum *KeySum, obj client.Object)
	lifecycle Lifecycle[client.Object]
}

// NewKind hides the type of an alias.
//
//go:noinline
func NewKind[P client.Object](a *Alias[P]) *Kind {
	shallow := func(obj client.Object) client.Object {
		typed, _ := obj.(P)
		return a.Shallow(typed)
	}
	return &Kind{
		base:   request.Kind{Name: a.Name, Shallow: shallow, Layout: a.Layouts.Link(&a.Layout), Builtin: a.Builtin},
		status: a.Status, lifecycle: untypedLifecycle(&a.Lifecycle),

		equal:    func(live, desired client.Object) bool { return a.Equal(live.(P), desired.(P)) },
		merge:    func(live, desired client.Object) bool { return a.Merge(live.(P), desired.(P)) },
		validate: func(oldObj, newObj client.Object) field.ErrorList { return a.Validate(oldObj.(P), newObj.(P)) },
		diff:     func(live, merged client.Object) []string { return a.Diff(live.(P), merged.(P)) },
		refresh:  func(live, desired client.Object) { a.Refresh(live.(P), desired.(P)) },
		keys: func(sum *KeySum, obj client.Object) {
			if a.Keys != nil {
				a.Keys(sum, obj.(P))
			}
		},
	}
}

func (k *Kind) root() *layout.Path { return k.base.Layout.Root() }

func (k *Kind) shallow(obj client.Object) client.Object { return k.base.Shallow(obj) }

// holdsData reports whether deleting an object would destroy something that desired cannot bring back.
func (k *Kind) holdsData(obj client.Object) bool {
	l := &k.lifecycle
	return l.HoldsData || l.DeletesClaims(obj) || l.InitialIsData && k.root().HoldsValue(jsondoc.EncodeValue(obj), layout.MayBeInitial)
}

// Caller is an Ensurer, or a pass over the children of one owner.
type Caller interface {
	Ensure(ctx context.Context, kind *Kind, desired client.Object, opts []EnsureOption) (client.Object, EnsureResult, error)
}

// Ensure makes a call, and returns the object with desired's type.
//
//go:noinline
func Ensure[P client.Object](ctx context.Context, caller Caller, kind *Kind, desired P, opts []EnsureOption) (P, EnsureResult, error) {
	live, result, err := caller.Ensure(ctx, kind, desired, opts)
	typed, _ := live.(P)
	return typed, result, err
}
