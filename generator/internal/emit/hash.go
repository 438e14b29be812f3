package emit

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// hashItems returns a function that hashes an item of a node. Equal items have the same hash.
func (g *generator) hashItems(n *model.Node) code {
	if item := structItems(exact, n); item != nil {
		return g.hashStruct(item)
	}
	return g.helper(helperKey{verb: hashVerb, node: n}, n.Shape.Elem, itemWord(n), func(name code) code {
		hash := g.hashSlot(n.Elem.Base(), nil, asItem(n, pointerTo("v")))
		if hash == nil {
			hash = jen.Lit(0)
		}
		return function(name, []code{expr("v *$", g.typ(n.Shape.Elem.Type))}, jen.Uint64(), jen.Return(hash))
	})
}

func (g *generator) hashStruct(n *model.Node) code {
	return g.helper(helperKey{verb: hashVerb, node: n}, n.Shape, "", func(name code) code {
		var hashes []code
		for _, f := range n.Fields {
			if hash := g.hashSlot(f.Slot.Base(), f, g.field(pointerTo("v"), n.Shape, f.Member)); hash != nil {
				hashes = append(hashes, hash)
			}
		}
		mix := jen.Id("zzMix").Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true}, hashes...)
		return function(name, []code{expr("v *$", g.typ(n.Shape.Type))}, jen.Uint64(), jen.Return(mix))
	})
}

// hashSlot returns nil for a value whose equality is decided by a function, and which so cannot be hashed.
func (g *generator) hashSlot(slot *model.Slot, f *model.Field, v operand) code {
	n := slot.Node
	switch value, pointer := scalarDefault(slot); {
	case slot.Custom.Equal != "" || n.Compare != "" && n.Shape.Kind.Leaf() || n.ServerKeys != nil || byEntry(n, exact):
		return nil
	case n.Normalize != nil && slot.Default == nil && n.Shape.Kind == shapes.Scalar:
		return hashScalar(n.Shape, g.normalized(n, v).value())
	case n.Normalize != nil:
		return nil
	case pointer:
		return hashScalar(n.Shape.Elem, call("zzPtrOr", v.value(), g.literal(value)))
	case value != nil:
		return hashScalar(n.Shape, call("zzOr", v.value(), g.literal(value)))
	case slot.Default != nil:
		return nil
	case nilIsZero(f):
		return jen.Add(g.hashItems(n)).Call(v.orZero().address())
	}
	switch n.Shape.Kind {
	case shapes.Scalar:
		return hashScalar(n.Shape, v.value())
	case shapes.Float:
		return call("zzKeyFloat", v.value())
	case shapes.Quantity:
		return expr("uint64(zzKeyQuantity($).digits)", v.value())
	case shapes.Time:
		return expr("uint64($())", v.dot("Unix").value())
	case shapes.MicroTime:
		return expr("uint64($())", v.dot("UnixMicro").value())
	case shapes.Struct:
		return jen.Add(g.hashStruct(n)).Call(v.address())
	case shapes.Pointer:
		return call("zzHashPtr", v.value(), g.hashItems(n))
	case shapes.Slice:
		return call("zzHashList", v.value(), g.hashItems(n))
	case shapes.Array:
		return call("zzHashList", v.sliced(), g.hashItems(n))
	case shapes.Map:
		return call("zzHashMap", v.value(), g.hashItems(n))
	default:
		return call("zzHashString", canonicalText(n.Shape, v))
	}
}

func hashScalar(s *shapes.Shape, value code) code {
	switch info := s.BasicInfo(); {
	case info&types.IsString != 0:
		return call("zzHashString", value)
	case info&types.IsBoolean != 0:
		return call("zzHashBool", value)
	}
	return jen.Uint64().Call(value)
}
