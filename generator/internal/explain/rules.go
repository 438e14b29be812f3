package explain

import (
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// rule is one line about a place.
type rule struct {
	finding
	when guard
}

// finding is what holds for one aspect of a state. Without a text there is nothing to say.
type finding struct {
	text      string
	origin    *plan.Origin
	inherited bool
}

// wording says how a rule is put where the fields below it have others.
type wording bool

const (
	pointingBelow wording = true
	plainly       wording = false
)

func (p place) rulesFor(a plan.Aspect, w wording) []rule {
	// Each case of a slot has its own copy of an origin. Equal ones must count as one.
	origins := map[plan.Origin]*plan.Origin{}
	findings := expand(p.states, func(s state) *choice[finding] {
		f := s.finding(a, w)
		if f.origin != nil {
			if origins[*f.origin] == nil {
				origins[*f.origin] = f.origin
			}
			f.origin = origins[*f.origin]
		}
		return only(f)
	})
	var rules []rule
	complete := true
	findings.each(func(f finding, g guard) {
		if complete = complete && f.text != ""; f.text != "" {
			g.last = complete && len(g.fails) > 0
			rules = append(rules, rule{finding: f, when: g})
		}
	})
	return rules
}

func (s state) finding(a plan.Aspect, w wording) finding {
	f := finding{text: s.describe(a, w), origin: s.strictest(a)}
	switch {
	case f.text == "":
		return finding{}
	case f.origin == nil:
		f.origin, f.inherited = s.above[a], true
	}
	return f
}

func (s state) describe(a plan.Aspect, w wording) string {
	node := s.target.Node
	if node == nil {
		node = &plan.Node{Shape: &plan.Shape{}}
	}
	switch a {
	case plan.Updating:
		return s.describeUpdate(node, w)
	case plan.Ignoring:
		return textIf(s.ignored, "ignored by compare and merge")
	case plan.Preserving:
		return textIf(!s.ignored, s.describePreserve(node))
	case plan.Keying:
		order := textIf(s.origin(plan.Ordering) == nil, describeOrder(node.List))
		return textIf(s.origin(plan.Keying) != nil, join(describePairing(node.List), order))
	case plan.Ordering:
		return textIf(s.origin(plan.Ordering) != nil, describeOrder(node.List))
	case plan.Defaulting:
		return s.describeDefault(node)
	case plan.Hiding:
		return textIf(s.sensitive, "sensitive")
	default:
		return s.describeSpecial(node)
	}
}

func textIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func join(texts ...string) string {
	var parts []string
	for _, text := range texts {
		if text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "; ")
}

func (s state) describeUpdate(node *plan.Node, w wording) string {
	u, kind := s.slot.Update, node.Shape.Kind
	// Whether fields or items further down differ from the place itself.
	mixed := !kind.Leaf() && (u.Frozen && node.Below.Mutable || !u.Frozen && node.Below.Checks)
	except := textIf(mixed && w == pointingBelow, ", except as listed below")
	switch {
	case u.Refuse != "":
		return "update refused: " + u.Refuse
	case u.GrowOnly:
		return "may only grow"
	case !u.Frozen:
		inner := s.target.Update
		noAdd, noRemove := u.NoAdd || inner.NoAdd, u.NoRemove || inner.NoRemove
		return join(
			"mutable"+textIf(!noAdd && !noRemove, except),
			textIf(noAdd, "items cannot be added"),
			textIf(noRemove, "items cannot be removed"),
			textIf(u.Set == plan.Refused, "cannot be set later"),
			textIf(u.Unset == plan.Refused, "cannot be removed once set"),
		)
	case u.Set == plan.Allowed && u.Unset == plan.Allowed:
		return "may be set or removed, but not changed" + except
	case u.Set == plan.Allowed:
		return "may be set once" + textIf(mixed, "; then changes only as listed below")
	case u.Unset == plan.Allowed:
		return "may be removed, but not set or changed" + except
	case mixed && (kind == plan.Slice || kind == plan.Map):
		return "items cannot be added or removed"
	case mixed && s.slot != s.target:
		return "cannot be added or removed"
	}
	return "immutable" + except
}

func (s state) describePreserve(node *plan.Node) string {
	switch {
	case node.Keep && node.Shape.Kind == plan.Map:
		return "preserved, others' keys too"
	case node.Keep && node.KeepOnly != "":
		return "preserved: items for which " + node.KeepOnly + " holds"
	case node.Keep:
		return "preserved, others' items too"
	case s.slot.Preserve:
		return "preserved"
	}
	if s.origin(plan.Preserving) == nil {
		return ""
	}
	return textIf(!node.Preserved, "not ") + "preserved"
}

func describePairing(list plan.List) string {
	switch list.Pairing {
	case plan.ByKey:
		var keys []string
		for _, fields := range list.Keys {
			keys = append(keys, fields[len(fields)-1].JSON)
		}
		return "items pair by " + strings.Join(keys, ", ")
	case plan.ByValue:
		return "items pair by value"
	default:
		return "items pair by position"
	}
}

func describeOrder(list plan.List) string {
	if list.Ordered || list.Pairing == plan.ByPosition {
		return "order counts"
	}
	return "any order"
}

func (s state) describeDefault(node *plan.Node) string {
	switch d := s.slot.Default; {
	case d == nil:
		return ""
	case d.Func != nil:
		return "default from " + d.Func.Name
	case s.sensitive || node.Below.Sensitive:
		return "default <hidden>"
	default:
		return cut("default " + d.Value.JSON)
	}
}

func cut(text string) string {
	const longest = 70
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "..."
	}
	return text
}

func (s state) describeSpecial(node *plan.Node) string {
	return join(
		textIf(s.slot.Custom.Equal != "", "compared by "+s.slot.Custom.Equal),
		textIf(node.Compare != "", "compared by "+node.Compare),
		textIf(s.slot.After != "", "after a merge, "+s.slot.After+" runs"),
		textIf(len(node.ServerKeys) > 0, cut("the server's keys: "+strings.Join(node.ServerKeys, ", "))),
	)
}
