package lib

// zzRule says what becomes of one key of a map, or one item of a keyed list.
type zzRule uint8

const (
	zzKept       zzRule = 1 << iota // live's stays where desired has none
	zzUncompared                    // live's stays where desired has another
	zzUnadded                       // desired's is not added
	zzDefaulted                     // a missing key stands for a default

	zzExact   zzRule = 0
	zzInitial        = zzKept | zzUncompared
	zzIgnored        = zzInitial | zzUnadded
)

func zzAllExact[K any](K) zzRule { return zzExact }

func zzAllKept[K any](K) zzRule { return zzKept }

// zzLetsBe reports whether a key or item stays as live has it, or lacks it, whatever the values.
func zzLetsBe(rule zzRule, inLive, inDesired bool) bool {
	switch {
	case inLive && inDesired:
		return rule&zzUncompared != 0
	case inLive:
		return rule&zzKept != 0
	}
	return rule&zzUnadded != 0
}

// zzLimit says whether an update may add and remove one key or item.
type zzLimit struct {
	is   zzMobility
	says zzWording
}

type zzMobility uint8

const (
	zzAsOthers zzMobility = iota
	zzMayComeAndGo
	zzMayOnlyCome
	zzMayNeither
	zzAbsentIsDefault // so it is always there, and only its value can change
)

func zzCheckLimit[T any](limit zzLimit, inOld, inNew bool, before, after T) (errs zzErrors) {
	errs.forbidIf(limit.is == zzMayNeither && inOld != inNew, "", zzCannotComeOrGo)
	errs.forbidIf(limit.is == zzMayOnlyCome && inOld && !inNew, "", zzCannotClear)
	if errs == nil {
		return nil
	}
	return zzWorded(errs, limit.says, zzUnless(!inOld, zzPtr(before)), zzUnless(!inNew, zzPtr(after)))
}
