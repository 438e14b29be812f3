package plan

import (
	"go/types"
	"slices"
	"strings"
)

const (
	metaPackage          = "k8s.io/apimachinery/pkg/apis/meta/v1"
	apiextensionsPackage = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
)

// knownLeaves are the types with a JSON form of their own that we can compare without marshaling them.
var knownLeaves = map[string]Kind{
	"k8s.io/apimachinery/pkg/api/resource.Quantity":   Quantity,
	"k8s.io/apimachinery/pkg/util/intstr.IntOrString": IntOrString,
	"k8s.io/apimachinery/pkg/runtime.RawExtension":    RawExtension,
	metaPackage + ".Time":                             Time,
	metaPackage + ".MicroTime":                        MicroTime,
	metaPackage + ".Duration":                         Duration,
	apiextensionsPackage + "/v1.JSON":                 RawJSON,
	apiextensionsPackage + "/v1beta1.JSON":            RawJSON,
	"encoding/json.RawMessage":                        RawMessage,
	"encoding/json/jsontext.Value":                    RawMessage,
}

// qualifiedName returns a named type's import path and name, or "" for any other type.
func qualifiedName(t types.Type) string {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return ""
	}
	return named.Obj().Pkg().Path() + "." + named.Obj().Name()
}

// shapeOf classifies a type. Each named type has one shape.
func (p *planner) shapeOf(written types.Type) *Shape {
	t := types.Unalias(written)
	named, isNamed := t.(*types.Named)
	if s, ok := p.shapes.At(t).(*Shape); ok && isNamed {
		return s
	}
	if isNamed && isMessage(t) && marshals(t) {
		return p.shapeInMessage(t)
	}
	s := &Shape{Type: t, Plain: p.plain(t), Lock: p.holdsLock(t)}
	if isNamed {
		p.shapes.Set(t, s)
		s.DeepCopy = p.prog.HasDeepCopyInto(named)
		s.Library = named.Obj().Pkg() != nil && p.prog.Library(named.Obj().Pkg())
		if !Visible(named.Obj(), p.pkg.Types) {
			s.Type = written // an alias may be the only name that it has here
		}
	}
	switch name := qualifiedName(t); {
	case isNamed && nesting(t) > maxArgumentDepth:
		s.Why = "nests its type arguments without end"
	case knownLeaves[name] != Unsupported:
		s.Kind = knownLeaves[name]
		s.Plain = s.Plain || s.Kind == Time || s.Kind == MicroTime
	case marshals(t) && !builtins().structural[name]:
		p.classifyMarshaler(s)
	default:
		// The hand-written DeepCopy of a schema shares memory, and so does that of everything that holds one.
		s.shallow = strings.HasPrefix(name, apiextensionsPackage) && strings.HasSuffix(name, ".JSONSchemaProps")
		p.classify(s)
		s.shallow = s.shallow || s.Elem != nil && s.Elem.shallow || slices.ContainsFunc(s.Members, func(m *Member) bool { return m.Shape.shallow })
		s.DeepCopy = s.DeepCopy && !s.shallow
	}
	return s
}

// maxArgumentDepth stops a generic type that holds an ever larger instance of itself, which is not valid Go.
const maxArgumentDepth = 8

// nesting counts the levels of a type's own spelling.
func nesting(t types.Type) (depth int) {
	switch t := types.Unalias(t).(type) {
	case interface{ Elem() types.Type }:
		return 1 + nesting(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			depth = max(depth, 1+nesting(field.Type()))
		}
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			depth = max(depth, 1+nesting(arg))
		}
	}
	return depth
}

func (p *planner) classify(s *Shape) {
	switch u := s.Type.Underlying().(type) {
	case *types.Basic:
		switch {
		case u.Info()&(types.IsString|types.IsBoolean|types.IsInteger) != 0:
			s.Kind = Scalar
		case u.Info()&types.IsFloat != 0:
			s.Kind = Float
		default:
			s.Why = "has no JSON form"
		}
	case *types.Pointer:
		p.contain(s, Pointer, u.Elem())
	case *types.Array:
		p.contain(s, Array, u.Elem())
	case *types.Slice:
		if types.Identical(u.Elem(), types.Typ[types.Byte]) {
			s.Kind = Bytes
		} else {
			p.contain(s, Slice, u.Elem())
		}
	case *types.Map:
		key, basic := u.Key().Underlying().(*types.Basic)
		if basic && key.Info()&(types.IsString|types.IsInteger) != 0 || hasMethod(u.Key(), "MarshalText") && p.plain(u.Key()) {
			p.contain(s, Map, u.Elem())
		} else {
			s.Why = "has keys that are neither strings nor integers"
		}
	case *types.Struct:
		s.Kind = Struct
		p.readMembers(s, u)
	case *types.Interface:
		s.Why = "is an interface, whose content is not known until run time"
	default:
		s.Why = "has no JSON form"
	}
}

func (p *planner) contain(s *Shape, kind Kind, elem types.Type) {
	s.Kind, s.elemType = kind, elem
	s.Elem = p.shapeOf(elem)
	for e := s.Elem; kind == Pointer && e != nil && e.Kind == Pointer; e = e.Elem {
		if e == s {
			s.Kind, s.Elem, s.Why = Unsupported, nil, "points to itself"
			return
		}
	}
}

// classifyMarshaler accepts a type with a JSON form of its own if there is a way to copy it.
func (p *planner) classifyMarshaler(s *Shape) {
	s.Kind = Marshaler
	if s.Plain && !s.Lock || s.DeepCopy {
		return
	}
	inside := &Shape{Type: s.Type, Lock: s.Lock}
	// A lock has it copied field by field, and those that are out of reach would be missing.
	named, isNamed := s.Type.(*types.Named)
	if p.classify(inside); inside.Copyable() && (!s.Lock || isNamed && named.Obj().Pkg() == p.pkg.Types) {
		s.Inside = inside
	} else if !hasMethod(s.Type, "UnmarshalJSON") && !hasMethod(s.Type, "UnmarshalText") {
		s.Kind, s.Why = Unsupported, "has a JSON form of its own but neither DeepCopyInto nor UnmarshalJSON, so it cannot be copied"
	}
}

func marshals(t types.Type) bool {
	return hasMethod(t, "MarshalJSON") || hasMethod(t, "MarshalText")
}

func hasMethod(t types.Type, name string) bool {
	if _, isPointer := t.Underlying().(*types.Pointer); isPointer || types.IsInterface(t) {
		return false
	}
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	_, ok := obj.(*types.Func)
	return ok
}

// HasIsZero reports whether the type decides for itself when omitzero leaves it out.
func (s *Shape) HasIsZero() bool { return hasMethod(s.Type, "IsZero") }

// Marshals reports whether the type has a JSON form of its own.
func (s *Shape) Marshals() bool { return marshals(s.Type) }

// HoldsJSON reports whether a leaf is any JSON value, which it keeps as it is.
func (s *Shape) HoldsJSON() bool {
	return s.Kind == RawExtension || s.Kind == RawJSON || s.Kind == RawMessage || qualifiedName(s.Type) == metaPackage+".FieldsV1"
}
