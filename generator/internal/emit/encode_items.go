package emit

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// encodeItems returns the function that encodes a list, an array or a map.
func (g *generator) encodeItems(n *model.Node, c coverage) code {
	typ := func() code {
		if n.Shape.Kind == shapes.Array {
			return expr("[]$", g.typ(n.Shape.Elem.Type))
		}
		return g.typ(n.Shape.Type)
	}
	return g.encodeHelper(helperKey{node: n, coverage: c}, typ, "", func(scope) []code {
		tag, end := "'d'", "e.endSorted(start)"
		var at position
		loop, setup := expr("for i, items := 0, v; i < len(items); i++"), []code{expr("v := &items[i]")}
		switch {
		case n.Shape.Kind == shapes.Map:
			loop, setup = g.rangeOverMap(n)
			at = asMember(g.keyText(n))
		case n.List.Pairing == model.ByKey && (!n.List.Ordered || c.outside):
			at = g.asKeyedItem(n)
		case c.outside:
			at = asMember(g.qual("strconv", "strconv", "Itoa").Call(jen.Id("i")))
		default:
			tag, at = "'l'", position{lead: func(test) code { return expr("e.item()") }}
			if n.List.Ordered {
				end = "e.end(start)"
			}
		}
		// Outside its class, an item counts only for what it holds.
		at.always = !c.outside
		at.blank = func() []code {
			if n.List.Pairing == model.ByKey && tag == "'l'" {
				return []code{expr("$.nullUnless(false)", g.asKeyedItem(n).lead(test{}))}
			}
			return []code{expr("$.nullUnless(false)", at.lead(test{}))}
		}
		s := encodeScope(n, n.Shape.Elem)
		s.a = asItem(n, s.a)
		s.b = s.a
		empty, read := true, false
		items := g.switchOnKey(n, encodedEntries(n, c), pointerTo("v"), func(slot *model.Slot) []code {
			body := g.encodeSlot(slot, s, c, at)
			empty = empty && len(body) == 0
			read = read || slices.ContainsFunc(slot.Cases(), func(s *model.Slot) bool { _, covered := c.at(s); return covered && !s.Unhashed() })
			return body
		})
		if empty {
			return []code{expr("e.end(e.begin(" + tag + "))")}
		}
		if !read {
			setup = append(setup, expr("_ = v"))
		}
		return []code{expr("start := e.begin(" + tag + ")"), loop.Block(append(setup, items...)...), expr(end)}
	})
}

// encodedEntries returns the keys or items that are encoded unlike the others.
func encodedEntries(n *model.Node, c coverage) []*model.Entry {
	if c.class == "" {
		return named(n, merging)
	}
	return n.NamedFor(append(merging.aspects(), model.Classifying)...)
}

// rangeOverMap returns a loop in which v points to each value that the server keeps, and is not the server's own.
func (g *generator) rangeOverMap(n *model.Node) (loop *jen.Statement, setup []code) {
	var skips []test
	if n.NullIsAbsent {
		skips = append(skips, g.unset(n.Shape.Elem, pointerTo("v"), shapes.NilOnly))
	}
	for _, key := range n.ServerKeys {
		skips = append(skips, same(jen.Id("key"), jen.Lit(key)))
	}
	loop, setup = expr("for key, value := range v"), []code{expr("v := &value")}
	if n.Shape.Elem.Lock {
		loop, setup = expr("for key := range v"), []code{expr("v := zzEntry(v, key)")}
	}
	if skips != nil {
		setup = append(setup, when(anyOf(skips), jen.Continue())...)
	}
	return loop, setup
}

// keyText returns a map's key as it is sent.
func (g *generator) keyText(n *model.Node) code {
	key := n.Shape.Type.Underlying().(*types.Map).Key()
	basic, _ := key.Underlying().(*types.Basic)
	switch {
	case key == types.Typ[types.String]:
		return jen.Id("key")
	case basic != nil && basic.Info()&types.IsString != 0:
		return expr("string(key)")
	}
	return expr("zzText(key)")
}

// asKeyedItem is the position of an item that its keys name, as a map's key names a value.
func (g *generator) asKeyedItem(n *model.Node) position {
	lead := func(optional bool) code {
		keys := g.helper(helperKey{verb: encodeVerb, view: exact, node: n}, n.Shape.Elem, "Keys", func(name code) code {
			body, keys := g.keys(n, n.List.Keys)
			for _, k := range keys {
				node := k.leaf
				if k.shape.Kind == shapes.Pointer {
					node = &model.Node{Shape: k.shape, Elem: &model.Slot{Node: k.leaf}}
				}
				body = append(body, g.encodeNode(node, coverage{}, jen.Id("e"), k.value, nil))
			}
			params := []code{expr("e *zzEncoder, v *$", g.typ(n.Shape.Elem.Type))}
			return function(name, params, expr("*zzEncoder"), append(body, jen.Return(jen.Id("e")))...)
		})
		return expr("$(e.item(), v).named($)", keys, jen.Lit(optional))
	}
	return position{lead: func(test) code { return lead(false) }, optional: func(test) code { return lead(true) }}
}

// leafEncoders has the templates' function for each kind of leaf that it takes as it is.
var leafEncoders = map[shapes.Kind]string{
	shapes.Quantity:    "zzEncodeQuantity",
	shapes.IntOrString: "zzEncodeIntOrString",
	shapes.RawMessage:  "zzEncodeJSON",
}

// encodeLeaf returns the call that encodes a single value.
func (g *generator) encodeLeaf(s *shapes.Shape, to code, v operand) code {
	if s.WellKnown != shapes.NotWellKnown && s.WellKnown != shapes.OtherWellKnown {
		return g.encodeWellKnown(s, to, v)
	}
	switch info := s.BasicInfo(); {
	case leafEncoders[s.Kind] != "":
		return call(leafEncoders[s.Kind], to, v.value())
	case s.Kind == shapes.Marshaler || s.Kind == shapes.Unsupported:
		return call("zzEncodeMarshaled", to, v.passed(s))
	case s.Kind == shapes.Bytes, info&types.IsString != 0:
		return call("zzEncodeText", to, v.value())
	case info&types.IsBoolean != 0:
		return call("zzEncodeBool", to, v.value())
	case info&types.IsFloat != 0 && s.Type.Underlying().(*types.Basic).Kind() == types.Float32:
		return call("zzEncodeFloat32", to, v.value())
	case info&types.IsFloat != 0:
		return call("zzEncodeFloat", to, v.value())
	case info != 0:
		return call("zzEncodeInt", to, v.value())
	}
	switch s.Kind {
	case shapes.Time:
		return call("zzEncodeInt", to, expr("$()", v.dot("Unix").value()))
	case shapes.MicroTime:
		return call("zzEncodeInt", to, expr("$()", v.dot("UnixMicro").value()))
	case shapes.Duration:
		return call("zzEncodeInt", to, v.dot("Duration").value())
	case shapes.RawJSON:
		return call("zzEncodeJSON", to, v.dot("Raw").value())
	default:
		return call("zzEncodeJSON", to, call("zzRawOf", v.value()))
	}
}

func (g *generator) encodeWellKnown(s *shapes.Shape, to code, v operand) code {
	result := func(method string) operand { return v.with(v.dot(method).text + "()") }
	switch s.WellKnown {
	case shapes.ProtoDuration, shapes.ProtoTimestamp:
		return call("zzEncodeSeconds", to, result("GetSeconds").value(), result("GetNanos").value())
	case shapes.ProtoStruct:
		return call("zzEncodeDecoded", to, result("AsMap").value())
	case shapes.ProtoValue:
		return call("zzEncodeDecoded", to, result("AsInterface").value())
	case shapes.ProtoList:
		return call("zzEncodeDecoded", to, result("AsSlice").value())
	default:
		return g.encodeLeaf(s.Inside.Members[0].Shape, to, result("GetValue"))
	}
}
