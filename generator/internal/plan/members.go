package plan

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// readMembers sorts a struct's fields into those that encoding/json writes and the rest.
func (p *planner) readMembers(s *Shape, st *types.Struct) {
	for i := range st.NumFields() {
		v := st.Field(i)
		tag := reflect.StructTag(st.Tag(i)).Get("json")
		name, options, _ := strings.Cut(tag, ",")
		embedded, embedsStruct := pointee(v.Type()).Underlying().(*types.Struct)
		inline := v.Embedded() && name == "" && embedsStruct
		reachable := v.Name() != "_" && (v.Exported() || v.Pkg() == p.pkg.Types)
		switch {
		case tag == "-" || !v.Exported() && !(v.Embedded() && embedsStruct):
			p.addHidden(s, v, reachable)
		case inline && !reachable && types.Identical(v.Type(), pointee(v.Type())):
			// The struct has no name here, but its fields are promoted.
			p.readMembers(s, embedded)
		default:
			m := &Member{Var: v, Shape: p.shapeOf(v.Type()), JSON: name}
			if name == "" && !inline {
				m.JSON = v.Name()
			}
			m.OmitEmpty = slices.Contains(strings.Split(options, ","), "omitempty")
			m.OmitZero = slices.Contains(strings.Split(options, ","), "omitzero")
			if inline && m.Shape.Target().Kind.Leaf() {
				m.Shape = p.fieldsOf(v.Type()) // an embedded marshaler that is not promoted does not count
			}
			if !reachable {
				m.Shape = &Shape{Type: v.Type(), Why: "is embedded without being exported"}
			}
			s.Members = append(s.Members, m)
		}
	}
}

func (p *planner) addHidden(s *Shape, v *types.Var, reachable bool) {
	s.Hidden = true
	s.Sealed = s.Sealed || !reachable && !p.plain(v.Type())
	if reachable {
		s.Extras = append(s.Extras, &Member{Var: v, Shape: p.shapeOf(v.Type())})
	}
}

// fieldsOf returns the shape of a struct, or of a pointer to one, by its fields, whatever its methods say.
func (p *planner) fieldsOf(t types.Type) *Shape {
	if s := p.shapeOf(t); !s.Target().Kind.Leaf() {
		return s
	}
	s := &Shape{Type: t, Plain: p.plain(t), Lock: p.holdsLock(t)}
	if p.classify(s); s.Kind == Pointer {
		s.Elem = p.fieldsOf(s.elemType)
	}
	return s
}

func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// route leads from a struct to one of its JSON fields: through inline structs, and then the field itself.
type route []*Member

func (r route) field() *Member { return r[len(r)-1] }

// routes returns a struct's JSON fields in order. Of two with one name, the less deeply embedded counts.
func (p *planner) routes(s *Shape) []route {
	if cached, ok := p.routeCache[s]; ok {
		return cached
	}
	var all []route
	var walk func(s *Shape, from route)
	walk = func(s *Shape, from route) {
		for _, m := range s.Members {
			if m.JSON != "" {
				all = append(all, append(slices.Clip(from), m))
			} else if !slices.Contains(from, m) && len(all) < MaxTypes {
				walk(m.Shape.Target(), append(slices.Clip(from), m))
			}
		}
	}
	walk(s, nil)
	least := map[string]int{}
	for _, r := range all {
		if depth, ok := least[r.field().JSON]; !ok || len(r) < depth {
			least[r.field().JSON] = len(r)
		}
	}
	all = slices.DeleteFunc(all, func(r route) bool { return len(r) > least[r.field().JSON] })
	p.routeCache[s] = all
	return all
}

// route returns the way to a JSON field, or nil.
func (p *planner) route(s *Shape, name string) route {
	for _, r := range p.routes(s) {
		if r.field().JSON == name {
			return r
		}
	}
	return nil
}

func (p *planner) jsonNames(s *Shape) []string {
	var names []string
	for _, r := range p.routes(s) {
		names = append(names, r.field().JSON)
	}
	return names
}
