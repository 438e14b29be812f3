package diff

// Set answers whether there is a change at some path.
type Set struct {
	All   []Change
	ByKey map[string]Change
	// around has the paths above the changes.
	around map[string]bool
}

// NewSet indexes changes.
func NewSet(changes []Change) Set {
	set := Set{changes, map[string]Change{}, map[string]bool{}}
	for _, change := range changes {
		set.ByKey[change.Key()] = change
		for s := change.Parent; s != nil; s = s.Parent {
			set.around[s.Text()] = true
		}
	}
	return set
}

// Touches reports whether the set has a change at, above or below the given one.
func (set Set) Touches(change Change) bool {
	_, found := set.ByKey[change.Key()]
	for s := change.Parent; s != nil && !found; s = s.Parent {
		_, found = set.ByKey[s.Text()]
	}
	return found || set.around[change.Key()]
}
