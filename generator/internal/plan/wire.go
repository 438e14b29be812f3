package plan

import (
	"cmp"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// This file says what a field's JSON tags make of its unset value.

// settleWire decides, for each field of a struct, whether a zero value differs from none.
func settleWire(n *model.Node) {
	for _, f := range n.Fields {
		f.ErrorName = f.JSON
		if f.JSON == "" && f.Shape.Kind == shapes.Pointer {
			if target := f.Slot.Base().Node.Target(); !hasSchemaDefaults(target) {
				f.Witness = alwaysSent(target)
			}
			if f.NilIsZero = f.Witness == nil; !f.NilIsZero {
				f.ErrorName = f.Witness[len(f.Witness)-1].JSON
			}
		}
		for _, s := range f.Slot.Cases() {
			if f.NilIsZero {
				s.Preserve, s.Default = false, nil // it is never unset as a whole
			}
			s.SentCounts = f.OmitZero && f.JSON != "" && f.Shape.Kind == shapes.Struct && s.Default == nil &&
				!s.Node.Below.Keeps && hasSchemaDefaults(s.Node)
		}
	}
}

// nameInlineFields sees to it that no error about the struct in a slot without a path is left without one.
func nameInlineFields(s *model.Slot) (first string) {
	for _, c := range s.Cases() {
		for _, f := range slices.Backward(c.Node.Target().Fields) {
			if f.JSON == "" {
				f.ErrorName = cmp.Or(f.ErrorName, nameInlineFields(f.Slot))
			}
			first = cmp.Or(f.ErrorName, first)
		}
	}
	return first
}

// alwaysSent returns the way to a field of a struct that is in its JSON even when zero, or nil.
func alwaysSent(n *model.Node) []*model.Field {
	for _, f := range n.Fields {
		switch {
		case f.JSON != "" && !f.OmitZero && (!f.OmitEmpty || f.Shape.Kind == shapes.Struct):
			return []*model.Field{f}
		case f.JSON == "" && f.Shape.Kind == shapes.Struct:
			if way := alwaysSent(f.Slot.Base().Node); way != nil {
				return append([]*model.Field{f}, way...)
			}
		}
	}
	return nil
}

func hasSchemaDefaults(n *model.Node) bool {
	return slices.ContainsFunc(n.Fields, func(f *model.Field) bool {
		s := f.Slot.Base()
		return s.Default != nil && s.Default.Schema || f.Shape.Kind == shapes.Struct && !f.OmitZero && hasSchemaDefaults(s.Node)
	})
}
