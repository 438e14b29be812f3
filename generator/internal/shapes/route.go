package shapes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
)

// maxRoutes bounds the JSON fields of one struct, which inline structs may multiply.
const maxRoutes = 100_000

// Route leads from a struct to one of its JSON fields: through inline structs, and then the field itself.
type Route []*Member

// Field is the field itself.
func (r Route) Field() *Member { return r[len(r)-1] }

// weakness ranks fields of one name as encoding/json does: by depth, and then by whether a tag gives the name.
func (r Route) weakness() (weakness int) {
	for _, m := range r {
		weakness += 2 * (1 + m.promoted)
	}
	if r.Field().tagged {
		weakness--
	}
	return weakness
}

// Routes returns a struct's JSON fields in order. Of several with one name, the strongest counts, and none in a tie.
func (s *Shape) Routes() []Route {
	if s.routes != nil {
		return s.routes
	}
	var all []Route
	var walk func(s *Shape, from Route)
	walk = func(s *Shape, from Route) {
		for _, m := range s.Members {
			if m.JSON != "" {
				all = append(all, append(slices.Clip(from), m))
			} else if !slices.Contains(from, m) && len(all) < maxRoutes {
				walk(m.Shape.Target(), append(slices.Clip(from), m))
			}
		}
	}
	walk(s, nil)
	byName := map[string][]int{}
	for _, r := range all {
		byName[r.Field().JSON] = append(byName[r.Field().JSON], r.weakness())
	}
	all = slices.DeleteFunc(all, func(r Route) bool {
		rivals := byName[r.Field().JSON]
		slices.Sort(rivals)
		return r.weakness() > rivals[0] || len(rivals) > 1 && rivals[1] == rivals[0]
	})
	s.routes = all
	return all
}

// Route returns the way to a JSON field, or nil.
func (s *Shape) Route(name string) Route {
	for _, r := range s.Routes() {
		if r.Field().JSON == name {
			return r
		}
	}
	return nil
}

// JSONNames returns the names of a struct's JSON fields.
func (s *Shape) JSONNames() []string {
	var names []string
	for _, r := range s.Routes() {
		names = append(names, r.Field().JSON)
	}
	return names
}

// FieldAt returns the JSON field with which a path starts, and its number of steps: a name may have dots in it.
func (s *Shape) FieldAt(path marker.Path) (name string, steps int) {
	for steps = len(path); steps > 0 && s.Kind == Struct; steps-- {
		if name = path[:steps].String(); s.Route(name) != nil {
			return name, steps
		}
	}
	return "", 0
}

// NoField says that a struct lacks a field, and what it has instead.
func (r *Reader) NoField(s *Shape, name string) string {
	text := fmt.Sprintf("%s has no JSON field %q", r.TypeName(s.Type), name)
	if nearest := marker.Nearest(name, s.JSONNames()); nearest != "" {
		return fmt.Sprintf("%s; did you mean %q?", text, nearest)
	}
	return fmt.Sprintf("%s; it has %q", text, s.JSONNames())
}

// KeyRoute returns the way from an item to one of its keys, which may lie in a nested struct.
func (r *Reader) KeyRoute(item *Shape, key string) (way Route, err error) {
	for rest := marker.Path(strings.Split(key, ".")); len(rest) > 0; item = way.Field().Shape {
		if item = item.Target(); item.Kind != Struct {
			return nil, fmt.Errorf("the key %q names nothing, as %s is not a struct; end it before %q", key, r.TypeName(item.Type), rest[0])
		}
		name, steps := item.FieldAt(rest)
		if steps == 0 {
			return nil, fmt.Errorf("the key %q names nothing, as %s", key, r.NoField(item, rest[0]))
		}
		way, rest = append(way, item.Route(name)...), rest[steps:]
	}
	return way, nil
}

// Path returns the JSON names on a route.
func (r Route) Path() (path marker.Path) {
	for _, m := range r {
		if m.JSON != "" {
			path = append(path, m.JSON)
		}
	}
	return path
}
