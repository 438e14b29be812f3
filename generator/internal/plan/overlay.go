package plan

import (
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// overlayRules are the rules that hold in the tree of an overlay. Most say how items are named.
var overlayRules = []markers.Name{
	markers.Override, marker.OverlayKey, markers.OneOf, marker.Union, markers.Sensitive,
	markers.ListKey, markers.Ordered, markers.Unordered, marker.ListType, marker.ListMapKey, keyRule, markers.Default, markers.Normalize,
}

// concerns reports whether a rule is one for the tree that is being planned.
func (c context) concerns(r pending) bool {
	if !c.overlay {
		return r.Name != markers.Override && r.Name != marker.OverlayKey
	}
	return slices.Contains(overlayRules, r.Name) || r.Args[marker.PartOfArg] != "" && len(r.rest) > 0 // see denyParts
}

// overlaySlot plans the tree of an overlay.
func (p *planner) overlaySlot(root *model.Root) *model.Slot {
	at := p.rootSpec(root)
	at.overlay, at.ignored = true, true // the other tree has reported the types that cannot be compared
	p.trail = nil
	return p.slot(at, p.startType(root.Decl.Type(), at))
}

// resolveOverride decides what an overlay does with the slot.
func (r *resolver) resolveOverride() {
	if !r.overlay {
		return
	}
	rule := r.take(markers.Override)
	switch {
	case rule == nil && r.member != nil && r.member.Patch.Replace:
		r.Override = model.Replaced
		r.notePatchTag()
	case rule == nil:
	case rule.Value == markers.Deny:
		r.Override = model.Denied
	case r.replaced && len(rule.Path) > 0:
		r.Problems.Addf(rule.Pos, "%s=%s has no effect at %q, as an override replaces what holds it; remove it, or give that list a listKey",
			rule.Name, rule.Value, r.trail)
	case rule.Value == markers.Replace:
		r.Override = model.Replaced
	default:
		r.spec.appends = true
	}
	r.spec.replaced = r.replaced || r.Override == model.Replaced
	if r.shape.Target().Kind == shapes.Slice && !r.spec.replaced {
		r.spec.overlayList = r.overlayPairing()
	}
}

// overlayPairing decides how the items of an override find those of the base. A strategic merge patch goes by the
// field's tags alone, and so does this for the types of Kubernetes, unless the user asks for more.
func (r *resolver) overlayPairing() listSpec {
	named, item := listSpec{pairing: r.spec.list.pairing, keys: r.spec.list.keys}, r.shape.Target().Elem
	var patch shapes.Patch
	if r.member != nil {
		patch = r.member.Patch
	}
	switch listKey := r.first(markers.ListKey); {
	case listKey != nil && listKey.Source == model.FromMarker:
		return named
	case patch.Merge && patch.Key != "" && r.checkKeys(item.Target(), []string{patch.Key}) == nil:
		r.notePatchTag()
		return listSpec{pairing: model.ByKey, keys: []string{patch.Key}}
	case patch.Merge && item.Kind == shapes.Scalar:
		r.notePatchTag()
		return listSpec{pairing: model.ByValue}
	case r.spec.appends && named.pairing == model.ByKey:
		return named
	case r.spec.appends:
		return listSpec{pairing: model.ByValue}
	case r.member != nil && strings.HasPrefix(r.member.Var.Pkg().Path(), "k8s.io/"):
		return listSpec{}
	case named.pairing == model.ByKey, item.Kind == shapes.Scalar && r.isSet():
		return named
	}
	return listSpec{}
}

func (r *resolver) isSet() bool {
	listType := r.first(marker.ListType)
	return listType != nil && listType.Names[0] == marker.SetList
}

func (r *resolver) notePatchTag() {
	r.Origins = append(r.Origins, model.Origin{Name: markers.Override, Source: model.FromUpstream, Own: !r.prog.Library(r.member.Var.Pkg()), Pos: r.pos})
}

// overlayKeyFunc returns the built-in function that pairs a list's items, if their type has one for these keys.
func overlayKeyFunc(list nodeSpec, itemRules []pending) string {
	keys := list.overlayList.keys
	for _, r := range itemRules {
		fits := r.Name == marker.OverlayKey && list.shape.Elem.Kind == shapes.Struct && slices.Contains(keys, r.Names[0])
		if fits && !slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(r.Names, key) }) {
			return r.Args[marker.FuncArg]
		}
	}
	return ""
}

// denyParts extends each deny to the field that the server takes as another spelling of the denied one, such as a
// Secret's stringData.
func denyParts(rules []pending) (more []pending) {
	for _, part := range rules {
		for _, r := range rules {
			if len(part.rest) != 1 || part.Args[marker.PartOfArg] == "" || r.Name != markers.Override || r.Value != markers.Deny {
				continue
			}
			spellings := []string{part.rest[0], part.Args[marker.PartOfArg]}
			if i := slices.Index(spellings, r.rest[0]); i >= 0 {
				r.rest = slices.Concat(marker.Path{spellings[1-i]}, r.rest[1:])
				more = append(more, r)
			}
		}
	}
	return more
}
