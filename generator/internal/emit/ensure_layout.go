package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// Ensure works on JSON, and learns what it needs of the plan from a table of layouts. It cannot ask a
// condition, so a place there stands for a slot under all of its conditions at once.

// layout lists the places in a struct by JSON name, or has the one place "[*]" for a map's or list's items.
type layout struct {
	word, root string // the type, and the first alias that reaches it
	places     []layoutPlace
	name       string
}

// layoutPlace becomes a zzPlace.
type layoutPlace struct {
	name   string
	traits []string
	keys   []string
	of     *layout
}

// layoutContext is what a place inherits.
type layoutContext struct {
	// frozen is set below a frozen place, and limited below one that has some other update rule.
	frozen, limited bool
	ignored         bool
	// sensitive and marked hand the trait to the fields of a root or an inline struct, which has no place of its own.
	sensitive, marked bool
}

// layoutSlot is one case of a slot.
type layoutSlot struct {
	*plan.Slot
	tracked bool
}

type layoutPlanner struct {
	root    string
	nodeIDs map[*plan.Node]int
	byNodes map[layoutKey]*layout
	all     []*layout
}

type layoutKey struct {
	nodes   string
	context layoutContext
}

// planLayouts returns the place of each root, and the distinct layouts that they reach.
func planLayouts(roots []*plan.Root) ([]layoutPlace, []*layout) {
	p := &layoutPlanner{nodeIDs: map[*plan.Node]int{}, byNodes: map[layoutKey]*layout{}}
	top := &layout{}
	for _, root := range roots {
		p.root = root.Decl.Name()
		// The root itself is never frozen, or its status would be.
		place := layoutPlace{of: p.structLayout(layoutCases(root.Slot, true), layoutContext{sensitive: root.Slot.Base().Sensitive})}
		if root.Slot.Checks() || root.Slot.Base().Node.Below.Waived {
			place.traits = append(place.traits, "zzHoldsFrozen")
		}
		if slices.ContainsFunc(root.Slot.Cases(), (*plan.Slot).LimitedByMarker) {
			place.traits = append(place.traits, "zzIsMarked")
		}
		top.places = append(top.places, place)
	}
	layouts := distinctLayouts(top, p.all)
	return top.places, layouts
}

// trackedCases returns the cases of a slot in which the record of owned keys plays a part. A built-in
// condition preserves what the server adds, and without it MergeInto removes what desired drops.
func trackedCases(s *plan.Slot) []*plan.Slot {
	switch {
	case s.Cond == nil:
		return []*plan.Slot{s}
	case s.Cond.Kind == plan.MergedCond:
		return trackedCases(s.Else)
	}
	return append(trackedCases(s.Then), trackedCases(s.Else)...)
}

func keepsOthers(n *plan.Node) bool { return n.Keep && n.KeepOnly == "" }

func layoutCases(slot *plan.Slot, tracked bool) []layoutSlot {
	var cases []layoutSlot
	for _, s := range slot.Cases() {
		cases = append(cases, layoutSlot{s, tracked && slices.Contains(trackedCases(slot), s)})
	}
	return cases
}

// below returns the cases of one slot in each of the nodes.
func below(cases []layoutSlot, slot func(*plan.Node) *plan.Slot) []layoutSlot {
	var all []layoutSlot
	for _, c := range cases {
		for _, inner := range layoutCases(slot(c.Node), c.tracked) {
			if !slices.Contains(all, inner) {
				all = append(all, inner)
			}
		}
	}
	return all
}

func elemOf(n *plan.Node) *plan.Slot { return n.Elem }

func (p *layoutPlanner) place(name string, cases []layoutSlot, outer layoutContext) layoutPlace {
	place := layoutPlace{name: name}
	trait := func(name string, has bool) {
		if has {
			place.traits = append(place.traits, name)
		}
	}
	// A pointer and its target are one place.
	chain := cases
	for cases[0].Node.Shape.Kind == plan.Pointer {
		cases = below(cases, elemOf)
		chain = slices.Concat(chain, cases)
	}
	anywhere := func(is func(layoutSlot) bool) bool { return slices.ContainsFunc(chain, is) }
	limited := anywhere(func(s layoutSlot) bool { return s.Update.Limits() || s.Waived })
	inner := layoutContext{
		frozen:  anywhere(func(s layoutSlot) bool { return s.Update.Frozen }),
		ignored: outer.ignored || anywhere(func(s layoutSlot) bool { return s.Ignore }),
	}
	inner.limited = outer.limited || limited && !inner.frozen
	was, is := outer.frozen || outer.limited, inner.frozen || inner.limited

	node := cases[0].Node
	kind, list := node.Shape.Kind, node.List
	if kind == plan.Struct {
		place.of = p.structLayout(cases, inner)
	} else if node.Elem != nil {
		place.of = p.itemLayout(cases, inner)
	}
	derivedKeys := false
	for _, route := range list.Keys {
		key := route[len(route)-1]
		place.keys = append(place.keys, key.JSON)
		if d := key.Slot.Base().Default; d != nil && d.Value != nil {
			place.keys[len(place.keys)-1] += "=" + d.Value.JSON
		} else if d != nil {
			derivedKeys = true
		}
	}

	trait("zzIsMap", kind == plan.Map)
	trait("zzIsList", kind == plan.Slice && list.Pairing != plan.ByValue || kind == plan.Array)
	// The digests cannot follow an item whose key has a derived default, so they take the list whole, like a set.
	trait("zzIsSet", list.Pairing == plan.ByValue || derivedKeys)
	trait("zzIsOpaque", slices.Contains([]plan.Kind{plan.RawExtension, plan.RawJSON, plan.RawMessage, plan.Marshaler, plan.Unsupported}, kind))
	trait("zzIsUnordered", list.Pairing != plan.ByPosition && (!list.Ordered || list.OrderFree))
	trait("zzIsKept", !inner.ignored && slices.ContainsFunc(cases, func(s layoutSlot) bool { return s.tracked && keepsOthers(s.Node) }))
	trait("zzIsFrozen", is && !was)
	trait("zzIsMutable", was && !is)
	trait("zzIsMarked", outer.marked || anywhere(func(s layoutSlot) bool { return s.LimitedByMarker() }))
	trait("zzIsQuantity", kind == plan.Quantity)
	trait("zzIsSensitive", outer.sensitive || list.SecretKeys || anywhere(func(s layoutSlot) bool { return s.Sensitive }))
	return place
}

// layoutOf returns the layout of some nodes, and calls fill if it is new. The nodes may form a cycle.
func (p *layoutPlanner) layoutOf(cases []layoutSlot, context layoutContext, fill func(*layout)) *layout {
	var ids []string
	for _, c := range cases {
		if p.nodeIDs[c.Node] == 0 {
			p.nodeIDs[c.Node] = len(p.nodeIDs) + 1
		}
		ids = append(ids, strconv.Itoa(p.nodeIDs[c.Node])+strconv.FormatBool(c.tracked))
	}
	slices.Sort(ids)
	key := layoutKey{strings.Join(slices.Compact(ids), ","), context}
	if p.byNodes[key] == nil {
		l := &layout{word: typeWord(cases[0].Node.Shape.Type), root: p.root}
		p.byNodes[key], p.all = l, append(p.all, l)
		fill(l)
	}
	return p.byNodes[key]
}

func (p *layoutPlanner) structLayout(cases []layoutSlot, context layoutContext) *layout {
	return p.layoutOf(cases, context, func(l *layout) { l.places = p.fields(cases, context, nil) })
}

// fields returns the places of a struct's fields, with those of its inline structs.
func (p *layoutPlanner) fields(cases []layoutSlot, context layoutContext, inlining []*plan.Shape) []layoutPlace {
	var places []layoutPlace
	for i, f := range cases[0].Node.Fields {
		inner := below(cases, func(n *plan.Node) *plan.Slot { return n.Fields[i].Slot })
		if f.JSON != "" {
			places = append(places, p.place(f.JSON, inner, context))
			continue
		}
		if slices.Contains(inlining, f.Shape.Target()) {
			continue
		}
		inline := context
		for ; ; inner = below(inner, elemOf) {
			inline.sensitive = inline.sensitive || slices.ContainsFunc(inner, func(s layoutSlot) bool { return s.Sensitive })
			inline.marked = inline.marked || slices.ContainsFunc(inner, func(s layoutSlot) bool { return s.LimitedByMarker() })
			inline.ignored = inline.ignored || slices.ContainsFunc(inner, func(s layoutSlot) bool { return s.Ignore })
			if inner[0].Node.Shape.Kind != plan.Pointer {
				break
			}
		}
		places = append(places, p.fields(inner, inline, append(inlining, f.Shape.Target()))...)
	}
	return places
}

func (p *layoutPlanner) itemLayout(cases []layoutSlot, context layoutContext) *layout {
	return p.layoutOf(cases, context, func(l *layout) {
		l.places = []layoutPlace{p.place(layoutItem, below(cases, elemOf), context)}
	})
}
