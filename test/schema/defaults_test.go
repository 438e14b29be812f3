package schema

import (
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
	"github.com/reconcilegen/reconcile-gen/test/schema/api"
)

// converges checks that desired equals what the server makes of it, and returns that.
func (o *oracle) converges(t *testing.T, desired api.Sample) *api.Sample {
	t.Helper()
	stored := o.create(t, desired)
	if diff := api.SelectedDiffSpec(stored, &desired); diff != nil {
		t.Errorf("it never converges: %q", diff)
	}
	return stored
}

func (o *oracle) defaults(t *testing.T) {
	o.converges(t, api.Sample{Defaults: &api.Defaults{Quantity: &resource.Quantity{}}})
	stored := o.converges(t, api.Sample{Defaults: &api.Defaults{Port: &corev1.ContainerPort{ContainerPort: 80}}})
	for field, value := range reflect.ValueOf(*stored.Defaults).Fields() {
		if value.IsZero() {
			t.Errorf("the server gave %s no default", field.Name)
		}
	}
}

// noDefaults sets each field to the value that only seems to be its default. That must be written.
func (o *oracle) noDefaults(t *testing.T) {
	stored := o.converges(t, api.Sample{NoDefaults: &api.NoDefaults{Schemaless: api.Inner{Name: "a"}}})
	tried := 0
	for _, site := range laws.Sites(reflect.ValueOf(&api.Sample{NoDefaults: laws.Filled[api.NoDefaults]()})) {
		if site.Target.Kind() != reflect.String || site.Value.IsZero() {
			continue
		}
		constant := reflect.ValueOf(api.Constant).Convert(site.Target.Type())
		desired := site.WithTarget(constant).Interface().(*api.Sample)
		live := o.create(t, *site.Cleared().Interface().(*api.Sample))
		if tried++; api.SelectedEqualSpec(live, desired) {
			t.Errorf("%s is never written", site.Path)
		}
	}
	if tried < reflect.TypeOf(*stored.NoDefaults).NumField() {
		t.Errorf("only %d fields were tried", tried)
	}
}

func (o *oracle) unsentValues(t *testing.T) {
	unsent := api.Sample{Unsent: &api.Unsent{
		Lists:    map[string][]string{"nil": nil, "empty": {}},
		Maps:     map[string]map[string]string{"nil": nil},
		Pointers: map[string]*api.Part{"nil": nil},
		Bytes:    map[string][]byte{"nil": nil},
		Raw:      map[string]apiextensionsv1.JSON{"nil": {}},
		Quantity: new(resource.MustParse("0")),
		Time:     &metav1.Time{},
	}}
	stored := o.converges(t, unsent)
	if got, want := text(stored.Unsent), `{"lists":{"empty":[]}}`; got != want {
		t.Errorf("the server stores %s, want %s", got, want)
	}
	if delete(stored.Unsent.Lists, "empty"); api.SelectedEqualSpec(stored, &unsent) {
		t.Error("an empty list is never written")
	}
	subject := laws.Alias(api.SelectedEqualSpec, api.SelectedMergeInto, api.SelectedDiffSpec, api.SelectedValidateUpdate)
	subject.Check(t, laws.Options[api.Sample]{Fixtures: []*api.Sample{stored, &unsent}})
}
