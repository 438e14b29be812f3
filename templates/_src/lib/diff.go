package lib

import (
	"bytes"
	"slices"
)

// zzDiff stands at one path of an object, and collects a line for each difference between live and its merged copy.
type zzDiff struct {
	out *zzDiffOutput
	// end is the length of the path. A step writes over the one taken last from the same place.
	end int
	// secret hides every value from here down; holdsSecret only one that is shown whole.
	secret, holdsSecret bool
	// reveals is set below a sensitive=false.
	reveals bool
	// class and parts serve Changes. parts reports each value that is set in one that comes or goes.
	class string
	parts func(d zzDiff, value any)
}

// zzLastApplied is the annotation in which kubectl keeps a copy of a whole object. Controllers copy annotations into
// any map, and into raw JSON, so it is looked for in each value.
const zzLastApplied = "kubectl.kubernetes.io/last-applied-configuration"

type zzDiffOutput struct {
	lines []string
	path  []byte
	// note is set by Changes, and takes the place of showing two values.
	note func(d zzDiff, live, merged, unset any)
}

//go:noinline
func zzDiffLines[P any](live, merged P, diff func(zzDiff, P, P)) []string {
	var out zzDiffOutput
	diff(zzDiff{out: &out}, live, merged)
	return out.lines
}

//go:noinline
func (d zzDiff) at(name string) zzDiff {
	if d.out.path = d.out.path[:d.end]; d.end > 0 {
		d.out.path = append(d.out.path, '.')
	}
	d.out.path = append(d.out.path, name...)
	return zzDiff{out: d.out, end: len(d.out.path), secret: d.secret, reveals: d.reveals, class: d.class}
}

// inItem runs diff on an item. Few differ, so the label is asked for afterwards.
//
//go:noinline
func (d zzDiff) inItem(label func() string, diff func(zzDiff)) {
	before, item := len(d.out.lines), d
	d.out.path, item.end = append(d.out.path[:d.end], "[]"...), d.end+len("[]")
	if diff(item); len(d.out.lines) > before {
		text := label()
		for i, line := range d.out.lines[before:] {
			d.out.lines[before+i] = line[:d.end+1] + text + line[d.end+1:]
		}
	}
}

func (d zzDiff) hidden() zzDiff {
	d.secret = true
	return d
}

func (d zzDiff) partlyHidden() zzDiff {
	d.holdsSecret = true
	return d
}

func (d zzDiff) revealed() zzDiff {
	d.secret, d.holdsSecret, d.reveals = false, false, true
	return d
}

// atKey hides the value of zzLastApplied.
func (d zzDiff) atKey(key any) zzDiff {
	d.secret = d.secret || key == zzLastApplied && !d.reveals
	return d
}

// apart undoes partlyHidden, for a part that holds nothing hidden.
func (d zzDiff) apart() zzDiff {
	d.holdsSecret = false
	return d
}

// zzReport adds a line. P is a pointer, and nil is unset.
//
//go:noinline
func zzReport[P any](d zzDiff, live, merged P) { d.report(live, merged, *new(P)) }

func (d zzDiff) report(live, merged, unset any) {
	if d.out.note != nil {
		d.out.note(d, live, merged, unset)
		return
	}
	d.out.lines = append(d.out.lines, string(d.out.path[:d.end])+": "+d.show(live, merged, unset)+" -> "+d.show(merged, live, unset))
}

// show returns a value as it stands beside another.
func (d zzDiff) show(v, other, unset any) string {
	if v == unset {
		return "<unset>"
	}
	if d.secret || d.holdsSecret {
		return zzHidden
	}
	switch raw := zzMarshal(v); {
	case !d.reveals && bytes.Contains(raw, []byte(`"`+zzLastApplied+`":`)):
		return zzHidden
	case other == unset:
		return zzShow(raw, nil)
	default:
		return zzShow(raw, zzMarshal(other))
	}
}

const zzHidden = "<hidden>"

// zzUnless returns v, or nil if it is unset.
func zzUnless[P any](unset bool, v P) (set P) {
	if !unset {
		set = v
	}
	return set
}

//go:noinline
func zzDiffValue[T comparable](d zzDiff, live, merged *T) {
	if !zzEqualValuePtr(live, merged) {
		zzReport(d, live, merged)
	}
}

// zzDiffField is zzDiffValue for a field, whose zero value is unset.
//
//go:noinline
func zzDiffField[T comparable](d zzDiff, live, merged T) {
	if unset := *new(T); live != merged {
		zzReport(d, zzUnless(live == unset, zzPtr(live)), zzUnless(merged == unset, zzPtr(merged)))
	}
}

//go:noinline
func zzDiffLeaf[T any](d zzDiff, live, merged T, equal func(a, b T) bool) {
	if unset := *new(T); !equal(live, merged) {
		zzReport(d, zzUnless(equal(live, unset), zzPtr(live)), zzUnless(equal(merged, unset), zzPtr(merged)))
	}
}

//go:noinline
func zzDiffBy[T any](equal func(a, b T) bool) func(zzDiff, *T, *T) {
	return func(d zzDiff, live, merged *T) {
		if !equal(*live, *merged) {
			zzReport(d, live, merged)
		}
	}
}

//go:noinline
func zzDiffPtr[P any](d zzDiff, live, merged P, diff func(zzDiff, P, P)) {
	if none := any(*new(P)); any(live) != none && any(merged) != none {
		diff(d, live, merged)
	} else if any(live) != any(merged) {
		d.report(live, merged, none)
	}
}

// zzDiffEmbedded is for an embedded pointer, which has no name of its own. Where it comes or goes with no field set,
// the line is about one that is sent all the same.
func zzDiffEmbedded[T, F any](d zzDiff, live, merged *T, name string, zero *F, diff func(zzDiff, *T, *T)) {
	before := len(d.out.lines)
	if live != merged {
		diff(d, zzOrZero(live), zzOrZero(merged))
	}
	if len(d.out.lines) == before && (live == nil) != (merged == nil) {
		zzReport(d.at(name), zzUnless(live == nil, zero), zzUnless(merged == nil, zero))
	}
}

// zzDiffOmitted is for an omitzero struct, which gets other defaults once it is sent, even with empty fields.
func zzDiffOmitted[T any](d zzDiff, live, merged *T, liveOmitted, mergedOmitted bool, diff func(zzDiff, *T, *T)) {
	before := len(d.out.lines)
	if diff(d, live, merged); len(d.out.lines) == before && liveOmitted != mergedOmitted {
		zzReport(d, zzUnless(liveOmitted, live), zzUnless(mergedOmitted, merged))
	}
}

//go:noinline
func zzDiffValueList[S ~[]T, T comparable](d zzDiff, live, merged S) {
	zzDiffWholeList(d, live, merged, slices.Equal(live, merged))
}

// zzDiffWholeList gives one line for a list.
//
//go:noinline
func zzDiffWholeList[S ~[]T, T any](d zzDiff, live, merged S, equal bool) {
	if !equal {
		zzReport(d, zzUnless(len(live) == 0, zzPtr(live)), zzUnless(len(merged) == 0, zzPtr(merged)))
	}
}

//go:noinline
func zzDiffMap[K comparable, V any](d zzDiff, live, merged map[K]V, diff func(zzDiff, *V, *V)) {
	for _, key := range zzSortedKeys(live, merged) {
		before, had := live[key]
		after, has := merged[key]
		d.atKey(key).inItem(func() string { return zzWord(key) }, func(d zzDiff) { zzDiffPtr(d, zzUnless(!had, &before), zzUnless(!has, &after), diff) })
	}
}
