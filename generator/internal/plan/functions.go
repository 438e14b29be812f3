package plan

import (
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
