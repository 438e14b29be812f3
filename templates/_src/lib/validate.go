package lib

import (
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// zzErrors has paths relative to the value that was checked. Each caller puts its own step in front, so
// an allowed update builds no path.
type zzErrors []*field.Error

//go:noinline
func (errs *zzErrors) forbidIf(refused bool, name, detail string) {
	if refused {
		*errs = append(*errs, &field.Error{Type: field.ErrorTypeForbidden, Field: name, BadValue: "", Detail: detail})
	}
}

// sayIf is forbidIf with a detail that no message further out replaces.
func (errs *zzErrors) sayIf(refused bool, name, detail string) {
	if errs.forbidIf(refused, name, detail); refused {
		(*errs)[len(*errs)-1:].saying("")
	}
}

// saying gives a message, if there is one, to the errors that are not yet final. Those have an empty BadValue.
func (errs zzErrors) saying(message string) zzErrors {
	for _, err := range errs {
		if err.BadValue == "" {
			err.Detail, err.BadValue = zzOr(message, err.Detail), nil
		}
	}
	return errs
}

//go:noinline
func (errs *zzErrors) mustStay(name string, equal bool) {
	errs.forbidIf(!equal, name, zzIsImmutable)
}

//go:noinline
func (errs *zzErrors) addUnder(name string, below zzErrors) {
	for _, err := range below {
		if name != "" && err.Field != "" && err.Field[0] != '[' {
			err.Field = "." + err.Field
		}
		err.Field = name + err.Field
		*errs = append(*errs, err)
	}
}

//go:noinline
func (errs *zzErrors) addUnderIndex(i int, below zzErrors) {
	if len(below) > 0 {
		errs.addUnder("["+strconv.Itoa(i)+"]", below)
	}
}

// withSorted adds the errors of a map's entries, in the order of their paths.
func (errs zzErrors) withSorted(entries []zzErrors) zzErrors {
	if len(entries) > 1 {
		zzSortBy(entries, func(entry zzErrors) string { return entry[0].Field })
	}
	for _, entry := range entries {
		errs = append(errs, entry...)
	}
	return errs
}

// onePerPath keeps the first error of each path, and finishes it.
func (errs *zzErrors) onePerPath() (list field.ErrorList) {
	if len(*errs) == 0 {
		return nil
	}
	seen := map[string]bool{}
	for _, err := range *errs {
		if seen[err.Field] {
			continue
		}
		finish, _ := err.BadValue.(func())
		if seen[err.Field], err.BadValue, list = true, "", append(list, err); finish != nil {
			finish()
		}
	}
	return list
}

// zzMembership says whether a pointer, list or map may gain and lose content.
type zzMembership uint8

const (
	zzOpen zzMembership = iota
	zzFixed
	zzFixedSet // the items of a keyed list may still change places
)

// zzValidateNothing stands in for content that may change freely.
func zzValidateNothing[T any](_, _ T) zzErrors { return nil }

//go:noinline
func zzValidatePtr[P any](oldObj, newObj P, m zzMembership, validate func(oldObj, newObj P) zzErrors) (errs zzErrors) {
	if none := any(*new(P)); any(oldObj) != none && any(newObj) != none {
		return validate(oldObj, newObj)
	}
	errs.forbidIf(m == zzFixed && any(oldObj) != any(newObj), "", zzCannotComeOrGo)
	return errs
}

// zzValidateList pairs items by position.
//
//go:noinline
func zzValidateList[T any](oldObj, newObj []T, m zzMembership, validate func(oldObj, newObj *T) zzErrors) (errs zzErrors) {
	if m == zzFixed && len(oldObj) != len(newObj) {
		errs.forbidIf(true, "", zzMembersChanged)
		return errs
	}
	for i := 0; i < len(oldObj) && i < len(newObj); i++ {
		errs.addUnderIndex(i, validate(&oldObj[i], &newObj[i]))
	}
	return errs
}

func zzValidateKeyed[T any, K comparable](oldObj, newObj []T, p zzPairing[*T, K], m zzMembership, validate func(*T, *T) zzErrors) (errs zzErrors) {
	var items zzErrors
	members, moved, last := false, false, -1
	zzEachPair(oldObj, newObj, p, func(i, j int) {
		if i < 0 || j < 0 {
			members = true
			return
		}
		moved, last = moved || i < last, i
		items.addUnderIndex(j, validate(&oldObj[i], &newObj[j]))
	})
	errs.forbidIf(m != zzOpen && members, "", zzMembersChanged)
	errs.forbidIf(m == zzFixed && moved, "", zzReordered)
	return append(errs, items...)
}

// zzValidateChanged checks a mutable list without keys: items that found no equal pair up in order.
func zzValidateChanged[T any, K comparable](oldObj, newObj []T, p zzPairing[*T, K], validate func(*T, *T) zzErrors) (errs zzErrors) {
	var few [8]int
	fresh := few[:0]
	zzEachPair(oldObj, newObj, p, func(i, j int) {
		if i < 0 {
			fresh = append(fresh, j)
		} else if j < 0 && len(fresh) > 0 {
			errs.addUnderIndex(fresh[0], validate(&oldObj[i], &newObj[fresh[0]]))
			fresh = fresh[1:]
		}
	})
	return errs
}

func zzValidateMap[K comparable, V any](oldObj, newObj map[K]V, m zzMembership, validate func(oldObj, newObj V) zzErrors) (errs zzErrors) {
	errs.forbidIf(m == zzFixed && (len(oldObj) != len(newObj) || zzLacksKey(oldObj, newObj)), "", zzMembersChanged)
	var refused []zzErrors
	for key, after := range newObj {
		before, ok := oldObj[key]
		if !ok {
			continue
		}
		if below := validate(before, after); len(below) > 0 {
			var entry zzErrors
			entry.addUnder("["+zzWord(key)+"]", below)
			refused = append(refused, entry)
		}
	}
	return errs.withSorted(refused)
}

// zzLacksItem reports whether a lacks an item of b.
func zzLacksItem[T any, K comparable](a, b []T, p zzPairing[*T, K]) (lacks bool) {
	zzEachPair(a, b, p, func(i, _ int) { lacks = lacks || i < 0 })
	return lacks
}

// zzLacksKey reports whether a lacks a key of b.
func zzLacksKey[K comparable, V any](a, b map[K]V) bool {
	for key := range b {
		if _, ok := a[key]; !ok {
			return true
		}
	}
	return false
}
