package ensure

import (
	"context"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

// catchUp waits until the cache has the objects as they are stored.
func (w *world) catchUp(objects ...client.Object) {
	w.Helper()
	for _, obj := range objects {
		version := w.stored(obj).GetResourceVersion()
		w.await(func() bool {
			obj := obj.DeepCopyObject().(client.Object)
			return w.client.Get(w.ctx, client.ObjectKeyFromObject(obj), obj) == nil && obj.GetResourceVersion() == version
		})
	}
}

func TestAnIdlePassSendsNothing(t *testing.T) {
	for name, indexed := range map[string]bool{"plain": false, "indexed": true} {
		t.Run(name, func(t *testing.T) {
			w := newNamedWorld(t)
			owner, near, global := w.owner("o"), w.deployment(), w.clusterRole()
			informers := w.useCache(cache.Options{DefaultTransform: cache.TransformStripManagedFields()})
			restart := func() {
				if w.restart(); indexed {
					w.restart(kinds.WithChildIndex(informers))
				}
			}
			restart()
			w.pass(owner, near, global)
			w.catchUp(near, global)
			restart()
			start := w.requests.Reads() + w.requests.Writes()
			for range 3 {
				w.sameLines(w.pass(owner, near, global))
			}
			if sent := w.requests.Reads() + w.requests.Writes() - start; sent != 0 {
				t.Errorf("sent %d requests", sent)
			}

			// The cache hides that this is a copy.
			w.replace(global, `/metadata/labels/theirs: "1"`)
			w.catchUp(global)
			w.pass(owner, near, global)
			w.catchUp(global)
			restart()
			other := w.owner("other")
			w.pass(other)
			w.pass(other)
			w.sameLines(w.pass(owner), "ClusterRole "+w.namespace, "Deployment thing")

			// Without an index, a large cache is searched only now and then.
			awaitSearch := func(child string) {
				w.await(func() bool {
					if indexed {
						return true
					}
					pruned, err := w.Children(other).Prune(w.ctx, kinds.WithDryRun())
					return err != nil || slices.Contains(names(pruned), child)
				})
			}

			// The first child of its kind, and made by another Ensurer.
			late := w.account("late")
			_, _, err := w.newEnsurer(w.client).Children(other).Ensure(w.ctx, late)
			w.must(err)
			w.catchUp(late)
			awaitSearch("ServiceAccount late")
			w.sameLines(w.pass(other), "ServiceAccount late")

			// One more, after passes that found all. Neither a dry run that wants it nor one that prunes it settles the matter.
			kept, later := w.account("kept"), w.account("later")
			for range 3 {
				w.sameLines(w.pass(other, kept))
			}
			_, _, err = w.newEnsurer(w.client).Children(other).Ensure(w.ctx, later)
			w.must(err)
			w.catchUp(later)
			awaitSearch("ServiceAccount later")
			for _, wanted := range [][]client.Object{{kept, later}, {kept}} {
				children := w.Children(other)
				for _, child := range wanted {
					_, _, err = children.Ensure(w.ctx, child, kinds.WithDryRun())
					w.must(err)
				}
				pruned, err := children.Prune(w.ctx, kinds.WithDryRun())
				if w.must(err); len(pruned) != 2-len(wanted) {
					t.Errorf("a dry run that wants %d children prunes %d", len(wanted), len(pruned))
				}
			}
			w.sameLines(w.pass(other, kept), "ServiceAccount later")
		})
	}
}

func TestAKindThatIsNotServedIsAskedForOnce(t *testing.T) {
	w := newNamedWorld(t)
	owner, asked := w.owner("o"), 0
	w.intercept(interceptor.Funcs{List: func(ctx context.Context, next client.WithWatch, list client.ObjectList, opts ...client.ListOption) error {
		if gvk, _ := next.GroupVersionKindFor(list); gvk.Kind == "GadgetList" {
			asked++
		}
		return next.List(ctx, list, opts...)
	}})
	w.pass(owner)
	if w.pass(owner); asked != 1 {
		t.Errorf("asked %d times", asked)
	}
}

func TestAnUncachedKindGetsNoIndex(t *testing.T) {
	w := newNamedWorld(t)
	owner, child := w.owner("o"), &corev1.Secret{ObjectMeta: w.meta()}
	informers := w.useCache(cache.Options{}, child)
	w.restart(kinds.WithChildIndex(informers, child))
	for range 2 {
		_, _, err := w.Children(owner).EnsureSecret(w.ctx, child)
		w.must(err)
		w.sameLines(w.pass(owner), "Secret thing")
	}

	w.restart(kinds.WithChildIndex(informers))
	w.pass(owner)
	_, err := w.Children(owner).Prune(w.ctx)
	w.says(err, "pass it to WithChildIndex")
}

// freezeCache restarts the operator with a cache that shows these objects as they are now, and nothing else, for good.
func (w *world) freezeCache(objects ...client.Object) {
	frozen := fake.NewClientBuilder().WithScheme(server.Scheme)
	for _, obj := range objects {
		stored := w.stored(obj)
		stored.SetManagedFields(nil)
		frozen.WithObjects(stored)
	}
	reader := frozen.Build()
	w.intercept(interceptor.Funcs{
		Get: func(ctx context.Context, _ client.WithWatch, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
			return reader.Get(ctx, key, obj)
		},
		List: func(ctx context.Context, next client.WithWatch, list client.ObjectList, opts ...client.ListOption) error {
			if _, uncached := list.(*unstructured.UnstructuredList); uncached {
				return next.List(ctx, list, opts...)
			}
			return reader.List(ctx, list, opts...)
		},
	})
}

func TestPruneSeesWhatTheCacheLacks(t *testing.T) {
	w := newNamedWorld(t)
	owner, child := w.owner("o"), w.clusterRole()
	w.freezeCache()
	w.pass(owner, child)
	w.sameLines(w.pass(owner), "ClusterRole "+w.namespace)

	// After a restart it takes the cache, or else the owner's last pass.
	w.pass(owner, child)
	w.freezeCache()
	w.sameLines(w.pass(owner))
	w.outside(owner, `/metadata/finalizers: [example.test/children]`)
	w.must(server.Client.Delete(w.ctx, owner))
	w.sameLines(w.pass(w.stored(owner)), "ClusterRole "+w.namespace)
}

func TestAChildIsWantedAgainBeforeTheCacheKnows(t *testing.T) {
	w := newNamedWorld(t)
	one, two, own, shared := w.owner("one"), w.owner("two"), w.account("own"), w.account("shared")
	w.sharedPass(one, own, shared)
	w.sharedPass(two, shared)
	w.freezeCache(own, shared)
	w.sameLines(w.pass(one), "ServiceAccount own")
	w.sameLines(w.pass(one))
	w.sharedPass(one, own, shared)
	w.sameLines(w.pass(two))
	w.exist(own, shared)
}

func TestARefusedChildComesToRestAfterPruning(t *testing.T) {
	w := newNamedWorld(t)
	one, two := w.owner("one"), w.owner("two")
	child := &rbacv1.RoleBinding{ObjectMeta: w.meta(), RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "view"}}
	changed := child.DeepCopy()
	changed.RoleRef.Name = "edit"
	refuse := func() {
		t.Helper()
		if _, _, err := w.Children(one).EnsureRoleBinding(w.ctx, changed, kinds.WithSharedOwner(one)); !forbidden(err) {
			t.Errorf("got %v, want a refusal", err)
		}
	}
	w.sharedPass(one, child)
	w.sharedPass(two, child)
	w.pass(one)
	refuse()
	if requests := w.count(refuse); requests != 0 {
		t.Errorf("sent %d requests", requests)
	}

	// A cache that still shows the tag is not believed, however often the call is refused.
	w.sharedPass(one, child)
	w.freezeCache(child)
	w.pass(one)
	refuse()
	refuse()
	w.sharedPass(one, child)
	w.ownedBy(child, "one", "two")
}
