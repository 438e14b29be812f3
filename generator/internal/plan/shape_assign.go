package plan

import "go/types"

// plain reports whether assignment copies a value completely.
func (p *planner) plain(t types.Type) bool {
	known, ok := p.plainCache[t]
	if !ok {
		known = p.partsArePlain(t)
		p.plainCache[t] = known
	}
	return known
}

func (p *planner) partsArePlain(t types.Type) bool {
	if qualifiedName(t) == "time.Time" { // its location is never written to
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() != types.UnsafePointer && u.Kind() != types.Invalid
	case *types.Array:
		return p.plain(u.Elem())
	case *types.Struct:
		for field := range u.Fields() {
			if !p.plain(field.Type()) {
				return false
			}
		}
		return true
	}
	return false
}

// holdsLock reports whether assignment would copy a lock, as go vet has it.
func (p *planner) holdsLock(t types.Type) bool {
	known, ok := p.lockCache[t]
	if ok {
		return known
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		known = p.holdsLock(u.Elem())
	case *types.Struct:
		onValue, _, _ := types.LookupFieldOrMethod(t, false, nil, "Lock")
		known = hasMethod(t, "Lock") && hasMethod(t, "Unlock") && onValue == nil
		for field := range u.Fields() {
			known = known || p.holdsLock(field.Type())
		}
	}
	p.lockCache[t] = known
	return known
}
