package model

// Lifecycle is what Ensure has to know of a built-in kind before it replaces an object. Functions are given by name.
type Lifecycle struct {
	// HoldsData marks a kind whose deletion destroys more than the object.
	HoldsData bool
	// Sealed is a func(obj *T) bool: nobody can change the object's content any more.
	Sealed string
	// Untie is a func(replacement, old, desired *T) that removes what the server tied to the old object.
	Untie string
	// Exclusive is a func(trial, live *T) that removes from a dry run what only one object can hold.
	Exclusive string
	// Expandable is a quantity that others may raise while a func(live *T) bool holds.
	Expandable PathIf
	// Lasting is a kept value that the server never clears, and that matters while a func(live, desired *T) bool holds.
	Lasting PathIf
	// Contested is where some servers refuse an update for which a func(oldObj, newObj *T) bool holds, and others do not.
	Contested PathIf
}

// PathIf is a path as DiffSpec prints it, and a condition.
type PathIf struct{ Path, When string }
