package ensure

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/ensure/shared"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

var applyHistories = flag.Int("apply-histories", 3, "how many histories of each kind are held against server-side apply")

// applySubject is a kind, and the places in it that desired and the other clients edit. A step such as name=app picks the
// item of a list. Each place has the values that it takes, as YAML.
type applySubject struct {
	base   string
	places map[string][]string
	ensure func(*shared.Ensurer, context.Context, client.Object) error
}

func ensureWith[P client.Object](
	method func(*shared.Ensurer, context.Context, P, ...kinds.EnsureOption) (P, kinds.EnsureResult, error),
) func(*shared.Ensurer, context.Context, client.Object) error {
	return func(e *shared.Ensurer, ctx context.Context, desired client.Object) error {
		_, _, err := method(e, ctx, desired.(P))
		return err
	}
}

const appContainer = "spec template spec containers name=app "

var applySubjects = map[string]applySubject{
	"Deployment": {
		base: `{apiVersion: apps/v1, kind: Deployment, spec: {selector: {matchLabels: {app: web}},
			template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "web:1"}]}}}}`,
		places: map[string][]string{
			"metadata labels tier":                            {"front", "back"},
			"spec replicas":                                   {"0", "1", "3"},
			"spec revisionHistoryLimit":                       {"2", "10"},
			"spec paused":                                     {"true"},
			"spec template metadata annotations note":         {"a", "b"},
			"spec template spec automountServiceAccountToken": {"false", "true"},
			"spec template spec tolerations":                  {"[{key: a, operator: Exists}]", "[{key: b, operator: Exists}, {key: c, operator: Exists}]"},
			"spec template spec securityContext runAsUser":    {"0", "7"},
			"spec template spec containers name=side":         {"{name: side, image: 'side:1'}", "{name: side, image: 'side:2', args: [x]}"},
			"spec template spec volumes name=scratch":         {"{name: scratch, emptyDir: {}}", "{name: scratch, emptyDir: {medium: Memory}}"},
			appContainer + "args":                             {"[a]", "[b, c]"},
			appContainer + "imagePullPolicy":                  {"Always", "IfNotPresent"},
			appContainer + "env name=A":                       {"{name: A, value: a}", "{name: A, value: b}", "{name: A}"},
			appContainer + "env name=B":                       {"{name: B, value: a}", "{name: B, value: b}"},
			appContainer + "resources limits cpu":             {"500m", `"1"`},
			appContainer + "resources limits memory":          {"1Gi", "2Gi"},
			appContainer + "securityContext privileged":       {"false", "true"},
			appContainer + "securityContext runAsGroup":       {"0", "7"},
		},
		ensure: ensureWith((*shared.Ensurer).EnsureDeployment),
	},
	"Service": {
		base: `{apiVersion: v1, kind: Service, spec: {clusterIP: None, ports: [{name: web, port: 80, protocol: TCP}]}}`,
		places: map[string][]string{
			"metadata annotations note":       {"a", "b"},
			"metadata finalizers =a.test/a":   {"a.test/a"},
			"metadata finalizers =a.test/b":   {"a.test/b"},
			"spec publishNotReadyAddresses":   {"true"},
			"spec externalIPs":                {"[192.0.2.1]", "[192.0.2.2, 192.0.2.3]"},
			"spec ports name=web appProtocol": {"http", "grpc"},
			"spec ports name=web targetPort":  {"8080", "http"},
			"spec internalTrafficPolicy":      {"Local", "Cluster"},
			"spec ports name=admin":           {"{name: admin, port: 81, protocol: TCP}", "{name: admin, port: 81, protocol: TCP, appProtocol: http}"},
		},
		ensure: ensureWith((*shared.Ensurer).EnsureService),
	},
	"ConfigMap": {
		base:   `{apiVersion: v1, kind: ConfigMap, metadata: {labels: {app: web}}}`,
		places: map[string][]string{"data a": {"x", "z", `""`}, "data b": {"x", "z"}, "binaryData c": {"MQ==", "Mg=="}},
		ensure: ensureWith((*shared.Ensurer).EnsureConfigMap),
	},
	"Widget": {
		// One port stays, since an apply that removes the last item of a custom resource's list fails.
		base: `{apiVersion: ensure.example.test/v1, kind: Widget, spec: {zone: a, ports: [{port: 1, protocol: TCP}]}}`,
		places: map[string][]string{
			"spec size":           {"3", "5"},
			"spec tuning retries": {"0", "2", "4"},
			"spec limits cpu":     {"1", "2"},
			"spec rules":          {"[{host: a}]", "[{host: b, weight: 2}]"},
			"spec ports port=80":  {"{port: 80, protocol: TCP}", "{port: 80, protocol: TCP, note: a}"},
			"spec ports port=81":  {"{port: 81, protocol: TCP, note: a}", "{port: 81, protocol: TCP, note: b}"},
		},
		ensure: ensureWith((*shared.Ensurer).EnsureWidget),
	},
}

// put returns at with a value at a path, or without any if the value is nil. What that leaves empty goes too.
func put(at cases.Value, path []string, value cases.Value) cases.Value {
	if len(path) == 0 {
		return value
	}
	if key, want, isItem := strings.Cut(path[0], "="); isItem {
		items, _ := at.([]cases.Value)
		i := slices.IndexFunc(items, func(item cases.Value) bool { return keyOf(item, key) == want })
		if i < 0 {
			i, items = len(items), append(items, nil)
		}
		items[i] = put(items[i], path[1:], value)
		if items = slices.DeleteFunc(items, func(item cases.Value) bool { return item == nil }); len(items) == 0 {
			return nil
		}
		return items
	}
	members, _ := at.(map[string]cases.Value)
	if members == nil {
		members = map[string]cases.Value{}
	}
	if members[path[0]] = put(members[path[0]], path[1:], value); members[path[0]] == nil {
		delete(members, path[0])
	}
	if len(members) == 0 {
		return nil
	}
	return members
}

func keyOf(item cases.Value, key string) string {
	if members, isObject := item.(map[string]cases.Value); isObject {
		item = members[key]
	}
	return fmt.Sprint(item)
}

// inOneOrder sorts each list and drops what is empty. Server-side apply orders items in a way of its own, and leaves empty objects.
func inOneOrder(value cases.Value) cases.Value {
	switch value := value.(type) {
	case map[string]cases.Value:
		for name, member := range value {
			if value[name] = inOneOrder(member); text(value[name]) == "{}" || text(value[name]) == "[]" {
				delete(value, name)
			}
		}
	case []cases.Value:
		for i := range value {
			value[i] = inOneOrder(value[i])
		}
		slices.SortFunc(value, func(a, b cases.Value) int { return cmp.Compare(text(a), text(b)) })
	}
	return value
}

// twins are two objects with one history. Ensure writes the first, and a forced apply the second.
type twins struct {
	*world
	subject applySubject
	ensurer *shared.Ensurer
	// desired is the operator's object, and applied that of another client which applies.
	desired, applied cases.Document
}

var twinNames = [2]string{"ensured", "applied"}

func (w *twins) parse(source string) (value cases.Value) {
	w.Helper()
	w.must(yaml.Unmarshal([]byte(strings.ReplaceAll(source, "\t", " ")), &value))
	return value
}

func (w *twins) named(doc cases.Document, name string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{Object: runtime.DeepCopyJSON(doc)}
	obj.SetNamespace(w.namespace)
	obj.SetName(name)
	return obj
}

func (w *twins) apply(doc cases.Document, name, manager string) error {
	return server.Client.Apply(w.ctx, client.ApplyConfigurationFromUnstructured(w.named(doc, name)), client.FieldOwner(manager), client.ForceOwnership)
}

// reconcile brings both objects into line, and returns what they then hold. A second call of Ensure must send nothing.
func (w *twins) reconcile() (contents [2]string) {
	w.Helper()
	desired, err := cases.Document(w.named(w.desired, twinNames[0]).Object).Object(server.Scheme)
	w.must(err)
	w.must(w.subject.ensure(w.ensurer, w.ctx, desired))
	if requests := w.count(func() { w.must(w.subject.ensure(w.ensurer, w.ctx, desired)) }); requests != 0 {
		w.Errorf("an idle call sent %d requests", requests)
	}
	w.must(w.apply(w.desired, twinNames[1], "operator"))
	for i, name := range twinNames {
		obj := w.stored(w.named(w.desired, name))
		unstructured.RemoveNestedField(obj.Object, "metadata", "annotations", recordKey)
		for _, own := range []string{"name", "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"} {
			unstructured.RemoveNestedField(obj.Object, "metadata", own)
		}
		contents[i] = text(inOneOrder(obj.Object))
	}
	return contents
}

// edit lets one of the three clients set or drop a value, and says what it did.
func (w *twins) edit(random *rand.Rand) string {
	w.Helper()
	var places []string
	for place := range w.subject.places {
		places = append(places, place)
	}
	slices.Sort(places)
	place := places[random.IntN(len(places))]
	source := "null"
	if values := w.subject.places[place]; random.IntN(5) >= 2 {
		source = values[random.IntN(len(values))]
	}
	path, who := strings.Fields(place), []string{"desired", "desired", "update", "apply"}[random.IntN(4)]
	switch who {
	case "desired":
		put(map[string]cases.Value(w.desired), path, w.parse(source))
	case "apply":
		put(map[string]cases.Value(w.applied), path, w.parse(source))
	}
	for _, name := range twinNames {
		switch who {
		case "update":
			obj := w.stored(w.named(w.desired, name))
			put(obj.Object, path, w.parse(source))
			w.must(server.Client.Update(w.ctx, obj, client.FieldOwner("editor")))
		case "apply":
			w.must(w.apply(w.applied, name, "applier"))
		}
	}
	return who + ": " + place + " = " + source
}

func TestSharedEndsAsApplyDoes(t *testing.T) {
	t.Parallel()
	for kind, subject := range applySubjects {
		for seed := range uint64(*applyHistories) {
			t.Run(kind+"/"+strconv.FormatUint(seed, 10), func(t *testing.T) {
				w, random := &twins{world: newWorld(t), subject: subject}, rand.New(rand.NewPCG(seed, 0))
				w.ensurer = w.sharing()
				w.desired, w.applied = w.parse(subject.base).(map[string]cases.Value), w.parse(subject.base).(map[string]cases.Value)
				var story []string
				for range 40 {
					if contents := w.reconcile(); contents[0] != contents[1] {
						t.Fatalf("after\n%s\nEnsure gives %s\napply gives  %s", strings.Join(story, "\n"), contents[0], contents[1])
					}
					if story = append(story, w.edit(random)); random.IntN(6) == 0 {
						w.ensurer, story = w.sharing(), append(story, "restart")
					}
				}
			})
		}
	}
}
