package shapes

import "go/types"

// plain reports whether assignment copies a value completely.
func (r *Reader) plain(t types.Type) bool {
	known, ok := r.plainCache[t]
	if !ok {
		known = r.partsArePlain(t)
		r.plainCache[t] = known
	}
	return known
}

func (r *Reader) partsArePlain(t types.Type) bool {
	if QualifiedName(t) == "time.Time" { // its location is never written to
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() != types.UnsafePointer && u.Kind() != types.Invalid
	case *types.Array:
		return r.plain(u.Elem())
	case *types.Struct:
		for field := range u.Fields() {
			if !r.plain(field.Type()) {
				return false
			}
		}
		return true
	}
	return false
}

// holdsLock reports whether assignment would copy a lock, as go vet has it.
func (r *Reader) holdsLock(t types.Type) bool {
	known, ok := r.lockCache[t]
	if ok {
		return known
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		known = r.holdsLock(u.Elem())
	case *types.Struct:
		onValue, _, _ := types.LookupFieldOrMethod(t, false, nil, "Lock")
		known = hasMethod(t, "Lock") && hasMethod(t, "Unlock") && onValue == nil
		for field := range u.Fields() {
			known = known || r.holdsLock(field.Type())
		}
	}
	r.lockCache[t] = known
	return known
}
