package ensure

import (
	"context"
	"crypto/rand"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

// generate ensures a Secret with a new password each time, and returns the one that holds.
func (w *world) generate(user string, action kinds.EnsureAction, opts ...kinds.EnsureOption) string {
	w.Helper()
	desired := &corev1.Secret{ObjectMeta: w.meta(), StringData: map[string]string{"user": user, "password": rand.Text()}}
	live, result, err := w.EnsureGeneratedSecret(w.ctx, desired, opts...)
	if err != nil || result.Action != action || string(live.Data["user"]) != user {
		w.Fatalf("got %q and %v, want %s", result, err, action)
	}
	return string(live.Data["password"])
}

func TestGeneratedPassword(t *testing.T) {
	w := newWorld(t)
	secret := &corev1.Secret{ObjectMeta: w.meta()}
	w.admit(secret, `/data/admitted: YQ==`)
	first := w.generate("a", kinds.EnsureCreated)
	stays := func(user string, action kinds.EnsureAction, opts ...kinds.EnsureOption) {
		t.Helper()
		if password := w.generate(user, action, opts...); password != first || password == "" {
			t.Fatalf("the password went from %q to %q", first, password)
		}
	}
	if requests := w.count(func() { stays("a", kinds.EnsureUnchanged) }); requests != 0 {
		t.Errorf("a new password cost %d requests", requests)
	}
	w.outside(secret, `/data/tls.crt: YQ==`)
	stays("b", kinds.EnsureUpdated)
	w.restart()
	stays("b", kinds.EnsureUnchanged)
	w.has(secret, `/data/tls.crt: YQ==`)

	w.outside(secret, `/data/password: null`)
	if second := w.generate("b", kinds.EnsureUpdated); second == first || second == "" {
		t.Errorf("a removed password became %q", second)
	}
}

func TestGeneratedPasswordOutlivesARecreation(t *testing.T) {
	w := newWorld(t)
	desired := func(user string) *corev1.Secret {
		return &corev1.Secret{ObjectMeta: w.meta(), Immutable: new(true), StringData: map[string]string{"user": user, "password": rand.Text()}}
	}
	first, _ := expect(w, w.EnsureGeneratedSecret, desired("a"), kinds.EnsureCreated)
	w.restart()
	expect(w, w.EnsureGeneratedSecret, desired("a"), kinds.EnsureUnchanged, recreate)
	second, _ := expect(w, w.EnsureGeneratedSecret, desired("b"), kinds.EnsureRecreated, recreate)
	if string(second.Data["password"]) != string(first.Data["password"]) || string(second.Data["user"]) != "b" {
		t.Errorf("the data went from %q to %q", first.Data, second.Data)
	}
}

func TestGeneratedPasswordSurvivesALaggingCache(t *testing.T) {
	for name, existed := range map[string]bool{"the cache has no object": false, "the cache has no password": true} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			stale, action := &corev1.Secret{ObjectMeta: w.meta()}, kinds.EnsureCreated
			if existed {
				w.must(server.Client.Create(w.ctx, stale))
				action = kinds.EnsureUpdated
			}
			lagging := interceptor.Funcs{Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
				secret, cached := obj.(*corev1.Secret)
				switch {
				case !cached:
					return c.Get(ctx, key, obj)
				case !existed:
					return apierrors.NewNotFound(corev1.Resource("secrets"), key.Name)
				}
				stale.DeepCopyInto(secret)
				return nil
			}}
			w.intercept(lagging)
			first := w.generate("a", action)
			for range 2 { // the second time after a restart
				again := &corev1.Secret{ObjectMeta: w.meta(), StringData: map[string]string{"user": "a", "password": rand.Text()}}
				live, _, err := w.EnsureGeneratedSecret(w.ctx, again)
				if existed != apierrors.IsConflict(err) || !existed && (err != nil || string(live.Data["password"]) != first) {
					t.Errorf("got %v and %v, with the password %q", live, err, first)
				}
				w.intercept(lagging)
			}
			w.restart()
			if last := w.generate("a", kinds.EnsureUnchanged); last != first {
				t.Errorf("the password went from %q to %q", first, last)
			}
		})
	}
}

func TestNamedKeysAreNotReleased(t *testing.T) {
	w := newWorld(t)
	desired := w.configMap()
	desired.Labels, desired.Annotations = map[string]string{"theirs": "1", "mine": "1"}, map[string]string{"first": "1"}
	desired.Data["ca.crt"] = "1"
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureCreated) // before the markers were written

	expect(w, w.EnsureNamedConfigMap, w.configMap(), kinds.EnsureUpdated)
	w.has(desired, `/metadata/labels: {theirs: "1"}, /metadata/annotations/first: "1", /data: {a: "1", ca.crt: "1"}`)
	desired.Labels, desired.Annotations = map[string]string{"theirs": "2"}, map[string]string{"first": "2"}
	expect(w, w.EnsureNamedConfigMap, desired, kinds.EnsureUnchanged)
}

func TestNamedKeyIsHiddenOrFrozenAlone(t *testing.T) {
	w := newWorld(t)
	desired := w.configMap()
	desired.Data["token"], desired.Data["id"] = "s3cr3t", "1"
	w.admit(desired, `/data/id: admitted`)
	expect(w, w.EnsureNamedConfigMap, desired, kinds.EnsureCreated)
	desired.Data["token"], desired.Data["a"] = "other", "2"
	_, diff := expect(w, w.EnsureNamedConfigMap, desired, kinds.EnsureUpdated, recreate)
	w.sameLines(diff, `data[a]: "1" -> "2"`, `data[token]: <hidden> -> <hidden>`)

	w.admit(desired, ``)
	desired.Data["id"] = "2"
	if _, _, err := try(w, w.EnsureNamedConfigMap, desired, 0); !forbidden(err) || !strings.Contains(err.Error(), "data[id]") {
		t.Errorf("got %v, want a refusal of data[id]", err)
	}
}

func TestNamedItems(t *testing.T) {
	w := newWorld(t)
	web := w.deployment().Spec
	desired := &appsv1.StatefulSet{ObjectMeta: w.meta(), Spec: appsv1.StatefulSetSpec{Replicas: new(int32(2)), Selector: web.Selector, Template: web.Template}}
	for _, name := range []string{"logs", "data"} {
		claim := w.claim("1Gi")
		claim.Namespace, claim.Name, claim.Labels = "", name, map[string]string{"version": "1"}
		desired.Spec.VolumeClaimTemplates = append(desired.Spec.VolumeClaimTemplates, *claim)
	}
	expect(w, w.EnsureVersionedStatefulSet, desired, kinds.EnsureCreated)
	w.outside(desired, `/spec/replicas: 5, /spec/template/spec/containers: [{name: proxy, image: "proxy:1"}, {name: app, image: "web:1"}]`)

	desired.Spec.VolumeClaimTemplates[1].Labels["version"] = "2"
	desired.Spec.Template.Spec.Containers = []corev1.Container{{Name: "app", Image: "web:2"}, {Name: "proxy", Image: "proxy:2"}}
	_, diff := expect(w, w.EnsureVersionedStatefulSet, desired, kinds.EnsureUpdated, recreate)
	w.sameLines(diff, `spec.template.spec.containers[name=app].image: "web:1" -> "web:2"`)
	w.has(desired, `/spec/replicas: 5, /spec/template/spec/containers/0/image: "proxy:1", /spec/volumeClaimTemplates/1/metadata/labels/version: "1"`)

	desired.Spec.VolumeClaimTemplates[0].Labels["version"] = "2"
	if _, _, err := try(w, w.EnsureVersionedStatefulSet, desired, 0); !forbidden(err) {
		t.Errorf("got %v, want a refusal of the other template's label", err)
	}
}
