package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
)

const maxValueDepth = 32

var reference = regexp.MustCompile(`^ref\((?:(.+)\.)?(\w+)\)$`)

// valueReader reads a default by the type of its field.
type valueReader struct {
	*planner
	// schema is set for a CRD's default, whose missing fields the server fills with their own defaults.
	schema bool
	depth  int
}

func (p *planner) readDefault(r *rule, s *Shape) (*Value, error) {
	text := r.Value
	if m := reference.FindStringSubmatch(text); m != nil && !r.Kubebuilder {
		c, ok := p.prog.Const(r.owner.Pkg(), m[1], m[2])
		if !ok {
			return nil, fmt.Errorf("the default %q names no constant; write its value", text)
		}
		if text = c.ExactString(); c.Kind() == constant.Float {
			f, _ := constant.Float64Val(c)
			text = strconv.FormatFloat(f, 'g', -1, 64)
		}
	}
	v, err := valueReader{planner: p, schema: r.Source == FromUpstream}.read(text, s)
	if err != nil {
		return nil, fmt.Errorf("the default does not fit the type %s: %w", p.typeName(s.Type), err)
	}
	return v, nil
}

func (r valueReader) read(text string, s *Shape) (*Value, error) {
	if r.depth++; r.depth > maxValueDepth {
		return nil, fmt.Errorf("it is nested more than %d levels deep; use default(func: \"f\")", maxValueDepth)
	}
	v := &Value{Shape: s}
	if s.Enum {
		return v, r.readEnum(v, text)
	}
	if s.WellKnown != NotWellKnown {
		return r.readWellKnown(text, s)
	}
	switch s.Kind {
	case Pointer:
		target, err := r.read(text, s.Elem)
		if err != nil {
			return nil, err
		}
		v.Items, v.JSON = []*Value{target}, target.JSON
		return v, nil
	case Slice, Array:
		return v, r.readList(v, text)
	case Map, Struct:
		return v, r.readObject(v, text)
	case RawExtension, RawJSON, RawMessage, Marshaler:
		var err error
		v.JSON, err = r.untyped(text)
		v.Text = v.JSON
		return v, err
	default:
		if r.schema && strings.HasPrefix(text, "'") { // to controller-gen, these are no quotes
			text = strconv.Quote(text)
		}
		return v, readLeaf(v, text)
	}
}

func (r valueReader) readList(v *Value, text string) error {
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
		value, err := r.read(item, v.Shape.Elem)
		if err != nil {
			return err
		}
		v.Items, parts = append(v.Items, value), append(parts, value.JSON)
	}
	v.JSON = "[" + strings.Join(parts, ",") + "]"
	return nil
}

func (r valueReader) readObject(v *Value, text string) error {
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
	if r.schema && v.Shape.Kind == Struct {
		parts = append(parts, r.fillDefaults(v, names)...)
	}
	v.JSON = "{" + strings.Join(parts, ",") + "}"
	return nil
}

func (r valueReader) readEntry(v *Value, name, text string) (*Value, error) {
	if m, ok := v.Shape.Type.Underlying().(*types.Map); ok {
		key := &Value{Shape: r.shapeOf(m.Key())}
		if err := readLeaf(key, strconv.Quote(name)); err != nil {
			return nil, err
		}
		value, err := r.read(text, v.Shape.Elem)
		v.Keys, v.Items = append(v.Keys, key.Text), append(v.Items, value)
		return value, err
	}
	way := r.route(v.Shape, name)
	if way == nil {
		return nil, errors.New(r.noField(v.Shape, name))
	}
	value, err := r.read(text, way.field().Shape)
	v.set(way, value)
	return value, err
}

// target returns the value behind any pointers, and fills in those that are nil.
func (v *Value) target() *Value {
	for v.Shape.Kind == Pointer {
		if len(v.Items) == 0 {
			v.Items = []*Value{{Shape: v.Shape.Elem}}
		}
		v = v.Items[0]
	}
	return v
}

// set puts a field's value into a struct's, inside the structs on the way to it.
func (v *Value) set(way route, value *Value) {
	v = v.target()
	i := slices.Index(v.Keys, way[0].Var.Name())
	if i < 0 {
		i = len(v.Keys)
		v.Keys, v.Items = append(v.Keys, way[0].Var.Name()), append(v.Items, &Value{Shape: way[0].Shape})
	}
	if len(way) > 1 {
		v.Items[i].set(way[1:], value)
	} else {
		v.Items[i] = value
	}
}

// fillDefaults adds the defaults that the server would, where a zero Go field would not stand for them, and returns
// them as JSON members.
func (r valueReader) fillDefaults(v *Value, given []string) (members []string) {
	for _, way := range r.routes(v.Shape) {
		m, holder := way.field(), v.Shape
		if m.omitted() || slices.Contains(given, m.JSON) {
			continue
		}
		if len(way) > 1 {
			holder = way[len(way)-2].Shape.Target()
		}
		for _, rule := range r.fieldRules(holder, m) {
			if rule.Source == FromUpstream && rule.value != nil && rule.inSchema() {
				v.set(way, rule.value)
				members = append(members, quoteJSON(m.JSON)+":"+rule.value.JSON)
				break
			}
		}
	}
	return members
}

// untyped turns a value into JSON by its look alone.
func (r valueReader) untyped(text string) (string, error) {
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

// unset reports whether the value is its type's unset one, and so says nothing as a default.
func (v *Value) unset() bool {
	switch v.Shape.Kind {
	case Scalar, Float, Bytes:
		return v.JSON == `""` || v.JSON == "0" || v.JSON == "false" || v.Shape.Enum && v.Text == "0"
	case Slice, Map, Array:
		return len(v.Items) == 0
	default:
		return false
	}
}
