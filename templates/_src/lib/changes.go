package lib

import (
	"slices"
	"strings"
)

// FieldChange is one difference. It has no value, so it is safe to log.
type FieldChange struct {
	// Path is as DiffSpec prints it. Class is empty for a change in no class.
	Path, Class string
	Type        ChangeType
}

// ChangeType says whether a value comes, goes or changes.
type ChangeType string

// The types of change.
const (
	ChangeAdded    ChangeType = "added"
	ChangeRemoved  ChangeType = "removed"
	ChangeModified ChangeType = "modified"
)

// zzVolatile stands for the class of a value that is only written along with others, and so is in none.
const zzVolatile = "-"

func (d zzDiff) inClass(class string) zzDiff {
	if d.class != zzVolatile {
		d.class = class
	}
	return d
}

//go:noinline
func zzWithParts[T any](d zzDiff, diff func(zzDiff, *T, *T)) zzDiff {
	d.parts = func(d zzDiff, value any) {
		if value, ok := value.(*T); ok {
			diff(d, new(T), value)
		}
	}
	return d
}

type zzChanges struct {
	fields  []FieldChange
	classes map[string]bool
}

// zzChangesOf runs a diff whose lines are bare paths. They are complete only at the end, when each item has its label.
//
//go:noinline
func zzChangesOf[P any](live, merged P, diff func(zzDiff, P, P)) zzChanges {
	changes, out := zzChanges{classes: map[string]bool{}}, &zzDiffOutput{}
	out.note = func(d zzDiff, live, merged, unset any) {
		change := FieldChange{Type: ChangeModified}
		if live == unset {
			change.Type = ChangeAdded
		} else if merged == unset {
			change.Type = ChangeRemoved
		}
		for _, class := range d.classesOf(live, merged, unset) {
			if change.Class = class; class != zzVolatile {
				changes.classes[class] = true
			} else {
				change.Class = ""
			}
			changes.fields, out.lines = append(changes.fields, change), append(out.lines, string(out.path[:d.end]))
		}
	}
	diff(zzDiff{out: out}, live, merged)
	for i, path := range out.lines {
		changes.fields[i].Path = path
	}
	return changes
}

// classesOf returns the classes of one change. A value that comes or goes is in that of each part that is set in it.
func (d zzDiff) classesOf(live, merged, unset any) (classes []string) {
	if d.parts != nil && (live == unset || merged == unset) {
		out := &zzDiffOutput{note: func(d zzDiff, live, merged, unset any) {
			for _, class := range d.classesOf(live, merged, unset) {
				if class != zzVolatile && !slices.Contains(classes, class) {
					classes = append(classes, class)
				}
			}
		}}
		if live == unset {
			live = merged
		}
		d.parts(zzDiff{out: out, class: d.class}, live)
	}
	if classes == nil {
		return []string{d.class}
	}
	return classes
}

func zzMask(fields []FieldChange) (mask []string) {
	for _, field := range fields {
		path, _, _ := strings.Cut(field.Path, "[")
		mask = append(mask, path)
	}
	slices.Sort(mask)
	return slices.Compact(mask)
}
