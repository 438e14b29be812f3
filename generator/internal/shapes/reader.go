package shapes

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
)

// Reader gives the shapes of types as one package can use them.
type Reader struct {
	prog *load.Program
	pkg  *types.Package
	// structural has the qualified names of the types that are read by their fields although they marshal themselves.
	structural map[string]bool

	named, messages typeutil.Map
	plainCache      map[types.Type]bool
	lockCache       map[types.Type]bool
}

// NewReader returns the reader for the code that is generated in pkg.
func NewReader(prog *load.Program, pkg *types.Package, structural map[string]bool) *Reader {
	return &Reader{prog: prog, pkg: pkg, structural: structural, plainCache: map[types.Type]bool{}, lockCache: map[types.Type]bool{}}
}

// The import paths of the API machinery's own types.
const (
	MetaPackage          = "k8s.io/apimachinery/pkg/apis/meta/v1"
	APIExtensionsPackage = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
)

// knownLeaves are the types with a JSON form of their own that we can compare without marshaling them.
var knownLeaves = map[string]Kind{
	"k8s.io/apimachinery/pkg/api/resource.Quantity":   Quantity,
	"k8s.io/apimachinery/pkg/util/intstr.IntOrString": IntOrString,
	"k8s.io/apimachinery/pkg/runtime.RawExtension":    RawExtension,
	MetaPackage + ".Time":                             Time,
	MetaPackage + ".MicroTime":                        MicroTime,
	MetaPackage + ".Duration":                         Duration,
	APIExtensionsPackage + "/v1.JSON":                 RawJSON,
	APIExtensionsPackage + "/v1beta1.JSON":            RawJSON,
	"encoding/json.RawMessage":                        RawMessage,
	"encoding/json/jsontext.Value":                    RawMessage,
}

// QualifiedName returns a named type's import path and name, or "" for any other type.
func QualifiedName(t types.Type) string {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return ""
	}
	return named.Obj().Pkg().Path() + "." + named.Obj().Name()
}

// Of classifies a type. Each named type has one shape, and a copy of it where it is Optional.
func (r *Reader) Of(written types.Type) *Shape {
	t := types.Unalias(written)
	named, isNamed := t.(*types.Named)
	if s, ok := r.named.At(t).(*Shape); ok && isNamed {
		return s
	}
	if isNamed && isMessage(t) && marshals(t) {
		return r.shapeInMessage(t)
	}
	s := &Shape{Type: t, Plain: r.plain(t), Lock: r.holdsLock(t)}
	if isNamed {
		r.named.Set(t, s)
		s.DeepCopy = r.prog.HasDeepCopyInto(named)
		s.Library = named.Obj().Pkg() != nil && r.prog.Library(named.Obj().Pkg())
		if !Visible(named.Obj(), r.pkg) {
			s.Type = written // an alias may be the only name that it has here
		}
	}
	switch name := QualifiedName(t); {
	case isNamed && nesting(t) > maxArgumentDepth:
		s.Why = "nests its type arguments without end"
	case knownLeaves[name] != Unsupported:
		s.Kind = knownLeaves[name]
		s.Plain = s.Plain || s.Kind == Time || s.Kind == MicroTime
	case marshals(t) && !r.structural[name]:
		r.classifyMarshaler(s)
	default:
		// The hand-written DeepCopy of a schema shares memory, and so does that of everything that holds one.
		s.shallow = strings.HasPrefix(name, APIExtensionsPackage) && strings.HasSuffix(name, ".JSONSchemaProps")
		r.classify(s)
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

func (r *Reader) classify(s *Shape) {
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
		r.contain(s, Pointer, u.Elem())
	case *types.Array:
		r.contain(s, Array, u.Elem())
	case *types.Slice:
		if types.Identical(u.Elem(), types.Typ[types.Byte]) {
			s.Kind = Bytes
		} else {
			r.contain(s, Slice, u.Elem())
		}
	case *types.Map:
		key, basic := u.Key().Underlying().(*types.Basic)
		if basic && key.Info()&(types.IsString|types.IsInteger) != 0 || hasMethod(u.Key(), "MarshalText") && r.plain(u.Key()) {
			r.contain(s, Map, u.Elem())
		} else {
			s.Why = "has keys that are neither strings nor integers"
		}
	case *types.Struct:
		s.Kind = Struct
		r.readMembers(s, u)
	case *types.Interface:
		s.Why = "is an interface, whose content is not known until run time"
	default:
		s.Why = "has no JSON form"
	}
}

func (r *Reader) contain(s *Shape, kind Kind, elem types.Type) {
	s.Kind, s.ElemType = kind, elem
	s.Elem = r.Of(elem)
	for e := s.Elem; kind == Pointer && e != nil && e.Kind == Pointer; e = e.Elem {
		if e == s {
			s.Kind, s.Elem, s.Why = Unsupported, nil, "points to itself"
			return
		}
	}
}

// classifyMarshaler accepts a type with a JSON form of its own if there is a way to copy it.
func (r *Reader) classifyMarshaler(s *Shape) {
	s.Kind = Marshaler
	if s.Plain && !s.Lock || s.DeepCopy {
		return
	}
	inside := &Shape{Type: s.Type, Lock: s.Lock}
	// A lock has it copied field by field, and those that are out of reach would be missing.
	named, isNamed := s.Type.(*types.Named)
	if r.classify(inside); inside.Copyable() && (!s.Lock || isNamed && named.Obj().Pkg() == r.pkg) {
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
