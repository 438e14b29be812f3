package ensure

import (
	"errors"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/ensure/shared"
)

// sharing returns a new Ensurer for the aliases of package shared.
func (w *world) sharing() *shared.Ensurer {
	return shared.NewEnsurer(w.client, shared.WithManager(w.manager))
}

func TestSharedPatchesSomeoneElsesObject(t *testing.T) {
	w := newWorld(t)
	theirs := w.deployment()
	theirs.Spec.Replicas, theirs.Spec.Template.Spec.Containers[0].Args = new(int32(3)), []string{"theirs"}
	w.must(server.Client.Create(w.ctx, theirs))
	desired := &appsv1.Deployment{ObjectMeta: w.meta()}
	desired.Spec.Replicas = new(int32(3))
	desired.Spec.Template.Spec.Containers = []corev1.Container{{Name: "app", Env: []corev1.EnvVar{{Name: "PROXY", Value: "on"}}}}
	expect(w, w.sharing().EnsureDeployment, desired, kinds.EnsureUpdated, kinds.WithoutCreate())
	w.has(desired, `/spec/template/spec/containers/0/env/0/name: PROXY, /spec/template/spec/containers/0/args: [theirs]`)

	expect(w, w.sharing().EnsureDeployment, &appsv1.Deployment{ObjectMeta: w.meta()}, kinds.EnsureUpdated, kinds.WithoutCreate())
	w.has(desired, `/spec/replicas: 3, /spec/template/spec/containers/0/env: null, /spec/template/spec/containers/0/args: [theirs]`)
}

func TestSharedWithoutManagedFields(t *testing.T) {
	w := newWorld(t)
	c := fake.NewClientBuilder().Build()
	e, desired := shared.NewEnsurer(c), w.deployment()
	app := &desired.Spec.Template.Spec.Containers[0]
	app.Args, app.WorkingDir, app.SecurityContext = []string{"mine"}, "/mine", &corev1.SecurityContext{Privileged: new(false)}
	live, _, err := e.EnsureDeployment(w.ctx, desired)
	w.must(err)
	edited := &live.Spec.Template.Spec.Containers[0]
	edited.WorkingDir, edited.SecurityContext.RunAsUser = "/theirs", new(int64(7))
	w.must(c.Update(w.ctx, live))

	live, _, err = e.EnsureDeployment(w.ctx, w.deployment())
	w.must(err)
	const want = `{"name":"app","image":"web:1","workingDir":"/theirs","resources":{},"securityContext":{"runAsUser":7}}`
	if got := text(live.Spec.Template.Spec.Containers[0]); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSharedBehindACacheThatStripsManagedFields(t *testing.T) {
	w := newWorld(t)
	desired := w.configMap()
	desired.Data["b"] = "2"
	w.must(server.Client.Create(w.ctx, w.configMap())) // so another has set a, to the same value
	expect(w, w.sharing().EnsureConfigMap, desired, kinds.EnsureUpdated)
	w.useCache(cache.Options{DefaultTransform: cache.TransformStripManagedFields()})
	w.catchUp(desired)
	_, _, err := try(w, w.sharing().EnsureConfigMap, &corev1.ConfigMap{ObjectMeta: w.meta()}, 1)
	w.must(err)
	w.has(desired, `/data: {a: "1"}`)
}

func TestSharedSecretKeys(t *testing.T) {
	w := newWorld(t)
	e, desired := w.sharing(), &corev1.Secret{ObjectMeta: w.meta(), StringData: map[string]string{"a": "1", "b": "1", "c": "1"}}
	expect(w, e.EnsureSecret, desired, kinds.EnsureCreated)
	w.outside(desired, `/data/b: Mg==, /data/theirs: Mg==`)
	desired.StringData = map[string]string{"a": "1"}
	expect(w, e.EnsureSecret, desired, kinds.EnsureUpdated)
	w.has(desired, `/data: {a: MQ==, b: Mg==, theirs: Mg==}`)
}

// These are the ways in which shared differs from server-side apply, as the manual lists them.
func TestSharedKeepsMoreThanApply(t *testing.T) {
	t.Run("others' keys in an atomic map", func(t *testing.T) {
		w := newWorld(t)
		e, desired := w.sharing(), w.deployment()
		desired.Spec.Template.Spec.NodeSelector = map[string]string{"mine": "1", "dropped": "1"}
		expect(w, e.EnsureDeployment, desired, kinds.EnsureCreated)
		w.outside(desired, `/spec/template/spec/nodeSelector/theirs: "1"`)
		delete(desired.Spec.Template.Spec.NodeSelector, "dropped")
		expect(w, e.EnsureDeployment, desired, kinds.EnsureUpdated)
		w.has(desired, `/spec/template/spec/nodeSelector: {mine: "1", theirs: "1"}`)
	})
	t.Run("a value that the server assigns for good", func(t *testing.T) {
		w := newWorld(t)
		e, desired := w.sharing(), w.service()
		live, _ := expect(w, e.EnsureService, desired, kinds.EnsureCreated)
		desired.Spec.ClusterIP = live.Spec.ClusterIP
		expect(w, e.EnsureService, desired, kinds.EnsureUnchanged)
		desired.Spec.ClusterIP = ""
		expect(w, e.EnsureService, desired, kinds.EnsureUnchanged, recreate)
	})
	t.Run("a mutation", func(t *testing.T) {
		w := newWorld(t)
		desired := w.deployment()
		w.admit(desired, `/spec/template/spec/containers/0/image: mirror/web`)
		expect(w, w.sharing().EnsureDeployment, desired, kinds.EnsureCreated)
		expect(w, w.sharing().EnsureDeployment, desired, kinds.EnsureUnchanged)
	})
}

func TestSharedValuesThatBelongTogether(t *testing.T) {
	w := newWorld(t)
	e, service, deployment := w.sharing(), w.service(), w.deployment()
	expect(w, e.EnsureService, service, kinds.EnsureCreated)
	service.Spec.Ports[0].Port = 8080
	expect(w, e.EnsureService, service, kinds.EnsureUpdated)
	w.has(service, `/spec/ports/0/targetPort: 8080`)

	// Server-side apply leaves the account, as the server restores it from the deprecated field.
	deployment.Spec.Template.Spec.ServiceAccountName = "admin"
	expect(w, e.EnsureDeployment, deployment, kinds.EnsureCreated)
	expect(w, e.EnsureDeployment, w.deployment(), kinds.EnsureUpdated)
	w.has(deployment, `/spec/template/spec/serviceAccountName: null`)
	w.outside(deployment, `/spec/template/spec/serviceAccountName: theirs`)
	expect(w, e.EnsureDeployment, w.deployment(), kinds.EnsureUnchanged)
	expect(w, e.EnsureDeployment, deployment, kinds.EnsureUpdated)
	w.outside(deployment, `/spec/template/spec/serviceAccountName: theirs`)
	expect(w, e.EnsureDeployment, w.deployment(), kinds.EnsureUpdated) // its record
	w.has(deployment, `/spec/template/spec/serviceAccountName: theirs`)
}

func TestSharedClearsAnotherMemberOfAUnion(t *testing.T) {
	w := newWorld(t)
	e, desired := w.sharing(), w.deployment()
	expect(w, e.EnsureDeployment, desired, kinds.EnsureCreated)
	w.outside(desired, `/spec/template/spec/containers/0/livenessProbe: {exec: {command: [ok]}, periodSeconds: 7}`)
	desired.Spec.Strategy.Type = appsv1.RecreateDeploymentStrategyType
	desired.Spec.Template.Spec.Containers[0].LivenessProbe = &corev1.Probe{
		ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(80)}},
	}
	expect(w, e.EnsureDeployment, desired, kinds.EnsureUpdated)
	const probe = "/spec/template/spec/containers/0/livenessProbe"
	w.has(desired, `/spec/strategy: {type: Recreate}, `+probe+`/exec: null, `+probe+`/periodSeconds: 7`)
}

func TestSharedOnAPath(t *testing.T) {
	w := newWorld(t)
	e, desired := w.sharing(), w.deployment()
	desired.Spec.Replicas = new(int32(3))
	desired.Spec.Template.Spec.Containers[0].SecurityContext = &corev1.SecurityContext{RunAsUser: new(int64(7)), Privileged: new(false)}
	expect(w, e.EnsureScaledDeployment, desired, kinds.EnsureCreated)
	w.outside(desired, `/spec/paused: true, /spec/template/spec/hostname: theirs`)
	expect(w, e.EnsureScaledDeployment, w.deployment(), kinds.EnsureUpdated)
	w.has(desired, `/spec/replicas: 3, /spec/paused: null, /spec/template/spec/hostname: theirs,
		/spec/template/spec/containers/0/securityContext: {runAsUser: 7}`)
}

func TestItemsThatPairByPosition(t *testing.T) {
	for name, want := range map[string]string{"preserve": `[{host: a, weight: 5}]`, "shared": `[{weight: 5}]`} {
		w := newWorld(t)
		ensure, desired := w.sharing().EnsureProvidedWidget, w.widget()
		if name == "shared" {
			ensure = w.sharing().EnsurePlacedWidget
		}
		desired.Spec.Rules = []api.Rule{{Host: "a"}}
		expect(w, ensure, desired, kinds.EnsureCreated)
		w.outside(desired, `/spec/rules/0/weight: 5`)
		expect(w, ensure, desired, kinds.EnsureUnchanged)
		desired.Spec.Rules[0].Host = ""
		_, _, err := ensure(w.ctx, desired)
		w.must(err)
		w.has(desired, `/spec/rules: `+want)
	}
}

func TestASharedStatus(t *testing.T) {
	w := newWorld(t)
	desired := w.unlocked("o")
	desired.Status = api.WidgetStatus{Phase: "Starting", Token: "mine", Conditions: []metav1.Condition{{Type: "Ready", Status: "True", Reason: "Mine"}}}
	expect(w, w.sharing().EnsureWidgetStatus, desired, kinds.EnsureUpdated)
	w.patchStatus(desired, `{"id": "theirs", "token": "theirs"}`)
	desired.Status = api.WidgetStatus{}
	expect(w, w.sharing().EnsureWidgetStatus, desired, kinds.EnsureUpdated)
	w.has(desired, `/status: {id: theirs, token: theirs}`)
}

func TestASharedObjectIsNotRecreatedBeforeItIsWritten(t *testing.T) {
	w := newWorld(t)
	desired := w.deployment()
	w.must(server.Client.Create(w.ctx, desired.DeepCopy(), client.FieldOwner("helm")))
	desired.Spec.Selector.MatchLabels["app"] = "other"
	_, _, err := try(w, w.sharing().EnsureDeployment, desired, 0, recreate)
	w.says(err, "it is shared, and this manager has not written it")
	if _, matches := errors.AsType[*kinds.ForbiddenUpdateError](err); !matches {
		t.Errorf("%v is no error of another package with the same engine", err)
	}
}
