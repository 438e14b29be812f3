package record

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// Keys lists, by path, the keys that a manager sets in a preserved map or list, and the shared fields that it sets in a struct.
type Keys map[string][]string

// Collect adds the keys that doc has. The items of a sensitive list are left out: their keys are values.
func (o Keys) Collect(s *layout.Path, doc jsondoc.Doc) {
	if !s.HoldsKeys() || s.Has(layout.Sensitive) && doc.IsList() {
		return
	}
	var keys []string
	s.Each(doc, func(child *layout.Path, value jsondoc.Doc) {
		if s.Parent == nil && child.Name == "status" || isAnonymous(child) {
			return
		}
		if s.Has(layout.Preserved) && !child.Has(layout.Stays) || child.IsSharedField() && !child.IsUnset(value) {
			keys = append(keys, keyOf(child, value))
		}
		o.Collect(child, value)
	})
	if len(keys) > 0 {
		o[s.Text()] = SortedSet(keys)
	}
}

// isAnonymous reports whether s is an item that has no identity, so that nothing in it is owned.
func isAnonymous(s *layout.Path) bool {
	return s.IsItem() && !s.Parent.Keyed() && !s.Has(layout.Shared)
}

func keyOf(s *layout.Path, value jsondoc.Doc) string {
	if s.IsItem() {
		return s.Parent.ItemKey(value)
	}
	return s.Name
}

// Without returns the keys that other does not list.
func (o Keys) Without(other Keys) Keys {
	rest := Keys{}
	for path, keys := range o {
		if slices.Equal(keys, other[path]) {
			continue
		}
		theirs := setOf(other[path])
		if keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return theirs[key] }); len(keys) > 0 {
			rest[path] = SortedSet(keys)
		}
	}
	return rest
}

// Remove returns doc without the listed keys, as far as they are still preserved or shared. A shared one goes only if spare
// does not hold for it. If it stays, the keys inside it are removed.
func (o Keys) Remove(s *layout.Path, doc jsondoc.Doc, spare func(s *layout.Path, value jsondoc.Doc) bool) jsondoc.Doc {
	if !s.HoldsKeys() {
		return doc
	}
	listed := setOf(o[s.Text()])
	return s.Rewrite(doc, func(child *layout.Path, value jsondoc.Doc) jsondoc.Doc {
		// A record from before a marker may list a key that now stays.
		owned := s.Has(layout.Preserved) && !child.Has(layout.Stays) || child.IsSharedField()
		switch {
		case isAnonymous(child):
			return value
		case owned && listed[keyOf(child, value)] && !((s.Has(layout.Shared) || child.Has(layout.Shared)) && spare(child, value)):
			return jsondoc.Absent
		}
		return o.Remove(child, value, spare)
	})
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}

// SortedSet returns each text once, in order.
func SortedSet(texts []string) []string {
	texts = slices.Clone(texts)
	slices.Sort(texts)
	return slices.Compact(texts)
}

func (o Keys) union(other Keys) Keys {
	all := Keys{}
	for _, keys := range []Keys{o, other} {
		for path := range keys {
			all[path] = SortedSet(slices.Concat(o[path], other[path]))
		}
	}
	return all
}
