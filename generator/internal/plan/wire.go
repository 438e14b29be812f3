package plan

import (
	"cmp"
	"go/types"
	"slices"
)

// This file says what a field's JSON tags make of its unset value.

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

// omitted reports whether encoding/json can leave the field out, or write null for it, when it is unset.
func (m *Member) omitted() bool {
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

// unsent returns the values for which the field is left out of the JSON, or null in it.
func (m *Member) unsent() Emptiness {
	switch {
	case m.OmitEmpty && m.Shape.Kind != Struct:
		return Empty
	case m.OmitZero:
		return OmittedZero
	}
	return NilOnly
}

// settleWire decides, for each field of a struct, whether a zero value differs from none.
func (n *Node) settleWire() {
	for _, f := range n.Fields {
		f.ErrorName = f.JSON
		if f.JSON == "" && f.Shape.Kind == Pointer {
			if target := f.Slot.Base().Node.Target(); !target.hasSchemaDefaults() {
				f.Witness = target.alwaysSent()
			}
			if f.NilIsZero = f.Witness == nil; !f.NilIsZero {
				f.ErrorName = f.Witness[len(f.Witness)-1].JSON
			}
		}
		for _, s := range f.Slot.Cases() {
			if f.NilIsZero {
				s.Preserve, s.Default = false, nil // it is never unset as a whole
			}
			s.SentCounts = f.OmitZero && f.JSON != "" && f.Shape.Kind == Struct && s.Default == nil &&
				!s.Node.Below.Keeps && s.Node.hasSchemaDefaults()
		}
	}
}

// nameInlineFields sees to it that no error about the struct in a slot without a path is left without one.
func (s *Slot) nameInlineFields() (first string) {
	for _, c := range s.Cases() {
		for _, f := range slices.Backward(c.Node.Target().Fields) {
			if f.JSON == "" {
				f.ErrorName = cmp.Or(f.ErrorName, f.Slot.nameInlineFields())
			}
			first = cmp.Or(f.ErrorName, first)
		}
	}
	return first
}

// alwaysSent returns the way to a field of a struct that is in its JSON even when zero, or nil.
func (n *Node) alwaysSent() []*Field {
	for _, f := range n.Fields {
		switch {
		case f.JSON != "" && !f.OmitZero && (!f.OmitEmpty || f.Shape.Kind == Struct):
			return []*Field{f}
		case f.JSON == "" && f.Shape.Kind == Struct:
			if way := f.Slot.Base().Node.alwaysSent(); way != nil {
				return append([]*Field{f}, way...)
			}
		}
	}
	return nil
}

func (n *Node) hasSchemaDefaults() bool {
	return slices.ContainsFunc(n.Fields, func(f *Field) bool {
		s := f.Slot.Base()
		return s.Default != nil && s.Default.Schema || f.Shape.Kind == Struct && !f.OmitZero && s.Node.hasSchemaDefaults()
	})
}
