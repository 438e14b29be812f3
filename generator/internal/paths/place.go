package paths

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// Place is a JSON path with its rules.
type Place struct {
	// Path is empty for the selected type itself.
	Path   string
	States *Choice[State]
	// Parent is nil for the selected type, and Step is the last of the path.
	Parent *Place
	Step   string
}

// Root returns the place of a selected type.
func Root(root *model.Root) Place { return Place{States: State{}.enter(root.Slot)} }

// Any reports whether something holds for the place under some answers to its conditions.
func (p Place) Any(holds func(State) bool) (found bool) {
	p.States.Each(func(s State, _ Guard) { found = found || holds(s) })
	return found
}

// Top returns the first step of the path.
func (p Place) Top() string {
	for p.Parent != nil && p.Parent.Parent != nil {
		p = *p.Parent
	}
	return p.Step
}

// Node is what the place holds when no condition does.
func (p Place) Node() *model.Node { return p.States.Base().Node }

func (p Place) take(step Step) Place {
	path := p.Path
	if path != "" && step.fields != nil {
		path += "."
	}
	return Place{Path: path + step.Name, States: Expand(p.States, step.From), Parent: &p, Step: step.Name}
}

// Item returns the place of a list's items or a map's values, if p is one.
func (p Place) Item() (Place, bool) {
	if p.Node().Elem == nil {
		return Place{}, false
	}
	return p.take(Steps(p.Node())[0]), true
}

// Named returns the places of the keys or items that markers name.
func (p Place) Named() (places []Place) {
	for _, e := range p.Node().Named {
		places = append(places, p.take(Step{Name: e.Step}))
	}
	return places
}

// Items returns the place of p's items, then that of their items, and so on. A named list may be its own item.
func (p Place) Items() (items []Place) {
	for seen := map[*model.Node]bool{}; !seen[p.Node()] && p.Node().Elem != nil; items = append(items, p) {
		seen[p.Node()] = true
		p, _ = p.Item()
	}
	return items
}

// Innermost returns the last of Items, or else p.
func (p Place) Innermost() Place {
	if items := p.Items(); items != nil {
		return items[len(items)-1]
	}
	return p
}

// Fields returns the places of a struct's fields, those of inline structs among them.
func (p Place) Fields() []Place {
	var places []Place
	for _, step := range Steps(p.Node()) {
		if step.fields != nil {
			places = append(places, p.take(step))
		}
	}
	return places
}

// Inlines returns a place for each inline struct among p's fields. No object has such a path, but a rule such as
// setOnce may be about that struct as a whole.
func (p Place) Inlines() []Place {
	var places []Place
	for _, step := range structSteps(p.Node()) {
		if step.inline {
			places = append(places, p.take(step))
		}
	}
	return places
}

// index matches a leading [*], or an index or key as errors and diffs write them.
var index = regexp.MustCompile(`^\[(?:"(?:[^"\\]|\\.)*"|[^]"])*]`)

// Find follows a path down from a place. Indexes may be left out.
func (p Place) Find(path string) (Place, error) {
	for path = strings.TrimPrefix(path, "."); path != ""; path = strings.TrimPrefix(path, ".") {
		step := index.FindString(path)
		if i := slices.IndexFunc(p.Node().Named, func(e *model.Entry) bool { return marker.SameStep(e.Step, step) }); i >= 0 {
			p, path = p.Named()[i], path[len(step):]
			continue
		}
		if item, ok := p.Item(); ok && (step != "" || item.Node() != p.Node()) {
			p, path = item, path[len(step):]
			continue
		}
		var names []string
		var next Step
		for _, step := range Steps(p.Node()) {
			if step.fields == nil {
				continue
			}
			names = append(names, step.Name)
			rest, found := strings.CutPrefix(path, step.Name)
			if found && len(step.Name) > len(next.Name) && (rest == "" || rest[0] == '.' || rest[0] == '[') {
				next = step
			}
		}
		switch {
		case len(names) == 0:
			return p, errors.New("there are no fields below " + p.Path)
		case next.Name == "" && p.Path == "":
			return p, fmt.Errorf("its covered fields are %s", strings.Join(names, ", "))
		case next.Name == "":
			return p, fmt.Errorf("the covered fields of %s are %s", p.Path, strings.Join(names, ", "))
		}
		p, path = p.take(next), path[len(next.Name):]
	}
	return p, nil
}
