package conformance

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/rules"
)

// TestDefaults creates each fixture, whole and without each of its fields in turn. What the server fills
// in must make no difference, and between them the fixtures must make it fill in every default rule's field.
func TestDefaults(t *testing.T) {
	filled, ran := map[place]bool{}, 0
	eachFixture(t, func(t *testing.T, s *stage) {
		ran++
		desired := s.object(t, s.Object)
		live := s.create(t, desired)
		s.remove(t, live)
		if diff := s.diff(live, desired); len(diff) > 0 {
			t.Fatalf("as created: %q", diff)
		}
		s.checkAllocations(t, live, desired)
		recordFilled(filled, live, desired)

		for _, edits := range removals(s.Object) {
			desired := s.variant(t, edits)
			live := clone(desired)
			if !accepted(t, edits, s.server.Client.Create(t.Context(), live, client.DryRunAll)) {
				continue
			}
			if !s.equal(live, desired) {
				t.Errorf("as created with %v: %q", edits, s.diff(live, desired))
			}
			recordFilled(filled, live, desired)
		}
	})
	if ran < len(loadFixtures(t)) {
		t.Log("not all fixtures ran, so their reach is not checked")
		return
	}
	recordExemptLevel(t, filled)
	for _, alias := range must(rules.Load())(t).Aliases {
		for _, rule := range alias.Rules {
			proved := filled[place{alias.PkgPath, alias.Type, rule.Path}]
			excused := slices.Contains(unserved, alias.Type) || strings.Contains(alias.Prose, rule.Path[strings.LastIndex(rule.Path, ".")+1:]+" is not proved")
			if rule.Name == "default" && !proved && !excused {
				t.Errorf("no fixture makes the server default %s of %s", rule.Path, alias.Type)
			}
		}
	}
}

// recordExemptLevel stands in for a fixture: only the server's own priority level can be of the type Exempt.
func recordExemptLevel(t *testing.T, filled map[place]bool) {
	c, desired := stockServer(t).Client, &flowcontrolv1.PriorityLevelConfiguration{}
	eventually(t, func() error {
		return c.Get(t.Context(), client.ObjectKey{Name: flowcontrolv1.PriorityLevelConfigurationNameExempt}, desired)
	})
	desired.ResourceVersion, desired.Spec.Exempt = "", &flowcontrolv1.ExemptPriorityLevelConfiguration{}
	live := clone(desired)
	check(t, c.Update(t.Context(), live, client.DryRunAll))
	if diff := kindFor(live).diff(live, desired); diff != nil {
		t.Errorf("the exempt priority level: %q", diff)
	}
	recordFilled(filled, live, desired)
}

// TestEveryRuleNamesAField guards against misspelt paths, which the generator takes for version skew.
func TestEveryRuleNamesAField(t *testing.T) {
	types := map[place]reflect.Type{}
	for _, k := range kinds {
		collectTypes(types, k.goType)
	}
	kindRules := 0
	for _, alias := range must(rules.Load())(t).Aliases {
		if alias.Kind {
			kindRules++
		}
		root := types[place{alias.PkgPath, alias.Type, ""}]
		if root == nil {
			t.Fatalf("no selected kind reaches %s", alias.Type)
		}
		for _, rule := range alias.Rules {
			if !hasPath(root, strings.Fields(strings.NewReplacer(".", " ", "[*]", " [*] ").Replace(rule.Path))) {
				t.Errorf("%s has no %s", alias.Type, rule.Path)
			}
		}
	}
	if kindRules != len(kinds) {
		t.Errorf("%d kinds have rules, and %d are tested", kindRules, len(kinds))
	}
}

// place is a path as a rule writes it, from a named type.
type place struct{ pkgPath, typeName, path string }

func (p place) child(step string) place {
	if p.path != "" && step != "" && step != "[*]" {
		p.path += "."
	}
	p.path += step
	return p
}

// recordFilled notes each place that is set in live and not in desired, from every type on the way to it.
func recordFilled(filled map[place]bool, live, desired client.Object) {
	var walk func(live, desired reflect.Value, places []place)
	descend := func(live, desired reflect.Value, places []place, step string) {
		var next []place
		for _, p := range places {
			next = append(next, p.child(step))
			if desired.IsZero() && !live.IsZero() {
				filled[p.child(step)] = true
			}
		}
		walk(live, desired, next)
	}
	walk = func(live, desired reflect.Value, places []place) {
		switch t := live.Type(); t.Kind() {
		case reflect.Pointer:
			if !live.IsNil() && desired.IsNil() {
				desired = reflect.New(t.Elem())
			}
			if !live.IsNil() {
				walk(live.Elem(), desired.Elem(), places)
			}
		case reflect.Slice:
			for i := range min(live.Len(), desired.Len()) {
				descend(live.Index(i), desired.Index(i), places, "[*]")
			}
		case reflect.Struct:
			places = append(places, place{t.PkgPath(), t.Name(), ""})
			for field := range t.Fields() {
				if field.IsExported() {
					descend(live.FieldByIndex(field.Index), desired.FieldByIndex(field.Index), places, jsonName(field))
				}
			}
		default:
		}
	}
	walk(reflect.ValueOf(live), reflect.ValueOf(desired), nil)
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

func collectTypes(types map[place]reflect.Type, t reflect.Type) {
	if t.Name() != "" {
		if types[place{t.PkgPath(), t.Name(), ""}] != nil {
			return
		}
		types[place{t.PkgPath(), t.Name(), ""}] = t
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		collectTypes(types, t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			collectTypes(types, field.Type)
		}
	default:
	}
}

func hasPath(t reflect.Type, steps []string) bool {
	switch {
	case len(steps) == 0:
		return true
	case t.Kind() == reflect.Pointer:
		return hasPath(t.Elem(), steps)
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Map:
		return steps[0] == "[*]" && hasPath(t.Elem(), steps[1:])
	case t.Kind() != reflect.Struct:
		return false
	}
	for field := range t.Fields() {
		name := jsonName(field)
		if name == steps[0] && hasPath(field.Type, steps[1:]) || name == "" && field.Anonymous && hasPath(field.Type, steps) {
			return true
		}
	}
	return false
}
