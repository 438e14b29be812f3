package explain

import (
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/paths"
)

// Line is one line of a summary. Both parts may hold the user's text.
type Line struct{ Path, Rule string }

// Part is a set of the parts of a selected type that have functions of their own.
type Part int

// The parts. Only a type with the status marker has the second.
const (
	Spec Part = 1 << iota
	Status
)

func partOf(root *model.Root, p paths.Place) Part {
	if root.Status && p.Top() == "status" {
		return Status
	}
	return Spec
}

// Summary lists the rules for some aspects that the user's own code gives a selected type. A line holds for
// everything below its path that has no line of its own.
func Summary(root *model.Root, parts Part, aspects ...model.Aspect) []Line {
	if aspects == nil {
		return nil
	}
	own := func(o model.Origin) bool { return o.Own && slices.Contains(aspects, o.Aspect()) }
	l, others := &lister{notable: own, sparse: true}, &lister{}
	if slices.Contains(aspects, model.Updating) {
		others = othersUpdateRules(root)
	}
	l.list(paths.Root(root), 0)
	var lines []Line
	for _, r := range slices.Backward(l.rows) {
		if partOf(root, r.place)&parts == 0 {
			continue
		}
		lines = foldFields(r.place.Innermost(), lines)
		var texts []string
		for _, a := range aspects {
			rules := rulesFor(r.place, a, plainly)
			if r.says(a) && slices.ContainsFunc(rules, func(r rule) bool { return !r.listedAbove && own(*r.origin) }) {
				texts = append(texts, sentence(rules)+textIf(a == model.Updating, exceptions(r.place, others)))
			}
		}
		if r.sameAs != nil {
			texts = append(texts, "fields as in "+name(root, *r.sameAs))
		}
		if texts != nil {
			lines = append(lines, Line{Path: name(root, r.place), Rule: join(texts...)})
		}
	}
	slices.Reverse(lines)
	return lines
}

// LeftOut returns the paths that a type's policy leaves to a webhook.
func LeftOut(root *model.Root) (left []string) {
	if root.Policy == nil {
		return nil
	}
	l := &lister{notable: func(o model.Origin) bool { return o.Aspect() == model.Delegating }, sparse: true}
	l.list(paths.Root(root), 0)
	for _, r := range l.rows {
		if r.place.Any(func(s paths.State) bool { return s.Slot.Delegated || s.Inline.Decides[model.Delegating] }) {
			left = append(left, name(root, r.place))
		} else if r.sameAs != nil {
			left = append(left, name(root, r.place)+", as in "+name(root, *r.sameAs))
		}
	}
	return left
}

// foldFields joins the lines of a struct's fields, which are the last and in reverse, if each has one and they all agree.
func foldFields(p paths.Place, lines []Line) []Line {
	const fewest = 4 // up to here, names are easier to read
	fields := p.Fields()
	first := len(lines) - len(fields)
	if len(fields) < fewest || first < 0 {
		return lines
	}
	for i, field := range fields {
		if lines[len(lines)-1-i] != (Line{Path: field.Path, Rule: lines[first].Rule}) {
			return lines
		}
	}
	// A line below the last field would be left without the one that it is an exception to.
	if last := lines[first].Path; first > 0 && (strings.HasPrefix(lines[first-1].Path, last+".") || strings.HasPrefix(lines[first-1].Path, last+"[")) {
		return lines
	}
	return append(lines[:first], Line{Path: strings.TrimPrefix(p.Path+".*", "."), Rule: lines[first].Rule})
}

// Otherwise says what ValidateUpdate does with the fields that no line of a summary covers.
func Otherwise(root *model.Root) string {
	start := paths.Root(root)
	text := "mutable"
	if start.Node().Frozen {
		text = "immutable"
	}
	return text + exceptions(start, othersUpdateRules(root))
}

// exceptions follows an update rule that does not hold for all that is below its place.
func exceptions(p paths.Place, others *lister) string {
	return textIf(others.leadsToMarker(p), ", unless a built-in rule or a library's tag says otherwise") +
		textIf(p.Path == "" && p.Node().Frozen, standingExceptions(p.Fields()))
}

func standingExceptions(fields []paths.Place) string {
	isObject := slices.ContainsFunc(fields, isObjectMetadata)
	hasStatus := slices.ContainsFunc(fields, func(p paths.Place) bool {
		origin := p.States.Base().Origin(model.Updating)
		return origin != nil && origin.Source == model.FromStatus
	})
	if isObject && !slices.ContainsFunc(fields, func(p paths.Place) bool { return p.Path == "status" }) {
		return "; metadata and status are not checked"
	}
	return textIf(isObject, "; metadata is not checked") + textIf(hasStatus, "; status is mutable")
}

// othersUpdateRules finds the update rules that a summary leaves out.
func othersUpdateRules(root *model.Root) *lister {
	l := &lister{notable: func(o model.Origin) bool {
		return !o.Own && o.Source != model.FromObject && o.Source != model.FromStatus && o.Aspect() == model.Updating
	}}
	l.findMarked(paths.Root(root))
	return l
}

func sentence(rules []rule) string {
	texts := make([]string, len(rules))
	for i, r := range rules {
		texts[i] = r.when.text("%s") + r.text
	}
	return strings.Join(texts, "; ")
}
