package diff

import (
	"strconv"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// Marker returns the narrowest marker that makes the difference count no longer.
func (c Change) Marker() string {
	name, at := "ignore", c.Path
	switch {
	case c.Order:
		name = "unordered"
	case c.Merged.IsNull():
		name = "preserve"
	}
	for s := c.Path; s.Parent != nil; s = s.Parent {
		// No path reaches into a list without keys, and none may show a secret one.
		if s.IsItem() && (s.Parent.Has(layout.Set) || !s.Parent.Keyed() || s.Has(layout.SensitivePath)) {
			if at = s.Parent; s != c.Path || name != "preserve" || !at.Keyed() {
				name = "ignore"
			}
		}
	}
	return "+reconcile:" + name + "(" + strconv.Quote(at.MarkerPath()) + ")"
}

// Remedy is Marker for an error. Where another client adds one key to an immutable map, it will add others.
func (c Change) Remedy() string {
	if c.Merged.IsNull() && !c.Order && c.Parent.Has(layout.Map) && !c.Live.IsObject() {
		c.Path = c.Parent
	}
	return c.Marker()
}
