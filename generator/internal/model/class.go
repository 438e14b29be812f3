package model

// Class is a kind of change that the user has named, such as Restart.
type Class struct {
	Name string
	// HashesSecret says that its hash covers a sensitive value.
	HashesSecret bool
}

// ContentClass returns the class that the slot gives to what it holds, or "" if that is inherited. A list or map is
// no value apart from its items, so theirs comes first.
func (s *Slot) ContentClass() (class string) {
	for range MaxDepth { // a named list may be its own item
		if s = s.Base(); s.Class != "" {
			class = s.Class
		}
		if s = s.Node.Elem; s == nil {
			break
		}
	}
	return class
}

// Unhashed reports whether a hash leaves out the value of a slot in the Compared tree.
func (s *Slot) Unhashed() bool { return s.Initial || s.Ignore && (s.PartOf == "" || s.HashAs == "") }
