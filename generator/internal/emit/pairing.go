package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"
	"k8s.io/gengo/v2/namer"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// inOrder reports whether the order of a list's items counts.
func inOrder(n *model.Node, v view) bool {
	if v == comparingUpdate || v == validating {
		return n.List.OrderedInUpdates()
	}
	return n.List.Ordered
}

// pairing returns the zzPairing of a list, which knows the items that it keeps.
func (g *generator) pairing(n *model.Node, v view) code {
	p := g.pairingAlone(n, v)
	switch {
	case v != merging || !n.Keep:
	case n.KeepOnly != "":
		return call("zzKeepingOnly", p, jen.Id(n.KeepOnly))
	default:
		return call("zzKeepingOthers", p)
	}
	return p
}

// pairingAlone returns one that keeps none. A list without keys pairs by value.
func (g *generator) pairingAlone(n *model.Node, v view) code {
	order := jen.Id("zzAnyOrder")
	if inOrder(n, v) {
		order = jen.Id("zzInOrder")
	}
	switch {
	case n.List.Pairing == model.ByKey:
		return call("zzByKey", g.keyFunc(n), order)
	case holdsComparable(n.Elem):
		return expr("zzByValue[$]($)", g.typ(n.Shape.Elem.Type), order)
	case v == validating || v == comparingUpdate:
		return call("zzByContent", g.hashItems(n), g.equalItems(n, comparingUpdate, nil), order)
	}
	return call("zzByContent", g.hashItems(n), g.equalItems(n, exact, nil), order)
}

// key is one key field of an item, with its default in place.
type key struct {
	name  string
	shape *shapes.Shape
	value operand
	// leaf is its node, behind any pointer.
	leaf *model.Node
}

// word returns the key as a path shows it.
func (k key) word() code {
	if k.shape.Enum {
		return expr("$()", k.value.dot("String").value())
	}
	if k.shape.StringOrNot() {
		return call("zzWordOrValue", k.value.value())
	}
	return call("zzWord", k.value.passed(k.shape))
}

// keys returns the keys of the item that v points to, after the statements that fill in their defaults.
func (g *generator) keys(n *model.Node, of []model.Key) (setup []code, keys []key) {
	for i, planned := range of {
		k := key{name: planned.Name, shape: n.Shape.Elem, value: pointerTo("v"), leaf: planned.Field().Slot.Base().Node.Target()}
		for j, f := range planned.Way {
			for ; k.shape.Kind == shapes.Pointer; k.shape = k.shape.Elem {
				k.value = k.value.orZero()
			}
			setup = append(setup, g.enterKey(&k, f, fmt.Sprint("key", i+1, strings.Repeat("In", len(planned.Way)-1-j)))...)
		}
		keys = append(keys, k)
	}
	return setup, keys
}

// enterKey moves k on to a field. If that has a default, it returns the statements that declare it under a name.
func (g *generator) enterKey(k *key, f *model.Field, name string) []code {
	holder, slot := *k, f.Slot.Base()
	written := g.field(holder.value, holder.shape, f.Member)
	if k.shape, k.value = f.Shape, written; slot.Default == nil {
		return nil
	}
	k.value = local(name, f.Shape)
	switch value, pointer := scalarDefault(slot); {
	case pointer:
		k.shape = k.shape.Elem
		return []code{expr("$ := zzPtrOr($, $)", jen.Id(name), written.value(), g.literal(value))}
	case value != nil:
		return []code{expr("$ := zzOr($, $)", jen.Id(name), written.value(), g.literal(value))}
	}
	def := g.defaultOf(slot, scope{shape: holder.shape, field: f}, holder.value, holder.value)
	return append([]code{expr("$ := $", jen.Id(name), written.passed(f.Shape))}, when(g.defaults(slot, k.value), expr("$ = $", jen.Id(name), def))...)
}

// keyWords tells apart the helpers for one type under different keys.
func keyWords(n *model.Node) string {
	words := "By"
	for _, key := range n.List.Keys {
		words += namer.IC(key.Field().Var.Name())
	}
	return words
}

// keyFunc returns a function from an item to a comparable key.
func (g *generator) keyFunc(n *model.Node) code { return g.keyFuncIn(merging, n, n.List.Keys) }

// keyFuncIn is keyFunc for a view that has keys of its own.
func (g *generator) keyFuncIn(v view, n *model.Node, of []model.Key) code {
	return g.helper(helperKey{verb: keyVerb, view: v, node: n}, n.Shape.Elem, "", func(name code) code {
		setup, keys := g.keys(n, of)
		var value, typ code
		for _, k := range slices.Backward(keys) {
			v, t := g.comparable(k.leaf, k.shape, k.value)
			if value != nil {
				v, t = call("zzKeyOf", v, value), expr("zzKeyPair[$, $]", t, typ)
			}
			value, typ = v, t
		}
		return g.itemFunc(name, n, typ, setup, value)
	})
}

// itemFunc declares a function of one item. gofmt leaves it on one line if it is short.
func (g *generator) itemFunc(name code, n *model.Node, result code, setup []code, value code) code {
	param := expr("v *$", g.typ(n.Shape.Elem.Type))
	if len(setup) == 0 {
		return expr("func $($) $ { return $ }", name, param, result, value)
	}
	return function(name, []code{param}, result, append(setup, jen.Return(value))...)
}

// comparable turns a leaf, or a pointer to one, into something that is == exactly when the leaves are equal.
func (g *generator) comparable(leaf *model.Node, s *shapes.Shape, v operand) (value, typ code) {
	if s.Kind != shapes.Pointer {
		v = g.normalized(leaf, v)
	}
	switch s.Kind {
	case shapes.Pointer:
		value, typ = g.comparable(leaf, s.Elem, v.orZero())
		return expr("zzKeyOf($ != nil, $)", v.value(), value), expr("zzKeyPair[bool, $]", typ)
	case shapes.Scalar, shapes.Duration:
		return v.value(), g.typ(s.Type)
	case shapes.IntOrString:
		return call("zzKeyIntOrString", v.value()), g.typ(s.Type)
	case shapes.Quantity:
		return call("zzKeyQuantity", v.value()), jen.Id("zzQuantityKey")
	case shapes.Float:
		return call("zzKeyFloat", v.value()), jen.Uint64()
	case shapes.Time:
		return expr("$()", v.dot("Unix").value()), jen.Int64()
	case shapes.MicroTime:
		return expr("$()", v.dot("UnixMicro").value()), jen.Int64()
	default:
		return canonicalText(s, v), jen.String()
	}
}

// canonicalText returns a string that is the same for equal leaves.
func canonicalText(s *shapes.Shape, v operand) code {
	if s.Optional {
		return expr("zzCanonicalJSON(zzSent($))", v.passed(s))
	}
	switch s.Kind {
	case shapes.Bytes:
		return expr("string($)", v.value())
	case shapes.RawMessage:
		return call("zzCanonicalJSON", v.value())
	case shapes.RawJSON:
		return call("zzCanonicalJSON", v.dot("Raw").value())
	case shapes.RawExtension:
		return expr("zzCanonicalJSON(zzRawOf($))", v.value())
	default:
		return expr("zzCanonicalJSON(zzMarshal($))", v.passed(s))
	}
}

// shownLabel is labelFunc, or nil if the keys are secret.
func (g *generator) shownLabel(n *model.Node) code {
	if n.List.SecretKeys {
		return jen.Nil()
	}
	return g.labelFunc(n)
}

// labelFunc returns a function that names an item in a path.
func (g *generator) labelFunc(n *model.Node) code {
	return g.helper(helperKey{verb: labelVerb, node: n}, n.Shape.Elem, "", func(name code) code {
		setup, keys := g.keys(n, n.List.Keys)
		label := expr("$ + $", jen.Lit(keys[0].name+"="), keys[0].word())
		for _, k := range keys[1:] {
			label.Add(expr("+ $ + $", jen.Lit(","+k.name+"="), k.word()))
		}
		return g.itemFunc(name, n, jen.String(), setup, label)
	})
}
