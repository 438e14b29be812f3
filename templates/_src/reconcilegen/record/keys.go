package record

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// Keys lists, by the path of a preserved map or list, the keys that a manager sets in it.
type Keys map[string][]string

// Collect adds the keys that doc has. The items of a sensitive list are left out: their keys are values.
func (o Keys) Collect(s *layout.Path, doc jsondoc.Doc) {
	if !s.Has(layout.Preserved) && !s.LeadsTo(layout.Preserved) || s.Has(layout.Sensitive) && doc.IsList() {
		return
	}
	var keys []string
	for in := doc.Open(); in.InObject && in.Next(); {
		name, member := in.Name(), in.Value
		if !s.Has(layout.HasNamed) || !s.Member(name).Has(layout.Stays) {
			keys = append(keys, name)
		}
		if s.Described() {
			o.Collect(s.Member(name), member)
		}
	}
	if s.Keyed() {
		items := doc.Items()
		for i, id := range s.ItemIDs(items) {
			item := s.ListItem(id)
			if o.Collect(item, items[i]); !item.Has(layout.Stays) {
				keys = append(keys, s.ItemKey(items[i]))
			}
		}
	}
	if s.Has(layout.Preserved) && len(keys) > 0 {
		o[s.Text] = SortedSet(keys)
	}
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

// Remove returns doc without the listed keys. It only touches maps and lists that are preserved.
func (o Keys) Remove(s *layout.Path, doc jsondoc.Doc) jsondoc.Doc {
	var gone map[string]bool
	if s.Has(layout.Preserved) {
		gone = setOf(o[s.Text])
	}
	if len(gone) == 0 && !s.LeadsTo(layout.Preserved) {
		return doc
	}
	return s.Rewrite(doc, func(child *layout.Path, value jsondoc.Doc) jsondoc.Doc {
		switch {
		case child.IsItem() && !s.Keyed():
			return value
		case child.Has(layout.Stays): // a record from before the marker may list it
		case child.IsItem() && gone[s.ItemKey(value)], !child.IsItem() && gone[child.Name]:
			return jsondoc.Absent
		}
		return o.Remove(child, value)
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
