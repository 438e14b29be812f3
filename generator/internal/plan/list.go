package plan

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// keyRule is the name of the rule that a keyed list sends to its key fields.
const keyRule markers.Name = "(key)"

// listSpec is a List before its keys have been planned.
type listSpec struct {
	pairing            model.Pairing
	keys, managedKeys  []string
	ordered, orderFree bool
	placed             bool
}

// resolveList decides how items pair, and whether their order counts.
func (r *resolver) resolveList() {
	if r.shape.Target().Kind != shapes.Slice {
		return
	}
	list := &r.spec.list
	list.ordered = true
	listKey := r.take(markers.ListKey)
	if listKey != nil {
		list.pairing, list.keys, list.ordered = model.ByKey, listKey.Names, false
	} else {
		r.pairUpstream()
	}
	order := r.first(markers.Ordered, markers.Unordered)
	if order != nil && (listKey == nil || order.rank() <= listKey.rank()) {
		r.Origins = append(r.Origins, order.origin())
		if list.ordered = order.Name == markers.Ordered; !list.ordered && list.pairing == model.ByPosition {
			list.pairing = model.ByValue
		}
	}
	usersOrder := order != nil && order.Source == model.FromMarker
	list.placed = usersOrder && list.pairing == model.ByPosition && !r.shape.Target().Elem.Target().Kind.Leaf()
	listType := r.first(marker.ListType)
	r.KeyedOnServer = listType != nil && (listType.Names[0] == marker.MapList || listType.Names[0] == marker.SetList) && (r.builtin || listType.inSchema())
	if listKey != nil && r.KeyedOnServer {
		list.managedKeys, _ = r.upstreamKeys(listType)
	}
	atomicOnServer := listKey == nil && listType != nil && !listType.inSchema()
	list.orderFree = r.spec.frozen == frozenBySchema && list.pairing != model.ByPosition && !usersOrder && !atomicOnServer
}

func (r *resolver) pairUpstream() {
	list := &r.spec.list
	listType := r.first(marker.ListType)
	if listType == nil {
		return
	}
	if listType.Names[0] == marker.SetList {
		list.pairing, r.Origins = model.ByValue, append(r.Origins, listType.origin())
	}
	if keys, origins := r.upstreamKeys(listType); keys != nil {
		list.pairing, list.keys, r.Origins = model.ByKey, keys, append(r.Origins, origins...)
	}
}

// upstreamKeys returns the keys of a +listType=map, and where each is named.
func (r *resolver) upstreamKeys(listType *pending) (keys []string, origins []model.Origin) {
	first := r.first(marker.ListMapKey)
	for _, rule := range r.here {
		if listType.Names[0] == marker.MapList && rule.Name == marker.ListMapKey && rule.layer == first.layer {
			for _, name := range rule.Names {
				if !slices.Contains(keys, name) {
					keys, origins = append(keys, name), append(origins, rule.origin())
				}
			}
		}
	}
	return keys, origins
}

// planItems plans the items of a list, array or map.
func (p *planner) planItems(n *model.Node, spec nodeSpec) {
	at := &slotSpec{context: spec.context, shape: spec.shape.Elem, pos: spec.pos}
	rules := step(spec.below, marker.Each)
	n.List = model.List{Pairing: spec.list.pairing, Ordered: spec.list.ordered || spec.shape.Kind == shapes.Array, OrderFree: spec.list.orderFree, Placed: spec.list.placed}
	n.List.Anonymous = spec.shape.Kind != shapes.Map && n.List.Pairing == model.ByPosition && !spec.shape.Elem.Target().Kind.Leaf()
	n.NullIsAbsent = spec.shape.Kind == shapes.Map && spec.shape.Elem.SentAsNull() && !spec.builtin && !spec.schemaless && !spec.shape.InMessage
	identified := spec.shape.Kind == shapes.Map || n.List.Pairing != model.ByPosition
	n.Keep, n.KeepOnly = identified && (spec.preserve || spec.keepOnly != ""), spec.keepOnly
	if spec.shape.Kind != shapes.Map && n.List.Pairing != model.ByKey && !n.List.Placed {
		at.preserve, at.shared, at.unkeyed = false, false, true
		at.frozenSet = at.frozenSet || !n.List.Ordered && n.Frozen
	}
	for _, name := range spec.list.keys {
		way, _ := p.shapes.KeyRoute(spec.shape.Elem, name) // checkKeys has seen to it
		rules = append(rules, pending{rule: &rule{Marker: &marker.Marker{Name: keyRule, Path: way.Path()}, Source: model.FromObject}, rest: way.Path()})
	}
	p.trail = append(p.trail, marker.Each)
	rules = append(rules, p.startType(spec.shape.ElemType, at)...)
	if spec.overlay && spec.shape.Kind != shapes.Map {
		n.Overlay = model.ListOverlay{Pairing: spec.overlayList.pairing, KeyFunc: overlayKeyFunc(spec, rules), Append: spec.appends}
		at.replaced = at.replaced || n.Overlay.Pairing != model.ByKey
	}
	n.Elem = p.slot(at, rules)
	p.trail = p.trail[:len(p.trail)-1]
	p.planEntries(n, spec, *at, rules)
}

// findKeys fills in a list's keys. It waits for the end, since the item of a recursive type is not complete before.
func (p *planner) findKeys(n *model.Node) {
	if n.Shape.Kind != shapes.Slice {
		return
	}
	find := func(names []string) (keys []model.Key) {
		for _, name := range names {
			way, _ := p.shapes.KeyRoute(n.Shape.Elem, name)
			keys = append(keys, model.Key{Name: name, Way: fieldsOn(n.Elem.Base().Node, way)})
		}
		return keys
	}
	n.List.Keys, n.Overlay.Keys = find(p.specs[n].list.keys), find(p.specs[n].overlayList.keys)
	n.List.ManagedKeys = find(p.specs[n].list.managedKeys)
}

// fieldsOn returns the planned fields along a route from a struct, or nil if one of them is not covered.
func fieldsOn(holder *model.Node, way shapes.Route) (fields []*model.Field) {
	for _, m := range way {
		all := holder.Target().Fields
		i := slices.IndexFunc(all, func(f *model.Field) bool { return f.Var == m.Var })
		if i < 0 {
			return nil
		}
		fields, holder = append(fields, all[i]), all[i].Slot.Base().Node
	}
	return fields
}

func findSecretKeys(n *model.Node) {
	switch list := &n.List; list.Pairing {
	case model.ByValue:
		list.SecretKeys = n.Below.Sensitive
	case model.ByKey:
		list.SecretKeys = n.Elem.Base().Sensitive || slices.ContainsFunc(list.Keys, func(key model.Key) bool {
			return slices.ContainsFunc(key.Way, func(f *model.Field) bool { return f.Slot.Base().Sensitive })
		})
	}
}
