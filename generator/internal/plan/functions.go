package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// resolveFunctions takes the built-in rules that hand a field to Go code.
func (r *resolver) resolveFunctions() {
	if rule := r.take(marker.Custom); rule != nil {
		r.spec.custom = true
		r.Custom = model.Custom{Equal: rule.Args[marker.EqualArg], Merge: rule.Args[marker.MergeArg], View: rule.Args[marker.ViewArg]}
	}
	if rule := r.first(marker.HashAs); rule != nil {
		r.HashAs = rule.Args[marker.FuncArg]
	}
	r.HashAs = cmp.Or(r.HashAs, r.Custom.View)
	ignore := r.first(markers.Ignore)
	if rule := r.take(marker.After); rule != nil && (!r.Ignore || ignore.Source != model.FromMarker) {
		r.After = rule.Args[marker.FuncArg]
	}
	if rule := r.take(marker.Compare); rule != nil {
		r.spec.compare = rule.Args[marker.FuncArg]
	}
	if rule := r.take(marker.ServerKeys); rule != nil {
		r.spec.serverKeys, r.spec.serverKeysRule = rule.Names, rule.rule
	}
}

// dropShortcut takes a built-in comparison from a map whose entries have further rules, since it knows nothing of those.
func dropShortcut(n *model.Node) {
	if n.Shape.Kind == shapes.Map && (n.Keep || !n.Elem.Bare() || n.Named != nil) {
		n.Compare = ""
	}
}

// checkParts points out a user's ignore on a field that the functions of another still compare and merge.
func (p *planner) checkParts(n *model.Node) {
	for _, f := range n.Fields {
		s := f.Slot.Base()
		if s.PartOf == "" || slices.ContainsFunc(n.Fields, func(whole *model.Field) bool { return whole.JSON == s.PartOf && whole.Slot.Base().Ignore }) {
			continue
		}
		for _, o := range s.Origins {
			if o.Name == markers.Ignore && o.Source == model.FromMarker {
				p.Notices.Addf(o.Pos, "%s has no effect on %q, which is compared and merged as part of %q; ignore that instead", o.Name, f.JSON, s.PartOf)
			}
		}
	}
}

// redirectParts sends a user's rule about the entries of a map that is compared as part of another, such as a
// Secret's stringData, to that other one. So does initial, which must never be without effect.
func redirectParts(rules []pending) {
	for _, part := range rules {
		whole := part.Args[marker.PartOfArg]
		for i, r := range rules {
			inMap := len(r.rest) > 1 && strings.HasPrefix(r.rest[1], "[")
			if whole != "" && len(part.rest) == 1 && r.Source == model.FromMarker && r.rest[0] == part.rest[0] && (inMap || len(r.rest) == 1 && r.Name == markers.Initial) {
				rules[i].rest = slices.Concat(marker.Path{whole}, r.rest[1:])
			}
		}
	}
}
