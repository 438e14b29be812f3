package shapes

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// This file gives shapes to protobuf messages that marshal themselves, as Istio's specs do. All that is inside one
// is sent by protobuf's JSON mapping, whatever its own tags and methods say.

// WellKnown is a message that protobuf's JSON mapping sends as a single value.
type WellKnown int

// The well-known messages.
const (
	NotWellKnown WellKnown = iota
	Wrapper
	FloatWrapper
	BytesWrapper
	ProtoDuration
	ProtoTimestamp
	ProtoStruct
	ProtoValue
	ProtoList
	// OtherWellKnown has no comparison of its own.
	OtherWellKnown
)

const knownTypes = "google.golang.org/protobuf/types/known/"

var wellKnown = map[string]WellKnown{
	"wrapperspb.BoolValue": Wrapper, "wrapperspb.StringValue": Wrapper,
	"wrapperspb.Int32Value": Wrapper, "wrapperspb.Int64Value": Wrapper, "wrapperspb.UInt32Value": Wrapper, "wrapperspb.UInt64Value": Wrapper,
	"wrapperspb.FloatValue": FloatWrapper, "wrapperspb.DoubleValue": FloatWrapper, "wrapperspb.BytesValue": BytesWrapper,
	"durationpb.Duration": ProtoDuration, "timestamppb.Timestamp": ProtoTimestamp,
	"structpb.Struct": ProtoStruct, "structpb.Value": ProtoValue, "structpb.ListValue": ProtoList,
	"anypb.Any": OtherWellKnown, "fieldmaskpb.FieldMask": OtherWellKnown,
}

// Arm is one choice of a one-of. Its member's shape is a pointer, which is nil unless that choice is made.
type Arm struct {
	// Oneof is the field of the message, and Wrapper the struct that it points to for this choice.
	Oneof   *types.Var
	Wrapper types.Type
	// Direct says that the wrapper's field is that pointer itself, and not its target.
	Direct bool
}

// isMessage reports whether protoc-gen-go wrote a type, with fields that can be read, and no JSON form of its own making.
func isMessage(t types.Type) bool {
	st, ok := t.Underlying().(*types.Struct)
	if !ok || st.NumFields() == 0 || !strings.HasSuffix(QualifiedName(st.Field(0).Type()), "/protobuf/internal/impl.MessageState") {
		return false
	}
	for i := range st.NumFields() {
		if !st.Field(i).Exported() && strings.Contains(st.Tag(i), "protobuf") { // the opaque API
			return false
		}
	}
	return !hasMethod(t, "MarshalJSONPB")
}

// shapeInMessage is shapeOf for a message, and for what stands in one.
func (r *Reader) shapeInMessage(written types.Type) *Shape {
	t := types.Unalias(written)
	if s, ok := r.messages.At(t).(*Shape); ok {
		return s
	}
	s := &Shape{Type: t, InMessage: true}
	holds := func(kind Kind, elem types.Type) *Shape {
		s.Kind, s.ElemType, s.Elem = kind, elem, r.shapeInMessage(elem)
		return s
	}
	named, isNamed := t.(*types.Named)
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		return holds(Pointer, u.Elem())
	case *types.Map:
		return holds(Map, u.Elem())
	case *types.Slice:
		if !types.Identical(u.Elem(), types.Typ[types.Byte]) {
			return holds(Slice, u.Elem())
		}
	case *types.Basic:
		if isNamed {
			s.Kind, s.Plain, s.Enum = Scalar, true, true
			return s
		}
	case *types.Struct:
		if isNamed && isMessage(t) {
			r.messages.Set(t, s)
			s.Library = r.prog.Library(named.Obj().Pkg())
			r.readMessage(s, u)
			return s
		}
	}
	return r.Of(written)
}

// readMessage fills in a message. Its DeepCopyInto is not used, since that reflects.
func (r *Reader) readMessage(s *Shape, st *types.Struct) {
	s.Kind, s.Lock, s.Hidden = Struct, true, true
	if s.WellKnown = wellKnown[strings.TrimPrefix(QualifiedName(s.Type), knownTypes)]; s.WellKnown != NotWellKnown {
		inside := *s
		s.Kind, s.Inside = Marshaler, &inside
		s = &inside
	}
	for i := range st.NumFields() {
		v, tag := st.Field(i), reflect.StructTag(st.Tag(i))
		if tag.Get("protobuf_oneof") != "" {
			s.Members = append(s.Members, r.arms(v)...)
		} else if tag.Get("protobuf") != "" {
			s.Members = append(s.Members, messageMember(v, tag, r.shapeInMessage(v.Type())))
		}
	}
}

func messageMember(v *types.Var, tag reflect.StructTag, shape *Shape) *Member {
	names := map[string]string{}
	for part := range strings.SplitSeq(tag.Get("protobuf"), ",") {
		key, value, _ := strings.Cut(part, "=")
		names[key] = value
	}
	return &Member{Var: v, Shape: shape, JSON: cmp.Or(names["json"], names["name"]), OmitEmpty: true, tagged: true}
}

// arms returns a member for each choice of a one-of.
func (r *Reader) arms(oneof *types.Var) (members []*Member) {
	scope := oneof.Pkg().Scope()
	for _, name := range scope.Names() {
		wrapper := scope.Lookup(name).Type()
		st, isStruct := wrapper.Underlying().(*types.Struct)
		if !isStruct || st.NumFields() != 1 || !types.AssignableTo(types.NewPointer(wrapper), oneof.Type()) {
			continue
		}
		v := st.Field(0)
		_, direct := v.Type().Underlying().(*types.Pointer)
		pointer := v.Type()
		if !direct {
			pointer = types.NewPointer(pointer)
		}
		m := messageMember(v, reflect.StructTag(st.Tag(0)), r.shapeInMessage(pointer))
		m.Arm = &Arm{Oneof: oneof, Wrapper: wrapper, Direct: direct}
		members = append(members, m)
	}
	slices.SortFunc(members, func(a, b *Member) int { return cmp.Compare(a.Var.Pos(), b.Var.Pos()) })
	return members
}

// NilIsEmpty reports whether a list or map holds messages, of which a nil one is sent as an empty one.
func (s *Shape) NilIsEmpty() bool {
	return s.InMessage && s.Kind != Pointer && s.Elem != nil && s.Elem.Kind == Pointer
}
