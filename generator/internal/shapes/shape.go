// Package shapes reads Go types as encoding/json sees them, or as protobuf's JSON mapping does inside a message.
// It knows nothing of markers.
package shapes

import (
	"go/types"
	"slices"
)

// Kind classifies a Go type by how it is serialised and compared.
type Kind int

// The kinds. Those before Pointer are leaves.
const (
	Unsupported  Kind = iota // no JSON form that could be compared by type
	Scalar                   // string, bool or integer
	Float                    // float32 or float64
	Bytes                    // []byte
	Quantity                 // resource.Quantity
	IntOrString              // intstr.IntOrString
	Time                     // metav1.Time
	MicroTime                // metav1.MicroTime
	Duration                 // metav1.Duration
	RawExtension             // runtime.RawExtension
	RawJSON                  // apiextensionsv1.JSON
	RawMessage               // json.RawMessage
	Marshaler                // any other type with its own JSON or text form
	Pointer
	Slice
	Array
	Map
	Struct
)

// Leaf reports whether values of the kind are compared and replaced whole.
func (k Kind) Leaf() bool { return k < Pointer }

// Shape is a Go type as encoding/json sees it, without any rules.
type Shape struct {
	Type types.Type
	Kind Kind
	// Elem is the item of a list, array or map, or the target of a pointer.
	Elem *Shape
	// Members are a struct's serialised fields.
	Members []*Member
	// Plain says that assignment copies a value completely.
	Plain bool
	// Lock says that a value holds a mutex or the like, and so must not be assigned or passed by value.
	Lock bool
	// DeepCopy says that the type has a DeepCopyInto method that does not wait on a code generator.
	DeepCopy bool
	// Library says that the type comes from a versioned dependency, and so does not change under the user's hands.
	Library bool
	// Hidden says that a struct has fields that are not serialised; Sealed, that one of them is neither
	// plain nor within the package's reach.
	Hidden, Sealed bool
	// Extras are those fields, as far as the package can reach them.
	Extras []*Member
	// Inside is what a Marshaler is made of, where that is the way to copy it.
	Inside *Shape
	// InMessage marks a protobuf message or a part of one, Enum its enums, and WellKnown a Marshaler among them.
	InMessage, Enum bool
	WellKnown       WellKnown
	// Optional marks a Marshaler in a field with omitzero, which its IsZero leaves out whatever its JSON would be.
	Optional bool
	// Why gives the reason for Unsupported.
	Why string

	// ElemType is the type of Elem as it is written, since an alias may carry markers.
	ElemType types.Type
	// shallow says that the DeepCopyInto of the type, or of one within it, is known to share memory.
	shallow bool
	// routes caches Routes.
	routes []Route
}

// Target returns the shape behind any pointers.
func (s *Shape) Target() *Shape {
	for s.Kind == Pointer {
		s = s.Elem
	}
	return s
}

// BasicInfo describes the underlying type if that is a basic one, and is zero otherwise.
func (s *Shape) BasicInfo() types.BasicInfo {
	if basic, ok := s.Type.Underlying().(*types.Basic); ok {
		return basic.Info()
	}
	return 0
}

// StringOrNot reports whether some values are sent as strings, and others as numbers or null.
func (s *Shape) StringOrNot() bool {
	return s.Target().Kind == IntOrString || s.Kind == Pointer && s.Target().BasicInfo()&types.IsString != 0
}

// Copyable reports whether generated code can copy everything that a value refers to.
func (s *Shape) Copyable() bool { return s.copyable(map[*Shape]bool{}) }

func (s *Shape) copyable(seen map[*Shape]bool) bool {
	if s == nil || s.Plain || s.DeepCopy || seen[s] {
		return true
	}
	seen[s] = true
	opaque := func(m *Member) bool { return !m.Shape.copyable(seen) }
	return s.Kind != Unsupported && !s.Sealed && s.Elem.copyable(seen) &&
		!slices.ContainsFunc(s.Members, opaque) && !slices.ContainsFunc(s.Extras, opaque)
}

// Member is a serialised field as it is declared.
type Member struct {
	Var   *types.Var
	Shape *Shape
	// JSON is the name on the wire. It is empty for an inline struct, whose fields count as the holder's.
	JSON                string
	OmitEmpty, OmitZero bool
	// Quoted says that a number or bool is sent as a string.
	Quoted bool
	// Patch is how a strategic merge patch treats the field.
	Patch Patch
	// Arm is set for a choice of a protobuf one-of. Var is then the field of its wrapper.
	Arm *Arm

	// tagged says that a tag gives the name, and promoted counts the nameless structs that the field comes through.
	tagged   bool
	promoted int
}

// SentAsNull reports whether some value of the shape is null in JSON.
func (s *Shape) SentAsNull() bool {
	return slices.Contains([]Kind{Pointer, Slice, Map, Bytes, Time, MicroTime, RawExtension, RawJSON, RawMessage}, s.Kind)
}

// HasIsZero reports whether the type decides for itself when omitzero leaves it out.
func (s *Shape) HasIsZero() bool { return hasMethod(s.Type, "IsZero") }

// Marshals reports whether the type has a JSON form of its own.
func (s *Shape) Marshals() bool { return marshals(s.Type) }

// HoldsJSON reports whether a leaf is any JSON value, which it keeps as it is.
func (s *Shape) HoldsJSON() bool {
	return s.Kind == RawExtension || s.Kind == RawJSON || s.Kind == RawMessage || QualifiedName(s.Type) == MetaPackage+".FieldsV1"
}

// HoldsText reports whether a leaf is a string or bytes, or protobuf's wrapper of one.
func (s *Shape) HoldsText() bool {
	if s.WellKnown == Wrapper || s.WellKnown == BytesWrapper {
		s = s.Inside.Members[0].Shape
	}
	return s.Kind == Bytes || s.BasicInfo()&types.IsString != 0
}

// Patch is what the tags patchStrategy and patchMergeKey say of a field.
type Patch struct {
	// Merge is for a list, whose items then pair by Key, or else by value. Replace is for a struct or a map.
	Merge, Replace bool
	Key            string
}
