package randomtypes

import "strings"

// overlayMarkers gives an alias an overlay, which now and then denies something.
func (b *builder) overlayMarkers(root *shape) []string {
	if b.overlays == nil {
		return nil
	}
	at := site{shape: root}
	for range 2 + b.overlays.rand.IntN(4) {
		at = b.overlays.step(at)
	}
	if b.overlays.oneIn(3) {
		return []string{"+reconcile:overlay"}
	}
	return []string{"+reconcile:overlay", at.marker("override", "") + "=deny"}
}

// overrideMarkers returns the marker, if any, that says how a field is overridden.
func (b *builder) overrideMarkers(s *shape) []string {
	switch {
	case b.overlays == nil:
	case s.target().kind == listKind && b.overlays.oneIn(3):
		return []string{"+reconcile:override=append"}
	case s.kind != leafKind && b.overlays.oneIn(8):
		return []string{"+reconcile:override=replace"}
	}
	return nil
}

// unionMarkers now and then makes a union of a struct's fields, but for those that can be keys.
func (b *builder) unionMarkers(s *shape) []string {
	var names []string
	for _, f := range s.fields[2:] {
		names = append(names, f.name)
	}
	if b.overlays == nil || len(names) < 2 || !b.overlays.oneIn(3) {
		return nil
	}
	return []string{"+reconcile:oneOf=" + strings.Join(names, ",")}
}
