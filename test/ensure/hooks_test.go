package ensure

import (
	"context"
	"crypto/rand"
	"errors"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

func TestAKeyThatIsDerivedFromAPassword(t *testing.T) {
	w := newNamedWorld(t)
	owner := w.owner("o")
	ensure := func(ctx context.Context, desired *corev1.Secret, opts ...kinds.EnsureOption) (*corev1.Secret, kinds.EnsureResult, error) {
		return w.Children(owner).EnsureGeneratedSecret(ctx, desired, append(opts, kinds.WithLive(func(desired, live *corev1.Secret) {
			password := rand.Text()
			if live != nil {
				password = string(live.Data["password"])
			}
			desired.Data, desired.OwnerReferences = map[string][]byte{"password": []byte(password), "url": []byte("db://" + password)}, nil
		}))...)
	}
	desired := &corev1.Secret{ObjectMeta: w.meta()}
	first, _ := expect(w, ensure, desired, kinds.EnsureCreated)
	w.restart()
	expect(w, ensure, desired, kinds.EnsureUnchanged)
	desired.Type = "example.test/other"
	second, _ := expect(w, ensure, desired, kinds.EnsureRecreated, recreate)
	for _, live := range []*corev1.Secret{first, second} {
		if string(live.Data["url"]) != "db://"+string(first.Data["password"]) || len(live.OwnerReferences) != 1 {
			t.Errorf("got %s, want the first password in the URL, and the owner", text(live))
		}
	}
}

func TestHooksGetCopies(t *testing.T) {
	w := newWorld(t)
	desired := w.configMap()
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureCreated)
	w.useCache(cache.Options{DefaultUnsafeDisableDeepCopy: new(true)})
	w.catchUp(desired)
	_, result, err := try(w, w.EnsureConfigMap, desired, 1,
		kinds.WithLive(func(desired, live *corev1.ConfigMap) { desired.Data["b"], live.Data["a"] = "2", "spoilt" }),
		kinds.WithCheck(func(live, next *corev1.ConfigMap, _ kinds.EnsureAction) error {
			live.Data["a"], next.Data["a"] = "spoilt", "spoilt"
			return nil
		}))
	if w.must(err); len(result.Diff) != 1 {
		t.Errorf("got %q, want only the new key", result)
	}
	w.has(desired, `/data: {a: "1", b: "2"}`)
}

func TestACheckSeesEachWrite(t *testing.T) {
	w := newWorld(t)
	var seen []string
	var verdict error
	check := kinds.WithCheck(func(live, next *appsv1.Deployment, action kinds.EnsureAction) error {
		was := "nothing"
		if live != nil {
			was = live.Spec.Template.Spec.Containers[0].Image
		}
		seen = append(seen, string(action)+" "+was+" "+next.Spec.Template.Spec.Containers[0].Image)
		return verdict
	})
	desired := w.deployment()
	for _, step := range []struct {
		edit   func()
		action kinds.EnsureAction
		want   string
	}{
		{func() {}, kinds.EnsureCreated, "created nothing web:1"},
		{func() { desired.Spec.Template.Spec.Containers[0].Image = "web:2" }, kinds.EnsureUpdated, "updated web:1 web:2"},
		{func() { desired.Spec.Selector.MatchLabels["app"] = "other" }, kinds.EnsureRecreated, "recreated web:2 web:2"},
	} {
		step.edit()
		seen, verdict = nil, errors.New("not during the freeze")
		if _, result, err := try(w, w.EnsureDeployment, desired, 0, check, recreate); !errors.Is(err, verdict) || result.Action != kinds.EnsureUnchanged {
			t.Errorf("got %q and %v, want the check's error", result, err)
		}
		verdict = nil
		if _, result, err := try(w, w.EnsureDeployment, desired, 0, check, recreate, kinds.WithDryRun()); err != nil || result.Action != step.action {
			t.Errorf("a dry run gives %q and %v", result, err)
		}
		expect(w, w.EnsureDeployment, desired, step.action, check, recreate) // and then an idle call
		w.sameLines(seen, step.want, step.want, step.want)
	}
}

func TestHooksInAStatusCall(t *testing.T) {
	w := newWorld(t)
	desired := w.unlocked("o")
	w.patchStatus(desired, `{"id": "theirs"}`)
	complete := kinds.WithLive(func(desired, live *api.Widget) { desired.Status.ID = live.Status.ID })
	desired.Status.Phase = "Ready"
	_, _, err := try(w, w.EnsureWidgetStatus, desired, 0, complete, kinds.WithCheck(func(_, next *api.Widget, _ kinds.EnsureAction) error {
		return errors.New("too early for " + next.Status.Phase)
	}))
	w.says(err, "too early for Ready")
	expect(w, w.EnsureWidgetStatus, desired, kinds.EnsureUpdated, complete)
	w.has(desired, `/status: {id: theirs, phase: Ready}`)
}

func TestHooksThatDoNotFit(t *testing.T) {
	w := newNamedWorld(t)
	check := kinds.WithCheck(func(_, _ *corev1.Secret, _ kinds.EnsureAction) error { return nil })
	for want, hook := range map[string]kinds.EnsureOption{
		"WithLive takes a *v1.Secret, but the call is for a *v1.ConfigMap":  kinds.WithLive(func(_, _ *corev1.Secret) {}),
		"WithCheck takes a *v1.Secret, but the call is for a *v1.ConfigMap": check,
		"has changed the name": kinds.WithLive(func(desired, _ *corev1.ConfigMap) { desired.Name = "other" }),
	} {
		_, _, err := try(w, w.EnsureConfigMap, w.configMap(), 0, hook)
		w.says(err, want)
	}
	owner := w.owner("o")
	w.pass(owner, w.account("a"))
	_, err := w.Children(owner).Prune(w.ctx, check)
	w.says(err, "call Keep")
	w.exist(w.account("a"))
}

func TestWithoutCreate(t *testing.T) {
	w := newWorld(t)
	desired, start := w.deployment(), w.requests.Writes()
	if _, _, err := w.EnsureDeployment(w.ctx, desired, kinds.WithoutCreate()); !apierrors.IsNotFound(err) || w.requests.Writes() != start {
		t.Errorf("got %v after %d writes, want NotFound after none", err, w.requests.Writes()-start)
	}
	expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)

	w.useCache(cache.Options{DefaultLabelSelector: labels.SelectorFromSet(labels.Set{"hides": "all"})})
	desired.Spec.Paused = true
	_, _, err := try(w, w.EnsureDeployment, desired, 1, kinds.WithoutCreate())
	w.must(err)
	desired.Spec.Selector.MatchLabels["app"] = "other"
	_, _, err = try(w, w.EnsureDeployment, desired, 0, kinds.WithoutCreate(), recreate)
	w.says(err, "not recreated, because the call has WithoutCreate")
}

func TestKeep(t *testing.T) {
	w := newNamedWorld(t)
	owner, role := w.owner("o"), w.clusterRole()
	w.pass(owner, w.account("kept"), w.account("dropped"), role)
	role.Namespace = w.namespace // as a helper that names all children may set it
	keep := func() []string {
		c, start := w.Children(owner), w.requests.Reads()+w.requests.Writes()
		for _, obj := range []client.Object{w.account("kept"), role, w.account("missing")} {
			c.Keep(obj)
		}
		if w.requests.Reads()+w.requests.Writes() != start {
			t.Error("Keep sent a request")
		}
		pruned, err := c.Prune(w.ctx)
		w.must(err)
		return names(pruned)
	}
	w.sameLines(keep(), "ServiceAccount dropped")
	w.restart()
	w.sameLines(keep())
	w.sameLines(keep())

	c := w.Children(owner)
	c.Keep(w.account(""))
	_, err := c.Prune(w.ctx)
	w.says(err, "keep: the object has no name")
	w.sameLines(w.pass(owner), "ClusterRole "+w.namespace, "ServiceAccount kept")
}
