package reconcilegen

import "sigs.k8s.io/controller-runtime/pkg/client"

// Lifecycle is what Ensure has to know about a built-in kind beyond its fields. Any part of it may be unset.
// A path is written as DiffSpec prints it, and the empty one stands for none.
type Lifecycle[P client.Object] struct {
	// HoldsData says that deleting an object of the kind destroys more than the object.
	HoldsData bool
	// InitialIsData says that the same holds for an object with a value under an initial marker, such as a generated password.
	InitialIsData bool
	// DeletesClaims reports whether the garbage collector would delete PersistentVolumeClaims with the object.
	DeletesClaims func(obj P) bool
	// Sealed reports whether nobody can change the content any more, as with an immutable Secret.
	Sealed func(obj P) bool
	// Untie removes from a replacement what the server tied to the old object, such as a Pod's node.
	Untie func(replacement, old, desired P)
	// FreeExclusive removes from a dry run what only one object can hold, such as a node port.
	FreeExclusive func(trial, live P)
	// Expandable returns the path of a quantity that others may raise, such as the size of a bound claim.
	Expandable func(live P) string
	// Lasting returns the path of a preserved value that desired lacks and that no update can clear, such as clusterIP: None.
	Lasting func(live, desired P) string
	// Contested returns the path of a change that ValidateUpdate allows and that older servers refuse.
	Contested func(oldObj, newObj P) string
	// Provenance reports whether a path only says how the object was first filled, such as a claim's data source.
	Provenance func(path string) bool
	// ClearDerived clears the defaults in live that the server made from a value which desired changes, such as a Service's
	// target port. Where they are shared, nothing else would make them follow.
	ClearDerived func(live, desired P)
	// Resizable reports whether a path that no update may change is one for the resize subresource, as a Pod's resources are.
	Resizable func(path string) bool
}

func untypedLifecycle[P client.Object](l *Lifecycle[P]) Lifecycle[client.Object] {
	pathOf := func(find func(a, b P) string) func(a, b client.Object) string {
		return func(a, b client.Object) string {
			if find == nil {
				return ""
			}
			return find(a.(P), b.(P))
		}
	}
	var clearDerived func(live, desired client.Object)
	if l.ClearDerived != nil {
		clearDerived = func(live, desired client.Object) { l.ClearDerived(live.(P), desired.(P)) }
	}
	return Lifecycle[client.Object]{
		ClearDerived: clearDerived,
		HoldsData:    l.HoldsData, InitialIsData: l.InitialIsData, Lasting: pathOf(l.Lasting), Contested: pathOf(l.Contested),
		Provenance:    func(path string) bool { return l.Provenance != nil && l.Provenance(path) },
		Resizable:     func(path string) bool { return l.Resizable != nil && l.Resizable(path) },
		DeletesClaims: func(obj client.Object) bool { return l.DeletesClaims != nil && l.DeletesClaims(obj.(P)) },
		Sealed:        func(obj client.Object) bool { return l.Sealed != nil && l.Sealed(obj.(P)) },
		Expandable: func(live client.Object) string {
			if l.Expandable == nil {
				return ""
			}
			return l.Expandable(live.(P))
		},
		Untie: func(replacement, old, desired client.Object) {
			if l.Untie != nil {
				l.Untie(replacement.(P), old.(P), desired.(P))
			}
		},
		FreeExclusive: func(trial, live client.Object) {
			if l.FreeExclusive != nil {
				l.FreeExclusive(trial.(P), live.(P))
			}
		},
	}
}
