package protobuf

import (
	"math"
	"math/rand/v2"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// source makes random messages through protobuf's own reflection.
type source struct{ *rand.Rand }

func oneOf[T any](s source, values ...T) T { return values[s.IntN(len(values))] }

// fill sets some fields of a message, down to a depth.
func (s source) fill(m protoreflect.Message, depth int) {
	fields := m.Descriptor().Fields()
	for i := range fields.Len() {
		if f := fields.Get(i); s.IntN(5) < 2 || f.Name() == "string_value" { // a Value must have some kind
			s.set(m, f, depth)
		}
	}
}

func (s source) set(m protoreflect.Message, f protoreflect.FieldDescriptor, depth int) {
	if m.Clear(f); depth == 0 && f.Message() != nil {
		return
	}
	switch {
	case f.IsMap():
		entries := m.Mutable(f).Map()
		for range s.IntN(3) {
			entries.Set(s.value(f.MapKey(), nil, 0).MapKey(), s.value(f.MapValue(), entries.NewValue, depth))
		}
	case f.IsList():
		items := m.Mutable(f).List()
		for range s.IntN(3) {
			items.Append(s.value(f, items.NewElement, depth))
		}
	default:
		m.Set(f, s.value(f, func() protoreflect.Value { return m.NewField(f) }, depth))
	}
}

func (s source) value(f protoreflect.FieldDescriptor, empty func() protoreflect.Value, depth int) protoreflect.Value {
	n := s.IntN(3)
	switch f.Kind() {
	case protoreflect.MessageKind:
		v := empty()
		s.fill(v.Message(), depth-1)
		return v
	case protoreflect.EnumKind:
		values := f.Enum().Values()
		return protoreflect.ValueOfEnum(values.Get(s.IntN(values.Len())).Number())
	case protoreflect.StringKind:
		return protoreflect.ValueOfString(oneOf(s, "", "a", "b", "debug"))
	case protoreflect.BytesKind:
		return protoreflect.ValueOfBytes([]byte(oneOf(s, "", "a", "b")))
	case protoreflect.BoolKind:
		return protoreflect.ValueOfBool(n > 0)
	case protoreflect.DoubleKind:
		return protoreflect.ValueOfFloat64(oneOf(s, 0, 0.5, 2, math.NaN()))
	case protoreflect.Int64Kind:
		return protoreflect.ValueOfInt64(int64(n))
	case protoreflect.Uint64Kind:
		return protoreflect.ValueOfUint64(uint64(n))
	case protoreflect.Uint32Kind:
		return protoreflect.ValueOfUint32(uint32(n))
	default: // another kind panics when it is set
		return protoreflect.ValueOfInt32(int32(n))
	}
}

// mutate sets one field anew, or clears it, in some message within m.
func (s source) mutate(m proto.Message) {
	target := oneOf(s, messagesIn(m.ProtoReflect())...)
	if fields := target.Descriptor().Fields(); fields.Len() > 0 {
		f := fields.Get(s.IntN(fields.Len()))
		if s.IntN(3) == 0 && target.Descriptor().FullName() != "google.protobuf.Value" {
			target.Clear(f)
		} else {
			s.set(target, f, 2)
		}
	}
}

// messagesIn lists a message and those within it, in a fixed order.
func messagesIn(m protoreflect.Message) []protoreflect.Message {
	all, fields := []protoreflect.Message{m}, m.Descriptor().Fields()
	for i := range fields.Len() {
		switch f := fields.Get(i); {
		case !m.Has(f) || f.Message() == nil:
		case f.IsList():
			for j := range m.Get(f).List().Len() {
				all = append(all, messagesIn(m.Get(f).List().Get(j).Message())...)
			}
		case !f.IsMap():
			all = append(all, messagesIn(m.Get(f).Message())...)
		case f.MapValue().Message() != nil && f.MapKey().Kind() == protoreflect.StringKind:
			if v := m.Get(f).Map().Get(protoreflect.ValueOfString("a").MapKey()); v.IsValid() {
				all = append(all, messagesIn(v.Message())...)
			}
		}
	}
	return all
}
