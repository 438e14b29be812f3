package laws

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

type sample struct {
	Name  string   `json:"name"`
	Zones []string `json:"zones"`
}

// lawful is a correct subject, for the tests to break.
func lawful() Subject[sample] {
	diff := func(live, desired *sample) (lines []string) {
		if live.Name != desired.Name {
			lines = append(lines, fmt.Sprintf("name: %q -> %q", live.Name, desired.Name))
		}
		if !slices.Equal(live.Zones, desired.Zones) {
			lines = append(lines, fmt.Sprintf("zones: %q -> %q", live.Zones, desired.Zones))
		}
		return lines
	}
	equal := func(live, desired *sample) bool {
		return live.Name == desired.Name && slices.Equal(live.Zones, desired.Zones)
	}
	merge := func(live, desired *sample) bool {
		if equal(live, desired) {
			return false
		}
		live.Name, live.Zones = desired.Name, slices.Clone(desired.Zones)
		return true
	}
	return Alias(equal, merge, diff, func(oldObj, newObj *sample) field.ErrorList {
		if oldObj.Name != newObj.Name {
			return field.ErrorList{field.Forbidden(field.NewPath("name"), "field is immutable")}
		}
		return nil
	})
}

func TestLawfulSubjectPasses(t *testing.T) {
	lawful().Check(t, Options[sample]{Fixtures: []*sample{{Name: "web", Zones: []string{"z"}}}})
	lawful().EveryLeaf(t, Leaves[sample]{Mutable: Paths{"", "!name"}})
}

func TestFaultsAreFound(t *testing.T) {
	good := lawful()
	afterMerge := func(fault func(live, desired *sample, changed bool)) func(*Subject[sample]) {
		return func(s *Subject[sample]) {
			s.Merge = func(live, desired *sample) bool {
				changed := good.Merge(live, desired)
				fault(live, desired, changed)
				return changed
			}
		}
	}
	faults := map[string]func(*Subject[sample]){
		"law 1: after MergeInto": afterMerge(func(live, _ *sample, changed bool) {
			if changed {
				live.Name += "x"
			}
		}),
		"law 2: MergeInto returns false": afterMerge(func(live, _ *sample, _ bool) { live.Zones = slices.Clone(live.Zones) }),
		"law 2: EqualSpec is false":      func(s *Subject[sample]) { s.Diff = func(_, _ *sample) []string { return nil } },
		"law 3: MergeInto wrote":         afterMerge(func(_, desired *sample, _ bool) { _ = append(desired.Zones, "x") }),
		"law 3: after MergeInto, live.Zones shares": afterMerge(func(live, desired *sample, changed bool) {
			if changed {
				live.Zones = desired.Zones
			}
		}),
		"law 3: EqualSpec, DiffSpec or": func(s *Subject[sample]) {
			s.Validate = func(oldObj, newObj *sample) field.ErrorList {
				if oldObj.Name != newObj.Name {
					slices.Sort(oldObj.Zones)
				}
				return nil
			}
		},
		"law 4": func(s *Subject[sample]) {
			s.Validate = func(_, _ *sample) field.ErrorList { return field.ErrorList{field.Forbidden(nil, "")} }
		},
		"law 5": afterMerge(func(live, _ *sample, _ bool) { _ = live.Zones[0] }),
	}
	for want, inject := range faults {
		t.Run(want, func(t *testing.T) {
			s, source := lawful(), newPairSource(Options[sample]{})
			inject(&s)
			for round := range 100 {
				if err := s.Verify(source.pair(round)); err != nil && strings.HasPrefix(err.Error(), want) {
					return
				}
			}
			t.Error("the fault went unnoticed")
		})
	}
}
