package constants

import (
	"errors"
	"fmt"
	"go/types"
	"strconv"
	"strings"
	"time"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// readEnum reads the name of an enum's value, as it is sent.
func (r Reader) readEnum(v *Value, text string) error {
	name, _, err := marker.Unquote(text)
	if err != nil {
		return err
	}
	// The constant is named after the enum, or after the message that the enum is declared in.
	enum := v.Shape.Type.(*types.Named).Obj()
	for prefix := enum.Name() + "_"; prefix != ""; prefix = prefix[:strings.LastIndex(prefix[:len(prefix)-1], "_")+1] {
		if number, ok := r.Program.Const(enum.Pkg(), "", prefix+name); ok {
			v.Text, v.JSON = number.ExactString(), quoteJSON(name)
			return nil
		}
	}
	return fmt.Errorf("it is %q; write the name of one of the enum's values", name)
}

// readWellKnown reads a wrapper or a duration as it is sent, and returns the message.
func (r Reader) readWellKnown(text string, s *shapes.Shape) (*Value, error) {
	v, fields := &Value{Shape: s.Inside}, s.Inside.Members
	switch s.WellKnown {
	case shapes.Wrapper, shapes.FloatWrapper, shapes.BytesWrapper:
		value, err := r.Read(text, fields[0].Shape)
		if err == nil {
			v.Set(shapes.Route{fields[0]}, value)
			v.JSON = value.JSON
		}
		return v, err
	case shapes.ProtoDuration:
		content, _, _ := marker.Unquote(text)
		d, err := time.ParseDuration(content)
		if err != nil {
			return nil, fmt.Errorf("it is %q; write a duration such as 90s", content)
		}
		for i, part := range []time.Duration{d / time.Second, d % time.Second} {
			v.Set(shapes.Route{fields[i]}, &Value{Shape: fields[i].Shape, Text: strconv.FormatInt(int64(part), 10)})
		}
		v.JSON = quoteJSON(strconv.FormatFloat(d.Seconds(), 'f', -1, 64) + "s")
		return v, nil
	}
	return nil, errors.New(`it cannot be written as a constant; write default(func: "f")`)
}
