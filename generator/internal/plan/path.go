package plan

import (
	"encoding/json"
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
)

// follow returns the shape that a path leads to, and the path in the one spelling that all of its spellings share.
func (p *planner) follow(s *Shape, written marker.Path) (_ *Shape, path marker.Path, _ error) {
	for rest := written; len(rest) > 0; {
		s = s.Target()
		name, taken := p.fieldAt(s, rest)
		switch {
		case taken > 0:
			s = p.route(s, name).field().Shape
		case rest[0] == marker.Each && s.Elem != nil:
			s, name, taken = s.Elem, marker.Each, 1
		case marker.Named(rest[0]) && s.Kind == Map:
			key, err := p.readKey(s, rest[0])
			if err != nil {
				return nil, nil, fmt.Errorf("the path %q names nothing, as %w", written, err)
			}
			s, name, taken = s.Elem, "["+marker.Word(key.word())+"]", 1
		case marker.Named(rest[0]) && s.Kind == Slice:
			s, name, taken = s.Elem, p.respellItem(s.Elem, rest[0]), 1
		default:
			return nil, nil, fmt.Errorf("the path %q names nothing, as %s", written, p.whyNothing(s, path, rest))
		}
		path, rest = append(path, name), rest[taken:]
	}
	return s, path, nil
}

// fieldAt returns the JSON field with which a path starts, and its number of steps: a name may have dots in it.
func (p *planner) fieldAt(s *Shape, path marker.Path) (name string, steps int) {
	for steps = len(path); steps > 0 && s.Kind == Struct; steps-- {
		if name = path[:steps].String(); p.route(s, name) != nil {
			return name, steps
		}
	}
	return "", 0
}

// whyNothing says why the rest of a path does not fit the shape that it has reached, and what to write.
func (p *planner) whyNothing(s *Shape, done, rest marker.Path) string {
	step, typeName := rest[0], p.typeName(s.Type)
	with := func(step string, after marker.Path) marker.Path { return slices.Concat(done, marker.Path{step}, after) }
	switch {
	case step == marker.Each:
		return fmt.Sprintf("%s is not a list or map; remove the %s", typeName, marker.Each)
	case s.Kind == Array && marker.Named(step):
		return fmt.Sprintf("the items of %s have no keys; write %q", typeName, with(marker.Each, rest[1:]))
	case s.Kind == Map && s.Elem.Target().Kind.Leaf():
		return fmt.Sprintf("it skips a list or map; write %q, or %q", with("["+marker.Word(rest.String())+"]", nil), with(marker.Each, nil))
	case s.Kind == Map && !p.leadsOn(s.Elem, rest):
		return fmt.Sprintf("it skips a list or map; write %q", with("["+marker.Word(step)+"]", rest[1:]))
	case s.Elem != nil:
		return fmt.Sprintf("it skips a list or map; write %q", with(marker.Each, rest))
	case s.Kind != Struct && marker.Named(step):
		return fmt.Sprintf("%s is compared whole; write %q", typeName, done)
	case s.Kind != Struct:
		return fmt.Sprintf("%s is compared whole; end the path before %q", typeName, step)
	case !marker.Named(step):
		return p.noField(s, step)
	}
	if name, _ := marker.Key(step); p.route(s, name) != nil {
		return fmt.Sprintf("%s is not a list or map; write %q", typeName, with(name, rest[1:]))
	}
	return fmt.Sprintf("%s is not a list or map; write %q, or go on to one of its fields %q", typeName, done, p.jsonNames(s))
}

func (p *planner) leadsOn(s *Shape, path marker.Path) bool {
	_, steps := p.fieldAt(s.Target(), path)
	return steps > 0
}

func (p *planner) noField(s *Shape, name string) string {
	text := fmt.Sprintf("%s has no JSON field %q", p.typeName(s.Type), name)
	if nearest := marker.Nearest(name, p.jsonNames(s)); nearest != "" {
		return fmt.Sprintf("%s; did you mean %q?", text, nearest)
	}
	return fmt.Sprintf("%s; it has %q", text, p.jsonNames(s))
}

// keyRoute returns the way from an item to one of its keys, which may lie in a nested struct.
func (p *planner) keyRoute(item *Shape, key string) (way route, err error) {
	for rest := marker.Path(strings.Split(key, ".")); len(rest) > 0; item = way.field().Shape {
		if item = item.Target(); item.Kind != Struct {
			return nil, fmt.Errorf("the key %q names nothing, as %s is not a struct; end it before %q", key, p.typeName(item.Type), rest[0])
		}
		name, steps := p.fieldAt(item, rest)
		if steps == 0 {
			return nil, fmt.Errorf("the key %q names nothing, as %s", key, p.noField(item, rest[0]))
		}
		way, rest = append(way, p.route(item, name)...), rest[steps:]
	}
	return way, nil
}

// path returns the JSON names on a route.
func (r route) path() (path marker.Path) {
	for _, m := range r {
		if m.JSON != "" {
			path = append(path, m.JSON)
		}
	}
	return path
}

// readKey reads a named step into a map.
func (p *planner) readKey(s *Shape, step string) (*Value, error) {
	text, err := marker.Key(step)
	if err != nil {
		return nil, err
	}
	key := &Value{Shape: p.shapeOf(s.Type.Underlying().(*types.Map).Key()), Text: text, JSON: quoteJSON(text)}
	if key.Shape.Kind == Marshaler {
		return key, nil
	}
	if err := readLeaf(key, strconv.Quote(text)); err != nil {
		return nil, fmt.Errorf("the key does not fit the type %s: %w", p.typeName(key.Shape.Type), err)
	}
	return key, nil
}

// readKeyField reads the value of one key of an item. It returns nil for an unset one.
func (p *planner) readKeyField(s *Shape, field marker.KeyField) (*Value, error) {
	text := field.Value
	switch kind := s.Target().Kind; {
	case !field.Quoted && (text == "" || text == "null" && s.BasicInfo() == 0):
		return nil, nil
	case field.Quoted && kind >= RawExtension && kind <= Marshaler && strings.IndexAny(text, "{[") == 0: // JSON, quoted as a whole
	case field.Quoted, kind == Scalar:
		text = strconv.Quote(text)
	}
	v, err := valueReader{planner: p}.read(text, s)
	if err != nil || v.unset() {
		return nil, err
	}
	return v, nil
}

// respellItem gives a named step into a list its shared spelling. One that does not fit is left for nameItem,
// which knows the list's keys and so what to write instead.
func (p *planner) respellItem(item *Shape, step string) string {
	fields, err := marker.KeyFields(step)
	var parts []string
	for _, field := range fields {
		var way route
		var value *Value
		if way, err = p.keyRoute(item, field.Name); err == nil {
			value, err = p.readKeyField(way.field().Shape, field)
		}
		if err != nil {
			break
		}
		parts = append(parts, keyPart(field.Name, value))
	}
	if err != nil {
		return step
	}
	slices.Sort(parts)
	return "[" + strings.Join(parts, ",") + "]"
}

func keyPart(name string, value *Value) string {
	if value == nil {
		return name + "="
	}
	if value.Shape.StringOrNot() && value.JSON[0] == '"' && json.Valid([]byte(value.word())) {
		return name + "=" + strconv.Quote(value.word())
	}
	return name + "=" + marker.Word(value.word())
}

// word returns a single value as it is sent, without the quotes of a string.
func (v *Value) word() string {
	if v = v.target(); v.Shape.Kind == Scalar && !v.Shape.Enum {
		return v.Text
	}
	text, _, _ := marker.Unquote(v.JSON)
	return text
}
