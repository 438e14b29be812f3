package laws

import (
	"reflect"
	"slices"
	"strings"
)

// Site is a JSON path in one object. Pointers and inline structs add nothing to a path.
type Site struct {
	// Path has JSON names, with [*] for an item or a map value.
	Path string
	// Name is the JSON name of a field. It is empty for the root, an item and a map value.
	Name   string
	Parent *Site
	// Children are the fields, items or map values that are set.
	Children []*Site
	// Value is what stands at the site, and Target the same behind any pointers. They are only for reading.
	Value, Target reflect.Value

	putValue, putTarget put
}

// put returns a pointer to a copy of the root in which one value is replaced. Only what leads there is copied.
type put func(reflect.Value) reflect.Value

// Sites lists the root that a pointer leads to and all that is set below it, parents first. It does not enter
// a custom marshaler: only its author knows which of its fields are sent.
func Sites(root reflect.Value) []*Site {
	return (&Site{Value: root.Elem(), putValue: pointerTo}).list(nil, func(*Site) bool { return true })
}

// Find returns the first of the Sites with a path, or nil.
func Find(root reflect.Value, path string) *Site {
	way := (&Site{Value: root.Elem(), putValue: pointerTo}).list(nil, func(s *Site) bool { return within(path, s.Path) })
	if i := slices.IndexFunc(way, func(s *Site) bool { return s.Path == path }); i >= 0 {
		return way[i]
	}
	return nil
}

// Inline returns a struct that Target embeds as a site of its own, with the same path and without children.
func (s *Site) Inline(goName string) *Site {
	inline := &Site{Path: s.Path, Parent: s, Value: s.Target.FieldByName(goName), putValue: func(v reflect.Value) reflect.Value {
		holder := cloneValue(s.Target)
		holder.FieldByName(goName).Set(v)
		return s.putTarget(holder)
	}}
	inline.Target, inline.putTarget = dereference(inline.Value, inline.putValue)
	return inline
}

// With returns a pointer to a variant of the root with another Value here. It shares all else with the root.
func (s *Site) With(v reflect.Value) reflect.Value { return s.putValue(v) }

// WithTarget is With for Target.
func (s *Site) WithTarget(v reflect.Value) reflect.Value { return s.putTarget(v) }

// Cleared returns the variant in which the site is unset.
func (s *Site) Cleared() reflect.Value { return s.With(reflect.Zero(s.Value.Type())) }

// IsLeaf reports whether Target is a single value, which Another can change.
func (s *Site) IsLeaf() bool { return isLeaf(s.Target.Type()) }

// IsFlag reports whether the site is a plain bool, which can only change to or from unset.
func (s *Site) IsFlag() bool { return s.Value.Kind() == reflect.Bool }

// IsOpaque reports whether Target is no leaf, but has a marshaler of its own.
func (s *Site) IsOpaque() bool {
	return s.Parent != nil && !s.IsLeaf() && marshalsItself(s.Target.Type())
}

// IsRemovable reports whether the site is a field that can be unset. A struct or array that is not behind
// a pointer is always there.
func (s *Site) IsRemovable() bool {
	return s.Name != "" && (s.Value.Kind() != reflect.Struct && s.Value.Kind() != reflect.Array || s.IsLeaf())
}

func (s *Site) list(sites []*Site, wanted func(*Site) bool) []*Site {
	s.Target, s.putTarget = dereference(s.Value, s.putValue)
	if !s.Target.IsValid() || s.Parent != nil && (!wanted(s) || s.Value.IsZero()) {
		return sites
	}
	if s.Parent != nil {
		s.Parent.Children = append(s.Parent.Children, s)
	}
	sites = append(sites, s)
	if !s.IsLeaf() && !s.IsOpaque() {
		for _, child := range s.children() {
			child.Parent = s
			sites = child.list(sites, wanted)
		}
	}
	return sites
}

func (s *Site) children() (children []*Site) {
	v := s.Target
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			children = append(children, &Site{Path: s.Path + "[*]", Value: v.Index(i), putValue: func(item reflect.Value) reflect.Value {
				list := shallowCopy(v)
				list.Index(i).Set(item)
				return s.putTarget(list)
			}})
		}
	case reflect.Map:
		for _, key := range sortedKeys(v) {
			children = append(children, &Site{Path: s.Path + "[*]", Value: v.MapIndex(key), putValue: func(item reflect.Value) reflect.Value {
				entries := shallowCopy(v)
				entries.SetMapIndex(key, item)
				return s.putTarget(entries)
			}})
		}
	case reflect.Struct:
		children = fieldSites(s.Path, v, s.putTarget)
	}
	return children
}

// fieldSites returns a struct's fields, and those of its inline structs that they do not shadow.
func fieldSites(path string, holder reflect.Value, putHolder put) (fields []*Site) {
	all := members(holder)
	for i, m := range all {
		putField := func(v reflect.Value) reflect.Value {
			changed := shallowCopy(holder)
			members(changed)[i].value.Set(v)
			return putHolder(changed)
		}
		if m.name != "" {
			fields = append(fields, &Site{Path: strings.TrimPrefix(path+"."+m.name, "."), Name: m.name, Value: m.value, putValue: putField})
		} else if inline, putInline := dereference(m.value, putField); inline.IsValid() {
			fields = append(fields, slices.DeleteFunc(fieldSites(path, inline, putInline), func(inner *Site) bool {
				return slices.ContainsFunc(all, func(outer member) bool { return outer.name == inner.Name })
			})...)
		}
	}
	return fields
}

// dereference follows pointers. The target of a nil one is not valid.
func dereference(v reflect.Value, putValue put) (reflect.Value, put) {
	if v.Kind() != reflect.Pointer {
		return v, putValue
	}
	return dereference(v.Elem(), func(target reflect.Value) reflect.Value { return putValue(pointerTo(target)) })
}

func pointerTo(v reflect.Value) reflect.Value {
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	return pointer
}

// shallowCopy returns a copy whose fields, items or entries can be replaced.
func shallowCopy(v reflect.Value) reflect.Value {
	clone := pointerTo(v).Elem()
	switch v.Kind() {
	case reflect.Slice:
		clone.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
	case reflect.Map:
		clone.Set(reflect.MakeMap(v.Type()))
		for key, item := range v.Seq2() {
			clone.SetMapIndex(key, item)
		}
	}
	return clone
}
