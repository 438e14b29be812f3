package explain

import (
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/paths"
)

func describeUnions(n *model.Node) string {
	var texts []string
	for _, u := range n.Unions {
		var names []string
		for _, m := range u.Members {
			names = append(names, m.Field().JSON+textIf(u.Selector != nil, " ("+strings.Join(m.Values, " or ")+")"))
		}
		if u.Selector != nil {
			texts = append(texts, "union by "+u.Selector.Field().JSON+": "+strings.Join(names, ", "))
		} else {
			texts = append(texts, "union: "+strings.Join(names, ", "))
		}
	}
	return join(texts...)
}

// describeOverride says what an overlay does at a place, unless that is the usual.
func describeOverride(s paths.State) string {
	switch list := s.Node.Overlay; {
	case s.Slot.Override == model.Denied:
		return "cannot be overridden"
	case s.Slot.Override == model.Replaced:
		return "replaced whole"
	case list.Pairing != model.ByPosition:
		return join(describePairing(model.List{Pairing: list.Pairing, Keys: list.Keys}), textIf(list.Append, "new ones go last"))
	}
	return ""
}

// writeOverlay lists the rules of an overlay at and below a path.
func writeOverlay(out *strings.Builder, root *model.Root, start paths.Place, dir string) {
	l := &lister{sparse: true, notable: func(o model.Origin) bool { return o.Aspect() == model.Overriding || o.Aspect() == model.Keying }}
	l.list(start, 0)
	table := [][3]string{{"FIELD", "IN AN OVERLAY", "FROM"}}
	for _, r := range l.rows {
		for _, rule := range rulesFor(r.place, model.Overriding, plainly) {
			if s := r.place.States.Base(); rule.inherited { // the list's own keys decide
				rule.origin, rule.inherited = s.Origin(model.Keying), false
			}
			table = append(table, [3]string{name(root, r.place), rule.text, rule.from(dir)})
		}
		if r.sameAs != nil {
			table = append(table, [3]string{name(root, r.place), "fields as in " + name(root, *r.sameAs), ""})
		}
	}
	if len(table) > 1 {
		out.WriteString("\n")
		writeTable(out, table)
		out.WriteString("\nAn override replaces any other list, and merges into structs and maps.\n")
	}
}
