package ensure

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// try returns live with the changes for whose index apply holds, and the errors that refuse that update.
func (r *zzReview) try(apply func(i int) bool) (client.Object, field.ErrorList) {
	next := r.call.blend(r.zzDraft, func(i int) bool { return !apply(i) })
	errs := r.call.kind.validate(r.live, next)
	if r.call.kind.contests(r.live, next) {
		errs = append(errs, field.Forbidden(field.NewPath(r.call.kind.contested), "field is immutable on this server"))
	}
	for i, change := range r.changes {
		if change.path == r.call.kind.lasting && apply(i) && r.call.kind.lasts(r.live, r.call.desired) {
			errs = append(errs, field.Forbidden(field.NewPath(change.path), "cannot be given up by an update"))
		}
	}
	return next, errs
}

// findFrozen marks the changes that ValidateUpdate refuses, both alone and among all the others. Changes of one
// field with equal evidence have one fate, so they are tried together, and the time stays linear in their number.
func (r *zzReview) findFrozen() {
	r.blamed = make([]field.ErrorList, len(r.changes))
	_, all := r.try(func(int) bool { return true })
	if len(all) == 0 {
		return
	}
	refused := map[string]bool{}
	for _, err := range all {
		refused[zzFieldOf(err)] = true
	}
	type group struct {
		pattern  string
		order    bool
		evidence zzEvidence
	}
	groups, verdicts := make([]group, len(r.changes)), map[group]field.ErrorList{}
	for i, change := range r.changes {
		groups[i] = group{change.pattern(), change.order, r.evidence[i]}
	}
	for i, g := range groups {
		if _, tried := verdicts[g]; !tried {
			_, errs := r.try(func(j int) bool { return groups[j] == g })
			errs = slices.DeleteFunc(errs, func(err *field.Error) bool { return !refused[zzFieldOf(err)] })
			verdicts[g] = slices.CompactFunc(errs, func(a, b *field.Error) bool { return zzFieldOf(a) == zzFieldOf(b) })
		}
		r.blamed[i], r.evidence[i].frozen = verdicts[g], len(verdicts[g]) > 0
	}
}

// zzFieldOf returns an error's path without its indexes, which shift as items stand or go.
func zzFieldOf(err *field.Error) string {
	return strings.Join(strings.FieldsFunc(err.Field, unicode.IsDigit), "")
}

// marked reports whether a user's marker limits updates at s, whatever the server allows.
func (s *zzPlace) marked() bool {
	if s.has(zzIsMarked) {
		return true
	}
	return s.parent != nil && (s.parent.parent == nil || s.parent.has(zzIsFrozen)) && s.parent.marked()
}

// refusal returns the error for a refused update. Where desired is not the cause, it names the way out.
func (r *zzReview) refusal(decision zzDecision) error {
	markers := map[string][]string{}
	for i, change := range r.changes {
		e := r.evidence[i]
		theirs := r.facts.replaced || e.writer == zzOther && !e.untouched
		if decision.fates[i] == zzGoes && (theirs || !e.changed() && e.history != zzUnsure) {
			for _, err := range r.blamed[i] {
				markers[zzFieldOf(err)] = append(markers[zzFieldOf(err)], change.remedy())
			}
		}
	}
	for _, err := range r.refusals {
		if accepting := markers[zzFieldOf(err)]; accepting != nil {
			err.Detail += "; to accept the live value, mark the alias " + strings.Join(zzSortedSet(accepting), " and ")
		}
	}
	var err error = &ForbiddenUpdateError{Errors: r.refusals}
	if decision.why != "" {
		err = fmt.Errorf("not recreated, because %s: %w", decision.why, err)
	}
	return err
}
