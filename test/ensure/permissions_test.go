package ensure

import (
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// grant gives a user verbs on a resource, in one namespace or in all.
func (w *world) grant(user, namespace, group, resource string, verbs ...string) {
	w.Helper()
	role := &rbacv1.ClusterRole{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "grant-"},
		Rules:      []rbacv1.PolicyRule{{APIGroups: []string{group}, Resources: []string{resource}, Verbs: verbs}},
	}
	w.must(server.Client.Create(w.ctx, role))
	meta := metav1.ObjectMeta{Namespace: namespace, Name: role.Name}
	ref, subjects := rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name}, []rbacv1.Subject{{Kind: "User", Name: user}}
	var binding client.Object = &rbacv1.RoleBinding{ObjectMeta: meta, RoleRef: ref, Subjects: subjects}
	if namespace == "" {
		binding = &rbacv1.ClusterRoleBinding{ObjectMeta: meta, RoleRef: ref, Subjects: subjects}
	}
	w.must(server.Client.Create(w.ctx, binding))
	w.await(func() bool {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User: user, ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: namespace, Group: group, Resource: resource, Verb: verbs[0]},
		}}
		return server.Client.Create(w.ctx, review) == nil && review.Status.Allowed
	})
}

// TestPermissions holds the manual's table against the server.
func TestPermissions(t *testing.T) {
	w := newNamedWorld(t)
	owner, _ := expect(w, w.EnsureWidget, w.widget(), kinds.EnsureCreated)
	config, requests := server.CountingConfig()
	config.Impersonate.UserName = "operator"
	var err error
	w.client, err = client.NewWithWatch(config, client.Options{Scheme: server.Scheme, Mapper: server.Client.RESTMapper()})
	w.must(err)
	w.requests = requests
	w.restart()

	grant := func(group, resource string, verbs ...string) {
		w.grant("operator", w.namespace, group, resource, verbs...)
	}
	denied := func(desired *kinds.Job, opts ...kinds.EnsureOption) {
		t.Helper()
		if _, _, err := w.EnsureJob(w.ctx, desired, opts...); !apierrors.IsForbidden(err) {
			t.Fatalf("got %v, want Forbidden", err)
		}
	}

	grant("batch", "jobs", "get", "create", "patch")
	desired, owned := w.job(), w.job()
	w.admitWhen(cases.AtCreation, desired, `/spec/suspend: true`)
	expect(w, w.EnsureJob, desired, kinds.EnsureCreated)
	survivesRestart(w, (*kinds.Ensurer).EnsureJob, desired)

	owned.Name = "owned"
	denied(owned, kinds.WithOwner(owner))
	grant(api.GroupVersion.Group, "widgets/finalizers", "update")
	expect(w, w.EnsureJob, owned, kinds.EnsureCreated, kinds.WithOwner(owner))

	owned.Spec.Template.Spec.Containers[0].Image = "task:2"
	denied(owned, kinds.WithOwner(owner), recreate)
	denied(desired, kinds.WithOwner(owner))
	grant("batch", "jobs", "delete")
	denied(owned, kinds.WithOwner(owner), recreate)
	denied(desired, kinds.WithOwner(owner))
	grant(api.GroupVersion.Group, "widgets", "get")
	expect(w, w.EnsureJob, owned, kinds.EnsureRecreated, kinds.WithOwner(owner), recreate)
	expect(w, w.EnsureJob, desired, kinds.EnsureUpdated, kinds.WithOwner(owner))
}

func TestACacheWithoutPermissionIsAnError(t *testing.T) {
	w := newNamedWorld(t)
	owner, user := w.owner("o"), w.namespace
	w.useCacheAs(user, cache.Options{})
	denied := func(err error, want string) {
		t.Helper()
		if w.says(err, want); !apierrors.IsForbidden(err) {
			t.Errorf("got %v, want Forbidden", err)
		}
	}
	_, _, err := w.Children(owner).EnsureWidget(w.ctx, w.widget())
	denied(err, `cannot list resource "widgets" in the namespace`)

	w.grant(user, w.namespace, "", "configmaps", "list", "watch")
	_, _, err = w.EnsureConfigMap(w.ctx, w.configMap())
	denied(err, `cannot list resource "configmaps" at the cluster scope`)
}

func TestPermissionsToPrune(t *testing.T) {
	w := newNamedWorld(t)
	owner, user := w.owner("o"), w.namespace
	w.pass(owner, w.account("a"))
	config, _ := server.CountingConfig()
	config.Impersonate.UserName = user
	c, err := client.New(config, client.Options{Scheme: server.Scheme, Mapper: server.Client.RESTMapper()})
	w.must(err)
	w.Ensurer = w.newEnsurer(c)
	for _, need := range []struct{ verb, resource, group, granted string }{
		{"list", "widgets", "*", "*"},
		{"get", "widgets", api.GroupVersion.Group, "widgets"},
		{"get", "serviceaccounts", "", "serviceaccounts"},
		{"delete", "serviceaccounts", "", "serviceaccounts"},
	} {
		_, err := w.Children(owner).Prune(w.ctx)
		w.says(err, "cannot "+need.verb+` resource "`+need.resource+`"`)
		w.grant(user, "", need.group, need.granted, need.verb)
	}
	w.sameLines(w.pass(owner), "ServiceAccount a")
}

func TestAnOperatorConfinedToANamespace(t *testing.T) {
	w := newNamedWorld(t)
	owner, child, user := w.owner("o"), w.account("a"), w.namespace
	w.pass(owner, child)
	w.outside(owner, `/metadata/finalizers: [example.test/children]`)
	w.must(server.Client.Delete(w.ctx, owner))
	w.grant(user, w.namespace, "*", "*", "*")
	w.grant(user, "", rbacv1.GroupName, "clusterroles", "list", "watch")
	w.grant(user, "", "", "namespaces", "list", "watch")
	config := rest.CopyConfig(server.Config)
	config.Impersonate.UserName = user
	informers := w.useCacheAs(user, cache.Options{DefaultNamespaces: map[string]cache.Config{w.namespace: {}}})
	c, err := client.New(config, client.Options{Scheme: server.Scheme, Cache: &client.CacheOptions{Reader: informers}})
	w.must(err)
	w.Ensurer = w.newEnsurer(c)
	w.sameLines(w.pass(w.stored(owner)), "ServiceAccount a")
}
