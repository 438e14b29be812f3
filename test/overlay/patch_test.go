package overlay

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
	"github.com/reconcilegen/reconcile-gen/test/overlay/kinds"
)

var pairs = flag.Int("pairs", 150, "the number of random pairs of each type")

// The ways in which a pair may come out.
const (
	identical    = "identical"
	unsetIsSent  = "null or zero for an unset field"
	inUnion      = "union"
	twoProtocols = "one port on two protocols"
)

func TestEqualsStrategicMergePatch(t *testing.T) {
	holdAgainstPatch(t, kinds.PodTemplateOverlay, identical, unsetIsSent, inUnion, twoProtocols)
	holdAgainstPatch(t, kinds.ServiceOverlay, identical, unsetIsSent, twoProtocols)
	holdAgainstPatch(t, kinds.StatefulSetOverlay, identical, unsetIsSent, inUnion, twoProtocols)
}

// TestLongListsKeepThePatchsOrder covers the lists whose keys are paired through a map.
func TestLongListsKeepThePatchsOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	template := func(value string) *corev1.PodTemplateSpec {
		app := corev1.Container{Name: "app"}
		for _, n := range random.Perm(40)[:5+random.IntN(30)] {
			app.Env = append(app.Env, corev1.EnvVar{Name: strconv.Itoa(n), Value: value})
		}
		return &corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{app}}}
	}
	for range 50 {
		base, override := template("base"), template("override")
		want := patched(t, base, document(t, override))
		errs := kinds.PodTemplateOverlay(base, override)
		if diff := cmp.Diff(want, base); errs != nil || diff != "" {
			t.Fatalf("%v (-patch +overlay):\n%s", errs, diff)
		}
	}
}

// holdAgainstPatch mends the patch's result for each exception in turn, and counts those that made a difference.
func holdAgainstPatch[T any](t *testing.T, overlay laws.Overlay[T], outcomes ...string) {
	t.Run(reflect.TypeFor[T]().Name(), func(t *testing.T) {
		unions, counts := loadUnions(t), map[string]int{}
		for round := range *pairs {
			f := filler{Rand: rand.New(rand.NewPCG(1, uint64(round))), density: []float64{0.06, 0.15, 0.3}[round%3]}
			override := random[T](f)
			f.repeats = true
			base := random[T](f)
			plain, want := patched(t, base, document(t, override)), patched(t, base, withoutUnset(reflect.ValueOf(override), document(t, override)))
			differs := func(outcome string, a, b *T) bool {
				same := reflect.DeepEqual(stored(t, a), stored(t, b))
				if !same {
					counts[outcome]++
				}
				return !same
			}
			differs(unsetIsSent, plain, want)
			merged := laws.Clone(want)
			eachPair(reflect.ValueOf(want), reflect.ValueOf(override), "", unions.settle)
			differs(inUnion, merged, want)

			got := laws.Clone(base)
			if errs := overlay(got, override); errs != nil {
				t.Fatal(errs)
			}
			if reflect.DeepEqual(stored(t, got), stored(t, plain)) {
				counts[identical]++
			}
			merged = laws.Clone(want)
			takeMixedPorts(want, got, base, override)
			differs(twoProtocols, merged, want)
			if diff := cmp.Diff(stored(t, want), stored(t, got)); diff != "" {
				t.Fatalf("round %d (-patch +overlay):\n%s", round, diff)
			}
		}
		t.Logf("of %d pairs: %v", *pairs, counts)
		for _, outcome := range outcomes {
			if counts[outcome] == 0 {
				t.Errorf("no pair came out as %q", outcome)
			}
		}
	})
}

func recode(t *testing.T, from, to any) {
	t.Helper()
	data, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(data, to)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func document[T any](t *testing.T, obj *T) (doc map[string]any) {
	t.Helper()
	recode(t, obj, &doc)
	return doc
}

// stored is the document of an object without its empty lists, which the server does not tell from null.
func stored[T any](t *testing.T, obj *T) any {
	t.Helper()
	var clean func(value any) any
	clean = func(value any) any {
		switch value := value.(type) {
		case map[string]any:
			for name := range value {
				value[name] = clean(value[name])
			}
		case []any:
			if len(value) == 0 {
				return nil
			}
			for i := range value {
				value[i] = clean(value[i])
			}
		}
		return value
	}
	return clean(document(t, obj))
}

func patched[T any](t *testing.T, base *T, patch map[string]any) *T {
	t.Helper()
	result := new(T)
	merged, err := strategicpatch.StrategicMergeMapPatch(document(t, base), patch, result)
	if err != nil {
		t.Fatal(err)
	}
	recode(t, merged, result)
	return result
}

func isUnset(v reflect.Value) bool { return v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0 }

// withoutUnset drops the fields that Go sends although they are unset, as it does "containers": null. It leaves alone
// the lists that a patch replaces.
func withoutUnset(v reflect.Value, doc map[string]any) map[string]any {
	v = reflect.Indirect(v)
	for _, field := range reflect.VisibleFields(v.Type()) {
		name, value := jsonName(field), v.FieldByIndex(field.Index)
		object, isObject := doc[name].(map[string]any)
		switch items, _ := doc[name].([]any); {
		case isUnset(value):
			delete(doc, name)
		case isObject && value.Kind() != reflect.Map:
			withoutUnset(value, object)
		case field.Tag.Get("patchMergeKey") != "":
			for i, item := range items {
				withoutUnset(value.Index(i), item.(map[string]any))
			}
		}
	}
	return doc
}

// eachPair visits the structs of a and b that a patch merges. Of the items with one key, that is the first.
func eachPair(a, b reflect.Value, mergeKey string, visit func(a, b reflect.Value)) {
	switch {
	case a.Kind() == reflect.Pointer && !a.IsNil() && !b.IsNil():
		eachPair(a.Elem(), b.Elem(), "", visit)
	case a.Kind() == reflect.Struct:
		visit(a, b)
		for i := range a.NumField() {
			if field := a.Type().Field(i); field.IsExported() {
				eachPair(a.Field(i), b.Field(i), field.Tag.Get("patchMergeKey"), visit)
			}
		}
	case mergeKey != "":
		for j := range b.Len() {
			for i := range a.Len() {
				if fieldNamed(a.Index(i), mergeKey).Equal(fieldNamed(b.Index(j), mergeKey)) {
					eachPair(a.Index(i), b.Index(j), "", visit)
					break
				}
			}
		}
	}
}

// takeMixedPorts gives want got's list of ports wherever the base and the override have one number on two protocols
// between them. TestPodTemplate says what becomes of those.
func takeMixedPorts[T any](want, got, base, override *T) {
	// portsIn returns an object's lists, by the list of the override that they pair with.
	portsIn := func(obj *T) map[reflect.Value]reflect.Value {
		lists := map[reflect.Value]reflect.Value{}
		eachPair(reflect.ValueOf(obj), reflect.ValueOf(override), "", func(a, b reflect.Value) {
			if ports := a.FieldByName("Ports"); ports.IsValid() {
				lists[b.FieldByName("Ports")] = ports
			}
		})
		return lists
	}
	wanted, gotten := portsIn(want), portsIn(got)
	for overriding, ports := range portsIn(base) {
		if mixesProtocols(ports, overriding) {
			wanted[overriding].Set(gotten[overriding])
		}
	}
}

func mixesProtocols(lists ...reflect.Value) bool {
	isUDP := map[int32]bool{}
	for _, ports := range lists {
		for _, item := range ports.Seq2() {
			port, _ := item.Interface().(corev1.ContainerPort)
			if p, ok := item.Interface().(corev1.ServicePort); ok {
				port = corev1.ContainerPort{ContainerPort: p.Port, Protocol: p.Protocol}
			}
			if was, seen := isUDP[port.ContainerPort]; seen && was != (port.Protocol == corev1.ProtocolUDP) {
				return true
			}
			isUDP[port.ContainerPort] = port.Protocol == corev1.ProtocolUDP
		}
	}
	return false
}
