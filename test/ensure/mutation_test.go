package ensure

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// TestEachSortOfMutationStays lets a webhook act once, and then changes something else while it is down.
func TestEachSortOfMutationStays(t *testing.T) {
	const app = podSpec + "/containers/0"
	const template = `{tolerations: [{key: ours, operator: Exists}], containers: [{
		name: app, image: "web:1", args: [ours], env: [{name: OURS, value: ours}], resources: {limits: {cpu: "1"}}, readinessProbe: {httpGet: {port: 80}}}]}`
	mutations := map[string]string{
		"a list":                      podSpec + `/initContainers: [{name: injected, image: "init:1"}]`,
		"a keyed item":                app + `/env/1: {name: injected, value: "1"}`,
		"a value in a keyed item":     app + `/env/0/value: injected`,
		"an item of an atomic list":   podSpec + `/tolerations/1: {key: injected, operator: Exists}`,
		"an argument":                 app + `/args/1: injected`,
		"a value of ours":             app + `/image: injected/web`,
		"a struct":                    app + `/securityContext: {seLinuxOptions: {user: injected}}`,
		"a default":                   app + `/readinessProbe/httpGet/path: /injected`,
		"a field that another copies": podSpec + `/serviceAccountName: injected`,
	}
	changes := map[string]func(w *world, desired *appsv1.Deployment) (result string){
		"desired gains a variable": func(_ *world, desired *appsv1.Deployment) string {
			container := &desired.Spec.Template.Spec.Containers[0]
			container.Env = slices.Insert(container.Env, 0, corev1.EnvVar{Name: "NEW"})
			return app + `/env/0/name: NEW`
		},
		"desired gains a limit": func(_ *world, desired *appsv1.Deployment) string {
			desired.Spec.Template.Spec.Containers[0].Resources.Limits[corev1.ResourceMemory] = resource.MustParse("1Gi")
			return app + `/resources/limits/memory: 1Gi`
		},
		"someone edits the container": func(w *world, desired *appsv1.Deployment) string {
			w.outside(desired, app+`/workingDir: /theirs`)
			return app + `/workingDir: null`
		},
		"someone scales it": func(w *world, _ *appsv1.Deployment) string {
			scale := &autoscalingv1.Scale{Spec: autoscalingv1.ScaleSpec{Replicas: 6}}
			w.must(server.Client.SubResource("scale").Update(w.ctx, w.deployment(), client.WithSubResourceBody(scale)))
			return `/spec/replicas: 6`
		},
	}
	for mutated, mutation := range mutations {
		for changed, change := range changes {
			t.Run(mutated+"/"+changed, func(t *testing.T) {
				w := newWorld(t)
				desired := w.deployment()
				w.must(yaml.UnmarshalStrict([]byte(template), &desired.Spec.Template.Spec))
				w.admitWhen(cases.AtCreation, desired, mutation)
				expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
				w.admit(desired, ``)

				result := change(w, desired)
				w.restart()
				live, _, err := w.EnsureDeployment(w.ctx, desired)
				w.must(err)
				w.has(desired, result)
				if spec := text(live.Spec); !strings.Contains(spec, "injected") {
					t.Errorf("the mutation is gone from %s", spec)
				}
				quietRestart(w, (*kinds.Ensurer).EnsureDeployment, desired)
			})
		}
	}
}

// Go sends an unset serviceName as "", and the server gives that to no field manager.
func TestAWebhookFillsInAFieldThatIsAlwaysSent(t *testing.T) {
	w := newWorld(t)
	desired := w.statefulSet("1Gi")
	w.admitWhen(cases.AtCreation, desired, `/spec/serviceName: injected`)
	expect(w, w.EnsureStatefulSet, desired, kinds.EnsureCreated)
	if claims := text(w.stored(desired).GetManagedFields()); strings.Contains(claims, "f:serviceName") {
		t.Fatalf("the field has an owner: %s", claims)
	}
	w.admit(desired, ``)
	quietRestart(w, (*kinds.Ensurer).EnsureStatefulSet, desired)

	desired.Spec.Replicas = new(int32(2))
	expect(w, w.EnsureStatefulSet, desired, kinds.EnsureUpdated, recreate)
	w.has(desired, `/spec/serviceName: injected`)

	desired.Spec.ServiceName = "chosen"
	refused(w, w.EnsureStatefulSet, desired, "spec.serviceName")
}

// mutatedOnce creates an object that a webhook edits, and checks that the edit outlasts the webhook and a restart.
func mutatedOnce[P client.Object](w *world, method method[P], desired P, edits string) {
	w.Helper()
	w.admitWhen(cases.AtCreation, desired, edits)
	created, _, err := method(w.Ensurer, w.ctx, desired)
	w.must(err)
	w.admit(desired, ``)
	quietRestart(w, method, desired)
	if version := w.stored(desired).GetResourceVersion(); version != created.GetResourceVersion() {
		w.Errorf("the object went from version %s to %s", created.GetResourceVersion(), version)
	}
}

// Go sends an empty list as [], and the server gives that to no field manager either.
func TestAWebhookFillsInAnEmptyList(t *testing.T) {
	w := newWorld(t)
	desired := &rbacv1.Role{ObjectMeta: w.meta(), Rules: []rbacv1.PolicyRule{}}
	mutatedOnce(w, (*kinds.Ensurer).EnsureRole, desired, `/rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]`)
}

func TestAWebhookDropsAnItemOfASetInAnAtomicList(t *testing.T) {
	w := newWorld(t)
	desired := w.job()
	desired.Spec.PodFailurePolicy = &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{{
		Action: "FailJob", OnExitCodes: &batchv1.PodFailurePolicyOnExitCodesRequirement{Operator: "In", Values: []int32{1, 42}},
	}}}
	mutatedOnce(w, (*kinds.Ensurer).EnsureJob, desired, `/spec/podFailurePolicy/rules/0/onExitCodes/values: [1]`)
}

// managedFields list the items with one key as a whole.
func TestVariablesWithOneName(t *testing.T) {
	const env = podSpec + "/containers/0/env"
	w := newWorld(t)
	desired := w.deployment()
	container := &desired.Spec.Template.Spec.Containers[0]
	container.Env = []corev1.EnvVar{{Name: "MODE", Value: "first"}, {Name: "MODE", Value: "second"}}
	for i := range 128 { // so that no variable has a digest of its own
		container.Env = append(container.Env, corev1.EnvVar{Name: "V" + strconv.Itoa(i)})
	}
	mutatedOnce(w, (*kinds.Ensurer).EnsureDeployment, desired, env+`/1/value: injected`)

	container.Env[0].Value = ""
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
	w.has(desired, env+`/0/value: null`)
	w.outside(desired, env+`/0/value: theirs`)
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
	w.has(desired, env+`/0/value: null`)
}

// Ports pair by their names, where managedFields go by the number and by the protocol, which has a default.
func TestAWebhookEditsAServicesPorts(t *testing.T) {
	for _, edits := range []string{`/spec/ports/0/name: http-web`, `/spec/ports/0: null`, `/spec/ports/0/port: 8080`} {
		w := newWorld(t)
		desired := w.service()
		desired.Spec.Ports = []corev1.ServicePort{{Name: "web", Port: 80}, {Name: "admin", Port: 81}}
		mutatedOnce(w, (*kinds.Ensurer).EnsureService, desired, edits)
	}

	w := newWorld(t)
	desired := w.service()
	desired.Spec.Ports[0].TargetPort = intstr.FromInt32(8000)
	mutatedOnce(w, (*kinds.Ensurer).EnsureService, desired, `/spec/ports/0/port: 8080`)
	w.outside(desired, `/spec/ports/0/targetPort: 9000`)
	w.restart()
	_, _, err := w.EnsureService(w.ctx, desired)
	w.must(err)
	w.has(desired, `/spec/ports/0/targetPort: 8000`)
}

func TestAnotherClientRemovesAPortsName(t *testing.T) {
	w := newWorld(t)
	desired := w.service()
	desired.Spec.Ports[0].Name = "web"
	expect(w, w.EnsureService, desired, kinds.EnsureCreated)
	w.outside(desired, `/spec/ports/0/name: null`)
	expect(w, w.EnsureService, desired, kinds.EnsureUpdated)
	w.has(desired, `/spec/ports: [{name: web, port: 80, protocol: TCP, targetPort: 80}]`)
}
