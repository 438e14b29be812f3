package emit

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// This file says which of the two files a helper goes into, and where.

// reviewOrder has the helpers that may be reviewed, in the order in which they follow a type's exported functions.
var reviewOrder = [][]verb{
	{validateVerb, limitVerb}, {equalVerb, equalArrayVerb, ruleVerb, keyVerb, defaultVerb}, {mergeVerb, mergeArrayVerb}, {overlayVerb}, {denyVerb},
}

// isReviewed reports whether the user's own types or markers decide the code of a helper that the current one asks for.
func (g *generator) isReviewed(key helperKey) bool {
	switch n := key.node; {
	case !slices.ContainsFunc(reviewOrder, func(verbs []verb) bool { return slices.Contains(verbs, key.verb) }):
		return false
	case key.marked:
		return true
	case key.slot != nil, key.verb == keyVerb:
		return g.current.reviewed // a part of its caller's code
	case n.Shape.Kind == shapes.Struct:
		return !n.Shape.Library
	default:
		return n.Elem.OwnRule(key.view.aspects()...) || named(n, key.view) != nil
	}
}

// markedInLibrary reports whether a scope is at a field of a library's struct whose code the user's markers decide.
func (s scope) markedInLibrary() bool {
	return s.shape.Library && s.field.Slot.OwnRule(s.view.aspects()...)
}

// reviewedDecls goes type by type. A helper stands with the first type that needs it, after its first caller.
func (g *generator) reviewedDecls() []code {
	var decls []code
	seen := map[*helper]bool{}
	for _, root := range g.pkg.Roots {
		var reached []*helper
		var visit func(from *helper)
		visit = func(from *helper) {
			for _, used := range from.uses {
				if h := used.standIn; !seen[h] {
					seen[h], reached = true, append(reached, h)
					visit(h)
				}
			}
		}
		visit(g.exported[root])
		decls = append(decls, g.exported[root].code)
		for _, verbs := range reviewOrder {
			for _, h := range reached {
				if h.reviewed && slices.Contains(verbs, h.verb) {
					decls = append(decls, h.code)
				}
			}
		}
	}
	return decls
}

func (g *generator) supportDecls(helpers []*helper) []code {
	decls := []code{g.support.code}
	for _, h := range helpers {
		if !h.reviewed {
			decls = append(decls, h.code)
		}
	}
	return decls
}
