package layout

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
)

// NearestMarker returns the path at or above s whose update marker decides what may change at s. It is nil if no user's marker does.
func (s *Path) NearestMarker() *Path {
	switch {
	case s.Has(Marked):
		return s
	case s.Parent != nil && (s.Parent.Parent == nil || s.Parent.Has(Immutable)):
		return s.Parent.NearestMarker()
	}
	return nil
}

// LimitsField reports whether a limit stands on the field that an error of ValidateUpdate names. Such an error gives an
// item by its index, so any item of that list counts.
func (s *Path) LimitsField(field string) bool {
	field = strings.TrimPrefix(field, ".")
	if field == "" {
		return s.Has(Limited)
	}
	if field[0] != '[' {
		end := strings.IndexAny(field+".", ".[")
		return s.Member(field[:end]).LimitsField(field[end:])
	}
	quoted, _ := strconv.QuotedPrefix(field[1:]) // a key may hold a bracket
	_, rest, _ := strings.Cut(field[1+len(quoted):], "]")
	return s.Item("").LimitsField(rest) || s.Has(HasNamed) && slices.ContainsFunc(s.below().Entries, func(named Entry) bool {
		return s.child(named, "", "").LimitsField(rest)
	})
}

// HoldsInitial reports whether doc has a value that an initial marker covers.
func (s *Path) HoldsInitial(doc jsondoc.Doc) (found bool) {
	if s.Has(MayBeInitial) {
		return !doc.IsZero() && !doc.IsEmpty()
	}
	if s.Described() {
		s.Each(doc, func(child *Path, value jsondoc.Doc) { found = found || child.HoldsInitial(value) })
	}
	return found
}
