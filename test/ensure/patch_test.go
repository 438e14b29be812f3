package ensure

import (
	"context"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

func TestUnknownFields(t *testing.T) {
	const (
		ports = `/spec/ports: [{port: 1, future: one}, {port: 2, future: two}, {port: 3, future: three}]`
		rules = `/spec/rules: [{host: a, weight: 1, future: a}, {host: b, weight: 2, future: b}]`
	)
	for _, c := range []struct{ name, stored, desired, want string }{
		{"beside a changed field", `/spec/future: x, /spec/limits: {cpu: 1, future: z}`, `{size: 4}`,
			`/spec/future: x, /spec/size: 4, /spec/limits: {future: z}`},
		{"keyed item edited", ports, `{ports: [{port: 1}, {port: 2, note: x}, {port: 3}]}`,
			`/spec/ports/0/future: one, /spec/ports/1/future: two, /spec/ports/1/note: x, /spec/ports/2/future: three`},
		{"keyed item removed", ports, `{ports: [{port: 2}, {port: 3, note: x}]}`,
			`/spec/ports/0/future: two, /spec/ports/1/future: three, /spec/ports/2: null`},
		{"keyed items reordered", ports, `{ports: [{port: 3}, {port: 4}, {port: 1, note: x}]}`,
			`/spec/ports/0/future: three, /spec/ports/1/future: null, /spec/ports/2/future: one`},
		{"key changed", ports, `{ports: [{port: 1, protocol: UDP}, {port: 2, protocol: TCP}]}`,
			`/spec/ports/0/future: null, /spec/ports/1/future: two`},
		{"unkeyed items edited", rules, `{rules: [{host: a, weight: 5}, {host: b, weight: 6}]}`,
			`/spec/rules: [{host: a, weight: 5, future: a}, {host: b, weight: 6, future: b}]`},
		{"unkeyed item edited and one added", rules, `{rules: [{host: a, weight: 5}, {host: b, weight: 2}, {host: c}]}`,
			`/spec/rules: [{host: a, weight: 5, future: a}, {host: b, weight: 2, future: b}, {host: c}]`},
		{"unkeyed item removed", rules, `{rules: [{host: b, weight: 2}]}`, `/spec/rules: [{host: b, weight: 2, future: b}]`},
		{"unkeyed item removed and the next edited", rules, `{rules: [{host: b, weight: 1}]}`, `/spec/rules: [{host: b, weight: 1}]`},
		{"unkeyed item put in front", rules, `{rules: [{host: c, weight: 1}, {host: a, weight: 1}, {host: b, weight: 2}]}`,
			`/spec/rules: [{host: c, weight: 1}, {host: a, weight: 1, future: a}, {host: b, weight: 2, future: b}]`},
		{"unkeyed items swapped", rules, `{rules: [{host: b, weight: 2}, {host: a, weight: 1}]}`,
			`/spec/rules: [{host: b, weight: 2, future: b}, {host: a, weight: 1, future: a}]`},
		{"unkeyed item replaced", rules, `{rules: [{host: c, weight: 3}, {host: b, weight: 2}]}`,
			`/spec/rules: [{host: c, weight: 3}, {host: b, weight: 2, future: b}]`},
		{"spec not stored", `/spec: null`, `{limits: {cpu: 1}}`, `/spec/limits/cpu: 1`},
		{"struct in an item not stored", ports + `, /spec/limits: null`, `{limits: {cpu: 2}, ports: [{port: 1, limits: {cpu: 1}}]}`,
			`/spec/limits/cpu: 2, /spec/ports/0/limits/cpu: 1, /spec/ports/0/future: one`},
		{"structs with only unknown fields", `/spec/ports: [{port: 1, limits: {future: l}, burst: {future: b}}]`,
			`{ports: [{port: 1, limits: {cpu: 1}, burst: {cpu: 2}}]}`,
			`/spec/ports/0/limits: {cpu: 1, future: l}, /spec/ports/0/burst: {cpu: 2, future: b}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			desired := w.widget()
			expect(w, w.EnsureWidget, desired, kinds.EnsureCreated)
			w.outside(desired, c.stored)
			w.unmarshal(c.desired, &desired.Spec)
			expect(w, w.EnsureWidget, desired, kinds.EnsureUpdated)
			w.has(desired, c.want)
			w.restart()
			expect(w, w.EnsureWidget, desired, kinds.EnsureUnchanged)
		})
	}
}

func TestUnknownFieldsFollowTheirItems(t *testing.T) {
	w := newWorld(t)
	random := rand.New(rand.NewPCG(1, 2))
	desired := w.widget()
	marked := map[int32]bool{}
	for range 40 {
		desired.Spec.Ports = nil
		for _, port := range random.Perm(8)[:1+random.IntN(7)] {
			desired.Spec.Ports = append(desired.Spec.Ports, api.Port{Port: int32(port + 1), Limits: api.Limits{CPU: random.Int32N(2)}})
		}
		_, _, err := w.EnsureWidget(w.ctx, desired)
		w.must(err)
		var want, marks string
		present := map[int32]bool{}
		for i, port := range desired.Spec.Ports {
			item, number := "/spec/ports/"+strconv.Itoa(i), strconv.Itoa(int(port.Port))
			mark := item + "/future: p" + number + ","
			if marks, present[port.Port] = marks+mark, true; !marked[port.Port] {
				mark = item + "/future: null,"
			}
			want += mark + item + "/port: " + number + ","
		}
		w.has(desired, want)
		w.outside(desired, marks)
		marked = present
		w.restart()
		expect(w, w.EnsureWidget, desired, kinds.EnsureUnchanged)
	}
}

func TestRawJSON(t *testing.T) {
	w := newWorld(t)
	desired := w.widget()
	expect(w, w.EnsureWidget, desired, kinds.EnsureCreated)
	for _, raw := range []string{`{"b": 1, "a/~": {"c": [{"d": 1}]}}`, `{"b": null, "a/~": {}}`, `{"n": 9007199254740993}`, `{"n": [null]}`} {
		desired.Spec.Config = &apiextensionsv1.JSON{Raw: []byte(raw)}
		expect(w, w.EnsureWidget, desired, kinds.EnsureUpdated)
		w.restart()
		expect(w, w.EnsureWidget, desired, kinds.EnsureUnchanged)
	}
}

func TestOptimisticLock(t *testing.T) {
	for _, c := range []struct{ name, desired, race string }{
		{"merge patch", `{size: 4, ports: [{port: 1}, {port: 2}]}`, `/metadata/labels/theirs: "1"`},
		{"JSON patch", `{ports: [{port: 1}, {port: 2, note: x}]}`, `/metadata/labels/theirs: "1"`},
		{"JSON patch that no longer applies", `{ports: [{port: 1}, {port: 2, note: x}]}`, `/metadata/labels/theirs: "1", /spec/ports: null`},
		{"JSON patch after a second read", `{ports: [{port: 1, limits: {cpu: 1}}]}`, `/metadata/labels/theirs: "1"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			desired := w.widget()
			desired.Spec.Ports = []api.Port{{Port: 1}, {Port: 2}}
			expect(w, w.EnsureWidget, desired, kinds.EnsureCreated)
			raced := false
			w.intercept(interceptor.Funcs{
				Get: func(ctx context.Context, next client.WithWatch, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
					err := next.Get(ctx, key, obj)
					if !raced {
						w.outside(desired, c.race)
					}
					raced = true
					return err
				},
			})
			desired.Spec = api.WidgetSpec{}
			w.unmarshal(c.desired, &desired.Spec)
			if _, _, err := w.EnsureWidget(w.ctx, desired); !apierrors.IsConflict(err) {
				t.Fatalf("got %v, want a Conflict", err)
			}
			expect(w, w.EnsureWidget, desired, kinds.EnsureUpdated)
			w.has(desired, `/metadata/labels/theirs: "1"`)
		})
	}
}

func TestLargePageOfHTML(t *testing.T) {
	w := newWorld(t)
	desired := w.configMap()
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureCreated)
	desired.Data["a"] = strings.Repeat("<b>&</b>", 115_000)
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureUpdated)
}

func TestMoreEditsThanAPatchHasOperations(t *testing.T) {
	w := newWorld(t)
	desired := w.deployment()
	app := &desired.Spec.Template.Spec.Containers[0]
	widget := w.widget()
	for i := range 5000 {
		app.Env = append(app.Env, corev1.EnvVar{Name: "V" + strconv.Itoa(i), Value: "x"})
		widget.Spec.Ports = append(widget.Spec.Ports, api.Port{Port: int32(i), Note: "x"})
	}
	expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
	expect(w, w.EnsureWidget, widget, kinds.EnsureCreated)
	w.outside(widget, `/spec/ports/7/future: x, /spec/future: z`)
	for i := range app.Env {
		app.Env[i].Value, widget.Spec.Ports[i].Note = "", ""
	}
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
	expect(w, w.EnsureWidget, widget, kinds.EnsureUpdated)
	w.has(widget, `/spec/ports/7/future: x, /spec/ports/7/note: null, /spec/future: z`)
}
