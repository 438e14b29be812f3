package shapes

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// readMembers sorts a struct's fields into those that encoding/json writes and the rest.
func (r *Reader) readMembers(s *Shape, st *types.Struct) {
	for i := range st.NumFields() {
		v := st.Field(i)
		tag := reflect.StructTag(st.Tag(i)).Get("json")
		name, options, _ := strings.Cut(tag, ",")
		embedded, embedsStruct := pointee(v.Type()).Underlying().(*types.Struct)
		inline := v.Embedded() && name == "" && embedsStruct
		reachable := v.Name() != "_" && (v.Exported() || v.Pkg() == r.pkg)
		switch {
		case tag == "-" || !v.Exported() && !(v.Embedded() && embedsStruct):
			r.addHidden(s, v, reachable)
		case inline && !reachable && types.Identical(v.Type(), pointee(v.Type())):
			// The struct has no name here, but its fields are promoted.
			first := len(s.Members)
			r.readMembers(s, embedded)
			for _, m := range s.Members[first:] {
				m.promoted++
			}
		default:
			m := &Member{Var: v, Shape: r.Of(v.Type()), JSON: name, tagged: name != ""}
			if name == "" && !inline {
				m.JSON = v.Name()
			}
			m.OmitEmpty = slices.Contains(strings.Split(options, ","), "omitempty")
			m.OmitZero = slices.Contains(strings.Split(options, ","), "omitzero")
			m.Quoted = slices.Contains(strings.Split(options, ","), "string")
			m.Patch = readPatch(reflect.StructTag(st.Tag(i)))
			if inline && m.Shape.Target().Kind.Leaf() {
				m.Shape = r.FieldsOf(v.Type()) // an embedded marshaler that is not promoted does not count
			}
			if m.OmitZero && m.Shape.Kind == Marshaler && m.Shape.HasIsZero() {
				optional := *m.Shape
				optional.Optional, m.Shape = true, &optional
			}
			if !reachable {
				m.Shape = &Shape{Type: v.Type(), Why: "is embedded without being exported"}
			}
			s.Members = append(s.Members, m)
		}
	}
}

func readPatch(tag reflect.StructTag) Patch {
	strategies := strings.Split(tag.Get("patchStrategy"), ",")
	return Patch{Merge: slices.Contains(strategies, "merge"), Replace: slices.Contains(strategies, "replace"), Key: tag.Get("patchMergeKey")}
}

func (r *Reader) addHidden(s *Shape, v *types.Var, reachable bool) {
	s.Hidden = true
	s.Sealed = s.Sealed || !reachable && !r.plain(v.Type())
	if reachable {
		s.Extras = append(s.Extras, &Member{Var: v, Shape: r.Of(v.Type())})
	}
}

// FieldsOf returns the shape of a struct, or of a pointer to one, by its fields, whatever its methods say.
func (r *Reader) FieldsOf(t types.Type) *Shape {
	if s := r.Of(t); !s.Target().Kind.Leaf() {
		return s
	}
	s := &Shape{Type: t, Plain: r.plain(t), Lock: r.holdsLock(t)}
	if r.classify(s); s.Kind == Pointer {
		s.Elem = r.FieldsOf(s.ElemType)
	}
	return s
}

func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}
