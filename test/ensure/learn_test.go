package ensure

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// logs collects what Ensure logs from now on.
func (w *world) logs() *[]string {
	var lines []string
	w.ctx = logr.NewContext(w.ctx, funcr.New(func(_, line string) { lines = append(lines, line) }, funcr.Options{}))
	return &lines
}

// admittedDeployment returns a Deployment that a webhook changes, takes from and adds to.
func (w *world) admittedDeployment() *kinds.Deployment {
	desired := w.deployment()
	desired.Spec.Template.Spec.Hostname = "web"
	desired.Spec.Template.Spec.Containers[0].Resources.Requests = corev1.ResourceList{"cpu": resource.MustParse("10m")}
	w.admit(desired, `/spec/template/spec/containers/0/resources/requests/cpu: 250m, /spec/template/spec/hostname: null,
		/spec/template/spec/containers/1: {name: proxy, image: "proxy:1"}`)
	return desired
}

func TestLearnsFromTheReply(t *testing.T) {
	w := newWorld(t)
	logs := w.logs()
	desired := w.admittedDeployment()
	expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)

	w.outside(desired, `/spec/replicas: 4, /metadata/labels/theirs: "1", /spec/template/metadata/annotations/theirs: "1"`)
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUnchanged)
	w.outside(desired, `/spec/template/spec/containers/0/image: "other:1"`)
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
	desired.Spec.Template.Spec.Containers[0].Image = "web:2"
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
	w.has(desired, `/spec/template/spec/containers/0/image: "web:2", /spec/replicas: 4`)

	want := `"paths"=["spec.template.spec.containers[name=app].resources.requests[cpu]" ` +
		`"spec.template.spec.containers[name=proxy]" "spec.template.spec.hostname"] ` +
		`"markers"=["+reconcile:ignore(\"spec.template.spec.containers[name=app].resources.requests[cpu]\")" ` +
		`"+reconcile:ignore(\"spec.template.spec.hostname\")" "+reconcile:preserve(\"spec.template.spec.containers[name=proxy]\")"]`
	*logs = slices.DeleteFunc(*logs, func(line string) bool { return !strings.Contains(line, `"markers"`) })
	if len(*logs) != 1 || !strings.HasSuffix((*logs)[0], want) {
		t.Errorf("logged %q, want one line that ends in %s", *logs, want)
	}
}

func TestRestartStoresNothing(t *testing.T) {
	w := newWorld(t)
	desired := w.admittedDeployment()
	expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
	w.outside(desired, `/spec/replicas: 2`)
	survivesRestart(w, (*kinds.Ensurer).EnsureDeployment, desired)
}

func TestAnotherClientsEditIsNoDefault(t *testing.T) {
	w := newWorld(t)
	desired := w.configMap()
	w.admit(desired, `/data/a: admitted`)
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureCreated)
	w.admit(desired, ``)
	for _, value := range []string{"theirs", "admitted"} { // the second is no longer the server's doing
		w.outside(desired, `/data/a: `+value)
		expect(w, w.EnsureConfigMap, desired, kinds.EnsureUpdated)
		w.has(desired, `/data/a: "1"`)
	}
}

func TestMemoryEndsWithTheObject(t *testing.T) {
	w := newWorld(t)
	desired := w.configMap()
	w.admit(desired, `/data/a: admitted`)
	live, _ := expect(w, w.EnsureConfigMap, desired, kinds.EnsureCreated)
	w.admit(desired, ``)
	w.must(server.Client.Delete(w.ctx, live))
	live.ResourceVersion = ""
	w.must(server.Client.Create(w.ctx, live))
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureUpdated)
}

func TestRecordIsWrittenWithoutUndoingAdmission(t *testing.T) {
	w := newWorld(t)
	desired := w.deployment()
	w.admitWhen(cases.AtCreation, desired, `/spec/template/spec/hostname: admitted`)
	expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
	w.outside(desired, recordPointer+": null")
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
	w.has(desired, `/spec/template/spec/hostname: admitted`)
}

func TestLogHoldsNoSecret(t *testing.T) {
	w := newWorld(t)
	logs := w.logs()
	desired := w.widget()
	desired.Spec.Tokens = []string{"hunter2"}
	w.admit(desired, `/spec/tokens: [swordfish]`)
	_, _, err := try(w, w.EnsureWidget, desired, 2) // the second write has the proof
	w.must(err)
	if all := strings.Join(*logs, "\n"); !strings.Contains(all, `"spec.tokens"`) || strings.Contains(all, "hunter2") || strings.Contains(all, "swordfish") {
		t.Errorf("logged %s", all)
	}
}

func TestStaleCache(t *testing.T) {
	w := newWorld(t)
	var stale *kinds.Deployment
	missing := false
	w.intercept(interceptor.Funcs{
		Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
			switch {
			case missing:
				return apierrors.NewNotFound(corev1.Resource("deployments"), key.Name)
			case stale != nil:
				stale.DeepCopyInto(obj.(*kinds.Deployment))
				return nil
			}
			return c.Get(ctx, key, obj)
		},
	})
	desired := w.admittedDeployment()
	first, _ := expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
	missing = true
	if _, result, err := try(w, w.EnsureDeployment, desired, 0); err != nil || result.Action != kinds.EnsureUnchanged {
		t.Errorf("got %q and %v, want it found past the cache", result, err)
	}
	missing = false
	desired.Spec.Template.Spec.Containers[0].Image = "web:2"
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
	stale = first
	if _, _, err := w.EnsureDeployment(w.ctx, desired); !apierrors.IsConflict(err) {
		t.Errorf("got %v, want a Conflict", err)
	}
	stale = nil
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUnchanged)
}

// stubborn is a server on which every ConfigMap exists and no patch has any effect.
type stubborn struct {
	client.Client
	patches int
}

func (s *stubborn) Get(_ context.Context, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
	*obj.(*corev1.ConfigMap) = corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: key.Name, ResourceVersion: "1"}}
	return nil
}

func (s *stubborn) Patch(ctx context.Context, obj client.Object, _ client.Patch, _ ...client.PatchOption) error {
	s.patches++
	return s.Get(ctx, client.ObjectKeyFromObject(obj), obj)
}

func TestMemoryLastsWhileItIsUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &stubborn{}
		e := kinds.NewEnsurer(s)
		patches := func(n int) int {
			before := s.patches
			desired := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: strconv.Itoa(n)}, Data: map[string]string{"a": "1"}}
			if _, _, err := e.EnsureConfigMap(t.Context(), desired); err != nil {
				t.Fatal(err)
			}
			return s.patches - before
		}
		for n := range 20_000 {
			patches(n)
		}
		for n := range 5 {
			time.Sleep(11 * time.Hour)
			if patches(-1 - n); patches(0) != 0 {
				t.Fatalf("sent a patch again after %d hours of use", 11*(n+1))
			}
		}
		if patches(1) != 1 {
			t.Error("still remembers an object that was not ensured for days")
		}
	})
}
