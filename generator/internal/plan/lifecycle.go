package plan

import (
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// takeLifecycle applies a marker if it is about the lifecycle, and reports whether it is.
func takeLifecycle(l *model.Lifecycle, m *marker.Marker) bool {
	switch m.Name {
	case marker.HoldsData:
		l.HoldsData = true
	case marker.Sealed:
		l.Sealed = m.Args[marker.WhenArg]
	case marker.Untie:
		l.Untie = m.Args[marker.FuncArg]
	case marker.Exclusive:
		l.Exclusive = m.Args[marker.FuncArg]
	case marker.Expandable:
		l.Expandable = model.PathIf{Path: m.Value, When: m.Args[marker.WhenArg]}
	case marker.Lasting:
		l.Lasting = model.PathIf{Path: m.Value, When: m.Args[marker.WhenArg]}
	case marker.Contested:
		l.Contested = model.PathIf{Path: m.Value, When: m.Args[marker.WhenArg]}
	default:
		return false
	}
	return true
}
