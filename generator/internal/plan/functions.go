package plan

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// resolveFunctions takes the built-in rules that hand a field to Go code.
func (r *resolver) resolveFunctions() {
	if rule := r.take(marker.Custom); rule != nil {
		r.Custom = Custom{Equal: rule.Args[marker.EqualArg], Merge: rule.Args[marker.MergeArg]}
	}
	ignore := r.first(markers.Ignore)
	if rule := r.take(marker.After); rule != nil && (!r.Ignore || ignore.Source != FromMarker) {
		r.After = rule.Args[marker.FuncArg]
	}
	if rule := r.take(marker.Compare); rule != nil {
		r.spec.compare = rule.Args[marker.FuncArg]
	}
	if rule := r.take(marker.ServerKeys); rule != nil {
		r.spec.serverKeys = rule.Names
	}
}

// dropShortcut takes a built-in comparison from a map whose entries have further rules, since it knows nothing of those.
func (n *Node) dropShortcut() {
	if n.Shape.Kind == Map && (n.Keep || !n.Elem.Bare()) {
		n.Compare = ""
	}
}

// checkParts points out a user's ignore on a field that the functions of another still compare and merge.
func (p *planner) checkParts(n *Node) {
	for _, f := range n.Fields {
		s := f.Slot.Base()
		if s.PartOf == "" || slices.ContainsFunc(n.Fields, func(whole *Field) bool { return whole.JSON == s.PartOf && whole.Slot.Base().Ignore }) {
			continue
		}
		for _, o := range s.Origins {
			if o.Name == markers.Ignore && o.Source == FromMarker {
				p.Notices.Addf(o.Pos, "%s has no effect on %q, which is compared and merged as part of %q; ignore that instead", o.Name, f.JSON, s.PartOf)
			}
		}
	}
}
