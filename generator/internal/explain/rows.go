package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// row is a place that gets printed.
type row struct {
	place place
	// terse leaves out the rules that the place only inherits.
	terse bool
	// sameAs is an earlier place whose fields have the same rules.
	sameAs *place
}

// rules returns the lines of a row about the aspects up to last.
func (r row) rules(last plan.Aspect) []rule {
	var all []rule
	for a := range last + 1 {
		rules := r.place.rulesFor(a, pointingBelow)
		if !r.terse || slices.ContainsFunc(rules, func(r rule) bool { return !r.inherited }) {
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
	notable func(plan.Origin) bool
	// sparse treats the user's types like a library's, and skipMetadata leaves out the object's own metadata.
	sparse, skipMetadata bool

	rows []row
	// partial says that some fields have no row.
	partial bool
	listed  map[string]*listing
	// marked has the nodes with a marker somewhere below them.
	marked map[*plan.Node]bool
}

// listing is where the fields of a node were listed.
type listing struct {
	place place
	// short is set once the listing has ended, if it is easier to read again than to look up.
	short bool
}

func listRows(start place, updatesOnly bool) (rows []row, partial bool) {
	l := &lister{skipMetadata: updatesOnly, notable: func(o plan.Origin) bool { return !updatesOnly || o.Aspect() == plan.Updating }}
	open := 1
	if start.path == "" {
		open = 2 // the fields of spec
	}
	l.list(start, open)
	return l.rows, l.partial
}

func (l *lister) list(start place, open int) {
	l.listed = map[string]*listing{}
	l.findMarked(start)
	l.add(start, open, false)
}

// add lists a place and what is below it: all fields for the next open levels.
func (l *lister) add(p place, open int, terse bool) {
	l.rows = append(l.rows, row{place: p, terse: terse})
	for lists := map[*plan.Node]bool{}; !lists[p.node()]; {
		lists[p.node()] = true
		item, ok := p.item()
		if !ok {
			break
		}
		if p = item; l.hasMarker(p) {
			l.rows = append(l.rows, row{place: p, terse: terse})
		}
	}
	node := p.node()
	if node == nil || len(node.Fields) == 0 {
		return
	}
	all := open > 0 || !node.Shape.Library && !l.sparse
	if l.partial = l.partial || !all; !all && !l.leadsToMarker(p) {
		return
	}
	key := identity(p)
	if earlier := l.listed[key]; earlier != nil && !earlier.short {
		l.rows[len(l.rows)-1].sameAs = &earlier.place
		return
	}
	current, first := &listing{place: p}, len(l.rows)
	l.listed[key] = current
	for _, field := range p.fields() {
		if !l.skipMetadata || !isObjectMetadata(field) {
			l.add(field, open-1, !all)
		}
	}
	added := l.rows[first:]
	current.short = len(added) <= 12 && !slices.ContainsFunc(added, func(r row) bool { return r.terse || r.sameAs != nil })
}

// identity is the same for two places whose fields have the same rules.
func identity(p place) string {
	type target struct {
		node               *plan.Node
		ignored, sensitive bool
	}
	var key strings.Builder
	targets := expand(p.states, func(s state) *choice[target] { return only(target{s.target.Node, s.ignored, s.sensitive}) })
	targets.each(func(t target, g guard) {
		fmt.Fprintf(&key, "%p %t %t%s;", t.node, t.ignored, t.sensitive, g.text("%s"))
	})
	return key.String()
}

func (l *lister) hasMarker(p place) (found bool) {
	p.states.each(func(s state, _ guard) { found = found || l.isMarked(s.slot) || l.isMarked(s.target) })
	return found
}

func (l *lister) leadsToMarker(p place) (found bool) {
	p.states.each(func(s state, _ guard) { found = found || l.marked[s.target.Node] })
	return found
}

func (l *lister) isMarked(slot *plan.Slot) bool { return slices.ContainsFunc(slot.Origins, l.notable) }

// findMarked walks the graph once, then goes back up from each marker.
func (l *lister) findMarked(start place) {
	holders := map[*plan.Node][]*plan.Node{}
	var found []*plan.Node
	var visit func(holder, node *plan.Node)
	visit = func(holder, node *plan.Node) {
		holders[node] = append(holders[node], holder)
		if node == nil || len(holders[node]) > 1 {
			return
		}
		var slots []*plan.Slot
		if node.Elem != nil {
			slots = node.Elem.Cases()
		}
		for _, field := range node.Fields {
			slots = append(slots, field.Slot.Cases()...)
		}
		for _, slot := range slots {
			if l.isMarked(slot) {
				found = append(found, node)
			}
			visit(node, slot.Node)
		}
	}
	start.states.each(func(s state, _ guard) { visit(nil, s.target.Node) })

	l.marked = map[*plan.Node]bool{}
	for i := 0; i < len(found); i++ {
		if node := found[i]; node != nil && !l.marked[node] {
			l.marked[node] = true
			found = append(found, holders[node]...)
		}
	}
}
