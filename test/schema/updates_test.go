package schema

import (
	"reflect"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
	"github.com/reconcilegen/reconcile-gen/test/schema/api"
)

// verdicts compares the server's verdict on updates with ours, and counts each.
type verdicts struct {
	*oracle
	refused map[bool]int
}

func (v verdicts) agree(t *testing.T, edit string, from, to reflect.Value) {
	t.Helper()
	server, ours := v.refuses(t, *from.Interface().(*api.Sample), *to.Interface().(*api.Sample))
	if v.refused[server]++; server != ours {
		t.Errorf("%s: the server refuses it: %t; ValidateUpdate: %t", edit, server, ours)
	}
}

func (v verdicts) atLeast(t *testing.T, refused, allowed int) {
	t.Helper()
	if v.refused[true] < refused || v.refused[false] < allowed {
		t.Errorf("the server refused %d updates and allowed %d, want at least %d and %d", v.refused[true], v.refused[false], refused, allowed)
	}
}

func (o *oracle) listTypes(t *testing.T) {
	v := verdicts{o, map[bool]int{}}
	for _, site := range laws.Sites(reflect.ValueOf(&api.Sample{Lists: laws.Filled[api.Lists]()})) {
		if site.Target.Kind() == reflect.Slice && site.Target.Len() > 0 {
			first, empty := site.Target.Index(0), reflect.Zero(site.Target.Type())
			second := laws.Another(first)
			v.agree(t, "reorder "+site.Path, site.WithTarget(reflect.Append(empty, first, second)), site.WithTarget(reflect.Append(empty, second, first)))
		}
	}
	v.atLeast(t, 5, 10)
}

func (o *oracle) transitionRules(t *testing.T) {
	v, filled := verdicts{o, map[bool]int{}}, reflect.ValueOf(&api.Sample{Rules: laws.Filled[api.Rules]()})
	for _, site := range laws.Sites(filled)[1:] {
		if site.Value.IsZero() {
			continue
		}
		v.agree(t, "change "+site.Path, filled, site.WithTarget(laws.Another(site.Target)))
		v.agree(t, "clear "+site.Path, filled, site.Cleared())
		v.agree(t, "set "+site.Path, site.Cleared(), filled)
	}
	v.atLeast(t, 40, 30)
}

func (o *oracle) lackingTags(t *testing.T) {
	from := api.Sample{Lacking: laws.Filled[api.Lacking]()}
	for _, site := range laws.Find(reflect.ValueOf(&from), "lacking").Children {
		to := site.WithTarget(laws.Another(site.Target)).Interface().(*api.Sample)
		if server, ours := o.refuses(t, from, *to); server || !ours {
			t.Errorf("%s: the server refuses a change: %t; ValidateUpdate: %t; want only the latter", site.Path, server, ours)
		}
	}
}
