package ensure

import (
	"context"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// zzTyped is what Ensure knows about an alias. The engine takes it as a zzKind, and so is compiled once.
type zzTyped[P client.Object] struct {
	name     string
	shallow  func(obj P) P
	equal    func(live, desired P) bool
	merge    func(live, desired P) bool
	validate func(oldObj, newObj P) field.ErrorList
	diff     func(live, merged P) []string
	// keys adds the preserved maps and lists outside the object's own metadata.
	keys    func(sum *zzKeySum, in P)
	layouts *zzLayoutTable
	layout  zzLayoutEntry
	// run creates or patches the object, unless it is set to something else.
	run func(c *zzCall, ctx context.Context) (client.Object, EnsureResult, error)

	// The rest is for built-in kinds, and may be unset.
	builtin bool

	// holdsData says that a deletion destroys more than the object.
	holdsData bool
	// sealed reports whether nobody can change the content any more.
	sealed func(obj P) bool
	// untie removes from a replacement what the server tied to the old object.
	untie func(replacement, old, desired P)
	// exclusive removes from a dry run what only one object can hold.
	exclusive func(trial, live P)
	// expandable is the path of a quantity that others may raise while expands holds.
	expandable string
	expands    func(live P) bool
	// lasting is the path of a preserved value that no update clears, and that matters while lasts holds.
	lasting string
	lasts   func(live, desired P) bool
	// contested is the path at which only some servers refuse an update for which contests holds.
	contested string
	contests  func(oldObj, newObj P) bool
}

type zzKind = zzTyped[client.Object]

// zzUntyped returns functions that take objects of t's type only, and none of which is nil.
//
//go:noinline
func zzUntyped[P client.Object](t *zzTyped[P]) *zzKind {
	if t.run == nil {
		t.run = (*zzCall).run
	}
	return &zzKind{
		name: t.name, layouts: t.layouts, layout: t.layout, run: t.run, builtin: t.builtin, holdsData: t.holdsData,
		expandable: t.expandable, lasting: t.lasting, contested: t.contested,
		shallow: func(obj client.Object) client.Object {
			typed, _ := obj.(P)
			return t.shallow(typed)
		},
		equal:    func(a, b client.Object) bool { return t.equal(a.(P), b.(P)) },
		merge:    func(a, b client.Object) bool { return t.merge(a.(P), b.(P)) },
		validate: func(a, b client.Object) field.ErrorList { return t.validate(a.(P), b.(P)) },
		diff:     func(a, b client.Object) []string { return t.diff(a.(P), b.(P)) },
		sealed:   func(obj client.Object) bool { return t.sealed != nil && t.sealed(obj.(P)) },
		expands:  func(obj client.Object) bool { return t.expands != nil && t.expands(obj.(P)) },
		lasts:    func(a, b client.Object) bool { return t.lasts != nil && t.lasts(a.(P), b.(P)) },
		contests: func(a, b client.Object) bool { return t.contests != nil && t.contests(a.(P), b.(P)) },
		keys: func(sum *zzKeySum, obj client.Object) {
			if t.keys != nil {
				t.keys(sum, obj.(P))
			}
		},
		untie: func(replacement, old, desired client.Object) {
			if t.untie != nil {
				t.untie(replacement.(P), old.(P), desired.(P))
			}
		},
		exclusive: func(trial, live client.Object) {
			if t.exclusive != nil {
				t.exclusive(trial.(P), live.(P))
			}
		},
	}
}

// zzEnsure is the typed front of a call.
//
//go:noinline
func zzEnsure[P client.Object](ctx context.Context, caller zzCaller, kind *zzKind, desired P, opts []EnsureOption) (P, EnsureResult, error) {
	live, result, err := caller.ensure(ctx, kind, desired, opts)
	typed, _ := live.(P)
	return typed, result, err
}
