package constants

import (
	"encoding/json"
	"fmt"
	"go/types"
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// ReadKey reads a named step into a map.
func (r Reader) ReadKey(s *shapes.Shape, step string) (*Value, error) {
	text, err := marker.Key(step)
	if err != nil {
		return nil, err
	}
	key := &Value{Shape: r.Shapes.Of(s.Type.Underlying().(*types.Map).Key()), Text: text, JSON: quoteJSON(text)}
	if key.Shape.Kind == shapes.Marshaler {
		return key, nil
	}
	if err := readLeaf(key, strconv.Quote(text)); err != nil {
		return nil, fmt.Errorf("the key does not fit the type %s: %w", r.Shapes.TypeName(key.Shape.Type), err)
	}
	return key, nil
}

// ReadKeyField reads the value of one key of an item. It returns nil for an unset one.
func (r Reader) ReadKeyField(s *shapes.Shape, field marker.KeyField) (*Value, error) {
	text := field.Value
	switch kind := s.Target().Kind; {
	case !field.Quoted && (text == "" || text == "null" && s.BasicInfo() == 0):
		return nil, nil
	case field.Quoted && kind >= shapes.RawExtension && kind <= shapes.Marshaler && strings.IndexAny(text, "{[") == 0: // JSON, quoted as a whole
	case field.Quoted, kind == shapes.Scalar:
		text = strconv.Quote(text)
	}
	v, err := r.Read(text, s)
	if err != nil || v.Unset() {
		return nil, err
	}
	return v, nil
}

// KeyPart spells one key of an item as it stands in a path. A nil value is an unset key.
func KeyPart(name string, value *Value) string {
	if value == nil {
		return name + "="
	}
	if value.Shape.StringOrNot() && value.JSON[0] == '"' && json.Valid([]byte(value.Word())) {
		return name + "=" + strconv.Quote(value.Word())
	}
	return name + "=" + marker.Word(value.Word())
}
