package emit

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// The questions in this file pick the shortest code that is right for a node.

// simple reports whether == and assignment do for a node. A user's struct is never taken as simple, so
// that a field which is added to it adds a line to its helpers, not new helpers.
func simple(n *plan.Node) bool {
	switch s := n.Shape; s.Kind {
	case plan.Scalar, plan.Duration:
		return n.Compare == ""
	case plan.Array:
		return simpleSlot(n.Elem)
	case plan.Struct:
		return s.Library && s.Plain && !s.Hidden && !n.Partial &&
			!slices.ContainsFunc(n.Fields, func(f *plan.Field) bool { return !simpleSlot(f.Slot) })
	}
	return false
}

func simpleSlot(s *plan.Slot) bool {
	return bare(s) && simple(s.Base().Node)
}

// bare reports whether a slot adds nothing to how its node compares and merges.
func bare(s *plan.Slot) bool {
	s = merging.pick(s)
	return s.Cond == nil && !s.Ignore && !guarded(s) && s.Default == nil && s.Custom.Equal == "" && s.After == ""
}

// guarded reports whether preserve has to be checked at the slot itself, not further down.
func guarded(s *plan.Slot) bool {
	return s.Preserve && (s.Default != nil || s.Node.Shape.Kind != plan.Struct && !s.Node.Keep)
}

// whole reports whether a node is merged by replacing it when it differs.
func whole(n *plan.Node) bool {
	for range plan.MaxDepth { // a named list may be its own item
		switch kind := n.Shape.Kind; {
		case kind.Leaf() || simple(n):
			return true
		case kind == plan.Struct || n.Keep || !n.List.Ordered && kind == plan.Slice || n.ServerKeys != nil || !bare(n.Elem):
			return false
		}
		n = n.Elem.Base().Node
	}
	return false
}

// replaceable reports whether a library's struct can be merged by copying it when it differs, and so needs no
// helper for that: nothing in it has a default, is kept, or has more than one spelling.
func replaceable(n *plan.Node) bool {
	return n.Shape.Kind == plan.Struct && !simple(n) && literally(n, 0)
}

func literally(n *plan.Node, depth int) bool {
	const deepest = 12 // ends a recursive type
	switch s := n.Shape; {
	case s.Kind.Leaf():
		return simple(n) || s.Kind == plan.Bytes || s.Kind == plan.IntOrString
	case depth > deepest || n.Below.Keeps || n.ServerKeys != nil || s.Kind == plan.Slice && !n.List.Ordered:
		return false
	case s.Kind == plan.Struct && (!s.Library || !s.DeepCopy || s.Hidden || n.Partial):
		return false
	}
	return !slices.ContainsFunc(n.Slots(), func(s *plan.Slot) bool { return !bare(s) || !literally(s.Base().Node, depth+1) })
}

// scalarDefault returns a slot's default if that is a constant scalar, and whether it is behind a pointer.
func scalarDefault(s *plan.Slot) (value *plan.Value, pointer bool) {
	if s.Default == nil || s.Default.Value == nil {
		return nil, false
	}
	value, n := s.Default.Value, s.Node
	if pointer = n.Shape.Kind == plan.Pointer; pointer {
		value, n = value.Items[0], n.Elem.Node
	}
	if n.Shape.Kind != plan.Scalar || !simple(n) {
		return nil, false
	}
	return value, pointer
}

// transparent reports whether a field is an embedded pointer whose nil means the same as its zero value.
func transparent(f *plan.Field) bool {
	if f == nil || f.JSON != "" || f.Shape.Kind != plan.Pointer {
		return false
	}
	n := f.Slot.Base().Node.Target()
	return hasSchemaDefaults(n) || !slices.ContainsFunc(n.Fields, func(f *plan.Field) bool {
		return !f.OmitZero && (!f.OmitEmpty || f.Shape.Kind == plan.Struct) && (f.JSON != "" || f.Shape.Kind != plan.Pointer)
	})
}

// omitsDefaults reports whether a field is a struct that is left out when zero, so that the server does not
// fill in its fields' defaults either.
func omitsDefaults(s *plan.Slot, f *plan.Field) bool {
	return f != nil && f.OmitZero && f.JSON != "" && f.Shape.Kind == plan.Struct && s.Default == nil &&
		!s.Node.Below.Keeps && hasSchemaDefaults(s.Node)
}

func hasSchemaDefaults(n *plan.Node) bool {
	return slices.ContainsFunc(n.Fields, func(f *plan.Field) bool {
		s := f.Slot.Base()
		return s.Default != nil && s.Default.Schema || f.Shape.Kind == plan.Struct && !f.OmitZero && hasSchemaDefaults(s.Node)
	})
}

// direct returns the struct that a node's items are, if its own helper can serve for them.
func direct(v view, n *plan.Node) *plan.Node {
	item := v.pick(n.Elem)
	if item.Cond != nil || !bare(item) || item.Node.Shape.Kind != plan.Struct || len(item.Args) != len(n.Params) {
		return nil
	}
	for i, arg := range item.Args {
		if arg.On != plan.OnParam || arg.Param != i {
			return nil
		}
	}
	return item.Node
}
