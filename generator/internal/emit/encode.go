package emit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/explain"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// A hash is that of an encoding, which docs/changes.md specifies. It is a stored format: no change here may move a hash.
//
// Each value is one call, which takes the encoder to write to. That is nil where the value is left out.

// coverage says which values an encoding has: all, or those in one class.
type coverage struct {
	class string
	// outside is set where the slot itself is not in the class, so that only parts of it may be.
	outside bool
}

// at returns the coverage within a slot, and whether anything there is covered.
func (c coverage) at(slot *model.Slot) (_ coverage, covered bool) {
	if c.class == "" {
		return c, true
	}
	if class := slot.ContentClass(); class != "" {
		c.outside = class != c.class
	}
	classes := slot.Node.Classes
	if !c.outside && !slices.ContainsFunc(classes, func(class string) bool { return class != c.class }) {
		return coverage{}, true // the same code as for the whole
	}
	return c, !c.outside || slices.Contains(classes, c.class)
}

// hashFunctions declares the hash of the whole, and that of each class.
func (g *generator) hashFunctions(root *model.Root) {
	doc := "returns a hash of all that EqualSpec compares, except for the object's own metadata."
	if !slices.Contains(root.Functions, model.Changes) {
		doc += table(explain.Summary(root, explain.Spec, model.Classifying))
	}
	g.hashFunction(root, model.HashSpec, doc, coverage{}, root.HashesSecret)
	for _, class := range root.Classes {
		g.hashFunction(root, "Hash"+class.Name, "returns a hash of the values in the class "+class.Name+".", coverage{class.Name, true}, class.HashesSecret)
	}
}

func (g *generator) hashFunction(root *model.Root, name, doc string, c coverage, keyed bool) {
	name = root.FunctionName(name)
	obj, sum := expr("v *$", jen.Id(root.Decl.Name())), expr("e.sum()")
	var params []code
	if keyed {
		params, sum = []code{expr("key []byte")}, expr("e.keyedSum(key)")
		summary, rest, _ := strings.Cut(doc, "\n")
		doc = strings.TrimSuffix(summary+"\nIt covers a sensitive value, so keep the key secret.\n"+rest, "\n")
	}
	head := jen.Func().Params(obj).Id(name).Params(params...)
	if root.Alias {
		head = jen.Func().Id(name).Params(append([]code{obj}, params...)...)
	}
	body := g.encodeSlot(root.Compared, encodeScope(nil, root.Slot.Base().Node.Shape), c, asRoot)
	g.declare(name+" "+doc, head.String().Block(slices.Concat([]code{expr("e := zzNewEncoder()")}, body, []code{jen.Return(sum)})...))
}

// encodeScope has the one object on both sides, which is what its conditions and derived defaults are asked about.
func encodeScope(owner *model.Node, shape *shapes.Shape) scope {
	return scope{view: merging, owner: owner, a: pointerTo("v"), b: pointerTo("v"), shape: shape}
}

// position is where a value goes in an encoding.
type position struct {
	// lead returns the encoder after what comes before the value, such as its name. The value is left out unless a test holds.
	lead func(holds test) code
	// optional is lead, and takes back both if the value turns out empty.
	optional func(holds test) code
	// always is set for an item, which counts even if it is unset.
	always bool
	// blank stands for an item whose content does not count.
	blank func() []code
}

var asRoot = position{lead: func(test) code { return jen.Id("e") }, optional: func(test) code { return jen.Id("e") }}

func asMember(name code) position {
	return position{
		lead:     func(holds test) code { return call("e.member", name, holds.code()) },
		optional: func(holds test) code { return call("e.optional", name, holds.code()) },
	}
}

// encodeSlot returns the statements that encode the value of a slot.
func (g *generator) encodeSlot(slot *model.Slot, s scope, c coverage, at position) []code {
	if slot = merging.pick(slot); slot.Cond != nil {
		if !slices.ContainsFunc(slot.Cases(), func(other *model.Slot) bool { return other.Unhashed() != slot.Base().Unhashed() }) {
			return g.encodeSlot(slot.Else, s, c, at)
		}
		return either(g.branchOn(slot, s), g.encodeSlot(slot.Then, s, c, at), g.encodeSlot(slot.Else, s, c, at))
	}
	c, covered := c.at(slot)
	switch {
	case !covered && at.always:
		return at.blank()
	case !covered, slot.Unhashed() && (!at.always || slot.Presence == model.Left || slot.Presence == model.Kept && slot.Initial):
		return nil
	case slot.Unhashed():
		return at.blank()
	}
	n, args := slot.Node, g.args(slot, s)
	v, _ := g.values(s)
	if slot.HashAs != "" {
		v = s.a.through(slot.HashAs).addressable(n.Shape)
	}
	if s.field != nil && s.field.JSON == "" {
		return g.encodeInline(slot, s, c, v)
	}
	encode := func(to code, n *model.Node, v operand) []code { return []code{g.encodeNode(n, c, to, v, args)} }
	switch set := g.isSet(slot, s, v); {
	case c.outside && at.always:
		return encode(at.lead(test{}), n, v)
	case c.outside:
		return when(set, g.encodeNode(n, c, at.optional(test{}), v, args))
	case at.always && slot.Default != nil && !slot.Default.ForAbsent:
		return encode(expr("$.nullUnless($)", at.lead(test{}), set.code()), n, v)
	case at.always && slot.Default == nil:
		return encode(at.lead(test{}), n, v)
	case slot.SentCounts:
		return encode(at.lead(g.unset(n.Shape, v, shapes.OmittedZero).negated()), n, v)
	case set.always():
		if (n.Shape.Kind == shapes.Slice || n.Shape.Kind == shapes.Map) && slot.HashAs == "" && n.Normalize == nil {
			set = g.unset(n.Shape, v, shapes.Empty).negated() // which saves writing the name and taking it back
		}
		return encode(at.optional(set), n, v)
	case n.Shape.Kind == shapes.Pointer && (slot.Default == nil || slot.Default.StandsFor == shapes.Empty):
		return []code{g.encodeTarget(n, c, at.lead(set), v, args)}
	default:
		return encode(at.lead(set), n, v)
	}
}

// isSet tests that a value is neither unset nor its default. It always holds for a value that has to be encoded to tell.
func (g *generator) isSet(slot *model.Slot, s scope, v operand) test {
	n, args := slot.Node, g.args(slot, s)
	differsFrom := func(other func() code, pointer bool) test {
		w := operand{text: "$", helpers: []func() code{other}, pointer: pointer}.addressable(n.Shape)
		equal := g.equalNode(n, merging, args, v, w)
		if n.Below.Keeps { // which makes equality go one way
			equal = equal.and(g.equalNode(n, merging, args, w, v))
		}
		return equal.negated()
	}
	switch value, pointer := scalarDefault(slot); {
	case pointer:
		return g.defaults(slot, v).negated().and(same(expr("*$", v.value()), g.literal(value)).negated())
	case slot.Default != nil:
		return g.defaults(slot, v).negated().and(differsFrom(func() code { return g.defaultOf(slot, s, s.a, s.a) }, n.Shape.Lock))
	case n.Shape.Kind == shapes.Pointer, n.Shape.Kind == shapes.Scalar && n.Normalize == nil:
		return g.unset(n.Shape, v, shapes.Empty).negated()
	case n.Shape.Kind.Leaf(), n.Shape.Kind == shapes.Array:
		return differsFrom(func() code { return jen.New(g.typ(n.Shape.Type)) }, true)
	}
	return test{}
}

// encodeNode returns the call that encodes a value.
func (g *generator) encodeNode(n *model.Node, c coverage, to code, v operand, args []code) code {
	switch kind := n.Shape.Kind; {
	case n.Normalize != nil:
		return g.encodeNode(n.AsWritten(), c, to, g.normalized(n, v), args)
	case kind.Leaf():
		return g.encodeLeaf(n.Shape, to, v)
	case kind == shapes.Pointer && c.outside:
		return g.encodeNode(n.Elem.Node, c, to, v.orZero(), args)
	case kind == shapes.Pointer:
		return g.encodeTarget(n, c, expr("$.nullUnless($ != nil)", to, v.value()), v, args)
	case kind == shapes.Struct:
		return jen.Add(g.encodeStruct(n, c)).Call(append([]code{to, v.address()}, args...)...)
	case kind == shapes.Array:
		return jen.Add(g.encodeItems(n, c)).Call(append([]code{to, v.sliced()}, args...)...)
	}
	return jen.Add(g.encodeItems(n, c)).Call(append([]code{to, v.value()}, args...)...)
}

// encodeTarget is encodeNode for a pointer that is nil only if the encoder is.
func (g *generator) encodeTarget(n *model.Node, c coverage, to code, v operand, args []code) code {
	target := v.orZero()
	if n.Elem.Node.Shape.Kind == shapes.Struct && n.Elem.Node.Normalize == nil {
		target = v.with(v.source())
		target.pointer = true
	}
	return g.encodeNode(n.Elem.Node, c, to, target, args)
}

// encodeHelper returns a function that does nothing for a nil encoder. Its second parameter has the type given.
func (g *generator) encodeHelper(key helperKey, typ func() code, suffix string, body func(s scope) []code) code {
	key.verb = encodeVerb
	n := key.node
	return g.helper(key, n.Shape, suffix, func(name code) code {
		s := encodeScope(n, n.Shape)
		params := append([]code{expr("e *zzEncoder, v $", typ())}, g.paramDecls(s)...)
		return function(name, params, nil, append(when(same(jen.Id("e"), jen.Nil()), jen.Return()), body(s)...)...)
	})
}

func (g *generator) encodeStruct(n *model.Node, c coverage) code {
	return g.encodeHelper(helperKey{node: n, coverage: c}, func() code { return expr("*$", g.typ(n.Shape.Type)) }, "", func(s scope) []code {
		// Only the fields of an embedded struct can be out of order.
		end := "e.end(start)"
		if slices.ContainsFunc(n.Fields, func(f *model.Field) bool { return f.JSON == "" }) {
			end = "e.endSorted(start)"
		}
		return slices.Concat([]code{expr("start := e.begin('d')")}, g.encodeFields(n, s, c), []code{expr(end)})
	})
}

// encodeFields goes by the order of the encoded names.
func (g *generator) encodeFields(n *model.Node, s scope, c coverage) (body []code) {
	encoded := func(f *model.Field) string { return strconv.Itoa(len(f.JSON)) + ":" + f.JSON }
	for _, f := range slices.SortedStableFunc(slices.Values(n.SpecFields()), func(a, b *model.Field) int { return cmp.Compare(encoded(a), encoded(b)) }) {
		if g.enterField(f); !f.OwnMetadata {
			body = append(body, g.encodeSlot(f.Slot, s.at(f), c, asMember(jen.Lit(f.JSON)))...)
		}
	}
	return body
}

// encodeInline adds the fields of an embedded struct to those of its holder. One that counts as set although none of
// its fields is leaves a null.
func (g *generator) encodeInline(slot *model.Slot, s scope, c coverage, v operand) []code {
	n, set := slot.Node, test{}
	if slot.Default != nil || s.field.Witness != nil {
		set = g.isSet(slot, s, v)
	}
	if n.Shape.Kind == shapes.Pointer {
		n, v = n.Elem.Node, v.orZero()
	}
	fields := g.encodeHelper(helperKey{node: n, coverage: c, marked: true}, func() code { return expr("*$", g.typ(n.Shape.Type)) }, "Fields",
		func(s scope) []code { return g.encodeFields(n, s, c) })
	encode := jen.Add(fields).Call(append([]code{jen.Id("e"), v.address()}, g.args(slot, s)...)...)
	if set.always() || c.outside {
		return when(set, encode)
	}
	name := cmp.Or(s.field.ErrorName, append(n.Shape.JSONNames(), "")[0])
	return when(set, expr("before := len(e.buf)"), encode, expr("e.member($, len(e.buf) == before).nullUnless(false)", jen.Lit(name)))
}
