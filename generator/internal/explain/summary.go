package explain

import (
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/paths"
	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// Line is one line of a summary. Both parts may hold the user's text.
type Line struct{ Path, Rule string }

// Summary lists the rules for some aspects that the user's own code gives a selected type. A line holds for
// everything below its path that has no line of its own.
func Summary(root *plan.Root, aspects ...plan.Aspect) []Line {
	own := func(o plan.Origin) bool { return o.Own && slices.Contains(aspects, o.Aspect()) }
	l := &lister{notable: own, sparse: true}
	l.list(paths.Root(root), 0)
	var lines []Line
	for _, r := range l.rows {
		var texts []string
		for _, a := range aspects {
			rules := rulesFor(r.place, a, plainly)
			if slices.ContainsFunc(rules, func(r rule) bool { return !r.inherited && own(*r.origin) }) {
				texts = append(texts, sentence(rules))
			}
		}
		if r.sameAs != nil {
			texts = append(texts, "fields as in "+name(root, *r.sameAs))
		}
		if texts != nil {
			lines = append(lines, Line{Path: name(root, r.place), Rule: join(texts...)})
		}
	}
	return lines
}

// Otherwise says what ValidateUpdate does with the fields that no line of a summary covers.
func Otherwise(root *plan.Root) string {
	start := paths.Root(root)
	others := &lister{notable: func(o plan.Origin) bool { return !o.Own && o.Source != plan.FromObject && o.Aspect() == plan.Updating }}
	others.findMarked(start)
	text := "mutable"
	if start.Node().Frozen {
		text = "immutable"
	}
	if others.leadsToMarker(start) && !start.Node().Frozen {
		text += ", unless a built-in rule or a library's tag says otherwise"
	}
	return join(text, textIf(start.Node().Frozen && slices.ContainsFunc(start.Fields(), isObjectMetadata), "metadata and status are not checked"))
}

func sentence(rules []rule) string {
	texts := make([]string, len(rules))
	for i, r := range rules {
		texts[i] = r.when.text("%s") + r.text
	}
	return strings.Join(texts, "; ")
}
