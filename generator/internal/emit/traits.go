package emit

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/constants"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// The questions in this file pick the shortest code that is right for a node.

// isComparable reports whether == and assignment do for a node. A user's struct never counts, so
// that a field which is added to it adds a line to its helpers, not new helpers.
func isComparable(n *model.Node) bool {
	if n.Normalize != nil {
		return false
	}
	switch s := n.Shape; s.Kind {
	case shapes.Scalar, shapes.Duration:
		return n.Compare == ""
	case shapes.Array:
		return holdsComparable(n.Elem)
	case shapes.Struct:
		return s.Library && s.Plain && !s.Hidden && !n.Partial &&
			!slices.ContainsFunc(n.Fields, func(f *model.Field) bool { return !holdsComparable(f.Slot) })
	}
	return false
}

// holdsComparable is isComparable for a slot.
func holdsComparable(s *model.Slot) bool {
	return s.Bare() && isComparable(s.Base().Node)
}

// mergesByReplacing reports whether a node is merged by replacing it when it differs.
func mergesByReplacing(n *model.Node) bool {
	for range model.MaxDepth { // a named list may be its own item
		switch kind := n.Shape.Kind; {
		case kind.Leaf() || isComparable(n):
			return true
		case kind == shapes.Struct || n.Keep || !n.List.Ordered && kind == shapes.Slice || n.ServerKeys != nil || !n.Elem.Bare() ||
			byEntry(n, merging):
			return false
		}
		n = n.Elem.Base().Node
	}
	return false
}

// copiesWhenDifferent reports whether a library's struct can be merged by copying it when it differs, and so needs no
// helper for that: nothing in it has a default, is kept, or has more than one spelling.
func copiesWhenDifferent(n *model.Node) bool {
	return n.Shape.Kind == shapes.Struct && !isComparable(n) && hasOneSpelling(n, 0)
}

// hasOneSpelling reports whether equal values of a node are the same in every field, so that a copy changes no more than a merge.
func hasOneSpelling(n *model.Node, depth int) bool {
	const deepest = 12 // ends a recursive type
	switch s := n.Shape; {
	case n.Normalize != nil:
		return false
	case s.Kind.Leaf():
		return isComparable(n) || s.Kind == shapes.Bytes || s.Kind == shapes.IntOrString
	case depth > deepest || n.Below.Keeps || n.ServerKeys != nil || n.NullIsAbsent || s.Kind == shapes.Slice && !n.List.Ordered:
		return false
	case slices.ContainsFunc(s.Members, (*shapes.Member).ZeroIsNil), s.Kind == shapes.Struct && (!s.Library || !s.DeepCopy || s.Hidden || n.Partial):
		return false
	}
	return !slices.ContainsFunc(n.Slots(), func(s *model.Slot) bool { return !s.Bare() || !hasOneSpelling(s.Base().Node, depth+1) })
}

// scalarDefault returns a slot's default if that is a constant scalar, and whether it is behind a pointer.
func scalarDefault(s *model.Slot) (value *constants.Value, pointer bool) {
	if s.Default == nil || s.Default.Value == nil {
		return nil, false
	}
	value, n := s.Default.Value, s.Node
	if pointer = n.Shape.Kind == shapes.Pointer; pointer {
		value, n = value.Items[0], n.Elem.Node
	}
	if n.Shape.Kind != shapes.Scalar || !isComparable(n) {
		return nil, false
	}
	return value, pointer
}

// nilIsZero takes nil for an item, which is no field.
func nilIsZero(f *model.Field) bool { return f != nil && f.NilIsZero }

// structItems returns the struct that a node's items are, if its own helper can serve for them.
func structItems(v view, n *model.Node) *model.Node {
	item := v.pick(n.Elem)
	if item.Cond != nil || !item.Bare() || item.Node.Shape.Kind != shapes.Struct || len(item.Args) != len(n.Params) {
		return nil
	}
	for i, arg := range item.Args {
		if arg.On != model.OnParam || arg.Param != i {
			return nil
		}
	}
	return item.Node
}

func holdsInitial(s *model.Slot) bool {
	return slices.ContainsFunc(s.Cases(), func(s *model.Slot) bool { return s.Initial })
}
