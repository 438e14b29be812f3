package plan

// resolveFunctions takes the built-in rules that hand a field to Go code.
func (r *resolver) resolveFunctions() {
	if rule := r.take("custom"); rule != nil {
		r.Custom = Custom{Equal: rule.Funcs["equal"], Merge: rule.Funcs["merge"]}
	}
	ignore := r.first("ignore")
	if rule := r.take("after"); rule != nil && (!r.Ignore || ignore.Source != FromMarker) {
		r.After = rule.Funcs["func"]
	}
	if rule := r.take("compare"); rule != nil {
		r.spec.compare = rule.Funcs["func"]
	}
	if rule := r.take("serverKeys"); rule != nil {
		r.spec.serverKeys = rule.Names
	}
}

// dropShortcut takes a built-in comparison from a map whose entries have further rules, since it knows nothing of those.
func (n *Node) dropShortcut() {
	if n.Shape.Kind == Map && (n.Keep || !n.Elem.Bare()) {
		n.Compare = ""
	}
}
