package plan

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
)

// resolveKeeping decides ignore and preserve.
func (r *resolver) resolveKeeping() {
	ignore, preserve := r.first("ignore"), r.first("preserve")
	isKey := r.first(keyRule) != nil
	// One user's marker overrides another, but none takes away a built-in ignore: the server forces such fields.
	if ignore != nil && preserve != nil && ignore.Source == FromMarker && !preserve.Off && preserve.layer != ignore.layer &&
		r.first("ignore", "preserve") == preserve {
		ignore = nil
	}
	if ignore != nil {
		r.Origins = append(r.Origins, ignore.origin())
		r.checkIdentity(ignore, isKey || slices.ContainsFunc(r.spec.below, func(p pending) bool { return p.Name == keyRule }))
		r.Ignore, r.spec.ignored, r.spec.preserve = true, true, false
		return
	}
	if preserve != nil && (preserve.Source == FromMarker || !r.released) {
		r.spec.released = preserve.Off && preserve.Source == FromMarker
		r.Origins = append(r.Origins, preserve.origin())
		if r.spec.preserve = !preserve.Off; !preserve.Off {
			r.checkIdentity(preserve, isKey)
		}
		r.spec.keepOnly = preserve.Funcs["only"]
	}
	if isKey || r.spec.keepOnly != "" {
		r.spec.preserve = false
	}
	// An item is there or not; it is not unset.
	r.Preserve = r.spec.preserve && (r.member != nil || !r.shape.Kind.Leaf() && r.shape.Kind != Pointer)
}

// checkIdentity refuses a user's rule that would leave data on the wrong item of a list.
func (r *resolver) checkIdentity(rule *pending, coversKey bool) {
	switch {
	case rule.Source != FromMarker || r.ignored:
	case coversKey:
		r.Problems.Addf(rule.Pos, "%s covers a key of the list's items at %q, which would pair the wrong ones; "+
			"remove it, or choose other keys", rule.Name, r.trail)
	case r.unkeyed:
		r.Problems.Addf(rule.Pos, "%s at %q is inside a list without keys, so a value could stay with the wrong item; "+
			"give the list a listKey, or mark the whole list", rule.Name, r.trail)
	}
}

// resolveDefault decides what unset stands for.
func (r *resolver) resolveDefault() {
	rule := r.first("default")
	if rule == nil {
		return
	}
	d := &Default{Value: rule.value, Schema: rule.Source == FromUpstream && !r.builtin}
	if d.Value != nil {
		d.Value = r.behindPointers(d.Value, r.shape)
	}
	switch {
	case !rule.HasValue:
		if d.Func, d.ReadsDesired = r.defaultFunc(rule), rule.Funcs["desired"] != ""; d.Func == nil {
			return
		}
		d.OwnSide = r.first(keyRule) != nil && !d.ReadsDesired
	case d.Value.unset():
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
		d.NilOnly = !r.member.OmitEmpty && (r.shape.Kind == Slice || r.shape.Kind == Map || r.shape.Kind == Bytes)
	}
	r.Default = d
	r.Origins = append(r.Origins, rule.origin())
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
	f, err := r.function(rule.rule, rule.Funcs["func"]+rule.Funcs["desired"], []string{"obj"}, r.holder.Type, r.member.Var.Type())
	if err != nil {
		r.Problems.Addf(rule.Pos, "%v", err)
		return nil
	}
	return &f
}

// resolveFunctions takes the built-in rules that hand a field to Go code.
func (r *resolver) resolveFunctions() {
	if rule := r.take("custom"); rule != nil {
		r.Custom = Custom{Equal: rule.Funcs["equal"], Merge: rule.Funcs["merge"]}
	}
	ignore := r.first("ignore")
	if rule := r.take("after"); rule != nil && (!r.Ignore || ignore.Source != FromMarker) {
		r.After = rule.Funcs["func"]
	}
	if rule := r.take("compare"); rule != nil {
		r.spec.compare = rule.Funcs["func"]
	}
	if rule := r.take("serverKeys"); rule != nil {
		r.spec.serverKeys = rule.Names
	}
}
