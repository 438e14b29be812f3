package ensure

import (
	"strconv"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// TestPermissions holds the manual's table against the server.
func TestPermissions(t *testing.T) {
	w := newWorld(t)
	owner, _ := expect(w, w.EnsureWidget, w.widget(), kinds.EnsureCreated)
	config, requests := server.CountingConfig()
	config.Impersonate.UserName = "operator"
	var err error
	w.client, err = client.NewWithWatch(config, client.Options{Scheme: server.Scheme, Mapper: server.Client.RESTMapper()})
	w.must(err)
	w.requests = requests
	w.restart()

	grants := 0
	grant := func(group, resource string, verbs ...string) {
		grants++
		meta := metav1.ObjectMeta{Namespace: w.namespace, Name: strconv.Itoa(grants)}
		w.must(server.Client.Create(w.ctx, &rbacv1.Role{
			ObjectMeta: meta, Rules: []rbacv1.PolicyRule{{APIGroups: []string{group}, Resources: []string{resource}, Verbs: verbs}},
		}))
		w.must(server.Client.Create(w.ctx, &rbacv1.RoleBinding{
			ObjectMeta: meta, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: meta.Name}, Subjects: []rbacv1.Subject{{Kind: "User", Name: "operator"}},
		}))
		w.await(func() bool {
			review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
				User: "operator", ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: w.namespace, Group: group, Resource: resource, Verb: verbs[0]},
			}}
			return server.Client.Create(w.ctx, review) == nil && review.Status.Allowed
		})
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
	expect(w, w.EnsureJob, owned, kinds.EnsureRecreated, kinds.WithOwner(owner), recreate)
	expect(w, w.EnsureJob, desired, kinds.EnsureUpdated, kinds.WithOwner(owner))
}
