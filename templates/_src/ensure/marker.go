package ensure

import (
	"strconv"
	"strings"
)

// marker returns the narrowest marker that makes the difference count no longer.
func (c zzChange) marker() string {
	name, at := "ignore", c.zzPlace
	switch {
	case c.order:
		name = "unordered"
	case c.merged.isNull():
		name = "preserve"
	}
	for s := c.zzPlace; s.parent != nil; s = s.parent {
		// No path reaches into a list without keys, and none may show a secret one.
		if s.isItem() && (s.parent.has(zzIsSet) || !s.parent.keyed() || s.has(zzIsSecret)) {
			if at = s.parent; s != c.zzPlace || name != "preserve" || !at.keyed() {
				name = "ignore"
			}
		}
	}
	return "+reconcile:" + name + "(" + strconv.Quote(at.markerPath()) + ")"
}

// remedy is marker for an error. Where another client adds one key to a frozen map, it will add others.
func (c zzChange) remedy() string {
	if c.merged.isNull() && !c.order && c.parent.has(zzIsMap) && !c.live.isObject() {
		c.zzPlace = c.parent
	}
	return c.marker()
}

// markerPath is the path without the numbers of duplicates.
func (s *zzPlace) markerPath() string {
	if s.parent == nil {
		return ""
	}
	step := strings.TrimPrefix(s.path, s.parent.path)
	if s.isItem() {
		step = "[" + zzWithoutCount(s.name) + "]"
	}
	return s.parent.markerPath() + step
}
