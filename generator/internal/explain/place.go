package explain

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// place is a JSON path with its rules. Pointers and inline structs add nothing to a path.
type place struct {
	path   string
	states *choice[state]
}

// state is a place when its conditions are decided.
type state struct {
	// slot is the outermost slot at the path, and target the one behind any pointers.
	slot, target *plan.Slot
	// ignored and sensitive count the slots further out as well.
	ignored, sensitive bool
	// above has, for each aspect, the nearest marker further out.
	above [plan.AspectCount]*plan.Origin
}

func rootPlace(root *plan.Root) place { return place{states: state{}.enter(root.Slot)} }

// enter steps into a slot below s, and through its pointers.
func (s state) enter(slot *plan.Slot) *choice[state] {
	above := s.above
	for a := range plan.AspectCount {
		if origin := s.origin(a); origin != nil {
			above[a] = origin
		}
	}
	return expand(cases(slot), func(slot *plan.Slot) *choice[state] {
		return state{slot: slot, above: above, ignored: s.ignored || slot.Ignore, sensitive: s.sensitive}.reach(slot, map[*plan.Node]bool{})
	})
}

func (s state) reach(target *plan.Slot, pointers map[*plan.Node]bool) *choice[state] {
	s.target, s.sensitive = target, s.sensitive || target.Sensitive
	node := target.Node
	if node == nil || node.Shape.Kind != plan.Pointer || node.Elem == nil || pointers[node] {
		return only(s)
	}
	pointers[node] = true
	defer delete(pointers, node)
	return expand(cases(node.Elem), func(elem *plan.Slot) *choice[state] { return s.reach(elem, pointers) })
}

// node is what the place holds when no condition does. It is nil for a field that has no plan.
func (p place) node() *plan.Node { return p.states.base().target.Node }

func (p place) name(root *plan.Root) string {
	if p.path == "" {
		return root.Decl.Name()
	}
	return p.path
}

// step returns the place that pick leads to. Where a condition leaves it unplanned, the parent's rules hold.
func (p place) step(path string, pick func(*plan.Node) *plan.Slot) place {
	return place{path: path, states: expand(p.states, func(s state) *choice[state] {
		if s.target.Node != nil {
			if slot := pick(s.target.Node); slot != nil {
				return s.enter(slot)
			}
		}
		return only(s)
	})}
}

// item returns the place of a list's items or a map's values.
func (p place) item() (place, bool) {
	if node := p.node(); node == nil || node.Elem == nil || node.Shape.Kind == plan.Pointer {
		return place{}, false
	}
	return p.step(p.path+"[*]", func(n *plan.Node) *plan.Slot { return n.Elem }), true
}

// fields returns the places of a struct's fields, those of inline structs among them.
func (p place) fields() []place { return p.fieldsOutside(map[*plan.Node]bool{}) }

func (p place) fieldsOutside(inlined map[*plan.Node]bool) []place {
	node := p.node()
	if node == nil || inlined[node] {
		return nil
	}
	inlined[node] = true
	var places []place
	for _, field := range node.Fields {
		pick := func(n *plan.Node) *plan.Slot {
			for _, f := range n.Fields {
				if f.Var == field.Var {
					return f.Slot
				}
			}
			return nil
		}
		switch {
		case field.JSON == "":
			places = append(places, p.step(p.path, pick).fieldsOutside(inlined)...)
		case p.path == "":
			places = append(places, withObjectRule(p.step(field.JSON, pick)))
		default:
			places = append(places, p.step(p.path+"."+field.JSON, pick))
		}
	}
	return places
}

// isObjectMetadata reports whether p is the selected object's own metadata, which ValidateUpdate disregards.
func isObjectMetadata(p place) bool {
	return p.path == "metadata" && p.node() != nil && p.node().Partial
}

// withObjectRule gives the reason why an object's metadata is mutable, for which the plan has no marker.
func withObjectRule(p place) place {
	if isObjectMetadata(p) {
		origin := &plan.Origin{Source: plan.FromObject}
		p.states = expand(p.states, func(s state) *choice[state] {
			s.above[plan.Updating] = origin
			return only(s)
		})
	}
	return p
}

// index matches a leading [*], or an index or key as errors and diffs write them.
var index = regexp.MustCompile(`^\[[^]]*]`)

// find follows a path down from a place.
func find(p place, path string) (place, error) {
	for path = strings.TrimPrefix(path, "."); path != ""; path = strings.TrimPrefix(path, ".") {
		if item, ok := p.item(); ok && (index.MatchString(path) || item.node() != p.node()) {
			p, path = item, index.ReplaceAllString(path, "")
			continue
		}
		var names []string
		next, longest := p, 0
		for _, field := range p.fields() {
			name := strings.TrimPrefix(strings.TrimPrefix(field.path, p.path), ".")
			names = append(names, name)
			rest, found := strings.CutPrefix(path, name)
			if found && len(name) > longest && (rest == "" || rest[0] == '.' || rest[0] == '[') {
				next, longest = field, len(name)
			}
		}
		switch {
		case len(names) == 0:
			return p, errors.New("there are no fields below " + p.path)
		case longest == 0 && p.path == "":
			return p, fmt.Errorf("its covered fields are %s", strings.Join(names, ", "))
		case longest == 0:
			return p, fmt.Errorf("the covered fields of %s are %s", p.path, strings.Join(names, ", "))
		}
		p, path = next, path[longest:]
	}
	return p, nil
}
