package layout

import (
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// Keys says what an idle call hashes, to check that desired has the same keys as before.
type Keys struct {
	// Parts hold preserved maps and lists.
	Parts []Part
	// Fields is set in their place if anything is shared. A field then counts as a key too, so all of these are walked.
	Fields []*model.Field
}

// KeysOf returns the keys of a selected type or of its status. It leaves out the object's own metadata, which the engine reads itself.
func KeysOf(root *model.Root, status bool) Keys {
	counts := func(f *model.Field) bool { return f.Apart == status && f.JSON != "metadata" }
	var fields []*model.Field
	for _, s := range root.Compared.Cases() {
		fields = append(fields, slices.DeleteFunc(slices.Clone(s.Node.Fields), func(f *model.Field) bool { return !counts(f) })...)
	}
	if slices.ContainsFunc(fields, func(f *model.Field) bool { return holdsShared(f.Slot, map[*model.Node]bool{}) }) {
		return Keys{Fields: fields}
	}
	return Keys{Parts: partsOf(root.Compared, map[*model.Slot][]Part{}, counts)}
}

// HoldsKeys reports whether the ownership annotation may list anything at or below a slot.
func HoldsKeys(slot *model.Slot) bool {
	return holdsShared(slot, map[*model.Node]bool{}) || holdsPreserved(slot, map[*model.Node]bool{})
}

func holdsShared(slot *model.Slot, seen map[*model.Node]bool) bool {
	return slices.ContainsFunc(slot.Cases(), func(s *model.Slot) bool {
		if s.Shared || s.Ignore || seen[s.Node] || !s.Node.Below.Keeps {
			return s.Shared
		}
		seen[s.Node] = true
		return slices.ContainsFunc(s.Node.Slots(), func(s *model.Slot) bool { return holdsShared(s, seen) })
	})
}

// maxParts is the most parts that are picked from a struct before it is taken whole.
const maxParts = 12

// Part is a field with preserved maps or lists in it. The empty selector stands for the struct itself.
type Part struct {
	Selector string
	// PlainMap marks a map whose keys are all there is to own.
	PlainMap bool
	// PlainList is set for a list of which the same holds.
	PlainList *model.Node
}

func partsOf(slot *model.Slot, known map[*model.Slot][]Part, counts func(*model.Field) bool) []Part {
	parts, found := known[slot]
	if found {
		return parts
	}
	for _, s := range trackedCases(slot) {
		for _, f := range s.Node.Fields {
			if !counts(f) || !holdsPreserved(f.Slot, map[*model.Node]bool{}) {
				continue
			}
			// A built-in rule may fill the field from its siblings, as it does a Secret's data. A one-of has no selector.
			if f.Arm != nil || slices.ContainsFunc(f.Slot.Cases(), func(s *model.Slot) bool { return s.Custom.Merge != "" }) {
				return []Part{{}}
			}
			inner := []Part{{PlainMap: f.Shape.Kind == shapes.Map && f.Shape.Elem.Kind.Leaf(), PlainList: plainList(f.Slot)}}
			if f.Shape.Kind == shapes.Struct {
				inner = partsOf(f.Slot, known, func(*model.Field) bool { return true })
			}
			if len(inner) > maxParts && f.Var.Exported() {
				inner = []Part{{}}
			}
			for _, part := range inner {
				if part.Selector == "" || !promotes(s.Node.Shape.Type, f.Var, strings.Split(part.Selector, ".")[1]) {
					part.Selector = "." + f.Var.Name() + part.Selector
				}
				if !slices.Contains(parts, part) {
					parts = append(parts, part)
				}
			}
		}
	}
	known[slot] = parts
	return parts
}

// plainList returns the node of a list whose keys are spelt in one way only, and whose items hold nothing preserved.
func plainList(slot *model.Slot) *model.Node {
	n := slot.Base().Node
	if slot.Cond != nil || n.Shape.Kind != shapes.Slice || n.List.Pairing != model.ByKey || n.Named != nil ||
		holdsPreserved(n.Elem, map[*model.Node]bool{}) {
		return nil
	}
	for _, key := range n.List.Keys {
		if f := key.Field(); f.Shape.Kind != shapes.Scalar || f.Slot.Base().Default != nil || len(key.Way) > 1 {
			return nil
		}
	}
	return n
}

// promotes reports whether a struct gets the named field from its embedded one.
func promotes(holder types.Type, embedded *types.Var, name string) bool {
	_, index, _ := types.LookupFieldOrMethod(holder, true, embedded.Pkg(), name)
	return len(index) > 1 && holder.Underlying().(*types.Struct).Field(index[0]).Name() == embedded.Name()
}

// holdsPreserved reports whether there is a preserved map or list at or below a slot.
func holdsPreserved(slot *model.Slot, seen map[*model.Node]bool) bool {
	return slices.ContainsFunc(trackedCases(slot), func(s *model.Slot) bool {
		if s.Ignore || seen[s.Node] || !s.Node.Below.Keeps {
			return false
		}
		seen[s.Node] = true
		return keepsOthers(s.Node) || slices.ContainsFunc(s.Node.Slots(), func(s *model.Slot) bool { return holdsPreserved(s, seen) })
	})
}

// trackedCases returns the cases of a slot in which the ownership annotation plays a part. A built-in
// condition preserves what the server adds, and without it MergeInto removes what desired drops.
func trackedCases(s *model.Slot) []*model.Slot {
	switch {
	case s.Cond == nil:
		return []*model.Slot{s}
	case s.Cond.Kind == model.MergedCond:
		return trackedCases(s.Else)
	}
	return append(trackedCases(s.Then), trackedCases(s.Else)...)
}

func keepsOthers(n *model.Node) bool { return n.Keep && n.KeepOnly == "" }
