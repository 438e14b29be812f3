package plan

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
	"sync"

	"github.com/reconcilegen/reconcile-gen/generator/internal/embedded"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// ruleBook holds the built-in rules by the qualified name of their type.
type ruleBook struct {
	byType map[string][]ruleSet
	// structural has the types that are compared by their fields although they marshal themselves.
	structural map[string]bool
	// scopes has the kinds that some rule is confined to.
	scopes map[string]bool
}

// ruleSet is the markers of one alias.
type ruleSet struct {
	name     string
	kind     bool
	anywhere bool
	within   []string
	rules    []rule
}

var builtins = sync.OnceValue(func() *ruleBook {
	book := &ruleBook{
		byType: map[string][]ruleSet{}, structural: map[string]bool{}, scopes: map[string]bool{},
	}
	for _, alias := range embedded.Load().Aliases {
		set := ruleSet{name: alias.Name}
		for _, line := range alias.Markers {
			m, err := marker.Builtin.Parse(line.Text)
			if err != nil {
				panic(fmt.Sprintf("%s: %v", line.Pos, err))
			}
			switch m.Name {
			case marker.Kind:
				set.kind = true
			case marker.Anywhere:
				set.anywhere = true
			case marker.Structural:
				set.anywhere, book.structural[alias.Target] = true, true
			case marker.Within:
				set.within = m.Names
			default:
				set.rules = append(set.rules, rule{Marker: m, Text: line.Text, Source: model.FromBuiltin, Pos: line.Pos})
			}
		}
		if set.rules == nil && !set.kind {
			continue
		}
		for _, kind := range set.within {
			book.scopes[kind] = true
		}
		// The narrower a set, the earlier it stands, and so the higher it ranks.
		if sets := book.byType[alias.Target]; set.kind || set.within != nil {
			book.byType[alias.Target] = slices.Insert(sets, 0, set)
		} else {
			book.byType[alias.Target] = append(sets, set)
		}
	}
	return book
})

// suitsCopies reports whether the rules hold for a type that is declared from theirs, as in type Sidecar corev1.Container.
// A function would not take such a type.
func (set ruleSet) suitsCopies() bool {
	return set.anywhere && !slices.ContainsFunc(set.rules, func(r rule) bool { return len(r.Args) > 0 })
}

// builtinRules returns the rules for a type in a slot, or for one that is declared from it.
func (p *planner) builtinRules(t *types.Named, at *slotSpec, copied bool) []*rule {
	var rules []*rule
	for _, set := range builtins().byType[shapes.QualifiedName(t)] {
		applies := set.anywhere || at.builtin && (!set.kind || at.root) && (set.within == nil || slices.Contains(set.within, at.kind))
		applies = applies && (!copied || set.suitsCopies())
		if !applies && !at.overlay {
			continue
		}
		for _, r := range p.bind(binding{set: set.name, obj: t.Obj()}, set.rules, target{shape: p.shapes.FieldsOf(t), subject: t}) {
			// The result of an overlay is on its way to the server, whichever type is selected.
			if applies || r.Args[marker.PartOfArg] != "" {
				rules = append(rules, r)
			}
		}
	}
	return rules
}

// isBuiltinKind reports whether the API server itself serves the type.
func isBuiltinKind(s *shapes.Shape) bool {
	name := shapes.QualifiedName(s.Type)
	served := strings.HasPrefix(name, "k8s.io/api/") || strings.HasPrefix(name, shapes.APIExtensionsPackage+"/") ||
		strings.HasPrefix(name, "k8s.io/kube-aggregator/pkg/apis/")
	return served && s.IsWholeObject()
}

func knownKind(t types.Type) bool {
	return slices.ContainsFunc(builtins().byType[shapes.QualifiedName(t)], func(set ruleSet) bool { return set.kind })
}

// coveredMetadata is what counts of the selected object's own metadata.
var coveredMetadata = []string{"labels", "annotations", "finalizers", "ownerReferences"}

// objectRules are the standing rules for that metadata.
var objectRules = []rule{
	{Source: model.FromObject, Marker: &marker.Marker{Name: markers.Preserve, Path: marker.Path{"metadata"}}},
	{Source: model.FromObject, Marker: &marker.Marker{Name: markers.Unordered, Path: marker.Path{"metadata", "finalizers"}}},
	{Source: model.FromObject, Marker: &marker.Marker{Name: markers.ListKey, Path: marker.Path{"metadata", "ownerReferences"}, Names: []string{"uid"}}},
}
