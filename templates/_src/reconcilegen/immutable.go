package reconcilegen

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/decision"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// onThisServer is the detail of an error that ValidateUpdate does not give, and on which the server has the last word.
const onThisServer = "field is immutable on this server"

// try returns live with the changes for whose index apply holds, and the errors that refuse that update. contested says
// that some of these need the server's word.
func (r *review) try(apply func(i int) bool) (next client.Object, errs field.ErrorList, contested bool) {
	next = r.call.blend(r.draft, func(i int) jsondoc.Doc {
		if apply(i) {
			return r.target(i)
		}
		return r.changes[i].Live
	})
	lifecycle := &r.call.kind.lifecycle
	errs = r.call.kind.validate(r.live, next)
	forbid := func(path, detail string) {
		if !slices.ContainsFunc(errs, func(err *field.Error) bool { return err.Field == path }) {
			errs, contested = append(errs, field.Forbidden(field.NewPath(path), detail)), contested || detail == onThisServer
		}
	}
	if path := lifecycle.Contested(r.live, next); path != "" {
		forbid(path, onThisServer)
	}
	limited, lasting := slices.ContainsFunc(errs, r.byLimit), lifecycle.Lasting(r.live, r.call.desired)
	for i, change := range r.changes {
		switch {
		case !apply(i):
		case change.Text() == lasting:
			forbid(change.Text(), "cannot be given up by an update")
		case !limited && r.narrowed(change):
			forbid(change.ShownPath(), onThisServer)
		case lifecycle.Resizable(change.Text()) && !change.Merged.IsNull(): // a resize removes no request or limit
			contested = true
		}
	}
	return next, errs, contested
}

// narrowed reports whether a user's limit stands in the place of a rule by which the server keeps the field immutable. If
// that rule has a condition, only a server can tell whether it holds.
func (r *review) narrowed(change diff.Change) bool {
	marker := change.NearestMarker()
	return marker != nil && (marker.Has(layout.Narrowed) || marker.Has(layout.MayBeNarrowed) && !r.noServer())
}

// byLimit reports whether an error comes from growOnly, noUnset, noAddItem or noRemoveItem.
func (r *review) byLimit(err *field.Error) bool {
	return err.Detail != onThisServer && r.call.kind.root().LimitsField(err.Field)
}

// findImmutable marks the changes that are refused, both alone and among all the others. Changes of one field with equal
// evidence have one resolution, so they are tried together, and the time stays linear in their number.
func (r *review) findImmutable() {
	r.blamed = make([]field.ErrorList, len(r.changes))
	_, all, _ := r.try(func(int) bool { return true })
	if len(all) == 0 {
		return
	}
	refused := map[string]bool{}
	for _, err := range all {
		refused[fieldOf(err)] = true
	}
	type group struct {
		pattern  string
		order    bool
		evidence decision.Evidence
	}
	groups, verdicts := make([]group, len(r.changes)), map[group]field.ErrorList{}
	for i, change := range r.changes {
		groups[i] = group{change.Pattern(), change.Order, r.evidence[i]}
	}
	for i, g := range groups {
		if _, tried := verdicts[g]; !tried {
			_, errs, _ := r.try(func(j int) bool { return groups[j] == g })
			errs = slices.DeleteFunc(errs, func(err *field.Error) bool { return !refused[fieldOf(err)] && err.Detail != onThisServer })
			verdicts[g] = slices.CompactFunc(errs, func(a, b *field.Error) bool { return fieldOf(a) == fieldOf(b) })
		}
		r.blamed[i], r.evidence[i].Immutable = verdicts[g], len(verdicts[g]) > 0
	}
}

// fieldOf returns an error's path without its indexes, which shift as items stay or go.
func fieldOf(err *field.Error) string {
	return strings.Join(strings.FieldsFunc(err.Field, unicode.IsDigit), "")
}

// refusal returns the error for a refused update. Where desired is not the cause, it names the way out.
func (r *review) refusal(decided decision.Decision) error {
	markers := map[string][]string{}
	for i, change := range r.changes {
		e, d := r.evidence[i], decided.Differences[i]
		theirs := r.facts.Replaced || e.Owner == ownership.Other && !e.Untouched
		if !d.Kept() && (theirs || d.Cause != decision.DesiredChanged && !e.Sensitive) {
			for _, err := range r.blamed[i] {
				markers[fieldOf(err)] = append(markers[fieldOf(err)], change.Remedy())
			}
		}
	}
	for _, err := range r.refusals {
		if accepting := markers[fieldOf(err)]; accepting != nil {
			err.Detail += "; to accept the live value, mark the alias " + strings.Join(record.SortedSet(accepting), " and ")
		}
	}
	var err error = &ForbiddenUpdateError{Errors: r.refusals}
	if decided.Why != "" {
		err = fmt.Errorf("not recreated, because %s: %w", decided.Why, err)
	}
	return err
}
