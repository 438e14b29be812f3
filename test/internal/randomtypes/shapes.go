package randomtypes

import (
	"fmt"
	"slices"
	"strings"
)

type kind int

const (
	leafKind kind = iota
	structKind
	pointerKind
	listKind
	arrayKind
	mapKind
)

// shape is a Go type, with what is needed to choose markers for it.
type shape struct {
	kind kind
	expr string
	// literal is a value for a default, if the type can have one.
	literal string
	// number marks a leaf that can grow, and plain one that a named type can be declared from.
	number, plain bool

	elem *shape
	// keys and unordered say how a list's items pair. The marker for it is up to the field that holds the list.
	keys      []string
	unordered bool

	// fields has a struct's named fields and those of its inline structs. The first two can be keys.
	fields []*field
	// holds says which markers a struct may have in it.
	holds allowed
}

type field struct {
	name  string
	shape *shape
	isKey bool
}

func (f *field) goName() string { return strings.ToUpper(f.name[:1]) + f.name[1:] }

// allowed says which markers may stand at a site and below it. The others would be errors there.
type allowed struct {
	// keep is for preserve and ignore, which a list without keys and a key rule out.
	keep bool
	// loosen is for the update markers other than immutable, which an unordered list without keys rules out.
	loosen bool
}

// inItems returns what is allowed in the items of a list, array or map.
func (a allowed) inItems(s *shape) allowed {
	identified := s.kind == mapKind || s.keys != nil
	return allowed{keep: a.keep && identified, loosen: a.loosen && (identified || !s.unordered)}
}

func (s *shape) target() *shape {
	for s.kind == pointerKind {
		s = s.elem
	}
	return s
}

var (
	text    = &shape{expr: "string", literal: "c", plain: true}
	integer = &shape{expr: "int32", literal: "2", number: true, plain: true}

	keyLeaves = []*shape{
		text, text, integer, pointerTo(text), pointerTo(integer),
		{expr: "bool", literal: "true", plain: true},
		{expr: "resource.Quantity", literal: `"1"`, number: true},
		{expr: "intstr.IntOrString", literal: "80"},
	}
	leaves = append([]*shape{
		{expr: "uint64", literal: "3", number: true, plain: true},
		{expr: "float64", literal: "2.5", number: true, plain: true},
		{expr: "[]byte"},
		{expr: "metav1.Time"},
		{expr: "metav1.Duration", literal: `"30s"`},
		{expr: "apiextensionsv1.JSON"},
		{expr: "runtime.RawExtension"},
	}, keyLeaves...)
)

func pointerTo(s *shape) *shape {
	return &shape{kind: pointerKind, expr: "*" + s.expr, literal: s.literal, elem: s}
}

// shape returns a random type with at most the given number of levels.
func (b *builder) shape(levels int, may allowed) *shape {
	if levels == 0 {
		return b.leaf(may)
	}
	switch b.rand.IntN(12) {
	case 0, 1:
		return pointerTo(b.shape(levels-1, may))
	case 2, 3:
		return b.someStruct(levels-1, may)
	case 4, 5:
		return b.keyedList(b.someStruct(levels-1, may))
	case 6, 7:
		return b.container(&shape{kind: listKind, expr: "[]", unordered: b.oneIn(2)}, levels, may)
	case 8:
		return b.container(pick(b, &shape{kind: arrayKind, expr: "[2]"}, &shape{kind: mapKind, expr: "map[int32]"}), levels, may)
	case 9:
		return b.container(&shape{kind: mapKind, expr: "map[string]"}, levels, may)
	}
	return b.leaf(may)
}

// leaf returns a single value, now and then of a named type with markers of its own.
func (b *builder) leaf(may allowed) *shape {
	s := pick(b, leaves...)
	if !s.plain || !b.oneIn(4) {
		return s
	}
	named := *s
	named.expr = b.unique(b.prefix + "Named")
	b.declare(b.markers(site{shape: s, may: may}, nil), "type %s %s", named.expr, s.expr)
	return &named
}

// container gives items to a list, array or map.
func (b *builder) container(s *shape, levels int, may allowed) *shape {
	s.elem = b.shape(levels-1, may.inItems(s))
	switch item := s.elem.literal; {
	case item != "" && s.kind == listKind:
		s.literal = "{" + item + "}"
	case item != "" && s.expr == "map[string]":
		s.literal = "{a: " + item + "}"
	}
	s.expr += s.elem.expr
	return s
}

func (b *builder) keyedList(item *shape) *shape {
	s := &shape{kind: listKind, elem: item}
	for _, f := range item.fields[:1+b.rand.IntN(2)] {
		s.keys = append(s.keys, f.name)
	}
	if b.oneIn(4) {
		s.elem = pointerTo(item)
	}
	if s.expr = "[]" + s.elem.expr; item.literal != "" {
		s.literal = "{" + item.literal + "}"
	}
	return s
}

// someStruct returns a new struct, or one that is already in use under other rules.
func (b *builder) someStruct(levels int, may allowed) *shape {
	fitting := slices.DeleteFunc(slices.Clone(b.structs), func(s *shape) bool {
		return s.holds.keep && !may.keep || s.holds.loosen && !may.loosen
	})
	if len(fitting) > 0 && b.oneIn(3) {
		return pick(b, fitting...)
	}
	s := b.structure(b.unique(b.prefix+"Struct"), levels, may)
	b.structs = append(b.structs, s)
	return s
}

// structure declares a struct. Each has a string called Name, for conditions and derived defaults to read.
func (b *builder) structure(name string, levels int, may allowed, markers ...string) *shape {
	s := &shape{kind: structKind, expr: name, holds: may}
	var body strings.Builder
	add := func(f *field) {
		s.fields = append(s.fields, f)
		body.WriteString(b.field(f, s, may))
	}
	add(&field{name: "name", shape: text, isKey: true})
	add(&field{name: "id", shape: pick(b, keyLeaves...), isKey: true})
	for range 1 + b.rand.IntN(4) {
		add(&field{name: b.unique("f"), shape: b.shape(levels, may)})
	}
	if b.oneIn(5) {
		body.WriteString(b.inline(s, levels, may))
	}
	if b.oneIn(8) && b.recursive {
		itself := pick(b, pointerTo(s), b.keyedList(s), &shape{kind: mapKind, expr: "map[string]" + name, elem: s})
		add(&field{name: b.unique("f"), shape: itself})
	} else {
		s.literal = "{name: c}"
	}
	b.declare(slices.Concat(markers, b.typeMarkers(s, may), b.unionMarkers(s)), "type %s struct {\n%s}", name, body.String())
	return s
}

// inline declares a struct for a holder to embed, and returns the line that does so.
func (b *builder) inline(holder *shape, levels int, may allowed) string {
	name := b.unique(b.prefix + "Inline")
	var body strings.Builder
	for range 1 + b.rand.IntN(2) {
		f := &field{name: b.unique("f"), shape: b.shape(max(levels-1, 0), may)}
		holder.fields = append(holder.fields, f)
		body.WriteString(b.field(f, nil, may))
	}
	b.declare(nil, "type %s struct {\n%s}", name, body.String())
	return fmt.Sprintf("\t%s%s `json:\",inline\"`\n", pick(b, "", "*"), name)
}

// field returns the declaration of a field. Without a holder, its markers name no functions.
func (b *builder) field(f *field, holder *shape, may allowed) string {
	at := site{shape: f.shape, may: may, isField: true}
	at.may.keep = may.keep && !f.isKey
	markers := slices.Concat(b.listMarkers(f.shape), b.markers(at, holder), b.pathMarkers(at, holder), b.upstreamTags(f.shape), b.overrideMarkers(f.shape))
	if holder != nil && !slices.ContainsFunc(markers, isDefault) && b.oneIn(2) {
		markers = append(markers, b.derivedDefault(f.shape, holder)...)
	}
	return fmt.Sprintf("%s\t%s %s `json:\"%s%s\"`\n", comment("\t", markers),
		f.goName(), f.shape.expr, f.name, pick(b, ",omitempty", ",omitempty", ",omitzero", ""))
}

// object declares a whole object. Its Name comes from its metadata.
func (b *builder) object(name string) *shape {
	may := allowed{keep: true, loosen: true}
	spec := b.structure(b.prefix+"Spec", depth, may)
	s := &shape{kind: structKind, expr: name, fields: []*field{{name: "spec", shape: spec}}}
	b.declare(append([]string{"+reconcile:generate"}, b.typeMarkers(s, may)...), `type %[1]s struct {
	metav1.TypeMeta   `+"`json:\",inline\"`"+`
	metav1.ObjectMeta `+"`json:\"metadata,omitempty\"`"+`

	Spec   %[2]s `+"`json:\"spec\"`"+`
	Status Status `+"`json:\"status,omitempty\"`"+`
}

func (o *%[1]s) DeepCopyObject() runtime.Object { return viaJSON(o) }`, name, spec.expr)
	return s
}
