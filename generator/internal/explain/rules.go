package explain

import (
	"fmt"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/paths"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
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
	origin *model.Origin
	// says has the messages of an update rule.
	says      model.Messages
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

func rulesFor(p paths.Place, a model.Aspect, w wording) []rule {
	// Each case of a slot has its own copy of an origin. Equal ones must count as one.
	origins := map[model.Origin]*model.Origin{}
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

func findingOf(s paths.State, a model.Aspect, w wording) finding {
	f := finding{text: describe(s, a, w), origin: strictest(s, a)}
	if a == model.Updating && w == pointingBelow {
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

func describe(s paths.State, a model.Aspect, w wording) string {
	switch a {
	case model.Updating:
		return describeUpdate(s, w)
	case model.ServerChecks:
		return "" // see caveats
	case model.Ignoring:
		if s.Slot.Transition {
			return "not compared, and moves with the condition's status"
		}
		if s.PartOf != "" {
			return "compared and merged as part of " + s.PartOf
		}
		if s.Ignored {
			return "ignored by compare and merge"
		}
		if s.Volatile {
			return "not compared, but written with any other change"
		}
		return textIf(s.Initial, "written only while live has none")
	case model.Preserving:
		return textIf(!s.Ignored && !s.Initial, describePreserve(s))
	case model.Keying:
		order := textIf(s.Origin(model.Ordering) == nil, describeOrder(s.Node.List))
		return textIf(s.Origin(model.Keying) != nil, join(describePairing(s.Node.List), order))
	case model.Ordering:
		return textIf(s.Origin(model.Ordering) != nil, describeOrder(s.Node.List))
	case model.Defaulting:
		return describeDefault(s)
	case model.Hiding:
		return describeHiding(s)
	case model.Normalizing:
		if s.Origin(model.Normalizing) == nil {
			return ""
		}
		return "normalized by " + s.Node.Normalize.Name
	case model.Classifying:
		return textIf(s.Class != "" && !s.Ignored && !s.Volatile, "on change: "+s.Class)
	case model.Uniting:
		return textIf(s.Origin(model.Uniting) != nil, describeUnions(s.Node))
	case model.Overriding:
		return describeOverride(s)
	case model.Delegating:
		return textIf(s.Origin(model.Delegating) != nil, "left out of the policy")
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

func describePreserve(s paths.State) string {
	node, kept := s.Node, "preserved"
	if s.Slot.Shared {
		kept = "shared"
	}
	switch {
	case node.Keep && node.Shape.Kind == shapes.Map:
		return kept + ", others' keys too"
	case node.Keep && node.KeepOnly != "":
		return "preserved: items for which " + node.KeepOnly + " holds"
	case node.Keep:
		return kept + ", others' items too"
	case s.Slot.Preserve || s.Slot.Presence == model.Kept:
		return kept
	case s.Origin(model.Preserving) == nil:
		return ""
	case node.Preserved:
		return kept
	}
	return "not preserved"
}

func describeHiding(s paths.State) string {
	switch origin := s.Origin(model.Hiding); {
	case s.Hidden && s.Sensitive && (origin == nil || origin.Name == markers.Sensitive):
		return "sensitive"
	case s.Hidden:
		return "hidden in messages"
	}
	return textIf(s.Slot.Shown, "shown in messages"+textIf(s.Node.Below.Hidden, ", except what is sensitive"))
}

func describePairing(list model.List) string {
	switch list.Pairing {
	case model.ByKey:
		var keys []string
		for _, key := range list.Keys {
			keys = append(keys, key.Name)
		}
		return "items pair by " + strings.Join(keys, ", ")
	case model.ByValue:
		return "items pair by value"
	default:
		return "items pair by position"
	}
}

func describeOrder(list model.List) string {
	if list.Placed {
		return "an item is known by its position"
	}
	if list.Ordered || list.Pairing == model.ByPosition {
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
	case s.Hidden || s.Node.Below.Hidden:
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
