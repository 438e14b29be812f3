package plan

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// checkReach points out where a user's preserve stops: at a list of structs without keys, whose items are replaced.
func (p *planner) checkReach(slot *model.Slot) {
	for _, s := range slot.Cases() {
		i := slices.IndexFunc(s.Origins, func(o model.Origin) bool { return o.Name == markers.Preserve && o.Own && !o.Off })
		if i < 0 || s.Presence == model.Kept { // which is about a whole item that is someone else's
			continue
		}
		const most = 3
		lists := unkeyedLists(s.Node, nil, map[*model.Node]bool{})
		more := ""
		if len(lists) > most {
			more = " and others"
		}
		if len(lists) > 0 {
			p.Notices.Addf(s.Origins[i].Pos, "preserve stops at %q%s, where items have no keys, so what others fill into them is removed; "+
				"give such a list a listKey, or a preserve of its own to accept that, or ordered if an item is known by its position", lists[:min(most, len(lists))], more)
		}
	}
}

// unkeyedLists returns the paths of such lists below a node, as far as they inherit preserve from it.
func unkeyedLists(n *model.Node, at marker.Path, seen map[*model.Node]bool) (lists []marker.Path) {
	if n = n.Target(); seen[n] {
		return nil
	}
	seen[n] = true
	visit := func(slot *model.Slot, path marker.Path) {
		s := slot.Base()
		if !slices.ContainsFunc(s.Origins, func(o model.Origin) bool { return o.Aspect() == model.Preserving || o.Aspect() == model.Ignoring }) {
			lists = append(lists, unkeyedLists(s.Node, slices.Clip(path), seen)...)
		}
	}
	switch {
	case n.Shape.Kind == shapes.Map || n.List.Pairing == model.ByKey || n.List.Placed:
		visit(n.Elem, append(at, marker.Each))
	case n.Elem != nil && at != nil && n.Shape.Elem.Target().Kind == shapes.Struct:
		return []marker.Path{at}
	}
	for _, f := range n.Fields {
		visit(f.Slot, append(at, shapes.Route{f.Member}.Path()...))
	}
	return lists
}
