// Command ensure prints what an Ensurer does with controller-runtime's fake client, as in an operator's unit tests.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.test/api"
	"example.test/controller"
)

// stored.json is what the release's Ensurer made of database("stored", "1Gi"), with the label and setting "old".
//
//go:embed stored.json
var stored []byte

// A user may mock the Ensurer, and build its results.
var (
	_ interface {
		EnsureJob(context.Context, *batchv1.Job, ...controller.EnsureOption) (*batchv1.Job, controller.EnsureResult, error)
	} = (*controller.Ensurer)(nil)
	_ func(client.Client, ...controller.EnsurerOption) *controller.Ensurer = controller.NewEnsurer

	_ error = &controller.ForbiddenUpdateError{Errors: field.ErrorList{}}
	_       = controller.EnsureResult{Action: controller.EnsureAction("created"), Diff: []string{}}
	_       = []controller.EnsureAction{controller.EnsureUnchanged, controller.EnsureCreated, controller.EnsureUpdated, controller.EnsureRecreated}
)

var (
	ctx      = context.Background()
	cluster  client.Client
	recreate = controller.WithRecreate(metav1.DeletePropagationBackground)
)

func main() {
	scheme := runtime.NewScheme()
	check(errors.Join(corev1.AddToScheme(scheme), batchv1.AddToScheme(scheme)))
	scheme.AddKnownTypes(schema.GroupVersion{Group: "example.test", Version: "v1"}, &api.Database{}, &api.DatabaseList{})
	cluster = fake.NewClientBuilder().WithScheme(scheme).Build()

	configMaps()
	owners()
	secrets()
	jobs()
	databases()
}

func start() *controller.Ensurer {
	return controller.NewEnsurer(cluster, controller.WithManager("operator"))
}

func configMaps() {
	e, desired := start(), &corev1.ConfigMap{ObjectMeta: named("settings"), Data: map[string]string{"a": "1"}}
	desired.Labels = map[string]string{"mine": "1", "shared": "1"}
	show := func(c *corev1.ConfigMap) string { return fmt.Sprint(c.Labels, c.Data) }
	step("a dry run of a create", e.EnsureConfigMap, desired, show, controller.WithDryRun())
	step("a create", e.EnsureConfigMap, desired, show)
	step("the same again", e.EnsureConfigMap, desired, show)
	step("after a restart", start().EnsureConfigMap, desired, show)

	desired.Data["a"] = "2"
	step("a dry run of a change", e.EnsureConfigMap, desired, show, controller.WithDryRun())
	live := step("a change", e.EnsureConfigMap, desired, show)

	live.Labels["theirs"], live.Data["a"] = "1", "drift"
	check(cluster.Update(ctx, live))
	step("drift, and another's label", e.EnsureConfigMap, desired, show)

	second := &corev1.ConfigMap{ObjectMeta: named("settings"), Data: desired.Data}
	second.Labels = map[string]string{"shared": "1"}
	step("a second manager", controller.NewEnsurer(cluster).EnsureConfigMap, second, show)
	desired.Labels = nil
	step("labels that are no longer wanted", start().EnsureConfigMap, desired, show)
}

func owners() {
	e, desired := start(), &corev1.ConfigMap{ObjectMeta: named("owned")}
	show := func(c *corev1.ConfigMap) string { return encode(c.OwnerReferences) }
	owner := func(name string) controller.EnsureOption {
		return controller.WithOwner(&api.Database{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name, UID: types.UID(name)}})
	}
	step("an owner", e.EnsureConfigMap, desired, show, owner("first"))
	step("the same owner", e.EnsureConfigMap, desired, show, owner("first"))
	step("another owner", e.EnsureConfigMap, desired, show, owner("second"))
}

func secrets() {
	e, desired := start(), &corev1.Secret{ObjectMeta: named("token"), Data: map[string][]byte{"token": []byte("old")}}
	show := func(s *corev1.Secret) string { return fmt.Sprintf("%s", s.Data) }
	step("a Secret", e.EnsureSecret, desired, show)
	desired.Data["token"] = []byte("new")
	step("a new token", e.EnsureSecret, desired, show)
}

func jobs() {
	e, desired := start(), &batchv1.Job{ObjectMeta: named("migrate")}
	desired.Spec.Template.Spec.Containers = []corev1.Container{{Name: "migrate", Image: "migrate:1"}}
	show := func(j *batchv1.Job) string { return j.Spec.Template.Spec.Containers[0].Image }
	step("a Job", e.EnsureJob, desired, show)
	desired.Spec.Template.Spec.Containers[0].Image = "migrate:2"
	step("a frozen image", e.EnsureJob, desired, show)
	step("a dry run of a recreation", e.EnsureJob, desired, show, recreate, controller.WithDryRun())
	step("a recreation", e.EnsureJob, desired, show, recreate)
	step("the same again", e.EnsureJob, desired, show, recreate)
}

func databases() {
	e := start()
	show := func(d *api.Database) string { return fmt.Sprint(d.Labels, " ", encode(d.Spec)) }
	live := step("a custom resource", e.EnsureDatabase, database("new", "1Gi"), show)
	live.Spec.Address, live.Spec.Note = "filled in", "ignored"
	check(cluster.Update(ctx, live))
	step("what others may add", e.EnsureDatabase, database("new", "1Gi"), show)

	desired := database("new", "2Gi")
	desired.Spec.Users[0].Admin = true
	step("growth, and an item's field", e.EnsureDatabase, desired, show)
	step("shrinking", e.EnsureDatabase, database("new", "1Gi"), show)

	old := &api.Database{}
	check(json.Unmarshal(stored, old))
	old.Labels["theirs"], old.Spec.Settings["theirs"] = "1", "1"
	check(cluster.Create(ctx, old))
	desired = database("stored", "1Gi")
	desired.Labels["old"], desired.Spec.Settings["old"] = "1", "1"
	step("an object that the release wrote", e.EnsureDatabase, desired, show)
	step("keys that the release recorded", e.EnsureDatabase, database("stored", "1Gi"), show)
}

func database(name, size string) *api.Database {
	d := &api.Database{ObjectMeta: named(name), Spec: api.DatabaseSpec{
		Engine: "sql", Size: resource.MustParse(size), Users: []api.User{{Name: "app"}}, Settings: map[string]string{"mine": "1"},
	}}
	d.Labels = map[string]string{"mine": "1"}
	return d
}

// step makes one call. It prints the result, and returns the object that is then stored.
func step[T any, P interface {
	*T
	client.Object
}](title string, ensure func(context.Context, P, ...controller.EnsureOption) (P, controller.EnsureResult, error),
	desired P, show func(P) string, opts ...controller.EnsureOption,
) P {
	before, after := P(new(T)), P(new(T))
	check(client.IgnoreNotFound(cluster.Get(ctx, client.ObjectKeyFromObject(desired), before)))
	reply, result, err := ensure(ctx, desired, opts...)
	check(client.IgnoreNotFound(cluster.Get(ctx, client.ObjectKeyFromObject(desired), after)))

	fmt.Printf("%s: %s\n", title, result.Action)
	for _, line := range result.Diff {
		fmt.Println("  diff:", line)
	}
	var forbidden *controller.ForbiddenUpdateError
	var owned *controllerutil.AlreadyOwnedError
	switch {
	case errors.As(err, &forbidden):
		for _, refusal := range forbidden.Errors {
			fmt.Println("  forbidden:", refusal.Field)
		}
	case errors.As(err, &owned):
		fmt.Println("  already owned by", owned.Owner.Name)
	case err != nil:
		fmt.Println("  error:", err)
	case result.Action == controller.EnsureUnchanged && show(reply) != show(after):
		fmt.Println("  returned:", show(reply))
	}
	if encode(before) != encode(after) {
		fmt.Println("  stored:", show(after))
	}
	return after
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "default", Name: name} }

func encode[T any](value T) string {
	document, err := json.Marshal(value)
	check(err)
	return string(document)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
