package explain

import (
	"fmt"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/paths"
	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// rule is one line about a place.
type rule struct {
	finding
	when guard
}

// guard is the conditions of a rule.
type guard struct {
	paths.Guard
	// last marks the final one of several rules, which needs no list of what failed.
	last bool
}

// text returns a phrase to put before a rule. format is applied to each function's name.
func (g guard) text(format string) string {
	var parts []string
	for _, c := range g.Holds {
		parts = append(parts, fmt.Sprintf(format, c.Func.Name))
	}
	if g.last && len(parts) == 0 {
		return "otherwise: "
	}
	for _, c := range g.Fails {
		parts = append(parts, "not "+fmt.Sprintf(format, c.Func.Name))
	}
	return textIf(len(parts) > 0, "when "+strings.Join(parts, " and ")+": ")
}

// finding is what holds for one aspect of a state. Without a text there is nothing to say.
type finding struct {
	text   string
	origin *plan.Origin
	// says has the messages of an update rule.
	says      plan.Messages
	inherited bool
	// listedAbove says that a place further out has the marker. One on an inline struct is inherited, but stands at no such place.
	listedAbove bool
}

// wording says how a rule is put where the fields below it have others.
type wording bool

const (
	pointingBelow wording = true
	plainly       wording = false
)

func rulesFor(p paths.Place, a plan.Aspect, w wording) []rule {
	// Each case of a slot has its own copy of an origin. Equal ones must count as one.
	origins := map[plan.Origin]*plan.Origin{}
	findings := paths.Expand(p.States, func(s paths.State) *paths.Choice[finding] {
		f := findingOf(s, a, w)
		if f.origin != nil {
			if origins[*f.origin] == nil {
				origins[*f.origin] = f.origin
			}
			f.origin = origins[*f.origin]
		}
		return paths.Only(f)
	})
	var rules []rule
	complete := true
	findings.Each(func(f finding, g paths.Guard) {
		if complete = complete && f.text != ""; f.text != "" {
			rules = append(rules, rule{finding: f, when: guard{Guard: g, last: complete && len(g.Fails) > 0}})
		}
	})
	return rules
}

func findingOf(s paths.State, a plan.Aspect, w wording) finding {
	f := finding{text: describe(s, a, w), origin: strictest(s, a)}
	if a == plan.Updating && w == pointingBelow {
		f.says = s.Slot.Update.Says
	}
	switch {
	case f.text == "":
		return finding{}
	case f.origin == nil:
		f.origin, f.inherited, f.listedAbove = s.Above[a], true, !s.Inline.Decides[a]
	}
	return f
}

func describe(s paths.State, a plan.Aspect, w wording) string {
	switch a {
	case plan.Updating:
		return describeUpdate(s, w)
	case plan.ServerChecks:
		return "" // see caveats
	case plan.Ignoring:
		if s.Slot.Transition {
			return "not compared, and moves with the condition's status"
		}
		if s.PartOf != "" {
			return "compared and merged as part of " + s.PartOf
		}
		if s.Ignored {
			return "ignored by compare and merge"
		}
		return textIf(s.Initial, "written only while live has none")
	case plan.Preserving:
		return textIf(!s.Ignored && !s.Initial, describePreserve(s))
	case plan.Keying:
		order := textIf(s.Origin(plan.Ordering) == nil, describeOrder(s.Node.List))
		return textIf(s.Origin(plan.Keying) != nil, join(describePairing(s.Node.List), order))
	case plan.Ordering:
		return textIf(s.Origin(plan.Ordering) != nil, describeOrder(s.Node.List))
	case plan.Defaulting:
		return describeDefault(s)
	case plan.Hiding:
		return textIf(s.Sensitive, "sensitive")
	case plan.Delegating:
		return textIf(s.Origin(plan.Delegating) != nil, "left out of the policy")
	default:
		return describeSpecial(s)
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

// The limits that can have messages of their own.
const (
	noAdding   = "items cannot be added"
	noRemoving = "items cannot be removed"
	noClearing = "cannot be removed once set"
)

func describeUpdate(s paths.State, w wording) string {
	u, node, kind := s.Slot.Update, s.Node, s.Node.Shape.Kind
	// Whether fields or items further down differ from the place itself.
	mixed := !kind.Leaf() && (u.Frozen && node.Below.Mutable || !u.Frozen && node.Below.Checks)
	except := textIf(mixed && w == pointingBelow, ", except as listed below")
	switch {
	case u.Refuse != "":
		return "update refused: " + u.Refuse
	case u.GrowOnly:
		return "may only grow"
	case !u.Frozen:
		return join(
			"mutable"+textIf(!u.NoAdd && !u.NoRemove || node.NamedFor(plan.Updating) != nil, except),
			textIf(u.NoAdd, noAdding),
			textIf(u.NoRemove, noRemoving),
			textIf(u.Set == plan.Refused, "cannot be set later"),
			textIf(u.Unset == plan.Refused, noClearing),
		)
	case u.Set == plan.Allowed && u.Unset == plan.Allowed:
		return "may be set or removed, but not changed" + except
	case u.Set == plan.Allowed:
		return "may be set once" + textIf(mixed, "; then changes only as listed below")
	case u.Unset == plan.Allowed:
		return "may be removed, but not set or changed" + except
	case mixed && (kind == plan.Slice || kind == plan.Map):
		return "items cannot be added or removed" + textIf(node.NamedFor(plan.Updating) != nil, except)
	case mixed && (s.Slot.Node != node || u.Entry.Own):
		return "cannot be added or removed"
	}
	return "immutable" + except
}

func describePreserve(s paths.State) string {
	node := s.Node
	switch {
	case node.Keep && node.Shape.Kind == plan.Map:
		return "preserved, others' keys too"
	case node.Keep && node.KeepOnly != "":
		return "preserved: items for which " + node.KeepOnly + " holds"
	case node.Keep:
		return "preserved, others' items too"
	case s.Slot.Preserve || s.Slot.Presence == plan.Kept:
		return "preserved"
	}
	if s.Origin(plan.Preserving) == nil {
		return ""
	}
	return textIf(!node.Preserved, "not ") + "preserved"
}

func describePairing(list plan.List) string {
	switch list.Pairing {
	case plan.ByKey:
		var keys []string
		for _, key := range list.Keys {
			keys = append(keys, key.Name)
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

func describeDefault(s paths.State) string {
	switch d := s.Slot.Default; {
	case d == nil:
		return ""
	case d.Func != nil:
		return "default from " + d.Func.Name
	case s.Sensitive || s.Node.Below.Sensitive:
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

func describeSpecial(s paths.State) string {
	node := s.Node
	return join(
		textIf(s.Slot.Custom.Equal != "", "compared by "+s.Slot.Custom.Equal),
		textIf(node.Compare != "", "compared by "+node.Compare),
		textIf(s.Slot.After != "", "after a merge, "+s.Slot.After+" runs"),
		textIf(len(node.ServerKeys) > 0, cut("the server's keys: "+strings.Join(node.ServerKeys, ", "))),
	)
}
