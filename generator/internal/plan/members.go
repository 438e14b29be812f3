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
			first := len(s.Members)
			p.readMembers(s, embedded)
			for _, m := range s.Members[first:] {
				m.promoted++
			}
		default:
			m := &Member{Var: v, Shape: p.shapeOf(v.Type()), JSON: name, tagged: name != ""}
			if name == "" && !inline {
				m.JSON = v.Name()
			}
			m.OmitEmpty = slices.Contains(strings.Split(options, ","), "omitempty")
			m.OmitZero = slices.Contains(strings.Split(options, ","), "omitzero")
			m.Quoted = slices.Contains(strings.Split(options, ","), "string")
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

// weakness ranks fields of one name as encoding/json does: by depth, and then by whether a tag gives the name.
func (r route) weakness() (weakness int) {
	for _, m := range r {
		weakness += 2 * (1 + m.promoted)
	}
	if r.field().tagged {
		weakness--
	}
	return weakness
}

// routes returns a struct's JSON fields in order. Of several with one name, the strongest counts, and none in a tie.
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
	byName := map[string][]int{}
	for _, r := range all {
		byName[r.field().JSON] = append(byName[r.field().JSON], r.weakness())
	}
	all = slices.DeleteFunc(all, func(r route) bool {
		rivals := byName[r.field().JSON]
		slices.Sort(rivals)
		return r.weakness() > rivals[0] || len(rivals) > 1 && rivals[1] == rivals[0]
	})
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
