package randomtypes

import (
	"fmt"
	"slices"
)

// trackingMarkers gives an alias a change set and hashes, and puts a few of its paths into classes.
func (b *builder) trackingMarkers(root *shape) (markers, classes []string) {
	if !b.tracked {
		return nil, nil
	}
	markers = []string{"+reconcile:changes", "+reconcile:hash"}
	paths := []string{""}
	for range 6 {
		at := site{shape: root, may: allowed{loosen: true}}
		for range 1 + b.rand.IntN(4) {
			if next := b.step(at); next.may.loosen { // which a list that pairs by value ends
				at = next
			}
		}
		if class := fmt.Sprint("Class", b.rand.IntN(3)); !slices.Contains(paths, at.path) {
			paths, markers, classes = append(paths, at.path), append(markers, at.marker("onChange", "")+"="+class), append(classes, class)
		}
	}
	slices.Sort(classes)
	return markers, slices.Compact(classes)
}
