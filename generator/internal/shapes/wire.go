package shapes

import "go/types"

// Emptiness is a meaning of unset.
type Emptiness int

// The meanings.
const (
	// Empty is nil, empty, or a zero value that is not behind a pointer.
	Empty Emptiness = iota
	// NilOnly is the same, except that an empty list or map is set.
	NilOnly
	// OmittedZero is what omitzero leaves out: NilOnly, unless the type has an IsZero method.
	OmittedZero
)

// Omitted reports whether encoding/json can leave the field out, or write null for it, when it is unset.
func (m *Member) Omitted() bool {
	switch kind := m.Shape.Kind; {
	case m.Shape.SentAsNull():
		return true
	case kind == Scalar || kind == Float:
		return m.OmitEmpty || m.OmitZero
	case kind == Marshaler:
		switch m.Shape.Type.Underlying().(type) {
		case *types.Struct, *types.Array:
			return m.OmitZero
		}
		return m.OmitEmpty || m.OmitZero
	default:
		return m.OmitZero
	}
}

// ZeroIsNil reports whether the field is a pointer that omitzero leaves out when its target says that it is zero.
func (m *Member) ZeroIsNil() bool {
	_, unnamed := m.Shape.Type.(*types.Pointer)
	return m.OmitZero && m.JSON != "" && unnamed && m.Shape.Kind == Pointer && m.Shape.Elem.HasIsZero()
}

// Unsent returns the values for which the field is left out of the JSON, or null in it.
func (m *Member) Unsent() Emptiness {
	switch {
	case m.OmitEmpty && m.Shape.Kind != Struct:
		return Empty
	case m.OmitZero:
		return OmittedZero
	}
	return NilOnly
}
