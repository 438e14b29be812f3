package constants

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

const maxValueDepth = 32

// Reader reads a value by its type.
type Reader struct {
	Program *load.Program
	Shapes  *shapes.Reader
	// SchemaDefault is set to read a CRD's default, whose missing fields the server fills with their own defaults.
	// It returns that of one field, or nil.
	SchemaDefault func(holder *shapes.Shape, m *shapes.Member) *Value

	depth int
}

func (r Reader) isSchema() bool { return r.SchemaDefault != nil }

// Read reads text as a value of the shape.
func (r Reader) Read(text string, s *shapes.Shape) (*Value, error) {
	if r.depth++; r.depth > maxValueDepth {
		return nil, fmt.Errorf("it is nested more than %d levels deep; use default(func: \"f\")", maxValueDepth)
	}
	v := &Value{Shape: s}
	if s.Enum {
		return v, r.readEnum(v, text)
	}
	if s.WellKnown != shapes.NotWellKnown {
		return r.readWellKnown(text, s)
	}
	switch s.Kind {
	case shapes.Pointer:
		target, err := r.Read(text, s.Elem)
		if err != nil {
			return nil, err
		}
		v.Items, v.JSON = []*Value{target}, target.JSON
		return v, nil
	case shapes.Slice, shapes.Array:
		return v, r.readList(v, text)
	case shapes.Map, shapes.Struct:
		return v, r.readObject(v, text)
	case shapes.RawExtension, shapes.RawJSON, shapes.RawMessage, shapes.Marshaler:
		var err error
		v.JSON, err = r.untyped(text)
		v.Text = v.JSON
		return v, err
	default:
		if r.isSchema() && strings.HasPrefix(text, "'") { // to controller-gen, these are no quotes
			text = strconv.Quote(text)
		}
		return v, readLeaf(v, text)
	}
}

func (r Reader) readList(v *Value, text string) error {
	items, ok := marker.Items(text)
	if !ok && strings.IndexAny(text, "{[") == 0 {
		return fmt.Errorf("%q is not closed; write {a, b}", text)
	}
	if !ok {
		items = marker.BareItems(text)
	}
	if array, ok := v.Shape.Type.Underlying().(*types.Array); ok && int64(len(items)) > array.Len() {
		return fmt.Errorf("it has %d items; write at most %d", len(items), array.Len())
	}
	var parts []string
	for _, item := range items {
		value, err := r.Read(item, v.Shape.Elem)
		if err != nil {
			return err
		}
		v.Items, parts = append(v.Items, value), append(parts, value.JSON)
	}
	v.JSON = "[" + strings.Join(parts, ",") + "]"
	return nil
}

func (r Reader) readObject(v *Value, text string) error {
	items, ok := marker.Items(text)
	if !ok || text[0] != '{' {
		return fmt.Errorf("%q is not an object; write {name: value}", text)
	}
	var names, parts []string
	for _, item := range items {
		name, text, err := marker.Entry(item)
		if err != nil {
			return fmt.Errorf("%w; write {name: value}", err)
		}
		if slices.Contains(names, name) {
			return fmt.Errorf("%q is given twice; keep one", name)
		}
		names = append(names, name)
		if text == "null" {
			continue
		}
		value, err := r.readEntry(v, name, text)
		if err != nil {
			return err
		}
		parts = append(parts, quoteJSON(name)+":"+value.JSON)
	}
	if r.isSchema() && v.Shape.Kind == shapes.Struct {
		parts = append(parts, r.fillDefaults(v, names)...)
	}
	v.JSON = "{" + strings.Join(parts, ",") + "}"
	return nil
}

func (r Reader) readEntry(v *Value, name, text string) (*Value, error) {
	if m, ok := v.Shape.Type.Underlying().(*types.Map); ok {
		key := &Value{Shape: r.Shapes.Of(m.Key())}
		if err := readLeaf(key, strconv.Quote(name)); err != nil {
			return nil, err
		}
		value, err := r.Read(text, v.Shape.Elem)
		v.Keys, v.Items = append(v.Keys, key.Text), append(v.Items, value)
		return value, err
	}
	way := v.Shape.Route(name)
	if way == nil {
		return nil, errors.New(r.Shapes.NoField(v.Shape, name))
	}
	value, err := r.Read(text, way.Field().Shape)
	v.Set(way, value)
	return value, err
}

// fillDefaults adds the defaults that the server would, where a zero Go field would not stand for them, and returns
// them as JSON members.
func (r Reader) fillDefaults(v *Value, given []string) (members []string) {
	for _, way := range v.Shape.Routes() {
		m, holder := way.Field(), v.Shape
		if m.Omitted() || slices.Contains(given, m.JSON) {
			continue
		}
		if len(way) > 1 {
			holder = way[len(way)-2].Shape.Target()
		}
		if value := r.SchemaDefault(holder, m); value != nil {
			v.Set(way, value)
			members = append(members, quoteJSON(m.JSON)+":"+value.JSON)
		}
	}
	return members
}

// untyped turns a value into JSON by its look alone.
func (r Reader) untyped(text string) (string, error) {
	if json.Valid([]byte(text)) {
		return text, nil
	}
	items, ok := marker.Items(text)
	if !ok {
		content, _, err := marker.Unquote(text)
		if text == "" || strings.ContainsAny(text[:1], "{[") {
			err = fmt.Errorf("%q is not complete; write JSON", text)
		}
		return quoteJSON(content), err
	}
	if r.depth++; r.depth > maxValueDepth {
		return "", fmt.Errorf("it is nested more than %d levels deep; write it as JSON", maxValueDepth)
	}
	ends := "[]"
	for i, item := range items {
		name, value, err := marker.Entry(item)
		if i == 0 && err == nil && text[0] == '{' {
			ends = "{}"
		}
		prefix := ""
		if ends == "{}" {
			if err != nil {
				return "", fmt.Errorf("%w; write JSON", err)
			}
			prefix, item = quoteJSON(name)+":", value
		}
		if item, err = r.untyped(item); err != nil {
			return "", err
		}
		items[i] = prefix + item
	}
	return ends[:1] + strings.Join(items, ",") + ends[1:], nil
}
