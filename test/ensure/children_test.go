package ensure

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

func (w *world) owner(name string) *api.Widget {
	w.Helper()
	owner := &api.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: name}}
	w.must(server.Client.Create(w.ctx, owner))
	return owner
}

func (w *world) account(name string) *corev1.ServiceAccount {
	return &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: name}}
}

func (w *world) clusterRole() *rbacv1.ClusterRole {
	return &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}}
}

// pass ensures the children and prunes the rest. It returns the pruned ones as "Kind name".
func (w *world) pass(owner client.Object, children ...client.Object) []string {
	w.Helper()
	return w.passWith(nil, owner, children...)
}

func (w *world) sharedPass(owner client.Object, children ...client.Object) []string {
	w.Helper()
	return w.passWith([]kinds.EnsureOption{kinds.WithSharedOwner(owner)}, owner, children...)
}

func (w *world) passWith(opts []kinds.EnsureOption, owner client.Object, children ...client.Object) []string {
	w.Helper()
	c := w.Children(owner)
	for _, desired := range children {
		before := text(desired)
		if w.must(w.ensureChild(c, desired, opts...)); text(desired) != before {
			w.Errorf("desired changed from %s to %s", before, text(desired))
		}
	}
	pruned, err := c.Prune(w.ctx)
	w.must(err)
	return names(pruned)
}

// ensureChild is Children.Ensure, which picks the plain alias of a type that has several.
func (w *world) ensureChild(c *kinds.Children, desired client.Object, opts ...kinds.EnsureOption) (err error) {
	switch desired := desired.(type) {
	case *kinds.Deployment:
		_, _, err = c.EnsureDeployment(w.ctx, desired, opts...)
	case *kinds.StatefulSet:
		_, _, err = c.EnsureStatefulSet(w.ctx, desired, opts...)
	case *kinds.Job:
		_, _, err = c.EnsureJob(w.ctx, desired, opts...)
	case *kinds.PersistentVolumeClaim:
		_, _, err = c.EnsurePersistentVolumeClaim(w.ctx, desired, opts...)
	case *kinds.RoleBinding:
		_, _, err = c.EnsureRoleBinding(w.ctx, desired, opts...)
	default:
		_, _, err = c.Ensure(w.ctx, desired, opts...)
	}
	return err
}

func names(objects []client.Object) (names []string) {
	for _, obj := range objects {
		names = append(names, obj.GetObjectKind().GroupVersionKind().Kind+" "+obj.GetName())
	}
	return names
}

// exist checks that the objects are there, and not terminating.
func (w *world) exist(objects ...client.Object) {
	w.Helper()
	for _, obj := range objects {
		if w.stored(obj).GetDeletionTimestamp() != nil {
			w.Errorf("%s is terminating", obj.GetName())
		}
	}
}

// ownedBy checks an object's references, written as the owner's name and a "!" for a controller.
func (w *world) ownedBy(obj client.Object, want ...string) {
	w.Helper()
	var got []string
	for _, ref := range w.stored(obj).GetOwnerReferences() {
		if ref.Controller != nil && *ref.Controller {
			ref.Name += "!"
		}
		got = append(got, ref.Name)
	}
	slices.Sort(got)
	w.sameLines(got, want...)
}

// writesNothing checks that passes come to rest, also after a restart.
func (w *world) writesNothing(passes func()) {
	w.Helper()
	start := w.requests.Writes()
	passes()
	w.restart()
	passes()
	if sent := w.requests.Writes() - start; sent != 0 {
		w.Errorf("sent %d writes and dry runs", sent)
	}
}

func TestChildrenAnywhere(t *testing.T) {
	w := newNamedWorld(t)
	owner, near, far, global := w.owner("o"), w.deployment(), w.account("far"), w.clusterRole()
	far.Namespace = server.Namespace(t)
	global.Namespace = w.namespace // as an operator that has one function for all metadata does
	w.sameLines(w.pass(owner, near, far, global))
	w.ownedBy(near, "o!")
	w.ownedBy(far)
	w.ownedBy(global)
	w.writesNothing(func() { w.sameLines(w.pass(owner, near, far, global)) })

	w.restart()
	w.sameLines(w.pass(owner, near), "ClusterRole "+w.namespace, "ServiceAccount far")
	w.sameLines(w.pass(owner), "Deployment thing")
	w.sameLines(w.pass(owner))
}

func TestChildrenOfAClusterScopedOwner(t *testing.T) {
	w := newNamedWorld(t)
	owner, child := w.clusterRole(), w.account("a")
	w.must(server.Client.Create(w.ctx, owner))
	w.pass(owner, child)
	w.ownedBy(child, w.namespace+"!")
	w.sameLines(w.pass(owner), "ServiceAccount a")
}

func TestAnObjectBecomesAChildByBeingEnsuredAsOne(t *testing.T) {
	w := newNamedWorld(t)
	owner, desired := w.owner("o"), w.configMap()
	expect(w, w.EnsureStrictConfigMap, desired, kinds.EnsureCreated, kinds.WithOwner(owner))
	w.sameLines(w.pass(owner))

	if _, result, err := w.Children(owner).EnsureStrictConfigMap(w.ctx, desired, kinds.WithDryRun()); err != nil || result.Action != kinds.EnsureUpdated {
		t.Errorf("a dry run gives %q and %v", result, err)
	}
	w.sameLines(w.pass(owner))
	expect(w, w.Children(owner).EnsureStrictConfigMap, desired, kinds.EnsureUpdated)
	// Neither a plain call nor an alias that keeps no labels undoes that.
	expect(w, w.EnsureStrictConfigMap, desired, kinds.EnsureUnchanged, kinds.WithOwner(owner))
	desired.Labels = map[string]string{"a": "1"}
	_, diff := expect(w, w.EnsureStrictConfigMap, desired, kinds.EnsureUpdated, kinds.WithOwner(owner))
	w.sameLines(diff, `metadata.labels[a]: <unset> -> "1"`)
	w.restart()
	w.sameLines(w.pass(owner), "ConfigMap thing")
}

func TestAChildIsTaggedAgain(t *testing.T) {
	for _, edit := range []string{`/metadata/labels: null`, `/metadata/annotations: null`} {
		w := newNamedWorld(t)
		owner, child := w.owner("o"), w.clusterRole()
		w.pass(owner, child)
		w.outside(child, edit)
		w.pass(owner, child)
		w.restart()
		w.sameLines(w.pass(owner), "ClusterRole "+w.namespace)
	}
}

func TestARecreatedChildIsNotPruned(t *testing.T) {
	w := newNamedWorld(t)
	one, two, job := w.owner("one"), w.owner("two"), w.job()
	for _, image := range []string{"task:1", "task:2"} {
		job.Spec.Template.Spec.Containers[0].Image = image
		for _, owner := range []client.Object{one, two} {
			c := w.Children(owner)
			_, _, err := c.EnsureJob(w.ctx, job, recreate, kinds.WithSharedOwner(owner))
			w.must(err)
			pruned, err := c.Prune(w.ctx)
			w.must(err)
			w.sameLines(names(pruned))
			if image == "task:2" {
				w.ownedBy(job, "one", "two")
			}
		}
	}
	w.restart()
	w.sameLines(w.pass(one))
	w.sameLines(w.pass(two), "Job thing")
}

func TestDesiredMayCopyAChildsMetadata(t *testing.T) {
	w := newNamedWorld(t)
	owner, parent, child := w.owner("o"), w.account("parent"), w.account("child")
	w.pass(owner, parent)
	stored := w.stored(parent)
	child.Labels, child.Annotations = stored.GetLabels(), stored.GetAnnotations()
	w.pass(stored, child)
	if labels := w.stored(child).GetLabels(); len(labels) != 1 {
		t.Errorf("the labels are %q, want its own tag alone", labels)
	}
	w.sameLines(w.pass(owner, parent))
	w.sameLines(w.pass(stored), "ServiceAccount child")
}

func TestAFailedCallStopsPruning(t *testing.T) {
	w := newNamedWorld(t)
	owner, other, child, taken := w.owner("o"), w.owner("other"), w.account("a"), w.account("taken")
	w.pass(owner, child)
	w.pass(other, taken)
	for want, call := range map[string]func(c *kinds.Children) (client.Object, kinds.EnsureResult, error){
		"*v1.LimitRange: it has no alias":         ensuring(w, &corev1.LimitRange{}),
		"<nil>: it has no alias":                  ensuring(w, nil),
		"call EnsureJob or EnsureQueuedJob":       ensuring(w, w.job()),
		"desired has no name":                     ensuring(w, (*rbacv1.ClusterRole)(nil)),
		"desired has no namespace":                ensuring(w, &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "a"}}),
		"is invalid":                              ensuring(w, w.account("Not A Name")),
		"already owned":                           ensuring(w, taken),
		"WithOwner names another owner":           ensuring(w, w.account("b"), kinds.WithOwner(other)),
		`no matches for kind "Gadget" in version`: ensuring(w, &api.Gadget{ObjectMeta: w.meta()}),
	} {
		c := w.Children(owner)
		live, result, err := call(c)
		if live != nil || result.Action != kinds.EnsureUnchanged || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %#v, %q and %v, want nil and %q", live, result, err, want)
		}
		if pruned, pruneErr := c.Prune(w.ctx); pruned != nil || !errors.Is(pruneErr, err) {
			t.Errorf("after %q: pruned %q with the error %v", want, names(pruned), pruneErr)
		}
	}

	for _, nobody := range []client.Object{nil, &api.Widget{}} {
		_, _, err := w.Children(nobody).EnsureServiceAccount(w.ctx, child)
		if _, pruneErr := w.Children(nobody).Prune(w.ctx); err == nil || pruneErr == nil {
			t.Errorf("without an owner: %v and %v", err, pruneErr)
		}
	}

	w.intercept(interceptor.Funcs{Create: func(context.Context, client.WithWatch, client.Object, ...client.CreateOption) error { panic("bug") }})
	c := w.Children(owner)
	func() {
		defer func() { _ = recover() }()
		_, _, _ = c.Ensure(w.ctx, w.account("b"))
	}()
	if _, err := c.Prune(w.ctx); err == nil {
		t.Error("pruned after a panic")
	}
	w.exist(child)
}

func ensuring(w *world, desired client.Object, opts ...kinds.EnsureOption) func(*kinds.Children) (client.Object, kinds.EnsureResult, error) {
	return func(c *kinds.Children) (client.Object, kinds.EnsureResult, error) {
		return c.Ensure(w.ctx, desired, opts...)
	}
}

func TestChildrenAtOnce(t *testing.T) {
	w := newNamedWorld(t)
	owner := w.owner("o")
	w.pass(owner, w.account("old"))
	arrived, proceed := make(chan struct{}), make(chan struct{})
	w.intercept(interceptor.Funcs{Create: func(ctx context.Context, next client.WithWatch, obj client.Object, opts ...client.CreateOption) error {
		arrived <- struct{}{}
		<-proceed
		return next.Create(ctx, obj, opts...)
	}})
	c := w.Children(owner)
	var calls sync.WaitGroup
	for i := range 8 {
		calls.Go(func() {
			if _, _, err := c.Ensure(w.ctx, w.account(fmt.Sprint("a", i))); err != nil {
				t.Error(err)
			}
		})
		<-arrived
	}
	calls.Go(func() { close(proceed) })
	pruned, err := c.Prune(w.ctx)
	w.must(err)
	w.sameLines(names(pruned), "ServiceAccount old")
	for i := range 8 {
		w.exist(w.account(fmt.Sprint("a", i)))
	}
	calls.Wait()
}

func TestChildrenWithTheFakeClient(t *testing.T) {
	scheme := runtime.NewScheme() // the other aliases are unknown to it
	w := &world{T: t, ctx: t.Context(), namespace: "ns", manager: "operator"}
	w.must(errors.Join(corev1.AddToScheme(scheme), rbacv1.AddToScheme(scheme)))
	one, two := w.account("one"), w.account("two")
	w.client = fake.NewClientBuilder().WithScheme(scheme).WithObjects(one, two).Build()
	w.restart()
	own, shared, global := w.service(), w.account("shared"), w.clusterRole()
	w.pass(one, own, global)
	_, _, err := w.Children(two).Ensure(w.ctx, own)
	if _, is := errors.AsType[*controllerutil.AlreadyOwnedError](err); !is {
		t.Errorf("got %v, want an AlreadyOwnedError", err)
	}
	w.sameLines(w.pass(two))

	w.restart()
	w.sameLines(w.sharedPass(one, shared), "ClusterRole ns", "Service thing")
	w.sharedPass(two, shared)
	w.sameLines(w.pass(one))
	w.sameLines(w.pass(two), "ServiceAccount shared")
	if err := w.client.Get(w.ctx, client.ObjectKeyFromObject(shared), shared); !apierrors.IsNotFound(err) {
		t.Errorf("got %v, want NotFound", err)
	}
}
