package lib

// zzOr returns v, or fallback if v is unset.
func zzOr[T comparable](v, fallback T) T {
	var unset T
	if v == unset {
		return fallback
	}
	return v
}

// zzPtrOr returns what p points to, or fallback if p is nil.
func zzPtrOr[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}

// zzDeref returns what p points to, or the zero value if p is nil.
func zzDeref[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

// zzOrZero returns p, or a pointer to the zero value if p is nil.
func zzOrZero[T any](p *T) *T {
	if p == nil {
		return new(T)
	}
	return p
}

func zzPtr[T any](v T) *T { return &v }

func zzEqualValue[T comparable](live, desired *T) bool { return *live == *desired }

func zzMergeValue[T any](live, desired *T) { *live = *desired }

func zzCopyValue[T any](in, out *T) { *out = *in }

func zzDeepCopy[T any, P zzCopier[T]](in, out *T) { P(in).DeepCopyInto(out) }

type zzCopier[T any] interface {
	*T
	DeepCopyInto(out *T)
}

// zzEqualOr compares two values for which unset stands for def.
func zzEqualOr[T comparable](live, desired, def T) bool {
	var unset T
	return live == desired || desired == unset && live == def || live == unset && desired == def
}

//go:noinline
func zzMergeOr[T comparable](live *T, desired, def T) {
	if !zzEqualOr(*live, desired, def) {
		*live = desired
	}
}

func zzEqualValuePtr[T comparable](live, desired *T) bool {
	return live == desired || live != nil && desired != nil && *live == *desired
}

//go:noinline
func zzMergeValuePtr[P ~*T, T comparable](live *P, desired P) {
	if desired == nil {
		*live = nil
	} else if *live == nil || **live != *desired {
		*live = new(T)
		**live = *desired
	}
}

// zzEqualPtrOr compares two pointers for which nil stands for def.
func zzEqualPtrOr[T comparable](live, desired *T, def T) bool {
	if live == nil {
		return desired == nil || *desired == def
	}
	return desired == nil && *live == def || desired != nil && *live == *desired
}

//go:noinline
func zzMergePtrOr[P ~*T, T comparable](live *P, desired P, def T) {
	if !zzEqualPtrOr[T](*live, desired, def) {
		*live = zzClonePtr[T](desired)
	}
}

func zzEqualPtr[T any](live, desired *T, equal func(live, desired *T) bool) bool {
	return live == desired || live != nil && desired != nil && equal(live, desired)
}

// zzEqualDefaulted compares two pointers for which nil stands for def, which may be nil too.
//
//go:noinline
func zzEqualDefaulted[T any](live, desired, def *T, equal func(live, desired *T) bool) bool {
	return live == desired || zzEqualPtr(zzOr(live, def), zzOr(desired, def), equal)
}

//go:noinline
func zzMergePtr[P ~*T, T any](live *P, desired P, merge, copyInto func(*T, *T)) {
	switch {
	case desired == nil:
		*live = nil
	case *live == nil:
		*live = new(T)
		copyInto(desired, *live)
	default:
		merge(*live, desired)
	}
}

//go:noinline
func zzReplacePtr[P ~*T, T any](live *P, desired P, equal func(*T, *T) bool, copyInto func(*T, *T)) {
	if desired == nil {
		*live = nil
	} else if *live == nil || !equal(*live, desired) {
		*live = new(T)
		copyInto(desired, *live)
	}
}

// zzMergeEmbedded merges an embedded pointer, for which nil is the same on the wire as the zero value.
func zzMergeEmbedded[T any](live **T, desired *T, equal func(*T, *T) bool, merge func(*T, *T), unset func(*T) bool) {
	if equal(zzOrZero(*live), zzOrZero(desired)) {
		return
	}
	*live = zzOrZero(*live)
	if merge(*live, zzOrZero(desired)); desired == nil && unset(*live) {
		*live = nil
	}
}

//go:noinline
func zzClonePtr[T any](in *T) *T {
	if in == nil {
		return nil
	}
	return zzPtr(*in)
}

func zzCopyPtr[T any](in *T, copyInto func(in, out *T)) *T {
	if in == nil {
		return nil
	}
	out := new(T)
	copyInto(in, out)
	return out
}

// zzShallow returns a copy that shares its maps and lists with obj, or an empty object for nil.
func zzShallow[T any](obj *T) *T {
	out := new(T)
	if obj != nil {
		*out = *obj
	}
	return out
}
