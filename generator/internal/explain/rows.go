package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/paths"
)

// row is a place that gets printed.
type row struct {
	place paths.Place
	// terse leaves out the rules that the place only inherits.
	terse bool
	// sameAs is an earlier place whose fields have the same rules.
	sameAs *paths.Place
	// uniform says of such a row that no marker stands below it.
	uniform bool
	// inline marks the row of an inline struct, which says only what the rows of its fields cannot.
	inline bool
}

// says reports whether a row is about an aspect.
func (r row) says(a model.Aspect) bool { return !r.inline || ruledAsWhole(r.place, a) }

// wholeAspects are those that can be about an inline struct as a whole.
var wholeAspects = []model.Aspect{model.Updating, model.Defaulting, model.Uniting, model.Overriding}

// ruledAsWhole reports whether an inline struct has a rule that is none of its fields'.
func ruledAsWhole(p paths.Place, a model.Aspect) (found bool) {
	p.States.Each(func(s paths.State, _ paths.Guard) {
		u := s.Slot.Update
		found = found || (a == model.Uniting || a == model.Overriding) && s.Origin(a) != nil ||
			a == model.Defaulting && s.Slot.Default != nil ||
			a == model.Updating && (u.Set != model.AsAnyChange || u.Unset != model.AsAnyChange)
	})
	return found
}

// rules returns the lines of a row about the aspects up to last.
func (r row) rules(last model.Aspect) []rule {
	var all []rule
	for a := range last + 1 {
		rules := rulesFor(r.place, a, pointingBelow)
		if r.says(a) && (!r.terse || slices.ContainsFunc(rules, func(r rule) bool { return !r.listedAbove })) {
			all = append(all, rules...)
		}
	}
	return all
}

// lister chooses the rows. It lists every field of the user's own types, and a library's fields only
// where they have a marker. It repeats the fields of a node only if they are few, which bounds
// the output for recursive and heavily shared types.
type lister struct {
	// notable picks the markers that count.
	notable func(model.Origin) bool
	// sparse treats the user's types like a library's, and skipMetadata leaves out the object's own metadata.
	sparse, skipMetadata bool
	// named is set for the lister of one key or item.
	named bool

	rows []row
	// partial says that some fields have no row.
	partial bool
	listed  map[string]*listing
	// marked has the nodes with a marker somewhere below them.
	marked map[*model.Node]bool
}

// listing is where the fields of a node were listed.
type listing struct {
	place paths.Place
	// short is set once the listing has ended, if it is easier to read again than to look up.
	short bool
}

func listRows(start paths.Place, updatesOnly bool) (rows []row, partial bool) {
	l := &lister{skipMetadata: updatesOnly, notable: func(o model.Origin) bool {
		return !updatesOnly || o.Aspect() == model.Updating || o.Aspect() == model.ServerChecks
	}}
	open := 1
	if start.Path == "" {
		open = 2 // the fields of spec
	}
	l.list(start, open)
	return l.rows, l.partial
}

func (l *lister) list(start paths.Place, open int) {
	l.listed = map[string]*listing{}
	l.findMarked(start)
	l.add(start, open, false)
}

// add lists a place and what is below it: all fields for the next open levels.
func (l *lister) add(p paths.Place, open int, terse bool) {
	l.rows = append(l.rows, row{place: p, terse: terse})
	levels := append([]paths.Place{p}, p.Items()...)
	for _, item := range levels[1:] {
		if l.hasMarker(item) {
			l.rows = append(l.rows, row{place: item, terse: terse})
		}
	}
	l.addFields(levels[len(levels)-1], open)
	for _, level := range slices.Backward(levels) {
		for _, entry := range level.Named() {
			l.addNamed(entry)
		}
	}
}

// addNamed lists what the markers that name a key or item decide. The rest of it is as in every other.
func (l *lister) addNamed(p paths.Place) {
	own := l
	if !l.named {
		own = &lister{notable: func(o model.Origin) bool { return o.Named && l.notable(o) }, sparse: true, named: true, listed: map[string]*listing{}}
		own.findMarked(p)
	}
	if own.add(p, 0, true); own != l {
		l.rows = append(l.rows, slices.DeleteFunc(own.rows, func(r row) bool { return !own.hasMarker(r.place) })...)
	}
}

// addFields lists the fields of a place.
func (l *lister) addFields(p paths.Place, open int) {
	node := p.Node()
	if len(node.Fields) == 0 {
		return
	}
	all := open > 0 || !node.Shape.Library && !l.sparse
	if l.partial = l.partial || !all; !all && !l.leadsToMarker(p) {
		return
	}
	key := identity(p)
	if earlier := l.listed[key]; earlier != nil && !earlier.short {
		l.rows[len(l.rows)-1].sameAs, l.rows[len(l.rows)-1].uniform = &earlier.place, !l.leadsToMarker(p)
		return
	}
	current, first := &listing{place: p}, len(l.rows)
	l.listed[key] = current
	for _, inline := range p.Inlines() {
		if slices.ContainsFunc(wholeAspects, func(a model.Aspect) bool { return ruledAsWhole(inline, a) }) {
			l.rows = append(l.rows, row{place: inline, terse: !all, inline: true})
		}
	}
	for _, field := range p.Fields() {
		if !l.skipMetadata || !isObjectMetadata(field) {
			l.add(field, open-1, !all)
			continue
		}
		for _, collection := range field.Fields() {
			for _, entry := range collection.Named() {
				l.addNamed(entry)
			}
		}
	}
	added := l.rows[first:]
	current.short = len(added) <= 12 && !slices.ContainsFunc(added, func(r row) bool { return r.terse || r.sameAs != nil })
}

// isObjectMetadata reports whether p is the selected object's own metadata, which ValidateUpdate disregards.
func isObjectMetadata(p paths.Place) bool {
	origin := p.States.Base().Origin(model.Updating)
	return origin != nil && origin.Source == model.FromObject
}

// identity is the same for two places whose fields have the same rules.
func identity(p paths.Place) string {
	type target struct {
		node                                          *model.Node
		ignored, initial, sensitive, hidden, volatile bool
		class                                         string
	}
	var key strings.Builder
	targets := paths.Expand(p.States, func(s paths.State) *paths.Choice[target] {
		return paths.Only(target{s.Node, s.Ignored, s.Initial, s.Sensitive, s.Hidden, s.Volatile, s.Class})
	})
	targets.Each(func(t target, g paths.Guard) {
		fmt.Fprintf(&key, "%v%s;", t, guard{Guard: g}.text("%s"))
	})
	return key.String()
}

func (l *lister) hasMarker(p paths.Place) bool {
	return p.Any(func(s paths.State) bool { return l.isMarked(s.Slot) })
}

func (l *lister) leadsToMarker(p paths.Place) bool {
	return p.Any(func(s paths.State) bool { return l.marked[s.Node] })
}

func (l *lister) isMarked(slot *model.Slot) bool { return slices.ContainsFunc(slot.Origins, l.notable) }

// findMarked walks the graph once, then goes back up from each marker.
func (l *lister) findMarked(start paths.Place) {
	holders := map[*model.Node][]*model.Node{}
	var found []*model.Node
	var visit func(holder, node *model.Node)
	visit = func(holder, node *model.Node) {
		holders[node] = append(holders[node], holder)
		if len(holders[node]) > 1 {
			return
		}
		for _, slot := range node.Slots() {
			for _, s := range slot.Cases() {
				if l.isMarked(s) {
					found = append(found, node)
				}
				visit(node, s.Node)
			}
		}
	}
	start.States.Each(func(s paths.State, _ paths.Guard) { visit(nil, s.Node) })

	l.marked = map[*model.Node]bool{}
	for i := 0; i < len(found); i++ {
		if node := found[i]; node != nil && !l.marked[node] {
			l.marked[node] = true
			found = append(found, holders[node]...)
		}
	}
}
