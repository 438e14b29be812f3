// Package paths shows a plan by JSON path, as users and the API server see an object. Pointers and inline structs
// add nothing to a path, so one place stands for several slots.
package paths

import (
	"cmp"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// State is the rules of a place once its conditions are decided.
type State struct {
	// Slot is the field's, the item's or the root's, and Node is what it holds behind any pointers.
	Slot *model.Slot
	Node *model.Node
	// Ignored, Initial, Sensitive and Hidden count the slots further out as well.
	Ignored, Initial, Sensitive, Hidden bool
	// So do Volatile and Class.
	Volatile bool
	Class    string
	// PartOf is Rules.PartOf, from the outermost slot that is ignored.
	PartOf string
	// Inline has what stands on the inline structs between the place and its parent.
	Inline Inline
	// Above has, for each aspect, the nearest marker further out.
	Above [model.AspectCount]*model.Origin
}

// Inline sums up the markers on inline structs. They have no place of their own, so each of their fields speaks for them.
type Inline struct {
	// Decides has the aspects for which one of those markers is the nearest further out.
	Decides         [model.AspectCount]bool
	LimitedByMarker bool
	Sensitive       bool
}

// Origin returns the first marker at this very place that decides an aspect, or nil.
func (s State) Origin(a model.Aspect) *model.Origin {
	if i := slices.IndexFunc(s.Slot.Origins, func(o model.Origin) bool { return o.Aspect() == a }); i >= 0 {
		return &s.Slot.Origins[i]
	}
	return nil
}

// below returns what the places below s inherit.
func (s State) below() State {
	for a := range model.AspectCount {
		if origin := s.Origin(a); origin != nil {
			s.Above[a] = origin
		}
	}
	s.Slot, s.Node, s.Inline = nil, nil, Inline{}
	return s
}

// enter applies a slot to what it inherits.
func (s State) enter(slot *model.Slot) *Choice[State] {
	return Expand(cases(slot), func(slot *model.Slot) *Choice[State] {
		inner := s
		inner.Slot, inner.Node = slot, slot.Node.Target()
		if !s.Ignored {
			inner.PartOf = slot.PartOf
		}
		inner.Ignored, inner.Initial, inner.Sensitive = s.Ignored || slot.Ignore, s.Initial || slot.Initial, s.Sensitive || slot.Sensitive
		inner.Hidden = s.Hidden && !slot.Shown || slot.Hidden
		inner.Volatile, inner.Class = s.Volatile || slot.Volatile, cmp.Or(slot.Class, s.Class)
		return Only(inner)
	})
}

// Step leads from a struct to one of its JSON fields, or from a list, array or map to its items or to a named one.
type Step struct {
	// Name is a JSON name, marker.Each or a named step.
	Name string
	// fields has the index of each inline struct on the way, and then the field's. It is nil for items.
	fields []int
	inline bool
}

// Steps returns the steps from a node that is no pointer. They serve for every state of its place.
func Steps(n *model.Node) []Step {
	if n.Elem != nil {
		steps := []Step{{Name: marker.Each}}
		for _, e := range n.Named {
			steps = append(steps, Step{Name: e.Step})
		}
		return steps
	}
	return slices.DeleteFunc(structSteps(n), func(step Step) bool { return step.inline })
}

// structSteps also has a step that ends at each inline struct, named "(GoName)".
func structSteps(n *model.Node) (steps []Step) {
	for i, f := range n.Fields {
		if f.JSON != "" {
			steps = append(steps, Step{Name: f.JSON, fields: []int{i}})
			continue
		}
		steps = append(steps, Step{Name: "(" + f.Var.Name() + ")", fields: []int{i}, inline: true})
		for _, inner := range structSteps(f.Slot.Base().Node.Target()) {
			inner.fields = append([]int{i}, inner.fields...)
			steps = append(steps, inner)
		}
	}
	return steps
}

// Entry returns the key or item of a node that the step names, or nil.
func (step Step) Entry(n *model.Node) *model.Entry {
	if i := slices.IndexFunc(n.Named, func(e *model.Entry) bool { return e.Step == step.Name }); i >= 0 {
		return n.Named[i]
	}
	return nil
}

// Field returns the field of a struct that the step leads to, or nil.
func (step Step) Field(n *model.Node) (field *model.Field) {
	for _, i := range step.fields {
		field = n.Fields[i]
		n = field.Slot.Base().Node.Target()
	}
	return field
}

// Apart reports whether the step leads to the selected object's status.
func (step Step) Apart(n *model.Node) bool {
	return step.fields != nil && n.Fields[step.fields[0]].Apart
}

// From takes the step.
func (step Step) From(s State) *Choice[State] {
	if e := step.Entry(s.Node); e != nil {
		return s.below().enter(e.Slot)
	}
	if step.fields == nil {
		return s.below().enter(s.Node.Elem)
	}
	states := s.below().enter(s.Node.Fields[step.fields[0]].Slot)
	for _, i := range step.fields[1:] {
		states = Expand(states, func(inline State) *Choice[State] {
			next := inline.below()
			for a := range model.AspectCount {
				next.Inline.Decides[a] = inline.Inline.Decides[a] || inline.Origin(a) != nil
			}
			next.Inline.LimitedByMarker = inline.Inline.LimitedByMarker || inline.Slot.LimitedByMarker()
			next.Inline.Sensitive = inline.Inline.Sensitive || inline.Slot.Sensitive
			return next.enter(inline.Node.Fields[i].Slot)
		})
	}
	return states
}
