package plan

import (
	"fmt"
	"go/constant"
	"regexp"
	"slices"
	"strconv"

	"github.com/reconcilegen/reconcile-gen/generator/internal/constants"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// resolveDefault decides what unset stands for.
func (r *resolver) resolveDefault() {
	rule := r.first(markers.Default)
	if rule == nil || r.first(marker.Custom) != nil || !r.defaultFits(rule) { // a built-in rule's functions decide alone
		return
	}
	if r.overlay && !r.holdsKey() { // an overlay fills in no default, and deny takes none for the value itself
		return
	}
	d := &model.Default{Value: rule.value, Schema: rule.Source == model.FromUpstream && !r.builtin, ForAbsent: r.entry && rule.names()}
	if d.Value != nil {
		d.Value = r.behindPointers(d.Value, r.shape)
	}
	switch {
	case !rule.HasValue:
		if d.Func, d.ReadsDesired = r.defaultFunc(rule), rule.Args[marker.DesiredArg] != ""; d.Func == nil {
			return
		}
		d.OwnSide = r.holdsKey() && !d.ReadsDesired
	case d.Value.Unset() && !d.ForAbsent:
		return
	case d.Schema:
		// The server fills in only what is not sent.
		if r.member == nil || r.member.JSON == "" || !r.member.Omitted() {
			return
		}
		sentAsNull := !r.member.OmitEmpty && !r.member.OmitZero
		if sentAsNull && r.first(marker.Nullable) != nil {
			return
		}
		switch kind := r.shape.Kind; {
		case kind == shapes.Struct:
			d.StandsFor = shapes.OmittedZero
		case !r.member.OmitEmpty && (kind == shapes.Slice || kind == shapes.Map || kind == shapes.Bytes):
			d.StandsFor = shapes.NilOnly
		}
	}
	r.Default = d
	r.Origins = append(r.Origins, rule.origin())
}

// defaultFits refuses a default that could not hold for the key or item that it names.
func (r *resolver) defaultFits(rule *pending) bool {
	for _, key := range slices.Concat(r.here, r.spec.below) {
		if key.Name != keyRule {
			continue
		}
		if item := len(rule.Path) - (len(key.Path) - len(key.rest)) - 1; item >= 0 && marker.Named(rule.Path[item]) {
			r.Problems.Addf(rule.Pos, "default at %q would decide which item is the one that it names; "+
				"mark the item preserve, or give its other fields their defaults", r.trail)
			return false
		}
	}
	if r.custom && r.entry && rule.names() {
		r.Problems.Addf(rule.Pos, "default has no effect at %q, as a built-in rule compares that map; write preserve or initial", r.trail)
		return false
	}
	return true
}

// behindPointers fits the default of a type to a field that points to that type.
func (r *resolver) behindPointers(v *constants.Value, s *shapes.Shape) *constants.Value {
	if pointerDepth(s) <= pointerDepth(v.Shape) {
		return v
	}
	return &constants.Value{Shape: s, Items: []*constants.Value{r.behindPointers(v, s.Elem)}, JSON: v.JSON}
}

func pointerDepth(s *shapes.Shape) int {
	if s.Kind != shapes.Pointer {
		return 0
	}
	return 1 + pointerDepth(s.Elem)
}

func (r *resolver) defaultFunc(rule *pending) *model.Func {
	if r.member == nil {
		r.Problems.Addf(rule.Pos, "a derived default needs a struct's field, and %q is not one; write a constant default", r.trail)
		return nil
	}
	result := r.member.Var.Type()
	if r.member.Arm != nil {
		result = r.shape.Type
	}
	f, err := r.function(rule.rule, rule.Args[marker.FuncArg]+rule.Args[marker.DesiredArg], []string{"obj"}, r.holder.Type, result)
	if err != nil {
		r.Problems.Addf(rule.Pos, "%v", err)
		return nil
	}
	return &f
}

// settleDefaults decides what depends on the rules below the defaults at a node's slots.
func settleDefaults(n *model.Node) {
	for _, slot := range n.Slots() {
		for _, s := range slot.Cases() {
			if s.Default != nil {
				s.Default.WrittenOut = s.Default.ReadsDesired || s.Node.Below.Keeps
				s.Default.Recurs = reaches(s.Node, n, map[*model.Node]bool{})
			}
		}
	}
}

func reaches(n *model.Node, target *model.Node, seen map[*model.Node]bool) bool {
	if n == target || seen[n] {
		return n == target
	}
	seen[n] = true
	return slices.ContainsFunc(n.Slots(), func(slot *model.Slot) bool {
		return slices.ContainsFunc(slot.Cases(), func(s *model.Slot) bool { return reaches(s.Node, target, seen) })
	})
}

// checkRecurringDefaults refuses one that spells out a further level. Two values could then take turns at being
// unset, and comparing them would never end.
func (p *planner) checkRecurringDefaults(n *model.Node) {
	for _, slot := range n.Slots() {
		s := slot.Base()
		if d := s.Default; d == nil || !d.Recurs || d.Value == nil || !setsRecurring(d.Value, s.Node) {
			continue
		}
		at := s.Origins[slices.IndexFunc(s.Origins, func(o model.Origin) bool { return o.Aspect() == model.Defaulting })]
		p.Problems.Addf(at.Pos, "this default applies again within its own value, so it cannot set a field that does the same; "+
			"leave that field out of the value")
	}
}

// setsRecurring reports whether a value of a node gives anything to a slot whose default recurs.
func setsRecurring(v *constants.Value, n *model.Node) bool {
	for i, item := range v.Items {
		slot := n.Elem
		for _, f := range n.Fields {
			if f.Var.Name() == v.Keys[i] {
				slot = f.Slot
			}
		}
		if slot == nil || item.Unset() {
			continue
		}
		if s := slot.Base(); s.Default != nil && s.Default.Recurs || setsRecurring(item, s.Node) {
			return true
		}
	}
	return false
}

var reference = regexp.MustCompile(`^ref\((?:(.+)\.)?(\w+)\)$`)

func (p *planner) readDefault(r *rule, s *shapes.Shape) (*constants.Value, error) {
	text := r.Value
	if m := reference.FindStringSubmatch(text); m != nil && !r.Kubebuilder {
		c, ok := p.prog.Const(r.owner.Pkg(), m[1], m[2])
		if !ok {
			return nil, fmt.Errorf("the default %q names no constant; write its value", text)
		}
		if text = c.ExactString(); c.Kind() == constant.Float {
			f, _ := constant.Float64Val(c)
			text = strconv.FormatFloat(f, 'g', -1, 64)
		}
	}
	reader := p.constants
	if r.Source == model.FromUpstream {
		reader.SchemaDefault = p.schemaDefault
	}
	v, err := reader.Read(text, s)
	if err != nil {
		return nil, fmt.Errorf("the default does not fit the type %s: %w", p.shapes.TypeName(s.Type), err)
	}
	return v, nil
}

// schemaDefault returns the default that a CRD has for a field, or nil.
func (p *planner) schemaDefault(holder *shapes.Shape, m *shapes.Member) *constants.Value {
	for _, r := range p.fieldRules(holder, m) {
		if r.Source == model.FromUpstream && r.value != nil && r.inSchema() {
			return r.value
		}
	}
	return nil
}
