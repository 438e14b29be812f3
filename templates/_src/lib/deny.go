package lib

// These compare a base with the result of its overlay. Their check gets nil for an item that one side lacks.

func (errs *zzErrors) denyUnless(name string, equal bool) {
	errs.forbidIf(!equal, name, "cannot be overridden")
}

func zzDenyInList[T any](base, result []T, check func(base, result *T) zzErrors) (errs zzErrors) {
	before, after := zzPointers(base), zzPointers(result)
	for i := 0; i < len(before) || i < len(after); i++ {
		errs.addUnderIndex(i, check(zzAt(before, i), zzAt(after, i)))
	}
	return errs
}

// zzDenyInKeyed names an item by its label, or by its index if there is none. A further item with a key that the
// base has is held against the base's last one, since it would take that one's place.
func zzDenyInKeyed[T any, K comparable](base, result []T, key func(*T) K, label func(*T) string, check func(base, result *T) zzErrors) (errs zzErrors) {
	before, after, last := zzPointers(base), zzPointers(result), map[K]*T{}
	for _, item := range before {
		last[key(item)] = item
	}
	zzEachPair(base, result, zzByKey(key, zzAnyOrder), func(i, j int) {
		was, is := zzAt(before, i), zzAt(after, j)
		if was == nil {
			was = last[key(is)]
		}
		switch below := check(was, is); {
		case len(below) == 0:
		case label != nil:
			errs.addUnder("["+label(zzOr(is, was))+"]", below)
		case is != nil:
			errs.addUnderIndex(j, below)
		default:
			errs.addUnderIndex(i, below)
		}
	})
	return errs
}

func zzDenyInMap[K comparable, V any](base, result map[K]V, check func(key K, base, result *V) zzErrors) (errs zzErrors) {
	for _, key := range zzSortedKeys(base, result) {
		before, had := base[key]
		after, has := result[key]
		if below := check(key, zzUnless(!had, &before), zzUnless(!has, &after)); len(below) > 0 {
			errs.addUnder("["+zzWord(key)+"]", below)
		}
	}
	return errs
}
