package reconcilegen

import "k8s.io/apimachinery/pkg/util/validation/field"

// EnsureAction is what a call did to the object.
type EnsureAction string

// The actions. A call that returns an error reports EnsureUnchanged, or EnsureDeleted if it has deleted the object and could
// not yet create it again.
const (
	EnsureUnchanged EnsureAction = "unchanged"
	EnsureCreated   EnsureAction = "created"
	EnsureUpdated   EnsureAction = "updated"
	EnsureRecreated EnsureAction = "recreated"
	EnsureDeleted   EnsureAction = "deleted"
)

// EnsureResult says what a call did.
type EnsureResult struct {
	Action EnsureAction
	// Diff has a line for each difference that led to an update, a recreation or a refusal.
	Diff []string
}

var unchanged = EnsureResult{Action: EnsureUnchanged}

// ForbiddenUpdateError says that live differs from desired in fields that may not change. Nothing was stored.
type ForbiddenUpdateError struct{ Errors field.ErrorList }

func (e *ForbiddenUpdateError) Error() string {
	if len(e.Errors) == 0 {
		return "forbidden update"
	}
	return "forbidden update: " + e.Errors.ToAggregate().Error()
}
