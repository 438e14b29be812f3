package ensure

import "slices"

// zzOwnedKeys lists, by the path of a preserved map or list, the keys that a manager sets in it.
type zzOwnedKeys map[string][]string

// collect adds the keys that doc has. The items of a sensitive list are left out: their keys are values.
func (o zzOwnedKeys) collect(s *zzPlace, doc zzDoc) {
	if !s.has(zzIsKept) && !s.leadsTo(zzIsKept) || s.has(zzIsSensitive) && doc.isList() {
		return
	}
	var keys []string
	for in := doc.open(); in.inObject && in.next(); {
		name, member := in.name(), in.value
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
		o[s.path] = zzSortedSet(keys)
	}
}

// without returns the keys that other does not list.
func (o zzOwnedKeys) without(other zzOwnedKeys) zzOwnedKeys {
	rest := zzOwnedKeys{}
	for path, keys := range o {
		if slices.Equal(keys, other[path]) {
			continue
		}
		theirs := zzSetOf(other[path])
		if keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return theirs[key] }); len(keys) > 0 {
			rest[path] = zzSortedSet(keys)
		}
	}
	return rest
}

// remove returns doc without the listed keys. It only touches maps and lists that are preserved.
func (o zzOwnedKeys) remove(s *zzPlace, doc zzDoc) zzDoc {
	var gone map[string]bool
	if s.has(zzIsKept) {
		gone = zzSetOf(o[s.path])
	}
	if len(gone) == 0 && !s.leadsTo(zzIsKept) {
		return doc
	}
	return s.rewrite(doc, func(child *zzPlace, value zzDoc) zzDoc {
		switch {
		case child.isItem() && !s.keyed():
			return value
		case child.has(zzStays): // a record from before the marker may list it
		case child.isItem() && gone[s.itemKey(value)], !child.isItem() && gone[child.name]:
			return zzAbsent
		}
		return o.remove(child, value)
	})
}

func zzSetOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}

// zzSortedSet returns each text once, in order.
func zzSortedSet(texts []string) []string {
	texts = slices.Clone(texts)
	slices.Sort(texts)
	return slices.Compact(texts)
}
