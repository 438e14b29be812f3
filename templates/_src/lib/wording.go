package lib

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// zzWording is what a marker says about its errors. format has placeholders for the values.
type zzWording struct {
	message, format          string
	invalid, hidden, reveals bool
}

func zzRefusal(detail string) (errs zzErrors) {
	errs.forbidIf(true, "", detail)
	return errs
}

// zzWorded makes errors final. Their path may hide the values, so onePerPath fills those in. Nil is unset.
//
//go:noinline
func zzWorded[T any](errs zzErrors, w zzWording, before, after *T) zzErrors {
	for _, err := range errs {
		if err.BadValue == "" {
			err.BadValue = func() {
				if after != nil && w.invalid {
					err.BadValue = *after
				}
				w.finish(err, before, after, (*T)(nil))
			}
		}
	}
	return errs
}

func (w zzWording) finish(err *field.Error, before, after, unset any) {
	d := zzDiff{secret: w.hidden || !w.reveals && strings.Contains(err.Field, "["+zzLastApplied+"]"), reveals: w.reveals}
	values := []string{"{old}", d.show(before, after, unset), "{new}", d.show(after, before, unset)}
	err.Detail = zzOr(strings.NewReplacer(values...).Replace(w.format), zzOr(w.message, err.Detail))
	if !w.invalid {
		return
	}
	if err.Type = field.ErrorTypeInvalid; after == unset {
		err.BadValue = nil
	} else if values[3] == zzHidden {
		err.BadValue = zzHidden
	}
}
