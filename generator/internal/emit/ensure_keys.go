package emit

import (
	"go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// An idle call of Ensure checks that desired owns the same keys as before, by a hash of the parts of desired that
// hold preserved maps and lists. It encodes no more than those, and no plain map or list.

// keptPartsAtMost is the most parts that are picked from a struct before it is taken whole.
const keptPartsAtMost = 12

// keptPart is a field with preserved maps or lists in it. The empty selector stands for the struct itself.
type keptPart struct {
	selector string
	// plainMap marks a map whose keys are all there is to own.
	plainMap bool
	// plainList is set for a list of which the same holds.
	plainList *model.Node
}

// keySums returns the statements that hash a root's parts, but for its own metadata, which Ensure reads itself.
func (g *generator) keySums(root *model.Root) (sums []code) {
	for _, part := range keptParts(root.Slot, map[*model.Slot][]keptPart{}, "metadata") {
		switch {
		case part.plainMap:
			sums = append(sums, expr("zzSumKeys(sum, $)", jen.Id("in"+part.selector)))
		case part.plainList != nil:
			sums = append(sums, expr("zzSumItems(sum, $, $)", jen.Id("in"+part.selector), g.keyFunc(part.plainList)))
		case part.selector == "":
			sums = append(sums, expr("zzSumValue(sum, in)"))
		default:
			sums = append(sums, expr("zzSumValue(sum, &$)", jen.Id("in"+part.selector)))
		}
	}
	return sums
}

func keptParts(slot *model.Slot, known map[*model.Slot][]keptPart, except string) []keptPart {
	parts, found := known[slot]
	if found {
		return parts
	}
	for _, s := range trackedCases(slot) {
		for _, f := range s.Node.SpecFields() {
			if except != "" && f.JSON == except || !holdsKept(f.Slot, map[*model.Node]bool{}) {
				continue
			}
			// A built-in rule may fill the field from its siblings, as it does a Secret's data. A one-of has no selector.
			if f.Arm != nil || slices.ContainsFunc(f.Slot.Cases(), func(s *model.Slot) bool { return s.Custom.Merge != "" }) {
				return []keptPart{{}}
			}
			inner := []keptPart{{plainMap: f.Shape.Kind == shapes.Map && f.Shape.Elem.Kind.Leaf(), plainList: plainList(f.Slot)}}
			if f.Shape.Kind == shapes.Struct {
				inner = keptParts(f.Slot, known, "")
			}
			if len(inner) > keptPartsAtMost && f.Var.Exported() {
				inner = []keptPart{{}}
			}
			for _, part := range inner {
				if part.selector == "" || !promotes(s.Node.Shape.Type, f.Var, strings.Split(part.selector, ".")[1]) {
					part.selector = "." + f.Var.Name() + part.selector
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
		holdsKept(n.Elem, map[*model.Node]bool{}) {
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

// holdsKept reports whether there is a preserved map or list at or below a slot.
func holdsKept(slot *model.Slot, seen map[*model.Node]bool) bool {
	return slices.ContainsFunc(trackedCases(slot), func(s *model.Slot) bool {
		if s.Ignore || seen[s.Node] || !s.Node.Below.Keeps {
			return false
		}
		seen[s.Node] = true
		return keepsOthers(s.Node) || slices.ContainsFunc(s.Node.Slots(), func(s *model.Slot) bool { return holdsKept(s, seen) })
	})
}
