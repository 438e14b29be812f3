package lib

// These serve a keyed list in which some items have rules of their own.

func zzEqualByItem[T any, K comparable](live, desired []T, p zzPairing[*T, K], rule func(*T) zzRule, equal func(live, desired *T) bool) bool {
	ok, last := true, -1
	zzEachPair(live, desired, p, func(i, j int) {
		switch {
		case j < 0:
			ok = ok && zzLetsBe(rule(&live[i]), true, false)
		case rule(&desired[j]) != zzIgnored:
			ok = ok && i >= 0 && (i > last || p.order == zzAnyOrder) && equal(&live[i], &desired[j])
			last = i
		}
	})
	return ok
}

// zzMergeByItem takes desired without its ignored items, so that live's keep their places like anyone else's.
func zzMergeByItem[S ~[]T, T any, K comparable](live *S, desired S, p zzPairing[*T, K], rule func(*T) zzRule, merge, copyInto func(*T, *T)) {
	wanted := desired[:0:0]
	for j := range desired {
		if rule(&desired[j]) != zzIgnored {
			wanted = append(wanted, desired[j])
		}
	}
	zzMergePaired(live, wanted, zzKeepingOnly(p, func(item *T) bool { return zzLetsBe(rule(item), true, false) }), merge, copyInto)
}

func zzKeptIf(keep bool) zzRule {
	if keep {
		return zzKept
	}
	return zzExact
}

// zzValidateByItem names an item that may not come or go by its label, if it has one.
func zzValidateByItem[T any, K comparable](oldObj, newObj []T, p zzPairing[*T, K], m zzMembership, limit func(*T) zzLimit,
	label func(*T) string, validate func(*T, *T) zzErrors) (errs zzErrors) {
	var items zzErrors
	members, moved, last := false, false, -1
	zzEachPair(oldObj, newObj, p, func(i, j int) {
		var item *T
		if j >= 0 {
			item = &newObj[j]
		} else {
			item = &oldObj[i]
		}
		if i >= 0 && j >= 0 {
			if limit(item).is != zzMayComeAndGo {
				moved, last = moved || i < last, i
			}
			items.addUnderIndex(j, validate(&oldObj[i], item))
			return
		}
		members = members || limit(item).is == zzAsOthers
		own := zzCheckLimit(limit(item), i >= 0, j >= 0, *item, *item)
		if len(own) > 0 && label != nil {
			own[0].Field = "[" + label(item) + "]"
		}
		items = append(items, own...)
	})
	errs.forbidIf(m != zzOpen && members, "", zzMembersChanged)
	errs.forbidIf(m == zzFixed && moved, "", zzReordered)
	return append(errs, items...)
}

// zzLacksOtherItem reports whether a lacks an item of b that has no limit of its own.
func zzLacksOtherItem[T any, K comparable](a, b []T, p zzPairing[*T, K], limit func(*T) zzLimit) (lacks bool) {
	zzEachPair(a, b, p, func(i, j int) { lacks = lacks || i < 0 && limit(&b[j]).is == zzAsOthers })
	return lacks
}
