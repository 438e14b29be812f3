package plan

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/constants"
	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// pathReader reads the paths and keys in markers against the shapes that they lead through.
type pathReader struct {
	shapes    *shapes.Reader
	constants constants.Reader
}

func newPathReader(prog *load.Program, pkg *types.Package) pathReader {
	reader := shapes.NewReader(prog, pkg, builtins().structural)
	return pathReader{shapes: reader, constants: constants.Reader{Program: prog, Shapes: reader}}
}

// follow returns the shape that a path leads to, and the path in the one spelling that all of its spellings share.
func (p pathReader) follow(s *shapes.Shape, written marker.Path) (_ *shapes.Shape, path marker.Path, _ error) {
	for rest := written; len(rest) > 0; {
		s = s.Target()
		name, taken := s.FieldAt(rest)
		switch {
		case taken > 0:
			s = s.Route(name).Field().Shape
		case rest[0] == marker.Each && s.Elem != nil:
			s, name, taken = s.Elem, marker.Each, 1
		case marker.Named(rest[0]) && s.Kind == shapes.Map:
			key, err := p.constants.ReadKey(s, rest[0])
			if err != nil {
				return nil, nil, fmt.Errorf("the path %q names nothing, as %w", written, err)
			}
			s, name, taken = s.Elem, "["+marker.Word(key.Word())+"]", 1
		case marker.Named(rest[0]) && s.Kind == shapes.Slice:
			s, name, taken = s.Elem, p.respellItem(s.Elem, rest[0]), 1
		default:
			return nil, nil, fmt.Errorf("the path %q names nothing, as %s", written, p.whyNothing(s, path, rest))
		}
		path, rest = append(path, name), rest[taken:]
	}
	return s, path, nil
}

// whyNothing says why the rest of a path does not fit the shape that it has reached, and what to write.
func (p pathReader) whyNothing(s *shapes.Shape, done, rest marker.Path) string {
	step, typeName := rest[0], p.shapes.TypeName(s.Type)
	with := func(step string, after marker.Path) marker.Path { return slices.Concat(done, marker.Path{step}, after) }
	switch {
	case step == marker.Each:
		return fmt.Sprintf("%s is not a list or map; remove the %s", typeName, marker.Each)
	case s.Kind == shapes.Array && marker.Named(step):
		return fmt.Sprintf("the items of %s have no keys; write %q", typeName, with(marker.Each, rest[1:]))
	case s.Kind == shapes.Map && s.Elem.Target().Kind.Leaf():
		return fmt.Sprintf("it skips a list or map; write %q, or %q", with("["+marker.Word(rest.String())+"]", nil), with(marker.Each, nil))
	case s.Kind == shapes.Map && !leadsOn(s.Elem, rest):
		return fmt.Sprintf("it skips a list or map; write %q", with("["+marker.Word(step)+"]", rest[1:]))
	case s.Elem != nil:
		return fmt.Sprintf("it skips a list or map; write %q", with(marker.Each, rest))
	case s.Kind != shapes.Struct && marker.Named(step):
		return fmt.Sprintf("%s is compared whole; write %q", typeName, done)
	case s.Kind != shapes.Struct:
		return fmt.Sprintf("%s is compared whole; end the path before %q", typeName, step)
	case !marker.Named(step):
		return p.shapes.NoField(s, step)
	}
	if name, _ := marker.Key(step); s.Route(name) != nil {
		return fmt.Sprintf("%s is not a list or map; write %q", typeName, with(name, rest[1:]))
	}
	return fmt.Sprintf("%s is not a list or map; write %q, or go on to one of its fields %q", typeName, done, s.JSONNames())
}

func leadsOn(s *shapes.Shape, path marker.Path) bool {
	_, steps := s.Target().FieldAt(path)
	return steps > 0
}

// respellItem gives a named step into a list its shared spelling. One that does not fit is left for nameItem,
// which knows the list's keys and so what to write instead.
func (p pathReader) respellItem(item *shapes.Shape, step string) string {
	fields, err := marker.KeyFields(step)
	var parts []string
	for _, field := range fields {
		var way shapes.Route
		var value *constants.Value
		if way, err = p.shapes.KeyRoute(item, field.Name); err == nil {
			value, err = p.constants.ReadKeyField(way.Field().Shape, field)
		}
		if err != nil {
			break
		}
		parts = append(parts, constants.KeyPart(field.Name, value))
	}
	if err != nil {
		return step
	}
	slices.Sort(parts)
	return "[" + strings.Join(parts, ",") + "]"
}
