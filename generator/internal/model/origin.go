package model

import (
	"go/token"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// Origin is a marker and where it comes from.
type Origin struct {
	// Name is the marker's name in the vocabulary. Upstream tags and built-in rules add a few of their own.
	Name   markers.Name
	Source Source
	// Own says that it stands in the user's code, not in a library or among the built-in rules.
	Own bool
	// Off is set by =false.
	Off bool
	// Named says that its path names a key or an item.
	Named bool
	Pos   token.Position
	// Rule and Message are those of a validation rule in the CRD.
	Rule, Message string
}

// Source is a kind of origin.
type Source int

// The sources.
const (
	FromMarker   Source = iota // a +reconcile: marker in a user's or a library's code
	FromUpstream               // a kubebuilder or Kubernetes tag
	FromBuiltin                // a rule for a built-in kind; Pos names its file among the templates
	FromObject                 // the standing rules for the selected object's own metadata
	FromStatus                 // the standing rules for a status and its conditions
	FromName                   // the standing rule for fields with a name such as password
)

// Aspect is one of the things that markers decide independently of each other.
type Aspect int

// The aspects.
const (
	Updating Aspect = iota
	Ignoring
	Preserving
	Keying
	Ordering
	Defaulting
	Normalizing
	Hiding
	Classifying
	Uniting
	Overriding
	Delegating
	ServerChecks // what the CRD's own rules refuse, whatever ValidateUpdate does
	Special      // what only built-in rules can say
	AspectCount
)

// Aspect says what the marker decides.
func (o Origin) Aspect() Aspect {
	switch o.Name {
	case marker.K8sImmutable, marker.K8sUpdate, marker.SelfEqualsOld:
		return Updating
	case markers.Ignore, markers.Initial, markers.Volatile:
		return Ignoring
	case markers.Preserve, markers.Shared:
		return Preserving
	case markers.ListKey, marker.ListType, marker.ListMapKey:
		return Keying
	case markers.Ordered, markers.Unordered:
		return Ordering
	case markers.Default:
		return Defaulting
	case marker.Transition:
		return ServerChecks
	case markers.Sensitive, marker.Hidden:
		return Hiding
	case markers.Normalize:
		return Normalizing
	case markers.OnChange:
		return Classifying
	case markers.OneOf:
		return Uniting
	case markers.Override:
		return Overriding
	case markers.Policy:
		return Delegating
	}
	if IsUpdateMarker(o.Name) {
		return Updating
	}
	return Special
}

// OwnRule reports whether the user's code decides one of the aspects at this very slot, in any of its cases.
func (s *Slot) OwnRule(aspects ...Aspect) bool {
	if s.Cond != nil {
		return s.Then.OwnRule(aspects...) || s.Else.OwnRule(aspects...)
	}
	return slices.ContainsFunc(s.Origins, func(o Origin) bool { return o.Own && slices.Contains(aspects, o.Aspect()) })
}
