package ensure

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
)

// zzOwnedKeys lists, by the path of a preserved map or list, the keys that a manager sets in it.
type zzOwnedKeys map[string][]string

// collect adds the keys that doc has. The items of a sensitive list are left out: their keys are values.
func (o zzOwnedKeys) collect(s *zzPlace, doc zzDoc) {
	if !s.has(zzIsKept) && !s.described() || s.has(zzIsSensitive) && doc.isList() {
		return
	}
	var keys []string
	for name, member := range doc.members() {
		if !s.has(zzHasNamed) || !s.member(name).has(zzStays) {
			keys = append(keys, name)
		}
		if s.described() {
			o.collect(s.member(name), member)
		}
	}
	if s.keyed() {
		items := doc.items()
		for i, id := range s.itemIDs(items) {
			item := s.listItem(id)
			if o.collect(item, items[i]); !item.has(zzStays) {
				keys = append(keys, s.itemKey(items[i]))
			}
		}
	}
	if s.has(zzIsKept) && len(keys) > 0 {
		slices.Sort(keys)
		o[s.path] = slices.Compact(keys)
	}
}

// without returns the keys that other does not list.
func (o zzOwnedKeys) without(other zzOwnedKeys) zzOwnedKeys {
	rest := zzOwnedKeys{}
	for path, keys := range o {
		if slices.Equal(keys, other[path]) {
			continue
		}
		if keys = sets.List(sets.New(keys...).Delete(other[path]...)); len(keys) > 0 {
			rest[path] = keys
		}
	}
	return rest
}

// remove returns doc without the listed keys. It only touches maps and lists that are preserved.
func (o zzOwnedKeys) remove(s *zzPlace, doc zzDoc) zzDoc {
	gone := sets.New[string]()
	if s.has(zzIsKept) {
		gone.Insert(o[s.path]...)
	}
	if len(gone) == 0 && !s.described() {
		return doc
	}
	return s.rewrite(doc, func(child *zzPlace, value zzDoc) zzDoc {
		switch {
		case child.isItem() && !s.keyed():
			return value
		case child.has(zzStays): // a record from before the marker may list it
		case child.isItem() && gone.Has(s.itemKey(value)), !child.isItem() && gone.Has(child.name):
			return nil
		}
		return o.remove(child, value)
	})
}
