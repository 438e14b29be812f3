package emit

import (
	"cmp"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// leafEquals has the templates' func(a, b T) bool for each kind of leaf that has one.
var leafEquals = map[shapes.Kind]string{
	shapes.Unsupported:  "zzEqualMarshaled",
	shapes.Float:        "zzEqualFloat",
	shapes.Bytes:        "zzEqualBytes",
	shapes.Quantity:     "zzEqualQuantity",
	shapes.IntOrString:  "zzEqualIntOrString",
	shapes.Time:         "zzEqualTime",
	shapes.MicroTime:    "zzEqualMicroTime",
	shapes.RawExtension: "zzEqualRawExtension",
	shapes.RawMessage:   "zzEqualJSON",
	shapes.Marshaler:    "zzEqualMarshaled",
}

func leafEqual(n *model.Node) string {
	if !n.Shape.Kind.Leaf() || n.Normalize != nil {
		return ""
	}
	if n.Shape.Optional {
		return cmp.Or(n.Compare, "zzEqualOptional")
	}
	return cmp.Or(n.Compare, wellKnownEquals[n.Shape.WellKnown], leafEquals[n.Shape.Kind])
}

// equalSlot tests that a slot's two values are equal under its rules.
func (g *generator) equalSlot(slot *model.Slot, s scope) test {
	slot = s.view.pick(slot)
	if slot.Cond != nil {
		return g.equalBranches(slot, s)
	}
	switch keeps := s.view == merging; {
	case keeps && (slot.Ignore || slot.AlwaysThere):
		return test{}
	case keeps && slot.Initial:
		return g.vacant(slot, s).negated().or(g.equalContent(slot, s))
	}
	return g.equalContent(slot, s)
}

// equalContent is equalSlot for one case of a slot whose value counts.
func (g *generator) equalContent(slot *model.Slot, s scope) test {
	keeps := s.view == merging
	a, b := g.values(s)
	switch {
	case slot.Custom.Equal != "":
		return holds(call(slot.Custom.Equal, s.a.address(), s.b.address(), g.customRule(slot, s)))
	case nilIsZero(s.field):
		return g.equalNode(slot.Node.Elem.Node, s.view, g.args(slot, s), a.orZero(), b.orZero())
	case keeps && slot.KeepsWhole():
		return g.unset(slot.Node.Shape, b, shapes.Empty).or(g.equalDefaulted(slot, s))
	case slot.SentCounts:
		return g.sentAlike(s).and(g.equalDefaulted(slot, s))
	}
	return g.equalDefaulted(slot, s)
}

// sentAlike tests that both or neither of an omitzero field's values are sent.
func (g *generator) sentAlike(s scope) test {
	a, b := g.values(s)
	return same(g.unset(s.field.Shape, a, shapes.OmittedZero).is, g.unset(s.field.Shape, b, shapes.OmittedZero).is)
}

func (g *generator) equalBranches(slot *model.Slot, s scope) test {
	then, otherwise := s.view.pick(slot.Then), s.view.pick(slot.Else)
	switch _, b := g.values(s); {
	case then.Ignore:
		return g.branchOn(slot, s).or(g.equalSlot(otherwise, s))
	case onlyKeeps(then, otherwise):
		return holds(call(then.Custom.Equal, s.a.address(), s.b.address(), g.branchOn(slot, s).is))
	case onlyGuards(then, otherwise):
		return g.branchOn(slot, s).and(g.unset(then.Node.Shape, b, shapes.Empty)).or(g.equalSlot(otherwise, s))
	}
	return holds(g.slotHelper(equalVerb, slot, s, jen.Bool(), func(s scope) []code {
		return append(when(g.branchOn(slot, s), jen.Return(g.equalSlot(then, s).code())), jen.Return(g.equalSlot(otherwise, s).code()))
	}))
}

// onlyKeeps reports whether a condition does no more than set the keep argument of a built-in rule's functions.
func onlyKeeps(then, otherwise *model.Slot) bool {
	return then.Custom.Equal != "" && then.Custom == otherwise.Custom && then.Preserve && !otherwise.Preserve && !otherwise.Ignore &&
		!then.Initial && !otherwise.Initial && then.Node.Shape.Kind != shapes.Map
}

// onlyGuards reports whether a condition does no more than preserve a value that is merged whole.
func onlyGuards(then, otherwise *model.Slot) bool {
	return then.Cond == nil && otherwise.Cond == nil && then.KeepsWhole() && !otherwise.Ignore && then.Custom.Equal == "" &&
		!then.Initial && !otherwise.Initial && mergesByReplacing(then.Node)
}

// equalDefaulted compares a slot's values, where unset stands for its default.
func (g *generator) equalDefaulted(slot *model.Slot, s scope) test {
	a, b := g.values(s)
	if slot.Default == nil {
		return g.equalNode(slot.Node, s.view, g.args(slot, s), a, b)
	}
	switch value, pointer := scalarDefault(slot); {
	case pointer:
		return holds(call("zzEqualPtrOr", a.value(), b.value(), g.literal(value)))
	case value != nil:
		return holds(call("zzEqualOr", a.value(), b.value(), g.literal(value)))
	}
	// Should any other field differ, the answer is no anyway. So live can stand for the merged object.
	switch n, f := slot.Node, slot.Default.Func; {
	case slot.Default.OwnSide:
		return holds(g.slotHelper(equalVerb, slot, s, jen.Bool(), func(s scope) []code {
			setup, liveValue, desiredValue := g.ownDefaults(slot, s, "liveValue", "desiredValue")
			return append(setup, jen.Return(g.equalNode(n, s.view, nil, liveValue, desiredValue).code()))
		}))
	case n.Shape.Kind == shapes.Scalar && isComparable(n):
		return same(a.value(), b.value()).or(holds(call("zzEqualOr", a.value(), b.value(), g.defaultOf(slot, s, s.a, s.b))))
	case n.Shape.Kind == shapes.Pointer && (f == nil || f.Pkg == nil): // a user's function might allocate, so it has to wait its turn
		items := g.equalItems(n, s.view, g.args(slot, s))
		return holds(call("zzEqualDefaulted", a.value(), b.value(), g.defaultOf(slot, s, s.a, s.b), items))
	}
	return holds(g.slotHelper(equalVerb, slot, s, jen.Bool(), func(s scope) []code {
		def, shape := g.defaultOf(slot, s, s.a, s.b), slot.Node.Shape
		a, b := g.values(s)
		liveValue, desiredValue := local("liveValue", shape), local("desiredValue", shape)
		liveUnset, desiredUnset := g.defaults(slot, liveValue), g.defaults(slot, desiredValue)
		return []code{
			expr("liveValue, desiredValue := $, $", a.passed(shape), b.passed(shape)),
			jen.Switch().Block(
				jen.Case(liveUnset.and(desiredUnset).is).Block(jen.Return(jen.True())),
				jen.Case(liveUnset.is).Block(expr("liveValue = $", def)),
				jen.Case(desiredUnset.is).Block(expr("desiredValue = $", def)),
			),
			jen.Return(g.equalNode(slot.Node, s.view, g.args(slot, s), liveValue, desiredValue).code()),
		}
	}))
}

// equalNode tests that two values of a node are equal. The args are the answers to its conditions.
func (g *generator) equalNode(n *model.Node, v view, args []code, a, b operand) test {
	if v == exact && !n.Below.Keeps {
		v = merging // the same code, and most likely there already
	}
	switch kind := n.Shape.Kind; {
	case n.Normalize != nil: // the function may allocate, so it has to wait its turn
		return g.equalNode(n.AsWritten(), v, args, a, b).or(g.equalNode(n.AsWritten(), v, args, g.normalized(n, a), g.normalized(n, b)))
	case isComparable(n):
		return same(a.value(), b.value())
	case kind == shapes.RawJSON:
		return holds(call("zzEqualJSON", a.dot("Raw").value(), b.dot("Raw").value()))
	case kind.Leaf():
		return holds(call(leafEqual(n), a.passed(n.Shape), b.passed(n.Shape)))
	case kind == shapes.Struct:
		return holds(jen.Add(g.equalStruct(n, v)).Call(append([]code{a.address(), b.address()}, args...)...))
	case kind == shapes.Pointer && holdsComparable(n.Elem):
		return holds(call("zzEqualValuePtr", a.value(), b.value()))
	case kind == shapes.Pointer:
		return holds(call("zzEqualPtr", a.value(), b.value(), g.equalItems(n, v, args)))
	case byEntry(n, v):
		return g.equalNamed(n, v, args, a, b)
	case kind == shapes.Map:
		return g.equalMap(n, v, args, a, b)
	case kind == shapes.Array:
		return holds(jen.Add(g.equalArray(n, v)).Call(append([]code{a.address(), b.address()}, args...)...))
	case !inOrder(n, v) || v == merging && (n.Keep || holdsInitial(n.Elem)):
		return holds(call("zzEqualPaired", a.value(), b.value(), g.pairing(n, v), g.equalItems(n, v, args)))
	case holdsComparable(n.Elem):
		return holds(g.qual("slices", "slices", "Equal").Call(a.value(), b.value()))
	default:
		// Keys are fields like any other, so a list whose order counts can be compared by position.
		return holds(call("zzEqualList", a.value(), b.value(), g.equalItems(n, v, args)))
	}
}

func (g *generator) equalMap(n *model.Node, v view, args []code, a, b operand) test {
	keep := n.Keep && v == merging
	switch {
	case n.ServerKeys != nil:
		return holds(call("zzEqualExcept", a.value(), b.value(), serverKeys(n, keep)))
	case n.Compare != "":
		return holds(call(n.Compare, a.value(), b.value()))
	case holdsComparable(n.Elem) && keep:
		return holds(call("zzHasValues", a.value(), b.value()))
	case holdsComparable(n.Elem):
		return holds(call("zzEqualValueMap", a.value(), b.value()))
	case keep:
		return holds(call("zzHasEntries", a.value(), b.value(), g.equalItems(n, v, args)))
	default:
		return holds(call("zzEqualMap", a.value(), b.value(), g.equalItems(n, v, args)))
	}
}

func serverKeys(n *model.Node, keep bool) code {
	args := []code{jen.Lit(keep)}
	for _, key := range n.ServerKeys {
		args = append(args, jen.Lit(key))
	}
	return jen.List(args...)
}

func (g *generator) equalStruct(n *model.Node, v view) code {
	return g.helper(helperKey{verb: equalVerb, view: v, node: n}, n.Shape, "", func(name code) code {
		s := newScope(v, n, n.Shape)
		var ignored skipped
		var tests []test
		var comments []string
		for _, f := range n.SpecFields() {
			g.enterField(f)
			comment := note(f, v.aspects()...)
			if v == merging && v.pick(f.Slot).Ignore {
				ignored.add(comment, "it is not compared")
			} else {
				tests, comments = append(tests, g.equalField(s.at(f))), append(comments, comment)
			}
		}
		if unions := (unionCode{generator: g, scope: s}); v == merging && unions.compared() {
			tests, comments = append(tests, unions.settled()), append(comments, "")
		}
		return function(name, g.signature(s), jen.Bool(), ignored.above(chain(tests, comments))...)
	})
}

func (g *generator) equalField(s scope) test {
	if !s.markedInLibrary() {
		return g.equalSlot(s.field.Slot, s)
	}
	return holds(g.markedHelper(equalVerb, s, jen.Bool(), func(s scope) []code {
		return []code{jen.Return(g.equalSlot(s.field.Slot, s).code())}
	}))
}

// equalArray loops over the items itself: slicing the array for a generic function could move it to the heap.
func (g *generator) equalArray(n *model.Node, v view) code {
	return g.helper(helperKey{verb: equalArrayVerb, view: v, node: n}, n.Shape.Elem, "", func(name code) code {
		s := newScope(v, n, n.Shape)
		differs := g.equalSlot(n.Elem, s.indexed()).negated()
		return function(name, g.signature(s), jen.Bool(),
			expr("for i := 0; i < len(live); i++").Block(when(differs, jen.Return(jen.False()))...),
			jen.Return(jen.True()))
	})
}

// equalItems returns a function that compares two items of a list or map, or two targets of a pointer.
func (g *generator) equalItems(n *model.Node, v view, args []code) code {
	isMap, item := n.Shape.Kind == shapes.Map, n.Elem.Base().Node
	switch {
	case isMap && n.Elem.Bare() && leafEqual(item) != "":
		return jen.Id(leafEqual(item))
	case !isMap && holdsComparable(n.Elem):
		return jen.Id("zzEqualValue")
	case !isMap && structItems(v, n) != nil:
		return g.withArgs(g.equalStruct(structItems(v, n), v), itemScope(v, n, false), args, jen.Bool())
	}
	s := itemScope(v, n, isMap && !item.Shape.Lock)
	return g.itemHelper(equalVerb, s, args, jen.Bool(), func() []code {
		return []code{jen.Return(g.equalSlot(n.Elem, s).code())}
	})
}
