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
	return s.Item("").LimitsField(rest) || s.Has(HasNamed) && slices.ContainsFunc(s.below.Entries, func(named Entry) bool {
		return s.child(&named, "").LimitsField(rest)
	})
}

// HoldsValue reports whether doc has a value at a path with the trait.
func (s *Path) HoldsValue(doc jsondoc.Doc, trait Traits) (found bool) {
	if s.Has(trait) {
		return !doc.IsZero() && !doc.IsEmpty()
	}
	if s.Described() {
		s.Each(doc, func(child *Path, value jsondoc.Doc) { found = found || child.HoldsValue(value, trait) })
	}
	return found
}

// HoldsKeys reports whether a manager can own keys, items or fields at or below s.
func (s *Path) HoldsKeys() bool {
	return !s.Has(Opaque) && (s.Has(Preserved|Shared) || s.LeadsTo(Preserved|Shared))
}

// IsSharedField reports whether s is a field of a struct that a manager owns by setting it. Of a preserved map or list,
// it owns only the keys.
func (s *Path) IsSharedField() bool {
	return s.Has(Shared) && !s.Has(Preserved) && s.Parent != nil && !s.Parent.Has(Map|List|Set)
}

// IsUnset reports whether the value of a shared field says that desired leaves it to others.
func (s *Path) IsUnset(value jsondoc.Doc) bool {
	return value.IsNull() || value == jsondoc.EmptyList || s.Has(ZeroIsUnset) && value.IsAllZeros()
}
