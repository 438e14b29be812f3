package plan

import (
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// secretNames are the endings of the JSON names that mark a string as one to hide.
var secretNames = []string{"password", "passphrase", "token", "apikey", "accesskey", "secretkey", "privatekey", "clientsecret"}

// resolveHiding decides whether messages show the value. A marker comes first, then a built-in rule, then the field's name.
func (r *resolver) resolveHiding() {
	r.Sensitive = slices.ContainsFunc(r.here, func(p pending) bool { return p.Name == markers.Sensitive && !p.Off })
	switch rule := r.take(markers.Sensitive); {
	case rule != nil:
		r.Hidden, r.Shown, r.spec.revealed = !rule.Off, rule.Off, rule.Off
	case r.revealed:
	case r.take(marker.Hidden) != nil:
		r.Hidden = true
	case r.namedLikeSecret():
		r.Hidden = true
		r.Origins = append(r.Origins, model.Origin{Name: marker.Hidden, Source: model.FromName, Own: !r.prog.Library(r.member.Var.Pkg()), Pos: r.pos})
	}
	r.spec.hidden = r.Hidden || r.hidden && !r.Shown
}

// namedLikeSecret leaves out the key of a list, since every path to the item shows that.
func (r *resolver) namedLikeSecret() bool {
	if r.builtin || r.member == nil || r.holdsKey() || !r.shape.Target().HoldsText() {
		return false
	}
	name := strings.ToLower(r.member.JSON)
	return slices.ContainsFunc(secretNames, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// showWithItems shows each list or map of a node whose items are all shown. Otherwise one that comes or goes would not be.
func showWithItems(n *model.Node) {
	isHiding := func(o model.Origin) bool { return o.Aspect() == model.Hiding }
	for _, slot := range n.Slots() {
		for _, s := range slot.Cases() {
			if items := s.Node.Target().Elem; items != nil && items.Base().Shown && !s.Shown {
				origins := items.Base().Origins
				s.Hidden, s.Shown = false, true
				s.Origins = append(slices.DeleteFunc(s.Origins, isHiding), origins[slices.IndexFunc(origins, isHiding)])
			}
		}
	}
}
