package model

// Override says what an overlay does with the value of a slot.
type Override int

// The ways to override.
const (
	// Merged takes what the override sets, field by field and key by key. A list goes by its node's Overlay.
	Merged Override = iota
	// Replaced takes a value that is not nil whole.
	Replaced
	// Denied is Merged, but the overlay fails if the value then differs.
	Denied
)

// ListOverlay says how the items of an override meet those of the base. It need not agree with List, which
// still names the items.
type ListOverlay struct {
	// Pairing is ByPosition for a list that a non-empty one replaces.
	Pairing Pairing
	Keys    []Key
	// KeyFunc names a built-in func(base, override []Item, item *Item) Key that takes the place of Keys.
	KeyFunc string
	// Append puts new items last, where a strategic merge patch would put them first.
	Append bool
}

// DenyKeys returns the keys by which a denied value in a list's item finds the base's, or nil if it goes by position.
// They are those by which the overlay has paired the items, unless a marker names an item by the list's own.
func (n *Node) DenyKeys() []Key {
	if n.Overlay.Pairing == ByKey && n.Overlay.KeyFunc == "" && n.Named == nil {
		return n.Overlay.Keys
	}
	return n.List.Keys
}

// ForOverlay returns the selected type under the rules of its overlay, or nil if it has none.
func (root *Root) ForOverlay() *Root {
	if root.Overlay == nil {
		return nil
	}
	return &Root{Decl: root.Decl, Pos: root.Pos, Alias: root.Alias, Builtin: root.Builtin, Slot: root.Overlay}
}

// FunctionName returns what one of the Functions is called: a method of a declared type, or a function for an alias.
func (root *Root) FunctionName(function string) string {
	switch {
	case root.Alias:
		return root.Decl.Name() + function
	case function == Overlay:
		return "OverlayOnto"
	}
	return function
}
