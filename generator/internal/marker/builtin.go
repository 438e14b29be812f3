package marker

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/markers"
)

// Builtin is the vocabulary of the built-in rules: the users', and a few words that hand a field to a Go
// function. docs/architecture.md explains them.
var Builtin = func() Vocabulary {
	extra := map[string][]string{"preserve": {"while", "only"}, "ignore": {"while"}, "default": {"desired"}}
	v := Vocabulary(markers.All())
	for i, def := range v {
		v[i].Args = slices.Concat(def.Args, extra[def.Name])
	}
	return append(v,
		markers.Definition{Name: "kind"},
		markers.Definition{Name: "anywhere"},
		markers.Definition{Name: "structural"},
		markers.Definition{Name: "within", Value: markers.Names},
		markers.Definition{Name: "compare", Args: []string{"path", "func"}},
		markers.Definition{Name: "custom", Args: []string{"path", "equal", "merge"}},
		markers.Definition{Name: "after", Args: []string{"path", "func"}},
		markers.Definition{Name: "serverKeys", Args: []string{"path"}, Value: markers.Names},
		markers.Definition{Name: "refuse", Args: []string{"path", "when"}, Value: markers.Literal},
		markers.Definition{Name: "holdsData"},
		markers.Definition{Name: "sealed", Args: []string{"when"}},
		markers.Definition{Name: "untie", Args: []string{"func"}},
		markers.Definition{Name: "exclusive", Args: []string{"func"}},
		markers.Definition{Name: "expandable", Args: []string{"when"}, Value: markers.Literal},
		markers.Definition{Name: "lasting", Args: []string{"when"}, Value: markers.Literal},
	)
}()
