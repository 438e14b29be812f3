package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/paths"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// Ensure works on JSON, and learns what it needs of the plan from a table of layouts. It cannot ask a
// condition, so an entry there stands for a place under all of its conditions at once.

// layout lists the entries in a struct by JSON name, or has the entry "[*]" for a map's or list's items,
// and then those that markers name.
type layout struct {
	word, root string // the type, and the first alias that reaches it
	entries    []layoutEntry
	name       string
}

// layoutEntry becomes a zzLayoutEntry.
type layoutEntry struct {
	name   string
	traits []string
	keys   []string
	of     *layout
}

// layoutContext is what a place inherits.
type layoutContext struct {
	// frozen is set below a frozen entry, and limited below one that has some other update rule.
	frozen, limited bool
	ignored         bool
	// sensitive hands the trait to the fields of a root, which has no entry of its own.
	sensitive bool
	// status makes the layout of a root one of its status alone.
	status bool
}

// rootLayouts has the entry of a selected type, and that for the calls which write its status.
type rootLayouts struct{ object, status layoutEntry }

// layoutState is one state of a place. It is tracked if the record of owned keys plays a part in it.
type layoutState struct {
	paths.State
	tracked bool
}

type layoutPlanner struct {
	root    string
	nodeIDs map[*model.Node]int
	byNodes map[layoutKey]*layout
	all     []*layout
}

type layoutKey struct {
	nodes   string
	context layoutContext
}

// planLayouts returns the entries of each root, and the distinct layouts that they reach.
func planLayouts(roots []*model.Root) (map[*model.Root]rootLayouts, []*layout) {
	p := &layoutPlanner{nodeIDs: map[*model.Node]int{}, byNodes: map[layoutKey]*layout{}}
	top := &layout{}
	for _, root := range roots {
		p.root = root.Decl.Name()
		// The root itself is never frozen, or its status would be.
		states := addStates(nil, paths.Root(root).States, true)
		entry, status := layoutEntry{of: p.layoutOf(states, layoutContext{sensitive: root.Slot.Base().Sensitive})}, layoutEntry{}
		if root.Status {
			status.of = p.layoutOf(states, layoutContext{status: true})
		}
		if root.Slot.Checks() || root.Slot.Base().Node.Below.Waived {
			entry.traits = append(entry.traits, "zzHoldsFrozen")
		}
		if slices.ContainsFunc(root.Slot.Cases(), (*model.Slot).LimitedByMarker) {
			entry.traits = append(entry.traits, "zzIsMarked")
		}
		top.entries = append(top.entries, entry, status)
	}
	layouts := distinctLayouts(top, p.all)
	entries := map[*model.Root]rootLayouts{}
	for i, root := range roots {
		entries[root] = rootLayouts{top.entries[2*i], top.entries[2*i+1]}
	}
	return entries, layouts
}

// trackedCases returns the cases of a slot in which the record of owned keys plays a part. A built-in
// condition preserves what the server adds, and without it MergeInto removes what desired drops.
func trackedCases(s *model.Slot) []*model.Slot {
	switch {
	case s.Cond == nil:
		return []*model.Slot{s}
	case s.Cond.Kind == model.MergedCond:
		return trackedCases(s.Else)
	}
	return append(trackedCases(s.Then), trackedCases(s.Else)...)
}

func keepsOthers(n *model.Node) bool { return n.Keep && n.KeepOnly == "" }

// addStates adds the states of a choice, tracked as in trackedCases.
func addStates(states []layoutState, choice *paths.Choice[paths.State], tracked bool) []layoutState {
	choice.Each(func(s paths.State, g paths.Guard) {
		builtIn := slices.ContainsFunc(g.Holds, func(c *model.Cond) bool { return c.Kind == model.MergedCond })
		if state := (layoutState{s, tracked && !builtIn}); !slices.Contains(states, state) {
			states = append(states, state)
		}
	})
	return states
}

func (p *layoutPlanner) entry(name string, states []layoutState, outer layoutContext) layoutEntry {
	entry := layoutEntry{name: name}
	trait := func(name string, has bool) {
		if has {
			entry.traits = append(entry.traits, name)
		}
	}
	anywhere := func(is func(layoutState) bool) bool { return slices.ContainsFunc(states, is) }
	limited := anywhere(func(s layoutState) bool { return s.Slot.Update.Limits() || s.Slot.Waived })
	inner := layoutContext{
		frozen:  anywhere(func(s layoutState) bool { return s.Slot.Update.Frozen }),
		ignored: anywhere(func(s layoutState) bool { return s.Ignored || s.Initial }),
	}
	inner.limited = outer.limited || limited && !inner.frozen
	was, is := outer.frozen || outer.limited, inner.frozen || inner.limited

	node := states[0].Node
	kind, list := node.Shape.Kind, node.List
	if !kind.Leaf() {
		entry.of = p.layoutOf(states, inner)
	}
	derivedKeys := false
	for _, key := range list.Keys {
		entry.keys = append(entry.keys, key.Name)
		for _, f := range key.Way {
			if d := f.Slot.Base().Default; d != nil && d.Value != nil && f == key.Field() {
				entry.keys[len(entry.keys)-1] += "=" + d.Value.JSON
			} else if d != nil {
				derivedKeys = true
			}
		}
	}

	trait("zzIsMap", kind == shapes.Map)
	trait("zzIsList", kind == shapes.Slice && list.Pairing != model.ByValue || kind == shapes.Array)
	// The digests cannot follow an item whose key has a derived default, so they take the list whole, like a set.
	trait("zzIsSet", list.Pairing == model.ByValue || derivedKeys)
	trait("zzIsOpaque", slices.Contains([]shapes.Kind{shapes.RawExtension, shapes.RawJSON, shapes.RawMessage, shapes.Marshaler, shapes.Unsupported}, kind))
	trait("zzIsUnordered", list.Pairing != model.ByPosition && !list.OrderedInUpdates())
	trait("zzIsKept", !inner.ignored && anywhere(func(s layoutState) bool { return s.tracked && keepsOthers(s.Node) }))
	trait("zzIsAtomic", states[0].Slot.Atomic)
	trait("zzHasNamed", node.Named != nil)
	trait("zzStays", anywhere(func(s layoutState) bool { return s.Slot.Presence == model.Kept || s.Slot.Presence == model.Left }))
	trait("zzIsInitial", !slices.ContainsFunc(states, func(s layoutState) bool { return !s.Slot.Initial }))
	trait("zzIsFrozen", is && !was)
	trait("zzIsMutable", was && !is)
	trait("zzIsMarked", anywhere(func(s layoutState) bool { return s.Inline.LimitedByMarker || s.Slot.LimitedByMarker() }))
	trait("zzIsQuantity", kind == shapes.Quantity)
	trait("zzIsSensitive", outer.sensitive || list.SecretKeys ||
		anywhere(func(s layoutState) bool { return s.Inline.Sensitive || s.Slot.Sensitive }))
	return entry
}

// layoutOf returns the layout of what a place holds. Its nodes may form a cycle.
func (p *layoutPlanner) layoutOf(states []layoutState, context layoutContext) *layout {
	var ids []string
	for _, s := range states {
		if p.nodeIDs[s.Node] == 0 {
			p.nodeIDs[s.Node] = len(p.nodeIDs) + 1
		}
		ids = append(ids, strconv.Itoa(p.nodeIDs[s.Node])+strconv.FormatBool(s.tracked))
	}
	slices.Sort(ids)
	key := layoutKey{strings.Join(slices.Compact(ids), ","), context}
	if l := p.byNodes[key]; l != nil {
		return l
	}
	l := &layout{word: typeWord(states[0].Node.Shape.Type), root: p.root}
	p.byNodes[key], p.all = l, append(p.all, l)
	for _, step := range paths.Steps(states[0].Node) {
		if step.Apart(states[0].Node) != context.status {
			continue
		}
		var below []layoutState
		for _, s := range states {
			below = addStates(below, step.From(s.State), s.tracked)
		}
		l.entries = append(l.entries, p.entry(layoutName(states[0].Node, step), below, context))
	}
	return l
}

// layoutName names a key by itself, and an item by a JSON object of its keys, each after an equals sign.
func layoutName(n *model.Node, step paths.Step) string {
	e := step.Entry(n)
	switch {
	case e == nil:
		return step.Name
	case n.Shape.Kind == shapes.Map:
		return "=" + e.Key.Text
	}
	var members []string
	for i, value := range e.Values {
		if value != nil {
			members = append(members, strconv.Quote(n.List.Keys[i].Name)+":"+value.JSON)
		}
	}
	return "={" + strings.Join(members, ",") + "}"
}
