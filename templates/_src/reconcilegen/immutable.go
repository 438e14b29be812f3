package reconcilegen

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/decision"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// try returns live with the changes for whose index apply holds, and the errors that refuse that update.
func (r *review) try(apply func(i int) bool) (client.Object, field.ErrorList) {
	next := r.call.blend(r.draft, func(i int) bool { return !apply(i) })
	errs := r.call.kind.Validate(r.live, next)
	if path := r.call.kind.Lifecycle.Contested(r.live, next); path != "" {
		errs = append(errs, field.Forbidden(field.NewPath(path), "field is immutable on this server"))
	}
	for i, change := range r.changes {
		if apply(i) && change.Text == r.call.kind.Lifecycle.Lasting(r.live, r.call.desired) {
			errs = append(errs, field.Forbidden(field.NewPath(change.Text), "cannot be given up by an update"))
		}
	}
	return next, errs
}

// findFrozen marks the changes that ValidateUpdate refuses, both alone and among all the others. Changes of one
// field with equal evidence have one fate, so they are tried together, and the time stays linear in their number.
func (r *review) findFrozen() {
	r.blamed = make([]field.ErrorList, len(r.changes))
	_, all := r.try(func(int) bool { return true })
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
			_, errs := r.try(func(j int) bool { return groups[j] == g })
			errs = slices.DeleteFunc(errs, func(err *field.Error) bool { return !refused[fieldOf(err)] })
			verdicts[g] = slices.CompactFunc(errs, func(a, b *field.Error) bool { return fieldOf(a) == fieldOf(b) })
		}
		r.blamed[i], r.evidence[i].Immutable = verdicts[g], len(verdicts[g]) > 0
	}
}

// fieldOf returns an error's path without its indexes, which shift as items stand or go.
func fieldOf(err *field.Error) string {
	return strings.Join(strings.FieldsFunc(err.Field, unicode.IsDigit), "")
}

// refusal returns the error for a refused update. Where desired is not the cause, it names the way out.
func (r *review) refusal(decided decision.Decision) error {
	markers := map[string][]string{}
	for i, change := range r.changes {
		e := r.evidence[i]
		theirs := r.facts.Replaced || e.Writer == ownership.Other && !e.Untouched
		if decided.Resolutions[i] == decision.Overwrite && (theirs || !e.Changed() && e.History != record.Unsure) {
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
