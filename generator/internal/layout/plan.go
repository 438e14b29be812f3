package layout

import (
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/paths"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// inherited is what a field inherits.
type inherited struct {
	// immutable is set below an immutable entry, and limited below one that has some other update rule.
	immutable, limited bool
	// byServer is set where the server may keep the field immutable, and surelyByServer where it does under all conditions.
	byServer, surelyByServer  bool
	ignored, hidden, volatile bool
	shared                    bool
	// sensitive hands the trait to the fields of a root, which has no entry of its own.
	sensitive bool
	// status makes the layout of a root one of its status alone.
	status bool
}

// state is one state of a field. It is tracked if the ownership annotation plays a part in it.
type state struct {
	paths.State
	tracked, partOfShared bool
}

type planner struct {
	typeName func(types.Type) string
	root     string
	nodeIDs  map[*model.Node]int
	byNodes  map[structKey]*Struct
	all      []*Struct
}

type structKey struct {
	nodes   string
	context inherited
}

// Plan describes the ensured types of one package. typeName gives the word after which the layout of a type is named.
func Plan(roots []*model.Root, typeName func(types.Type) string) Table {
	p := &planner{typeName: typeName, nodeIDs: map[*model.Node]int{}, byNodes: map[structKey]*Struct{}}
	top := &Struct{}
	for _, root := range roots {
		p.root = root.Decl.Name()
		// The root itself is never immutable, or its status would be.
		states := addStates(nil, paths.Root(root.Quiet()).States, true)
		shared := isShared(states)
		entry, status := Entry{Of: p.structOf(states, inherited{sensitive: root.Slot.Base().Sensitive, shared: shared})}, Entry{}
		if shared {
			entry.Traits |= Shared
		}
		if root.Status {
			status.Of = p.structOf(states, inherited{status: true})
		}
		if root.Slot.Checks() || root.Slot.Base().Node.Below.Waived {
			entry.Traits |= HoldsImmutable
		}
		if slices.ContainsFunc(root.Slot.Cases(), (*model.Slot).LimitedByMarker) {
			entry.Traits |= Marked
		}
		top.Entries = append(top.Entries, entry, status)
	}
	table := Table{Structs: distinct(top, p.all), Roots: map[*model.Root]Root{}}
	for i, root := range roots {
		table.Roots[root] = Root{Object: top.Entries[2*i], Status: top.Entries[2*i+1]}
	}
	for _, trait := range []Traits{Immutable, Mutable, Preserved, Shared, Volatile, Normalized} {
		markHolders(table.Structs, trait)
	}
	return table
}

// addStates adds the states of a choice, tracked as in trackedCases.
func addStates(states []state, choice *paths.Choice[paths.State], tracked bool) []state {
	choice.Each(func(s paths.State, g paths.Guard) {
		builtIn := slices.ContainsFunc(g.Holds, func(c *model.Cond) bool { return c.Kind == model.MergedCond })
		if next := (state{State: s, tracked: tracked && !builtIn}); !slices.Contains(states, next) {
			states = append(states, next)
		}
	})
	return states
}

func enter(states []state, step paths.Step) (below []state) {
	for _, s := range states {
		below = addStates(below, step.From(s.State), s.tracked)
	}
	return below
}

func (p *planner) entry(name string, field *model.Field, states []state, outer inherited) Entry {
	entry := Entry{Name: name}
	trait := func(trait Traits, has bool) {
		if has {
			entry.Traits |= trait
		}
	}
	anywhere := func(is func(state) bool) bool { return slices.ContainsFunc(states, is) }
	limited := anywhere(func(s state) bool { return s.Slot.Update.Limits() || s.Slot.Waived })
	inner := inherited{
		immutable: anywhere(func(s state) bool { return s.Slot.Update.Frozen }),
		ignored:   anywhere(func(s state) bool { return s.Ignored || s.Initial }),
	}
	everywhere := func(is func(state) bool) bool { return !anywhere(func(s state) bool { return !is(s) }) }
	byServer := func(inherited bool) func(state) bool {
		return func(s state) bool {
			return s.Slot.ServerRule == model.ServerRefuses || s.Slot.ServerRule == model.ServerAsParent && inherited
		}
	}
	inner.byServer, inner.surelyByServer = anywhere(byServer(outer.byServer)), everywhere(byServer(outer.surelyByServer))
	inner.hidden = anywhere(func(s state) bool { return s.Hidden })
	inner.volatile = anywhere(func(s state) bool { return s.Volatile })
	inner.limited = outer.limited || limited && !inner.immutable
	was, is := outer.immutable || outer.limited, inner.immutable || inner.limited

	node := states[0].Node
	kind, list := node.Shape.Kind, node.List
	// An item that is a single value has nothing to share, and so needs no entry to say that.
	inner.shared = isShared(states) || outer.shared && name == itemEntry && kind.Leaf()
	if !kind.Leaf() {
		entry.Of = p.structOf(states, inner)
	}
	derivedKeys := false
	for _, key := range list.Keys {
		text, derived := keyText(key)
		entry.Keys, derivedKeys = append(entry.Keys, text), derivedKeys || derived
	}
	for _, key := range list.ManagedKeys {
		if text, _ := keyText(key); text != key.Name && !slices.Contains(entry.Keys, text) {
			entry.ManagedKeys = append(entry.ManagedKeys, text)
		}
	}

	trait(Map, kind == shapes.Map)
	trait(List, kind == shapes.Slice && list.Pairing != model.ByValue || kind == shapes.Array)
	// The digests cannot follow an item whose key has a derived default, so they take the list whole, like a set.
	trait(Set, list.Pairing == model.ByValue || derivedKeys)
	trait(Opaque, slices.Contains([]shapes.Kind{shapes.RawExtension, shapes.RawJSON, shapes.RawMessage, shapes.Marshaler, shapes.Unsupported}, kind))
	trait(Unordered, list.Pairing != model.ByPosition && !list.OrderedInUpdates())
	trait(Preserved, !inner.ignored && anywhere(func(s state) bool { return s.tracked && keepsOthers(s.Node) }))
	trait(Atomic, states[0].Slot.Atomic)
	trait(Granular, states[0].Slot.KeyedOnServer)
	trait(HasNamed, node.Named != nil)
	trait(Stays, anywhere(func(s state) bool { return s.Slot.Presence == model.Kept || s.Slot.Presence == model.Left }))
	trait(Shared, inner.shared && !outer.shared)
	trait(Unshared, outer.shared && !inner.shared)
	trait(Stays, outer.shared && field != nil && anywhere(keptForGood))
	trait(ZeroIsUnset, inner.shared && field != nil && sendsZero(field.Member))
	trait(Initial, everywhere(func(s state) bool { return s.Slot.Initial }))
	trait(MayBeInitial, anywhere(func(s state) bool { return s.Slot.Initial }))
	trait(Immutable, is && !was)
	trait(Mutable, was && !is)
	trait(Marked, anywhere(func(s state) bool { return s.Inline.LimitedByMarker || s.Slot.LimitedByMarker() }))
	limit := anywhere(func(s state) bool { return s.Slot.HasUsersLimit() })
	trait(Limited, limit)
	trait(Narrowed, limit && inner.surelyByServer)
	trait(MayBeNarrowed, limit && inner.byServer && !inner.surelyByServer)
	trait(Hidden, inner.hidden && !outer.hidden)
	trait(Shown, outer.hidden && !inner.hidden)
	trait(Volatile, inner.volatile && !outer.volatile)
	if node.Normalize != nil { // the engine takes such a value whole
		entry.Normalized = node
		trait(Normalized, true)
		trait(Marked, holdsMarker(node, map[*model.Node]bool{}))
	}
	trait(Quantity, kind == shapes.Quantity)
	trait(Sensitive, outer.sensitive || list.SecretKeys ||
		anywhere(func(s state) bool { return s.Inline.Sensitive || s.Slot.Sensitive }))
	return entry
}

// keyText returns a key's name, and "=" and its default if it has one. derived says that its default is no constant.
func keyText(key model.Key) (text string, derived bool) {
	text = key.Name
	for _, f := range key.Way {
		if d := f.Slot.Base().Default; d != nil && d.Value != nil && f == key.Field() {
			text += "=" + d.Value.JSON
		} else if d != nil {
			derived = true
		}
	}
	return text, derived
}

// isShared reports whether Ensure may remove a value that desired has given up. No condition may keep it for good.
func isShared(states []state) bool {
	return slices.ContainsFunc(states, func(s state) bool { return s.Slot.Shared || s.partOfShared }) && !slices.ContainsFunc(states, keptForGood)
}

// keptForGood leaves out a built-in ignore with a condition, which is about a value that the server disregards just then.
func keptForGood(s state) bool {
	return s.Ignored && s.tracked && s.PartOf == "" || s.Initial || s.Slot.Preserve && !s.Slot.Shared
}

// sendsZero reports whether a single value is in the JSON although it is unset. omitempty leaves out neither an array nor a
// struct, such as a quantity.
func sendsZero(m *shapes.Member) bool {
	_, isStruct := m.Shape.Type.Underlying().(*types.Struct)
	return !m.OmitZero && (m.Shape.Kind == shapes.Array || m.Shape.Kind.Leaf() && (!m.OmitEmpty || isStruct))
}

// holdsMarker reports whether a user's marker refuses some update below a node.
func holdsMarker(n *model.Node, seen map[*model.Node]bool) bool {
	seen[n] = true
	return slices.ContainsFunc(n.Slots(), func(slot *model.Slot) bool {
		return slices.ContainsFunc(slot.Cases(), func(s *model.Slot) bool { return s.LimitedByMarker() || !seen[s.Node] && holdsMarker(s.Node, seen) })
	})
}

// structOf returns the layout of what a field holds. Its nodes may form a cycle.
func (p *planner) structOf(states []state, context inherited) *Struct {
	var ids []string
	for _, s := range states {
		if p.nodeIDs[s.Node] == 0 {
			p.nodeIDs[s.Node] = len(p.nodeIDs) + 1
		}
		ids = append(ids, strconv.Itoa(p.nodeIDs[s.Node])+strconv.FormatBool(s.tracked))
	}
	slices.Sort(ids)
	key := structKey{strings.Join(slices.Compact(ids), ","), context}
	if l := p.byNodes[key]; l != nil {
		return l
	}
	l := &Struct{word: p.typeName(states[0].Node.Shape.Type), root: p.root}
	p.byNodes[key], p.all = l, append(p.all, l)
	steps := paths.Steps(states[0].Node)
	for _, step := range steps {
		if step.Apart(states[0].Node) != context.status {
			continue
		}
		below := enter(states, step)
		for i, s := range below { // a field such as serviceAccount is shared if the one that it is a part of is
			if whole := slices.IndexFunc(steps, func(step paths.Step) bool { return step.Name == s.Slot.PartOf }); whole >= 0 && s.Slot.PartOf != "" {
				below[i].partOfShared = isShared(enter(states, steps[whole]))
			}
		}
		l.Entries = append(l.Entries, p.entry(entryName(states[0].Node, step), step.Field(states[0].Node), below, context))
	}
	return l
}

// entryName names a key by itself, and an item by a JSON object of its keys, each after an equals sign.
func entryName(n *model.Node, step paths.Step) string {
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
