package plan

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// checkRule reports whether a rule fits its target, and reads its condition and value.
func (p *planner) checkRule(r *rule, on target) bool {
	shape, path, err := p.follow(on.shape, r.Path)
	if err != nil && r.Source != model.FromMarker {
		return false // built-in rules serve several versions of k8s.io/api
	}
	if err == nil {
		respelt := *r.Marker
		r.Marker, r.written, respelt.Path = &respelt, r.Path, path
		err = p.checkShape(r, shape)
	}
	if err == nil {
		err = p.readCond(r, on)
		p.checkMessage(r)
	}
	if err == nil && r.Name == markers.Normalize {
		r.normalize, err = p.readNormalize(r, shape.Target())
	}
	if err == nil && r.CEL != "" {
		p.noteTwin(r)
	}
	if err == nil && r.Name == markers.Default && r.HasValue {
		r.value, err = p.readDefault(r, shape)
	}
	switch {
	case err == nil:
		return true
	case r.Source != model.FromUpstream:
		p.Problems.Addf(r.Pos, "%v", err)
	case r.apart: // most likely about a field that is commented out
	case r.Name == markers.Default && p.prog.Library(r.owner.Pkg()):
		p.Notices.Addf(r.Pos, "this default is left out: %v", err)
	case r.Name == markers.Default:
		p.Problems.Addf(r.Pos, "%v", err)
	}
	return false
}

// checkShape checks that a marker means something for the shape that it reaches.
func (p pathReader) checkShape(r *rule, shape *shapes.Shape) error {
	s := shape.Target()
	wrong := func(what string) error {
		return fmt.Errorf("%s applies to %s, not to %s; remove it, or give it the path to one", r.Name, what, p.shapes.TypeName(shape.Type))
	}
	switch r.Name {
	case markers.Ordered, markers.Unordered, markers.ListKey, marker.ListType, marker.ListMapKey:
		if s.Kind != shapes.Slice {
			return wrong("a list")
		}
		if r.Name == markers.ListKey || r.Name == marker.ListMapKey {
			return p.checkKeys(s.Elem.Target(), r.Names)
		}
	case markers.NoAddItem, markers.NoRemoveItem:
		if s.Kind != shapes.Slice && s.Kind != shapes.Map {
			return wrong("a list or map")
		}
	case markers.Override:
		if r.Value == markers.Append && s.Kind != shapes.Slice {
			return fmt.Errorf("%s=%s applies to a list, not to %s; remove it, or give it the path to one", r.Name, r.Value, p.shapes.TypeName(shape.Type))
		}
		if r.Value == markers.Replace && shape.Kind.Leaf() && shape.Kind != shapes.Bytes {
			return fmt.Errorf("%s=%s has no effect on %s, which is taken whole anyway; remove it", r.Name, r.Value, p.shapes.TypeName(shape.Type))
		}
	case markers.OneOf:
		if s.Kind != shapes.Struct {
			return wrong("a struct")
		}
		if r.Source == model.FromMarker {
			return p.checkOneOf(r, s)
		}
	case markers.GrowOnly:
		if s.Kind != shapes.Quantity && s.Kind != shapes.Float && (s.Kind != shapes.Scalar || s.BasicInfo()&types.IsInteger == 0) {
			return wrong("a number or quantity")
		}
	}
	return nil
}

func (p pathReader) checkKeys(item *shapes.Shape, names []string) error {
	if item.Kind != shapes.Struct {
		return fmt.Errorf("listKey needs a list of structs, not of %s; write unordered if order does not count", p.shapes.TypeName(item.Type))
	}
	for _, name := range names {
		way, err := p.shapes.KeyRoute(item, name)
		if err != nil {
			return err
		}
		key := way.Field().Shape
		if key.Kind == shapes.Pointer {
			key = key.Elem
		}
		if !key.Kind.Leaf() || key.Kind == shapes.Unsupported {
			return fmt.Errorf("the key %q is a %s, not a single value; choose other fields, or write unordered", name, p.shapes.TypeName(key.Type))
		}
	}
	return nil
}

// checkContradictions looks for markers of one comment that cannot both hold.
func (p *planner) checkContradictions(rules []*rule) {
	for i, b := range rules {
		for _, a := range rules[:i] {
			sameCond := a.Args[marker.WhenArg] == b.Args[marker.WhenArg]
			if a.Source == model.FromMarker && b.Source == model.FromMarker && slices.Equal(a.Path, b.Path) && sameCond && contradict(a, b) {
				p.contradiction(a, b)
			}
		}
	}
}

func (p *planner) contradiction(a, b *rule) {
	p.Problems.Addf(b.Pos, "%q contradicts %q on line %d; keep one", b.Text, a.Text, a.Pos.Line)
}

func contradict(a, b *rule) bool {
	either := func(x, y markers.Name) bool { return a.Name == x && b.Name == y || a.Name == y && b.Name == x }
	switch {
	case a.Name != b.Name && model.IsUpdateMarker(a.Name) && model.IsUpdateMarker(b.Name):
		return freezing(a.Name) && !either(markers.SetOnce, markers.NoUnset) || freezing(b.Name) && !either(markers.SetOnce, markers.NoUnset)
	case a.Name != b.Name:
		return either(markers.Ordered, markers.Unordered) || either(markers.Initial, markers.Ignore) ||
			either(markers.Volatile, markers.Ignore) || either(markers.Volatile, markers.Initial) ||
			either(markers.Preserve, markers.Shared) ||
			(either(markers.Preserve, markers.Ignore) || either(markers.Shared, markers.Ignore)) && !a.Off && !b.Off
	case a.Name == markers.OneOf: // a struct may have several unions
		return false
	case a.Name == markers.Override, a.Name == markers.OnChange, a.Name == markers.Normalize:
		return a.Value != b.Value || a.Args[marker.FuncArg] != b.Args[marker.FuncArg]
	case a.Name == markers.Default:
		return a.Args[marker.FuncArg] != b.Args[marker.FuncArg] || a.value != nil && b.value != nil && a.value.JSON != b.value.JSON
	default:
		return a.Off != b.Off || !slices.Equal(a.Names, b.Names) || a.Message != b.Message || a.Fills != b.Fills || a.Error != b.Error
	}
}
