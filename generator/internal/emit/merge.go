package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// mergeSlot returns the statements that make equalSlot hold.
func (g *generator) mergeSlot(slot *model.Slot, s scope) []code {
	slot = merging.pick(slot)
	if _, desired := g.values(s); slot.Cond != nil {
		then, otherwise := merging.pick(slot.Then), merging.pick(slot.Else)
		if onlyKeeps(then, otherwise) {
			return []code{call(then.Custom.Merge, s.a.address(), s.b.address(), g.branchOn(slot, s).is)}
		}
		if onlyGuards(then, otherwise) {
			return when(g.branchOn(slot, s).negated().or(g.unset(then.Node.Shape, desired, shapes.Empty).negated()), g.mergeSlot(otherwise, s)...)
		}
		return either(g.branchOn(slot, s), g.mergeSlot(then, s), g.mergeSlot(otherwise, s))
	}
	switch {
	case slot.Ignore || slot.AlwaysThere:
		return nil
	case slot.Initial:
		return when(g.vacant(slot, s), g.mergeContent(slot, s)...)
	}
	return g.mergeContent(slot, s)
}

// mergeContent is mergeSlot for one case of a slot whose value counts.
func (g *generator) mergeContent(slot *model.Slot, s scope) []code {
	n := slot.Node
	live, desired := g.values(s)
	switch {
	case slot.Custom.Merge != "":
		return []code{call(slot.Custom.Merge, s.a.address(), s.b.address(), g.customRule(slot, s))}
	case nilIsZero(s.field):
		args := g.args(slot, s)
		return []code{call("zzMergeEmbedded", live.address(), desired.value(),
			g.equalItems(n, merging, args), g.mergeItems(n, args), g.unsetFunc(n.Shape.Elem, shapes.Empty))}
	case slot.KeepsWhole() && slot.Default == nil && isComparable(n):
		return []code{expr("$ = zzOr($, $)", live.value(), desired.value(), live.value())}
	case slot.KeepsWhole():
		return when(g.unset(n.Shape, desired, shapes.Empty).negated(), g.mergeDefaulted(slot, s)...)
	case s.field != nil && (s.field.ZeroIsNil() || s.field.Arm != nil):
		return when(g.equalDefaulted(slot, s).negated(), g.mergeDefaulted(slot, s)...)
	case slot.SentCounts:
		return append(g.mergeDefaulted(slot, s), when(g.sentAlike(s).negated(), g.copyInto(n.Shape, desired, live))...)
	}
	return g.mergeDefaulted(slot, s)
}

// mergeDefaulted merges a slot's values, where unset stands for its default.
func (g *generator) mergeDefaulted(slot *model.Slot, s scope) []code {
	n := slot.Node
	live, desired := g.values(s)
	if slot.Default == nil {
		return g.mergeValues(slot, s, live, desired)
	}
	switch value, pointer := scalarDefault(slot); {
	case pointer:
		return live.update(func(live operand) []code {
			return []code{call("zzMergePtrOr", live.address(), desired.value(), g.literal(value))}
		})
	case value != nil:
		return []code{call("zzMergeOr", live.address(), desired.value(), g.literal(value))}
	case slot.Default.OwnSide:
		// Where the merged item would derive another key than desired does, the key is written out.
		derived := []code{expr("desiredValue := $", g.defaultOf(slot, s, s.b, s.b)), g.copyInto(n.Shape, local("desiredValue", n.Shape), live)}
		return when(g.equalDefaulted(slot, s).negated(),
			append([]code{g.copyInto(n.Shape, desired, live)}, when(g.equalDefaulted(slot, s).negated(), derived...)...)...)
	case slot.Default.WrittenOut:
	case n.Shape.Kind == shapes.Scalar && isComparable(n):
		return []code{call("zzMergeOr", live.address(), desired.value(), g.defaultOf(slot, s, s.a, s.b))}
	case mergesByReplacing(n) || n.Shape.Kind == shapes.Pointer && copiesWhenDifferent(n.Elem.Node):
		return when(g.equalDefaulted(slot, s).negated(), g.copyInto(n.Shape, desired, live))
	case n.Shape.Kind == shapes.Pointer:
		return when(g.equalDefaulted(slot, s).negated(), g.mergeValues(slot, s, live, desired)...)
	}
	return []code{g.slotHelper(mergeVerb, slot, s, nil, func(s scope) []code {
		return []code{jen.Switch().Block(g.mergeCases(slot, s)...)}
	})}
}

// mergeCases merges a value that has both a default and parts of its own.
func (g *generator) mergeCases(slot *model.Slot, s scope) []code {
	n := slot.Node
	live, desired := g.values(s)
	replace, merge := g.copyInto(n.Shape, desired, live), g.mergeValues(slot, s, live, desired)
	cases := []code{jen.Case(g.equalDefaulted(slot, s).is)}
	reset, def := []code{replace}, local("desiredValue", n.Shape)
	if slot.Default.WrittenOut {
		reset = []code{expr("desiredValue := $", g.defaultOf(slot, s, s.a, s.b))}
		reset = append(reset, g.mergeValues(slot, s, live, def)...)
	}
	if n.Shape.Kind == shapes.Struct || n.Shape.Kind == shapes.Array {
		// What is left after the merge may be the zero value, which would stand for the default.
		merge = append(merge, when(g.defaults(slot, live), replace)...)
		return append(cases, jen.Case(g.defaults(slot, desired).is).Block(reset...), jen.Default().Block(merge...))
	}
	if named(n, merging) != nil { // so it may be, if desired has only entries that are not added
		merge = append(merge, when(g.defaults(slot, live), replace)...)
	}
	if len(reset) == 1 {
		return append(cases, jen.Case(g.defaults(slot, desired).or(g.defaults(slot, live)).is).Block(replace), jen.Default().Block(merge...))
	}
	return append(cases,
		jen.Case(g.defaults(slot, desired).is).Block(reset...),
		jen.Case(g.defaults(slot, live).is).Block(replace),
		jen.Default().Block(merge...))
}

// mergeValues merges two values of a slot. Conditions that read the merged struct are asked once, before any
// item changes, which takes a helper where the items would otherwise each ask.
func (g *generator) mergeValues(slot *model.Slot, s scope, live, desired operand) []code {
	n, args := slot.Node, g.args(slot, s)
	if n.Elem == nil || !slices.ContainsFunc(slot.Args, model.Cond.ReadsMerged) {
		return live.update(func(live operand) []code { return g.mergeNode(n, args, live, desired) })
	}
	name := g.helper(helperKey{verb: mergeVerb, node: n, shape: n.Shape}, n.Shape, "", func(name code) code {
		s := newScope(merging, n, n.Shape)
		return function(name, g.signature(s), nil, g.mergeNode(n, s.params(), s.a, s.b)...)
	})
	return []code{jen.Add(name).Call(append([]code{live.address(), desired.address()}, args...)...)}
}

// mergeNode returns the statements that merge two values of a node.
func (g *generator) mergeNode(n *model.Node, args []code, live, desired operand) []code {
	merge := func(name string, more ...code) []code {
		return []code{call(name, append([]code{live.address(), desired.value()}, more...)...)}
	}
	replacesItems := n.Elem != nil && structItems(merging, n) != nil && copiesWhenDifferent(structItems(merging, n))
	switch kind := n.Shape.Kind; {
	case n.Normalize != nil && kind.Leaf():
		return when(g.equalNode(n, merging, args, live, desired).negated(), g.copyInto(n.Shape, desired, live))
	case n.Normalize != nil:
		return when(g.equalNode(n, merging, args, live, desired).negated(), g.mergeNode(n.AsWritten(), args, live, desired)...)
	case isComparable(n):
		return []code{expr("$ = $", live.value(), desired.value())}
	case byEntry(n, merging):
		return []code{g.mergeNamed(n, args, live, desired)}
	case kind == shapes.Pointer && holdsComparable(n.Elem):
		return merge("zzMergeValuePtr")
	case kind == shapes.Pointer && (replacesItems || mergesByReplacing(n)):
		return merge("zzReplacePtr", g.equalItems(n, merging, args), g.copyFunc(n.Shape.Elem))
	case kind == shapes.Slice && replacesItems && n.List.Ordered && !n.Keep:
		return merge("zzReplaceItems", g.equalItems(n, merging, args), g.copyFunc(n.Shape.Elem))
	case kind == shapes.Struct && !copiesWhenDifferent(n) || kind == shapes.Array && !mergesByReplacing(n):
		return []code{jen.Add(g.mergeParts(n)).Call(append([]code{live.address(), desired.address()}, args...)...)}
	case n.ServerKeys != nil:
		return merge("zzMergeExcept", serverKeys(n, n.Keep))
	case kind == shapes.Slice && mergesByReplacing(n) && holdsComparable(n.Elem):
		return merge("zzMergeValueList")
	case kind == shapes.Map && holdsComparable(n.Elem) && n.Keep:
		return merge("zzAddValues")
	case kind == shapes.Map && holdsComparable(n.Elem):
		return merge("zzMergeValueMap")
	case kind == shapes.Struct || mergesByReplacing(n) && kind != shapes.Map:
		return when(g.equalNode(n, merging, args, live, desired).negated(), g.copyInto(n.Shape, desired, live))
	case kind == shapes.Pointer:
		return merge("zzMergePtr", g.mergeItems(n, args), g.copyFunc(n.Shape.Elem))
	case n.Compare != "":
		merged := call("zzMergedEntries", live.value(), desired.value(), g.equalItems(n, merging, args), g.mergeItems(n, args), g.copyFunc(n.Shape.Elem))
		return when(g.equalNode(n, merging, args, live, desired).negated(), expr("$ = $", live.value(), merged))
	case kind == shapes.Map && n.Keep:
		return merge("zzAddEntries", g.equalItems(n, merging, args), g.mergeItems(n, args), g.copyFunc(n.Shape.Elem))
	case kind == shapes.Map:
		return merge("zzMergeMap", g.equalItems(n, merging, args), g.mergeItems(n, args), g.copyFunc(n.Shape.Elem))
	case n.List.Pairing == model.ByPosition:
		return merge("zzMergeList", g.mergeItems(n, args), g.copyFunc(n.Shape.Elem))
	default:
		return merge("zzMergePaired", g.pairing(n, merging), g.mergeItems(n, args), g.copyFunc(n.Shape.Elem))
	}
}

// mergeItems returns a function that merges two items of a list or map, or two targets of a pointer.
func (g *generator) mergeItems(n *model.Node, args []code) code {
	if holdsComparable(n.Elem) {
		return jen.Id("zzMergeValue")
	}
	s := itemScope(merging, n, false)
	if item := structItems(merging, n); item != nil {
		return g.withArgs(g.mergeParts(item), s, args, nil)
	}
	return g.itemHelper(mergeVerb, s, args, nil, func() []code { return g.mergeSlot(n.Elem, s) })
}

// mergeParts returns the helper for a struct or an array.
func (g *generator) mergeParts(n *model.Node) code {
	verb := mergeVerb
	if n.Shape.Kind == shapes.Array {
		verb = mergeArrayVerb
	}
	return g.helper(helperKey{verb: verb, node: n}, n.Shape, "", func(name code) code {
		s := newScope(merging, n, n.Shape)
		if n.Shape.Kind == shapes.Array {
			return function(name, g.signature(s), nil, expr("for i := 0; i < len(live); i++").Block(g.mergeSlot(n.Elem, s.indexed())...))
		}
		return function(name, g.signature(s), nil, g.mergeFields(n, s)...)
	})
}

func (g *generator) mergeFields(n *model.Node, s scope) []code {
	body := append(g.mergeTransition(n, s), unionCode{generator: g, scope: s}.clear()...)
	var ignored skipped
	for _, stage := range n.Stages {
		var merges []code
		for _, f := range stage.Fields {
			g.enterField(f)
			if comment := note(f, model.Ignoring, model.Preserving); merging.pick(f.Slot).Ignore {
				ignored.add(comment, "it is not merged")
			} else {
				merges = append(merges, commented(comment, g.mergeField(s.at(f))...)...)
			}
		}
		if stage.Rounds > 1 {
			merges = commented("One derived default may read another.", expr("for i := 0; i < $; i++", jen.Lit(stage.Rounds)).Block(merges...))
		}
		body = append(body, merges...)
	}
	for _, f := range n.Fields {
		if after := f.Slot.Base().After; after != "" {
			body = append(body, call(after, s.a.address(), s.b.address()))
		}
	}
	return ignored.above(body...)
}

func (g *generator) mergeField(s scope) []code {
	merge := func(s scope) []code { return g.mergeSlot(s.field.Slot, s) }
	if s.markedInLibrary() {
		return []code{g.markedHelper(mergeVerb, s, nil, merge)}
	}
	return merge(s)
}
