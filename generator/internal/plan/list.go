package plan

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// keyRule is the name of the rule that a keyed list sends to its key fields.
const keyRule markers.Name = "(key)"

// listSpec is a List before its keys have been planned.
type listSpec struct {
	pairing            Pairing
	keys               []string
	ordered, orderFree bool
}

// resolveList decides how items pair, and whether their order counts.
func (r *resolver) resolveList() {
	if r.shape.Target().Kind != Slice {
		return
	}
	list := &r.spec.list
	list.ordered = true
	listKey := r.take(markers.ListKey)
	if listKey != nil {
		list.pairing, list.keys, list.ordered = ByKey, listKey.Names, false
	} else {
		r.pairUpstream()
	}
	order := r.first(markers.Ordered, markers.Unordered)
	if order != nil && (listKey == nil || order.rank() <= listKey.rank()) {
		r.Origins = append(r.Origins, order.origin())
		if list.ordered = order.Name == markers.Ordered; !list.ordered && list.pairing == ByPosition {
			list.pairing = ByValue
		}
	}
	usersOrder := order != nil && order.Source == FromMarker
	listType := r.first(marker.ListType)
	atomicOnServer := listKey == nil && listType != nil && !listType.inSchema()
	list.orderFree = r.spec.frozen == frozenBySchema && list.pairing != ByPosition && !usersOrder && !atomicOnServer
}

func (r *resolver) pairUpstream() {
	list := &r.spec.list
	listType := r.first(marker.ListType)
	if listType == nil {
		return
	}
	if listType.Names[0] == marker.SetList {
		list.pairing = ByValue
	}
	keys := r.first(marker.ListMapKey)
	for _, rule := range r.here {
		if listType.Names[0] == marker.MapList && rule.Name == marker.ListMapKey && rule.layer == keys.layer {
			list.pairing = ByKey
			for _, name := range rule.Names {
				if !slices.Contains(list.keys, name) {
					list.keys = append(list.keys, name)
					r.Origins = append(r.Origins, rule.origin())
				}
			}
		}
	}
	if list.pairing == ByValue {
		r.Origins = append(r.Origins, listType.origin())
	}
}

// planItems plans the items of a list, array or map.
func (p *planner) planItems(n *Node, spec nodeSpec) {
	at := &slotSpec{context: spec.context, shape: spec.shape.Elem, pos: spec.pos}
	rules := step(spec.below, marker.Each)
	n.List = List{Pairing: spec.list.pairing, Ordered: spec.list.ordered || spec.shape.Kind == Array, OrderFree: spec.list.orderFree}
	n.List.Anonymous = spec.shape.Kind != Map && n.List.Pairing == ByPosition && !spec.shape.Elem.Target().Kind.Leaf()
	n.NullIsAbsent = spec.shape.Kind == Map && spec.shape.Elem.SentAsNull() && !spec.builtin && !spec.schemaless && !spec.shape.InMessage
	identified := spec.shape.Kind == Map || n.List.Pairing != ByPosition
	n.Keep, n.KeepOnly = identified && (spec.preserve || spec.keepOnly != ""), spec.keepOnly
	if spec.shape.Kind != Map && n.List.Pairing != ByKey {
		at.preserve, at.unkeyed = false, true
		at.frozenSet = at.frozenSet || !n.List.Ordered && n.Frozen
	}
	for _, name := range spec.list.keys {
		way, _ := p.keyRoute(spec.shape.Elem, name) // checkKeys has seen to it
		rules = append(rules, pending{rule: &rule{Marker: &marker.Marker{Name: keyRule, Path: way.path()}, Source: FromObject}, rest: way.path()})
	}
	p.keyNames[n] = spec.list.keys
	p.trail = append(p.trail, marker.Each)
	rules = append(rules, p.startType(spec.shape.elemType, at)...)
	n.Elem = p.slot(at, rules)
	p.trail = p.trail[:len(p.trail)-1]
	p.planEntries(n, spec, *at, rules)
}

// findKeys fills in a list's keys. It waits for the end, since the item of a recursive type is not complete before.
func (p *planner) findKeys(n *Node) {
	for _, name := range p.keyNames[n] {
		var fields []*Field
		holder := n.Elem
		way, _ := p.keyRoute(n.Shape.Elem, name)
		for _, m := range way {
			all := holder.Base().Node.Target().Fields
			i := slices.IndexFunc(all, func(f *Field) bool { return f.Var == m.Var })
			fields, holder = append(fields, all[i]), all[i].Slot
		}
		n.List.Keys = append(n.List.Keys, Key{Name: name, Way: fields})
	}
}

func (n *Node) findSecretKeys() {
	switch list := &n.List; list.Pairing {
	case ByValue:
		list.SecretKeys = n.Below.Sensitive
	case ByKey:
		list.SecretKeys = n.Elem.Base().Sensitive || slices.ContainsFunc(list.Keys, func(key Key) bool {
			return slices.ContainsFunc(key.Way, func(f *Field) bool { return f.Slot.Base().Sensitive })
		})
	}
}
