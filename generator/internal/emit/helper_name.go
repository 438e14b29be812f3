package emit

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/gengo/v2/namer"

	"github.com/reconcilegen/reconcile-gen/generator/internal/embedded"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// use is a field that needs a helper: its Go name, after those of the fields and the selected type that lead to it.
type use struct {
	name string
	from *use
}

// wish is what a helper's name is made from.
type wish struct {
	// base is the name that it would like, and qualifiers tell it from others with that wish, strongest first.
	base       string
	qualifiers []string
	// plainness ranks the helpers with one base. The lowest gets the name.
	plainness int
	// use is where it was first needed.
	use *use
}

func newWish(key helperKey, shape *shapes.Shape, suffix string, at *use) wish {
	w := wish{base: "zz" + string(key.verb) + typeWord(shape.Type) + suffix, use: at}
	qualify := func(applies bool, word string, weight int) {
		if applies {
			w.qualifiers, w.plainness = append(w.qualifiers, word), w.plainness+weight
		}
	}
	if n := key.node; n != nil {
		qualify(key.view == exact || key.view == comparingUpdate, "Exactly", 4)
		qualify(key.verb == keyVerb || key.verb == labelVerb, keyWords(n), 0)
		qualify(n.Variant != "", n.Variant, 2)
		qualify(n.Preserved && n.Variant != "Preserved", "Preserved", 1)
		qualify(key.view == validating && !n.Frozen, "Mutable", 1)
	}
	qualify(key.coverage.class != "", key.coverage.class, 1)
	qualify(packageWord(shape.Type) != "", packageWord(shape.Type), 0)
	return w
}

// words returns all that may tell the helper from another: its qualifiers, and then where it is used.
func (w wish) words() []string {
	words := slices.Clone(w.qualifiers)
	for at := w.use; at != nil; at = at.from {
		words = append(words, "For"+namer.IC(at.name))
	}
	return words
}

// nameHelpers gives each group a name and a stand-in, and returns the stand-ins sorted by name.
func (g *generator) nameHelpers(groups [][]*helper) []*helper {
	byPlainness := func(a, b *helper) int { return cmp.Compare(a.plainness, b.plainness) }
	for _, group := range groups {
		slices.SortStableFunc(group, byPlainness)
	}
	slices.SortStableFunc(groups, func(a, b []*helper) int { return byPlainness(a[0], b[0]) })
	named := map[string]*helper{}
	for _, group := range groups {
		standIn := group[0]
		name := g.freeName(standIn.wish, named)
		named[name] = standIn
		for _, h := range group {
			h.name.Id(name)
			h.standIn, standIn.reviewed = standIn, standIn.reviewed || h.reviewed
		}
	}
	var sorted []*helper
	for _, name := range slices.Sorted(maps.Keys(named)) {
		sorted = append(sorted, named[name])
	}
	return sorted
}

// freeName adds words to the base until it is free. Each is the first that the holder of the name lacks.
func (g *generator) freeName(w wish, named map[string]*helper) string {
	name := w.base
	var used []string
	for {
		rival := named[name]
		if _, declared := g.pkg.Source.Names[name]; !declared && rival == nil && embedded.Load().ByName[name] == nil {
			return name
		}
		words := without(w.words(), used)
		var telling []string
		if rival != nil {
			telling = without(words, rival.words())
		}
		word := slices.Concat(telling, words, []string{"_"})[0]
		name, used = name+word, append(used, word)
	}
}

func without(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(others, word) })
}
