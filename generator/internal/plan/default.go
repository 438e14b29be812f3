package plan

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// resolveDefault decides what unset stands for.
func (r *resolver) resolveDefault() {
	rule := r.first(markers.Default)
	if rule == nil || r.first(marker.Custom) != nil || !r.defaultFits(rule) { // a built-in rule's functions decide alone
		return
	}
	d := &Default{Value: rule.value, Schema: rule.Source == FromUpstream && !r.builtin, ForAbsent: r.entry && rule.names()}
	if d.Value != nil {
		d.Value = r.behindPointers(d.Value, r.shape)
	}
	switch {
	case !rule.HasValue:
		if d.Func, d.ReadsDesired = r.defaultFunc(rule), rule.Args[marker.DesiredArg] != ""; d.Func == nil {
			return
		}
		d.OwnSide = r.holdsKey() && !d.ReadsDesired
	case d.Value.unset() && !d.ForAbsent:
		return
	case d.Schema:
		// The server fills in only what is not sent.
		if r.member == nil || r.member.JSON == "" || !r.member.omitted() {
			return
		}
		sentAsNull := !r.member.OmitEmpty && !r.member.OmitZero
		if sentAsNull && r.first(marker.Nullable) != nil {
			return
		}
		switch kind := r.shape.Kind; {
		case kind == Struct:
			d.StandsFor = OmittedZero
		case !r.member.OmitEmpty && (kind == Slice || kind == Map || kind == Bytes):
			d.StandsFor = NilOnly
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
func (r *resolver) behindPointers(v *Value, s *Shape) *Value {
	if pointerDepth(s) <= pointerDepth(v.Shape) {
		return v
	}
	return &Value{Shape: s, Items: []*Value{r.behindPointers(v, s.Elem)}, JSON: v.JSON}
}

func pointerDepth(s *Shape) int {
	if s.Kind != Pointer {
		return 0
	}
	return 1 + pointerDepth(s.Elem)
}

func (r *resolver) defaultFunc(rule *pending) *Func {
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
func (n *Node) settleDefaults() {
	for _, slot := range n.Slots() {
		for _, s := range slot.Cases() {
			if s.Default != nil {
				s.Default.WrittenOut = s.Default.ReadsDesired || s.Node.Below.Keeps
				s.Default.Recurs = s.Node.reaches(n, map[*Node]bool{})
			}
		}
	}
}

func (n *Node) reaches(target *Node, seen map[*Node]bool) bool {
	if n == target || seen[n] {
		return n == target
	}
	seen[n] = true
	return slices.ContainsFunc(n.Slots(), func(slot *Slot) bool {
		return slices.ContainsFunc(slot.Cases(), func(s *Slot) bool { return s.Node.reaches(target, seen) })
	})
}

// checkRecurringDefaults refuses one that spells out a further level. Two values could then take turns at being
// unset, and comparing them would never end.
func (p *planner) checkRecurringDefaults(n *Node) {
	for _, slot := range n.Slots() {
		s := slot.Base()
		if d := s.Default; d == nil || !d.Recurs || d.Value == nil || !d.Value.setsRecurring(s.Node) {
			continue
		}
		at := s.Origins[slices.IndexFunc(s.Origins, func(o Origin) bool { return o.Aspect() == Defaulting })]
		p.Problems.Addf(at.Pos, "this default applies again within its own value, so it cannot set a field that does the same; "+
			"leave that field out of the value")
	}
}

// setsRecurring reports whether a value of a node gives anything to a slot whose default recurs.
func (v *Value) setsRecurring(n *Node) bool {
	for i, item := range v.Items {
		slot := n.Elem
		for _, f := range n.Fields {
			if f.Var.Name() == v.Keys[i] {
				slot = f.Slot
			}
		}
		if slot == nil || item.unset() {
			continue
		}
		if s := slot.Base(); s.Default != nil && s.Default.Recurs || item.setsRecurring(s.Node) {
			return true
		}
	}
	return false
}
