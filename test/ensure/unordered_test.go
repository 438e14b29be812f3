package ensure

import (
	"context"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// binding has a subject for each user, without the API group that the server fills in.
func (w *world) binding(users ...string) *rbacv1.RoleBinding {
	binding := &rbacv1.RoleBinding{ObjectMeta: w.meta(), RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "view"}}
	for _, user := range users {
		binding.Subjects = append(binding.Subjects, rbacv1.Subject{Kind: "User", Name: user})
	}
	return binding
}

func (w *world) binds(live *rbacv1.RoleBinding, users ...string) {
	w.Helper()
	var bound []string
	for _, subject := range live.Subjects {
		bound = append(bound, subject.Name)
	}
	w.sameLines(bound, users...)
}

func TestUnorderedItemsWithDefaults(t *testing.T) {
	w := newWorld(t)
	expect(w, w.EnsureUnorderedBinding, w.binding("a", "b", "c"), kinds.EnsureCreated)
	expect(w, w.EnsureUnorderedBinding, w.binding("c", "b", "a"), kinds.EnsureUnchanged)
	desired := w.binding("a", "c")
	live, _ := expect(w, w.EnsureUnorderedBinding, desired, kinds.EnsureUpdated)
	w.binds(live, "a", "c")

	for _, edits := range []string{`/subjects/1: null`, `/subjects/1/name: theirs`, `/subjects/2: {kind: User, name: theirs}`} {
		w.outside(desired, edits)
		live, _ = expect(w, w.EnsureUnorderedBinding, desired, kinds.EnsureUpdated)
		w.binds(live, "a", "c")
	}

	w = newWorld(t)
	mutatedOnce(w, (*kinds.Ensurer).EnsureUnorderedBinding, w.binding("a"), `/subjects/1: {kind: User, name: injected}`)
}

func TestOwnItemsWithDefaultsGo(t *testing.T) {
	for _, method := range []method[*rbacv1.RoleBinding]{(*kinds.Ensurer).EnsureOpenBinding, (*kinds.Ensurer).EnsureKeyedBinding} {
		w := newWorld(t)
		ensure := func(ctx context.Context, desired *rbacv1.RoleBinding, opts ...kinds.EnsureOption) (*rbacv1.RoleBinding, kinds.EnsureResult, error) {
			w.restart()
			return method(w.Ensurer, ctx, desired, opts...)
		}
		w.admitWhen(cases.AtCreation, w.binding(), `/subjects/3: {kind: User, name: injected}`)
		expect(w, ensure, w.binding("a", "b", "c"), kinds.EnsureCreated)
		w.outside(w.binding(), `/subjects/4: {kind: User, name: theirs}, /subjects/5: {kind: Group, name: b}`)
		live, _ := expect(w, ensure, w.binding("a", "d"), kinds.EnsureUpdated)
		w.binds(live, "a", "injected", "theirs", "b", "d")
		live, _ = expect(w, ensure, w.binding(), kinds.EnsureUpdated)
		w.binds(live, "injected", "theirs", "b")
	}
}

func TestKeysThatAreNoItemsReleaseNothing(t *testing.T) {
	for _, key := range []string{`name=a`, `7`, `{\"name\":7}`} {
		w := newWorld(t)
		desired := w.binding("a")
		desired.Annotations = map[string]string{recordKey: `{"v":1,"managers":{"":{"keys":{"subjects":["` + key + `"]}}}}`}
		w.must(server.Client.Create(w.ctx, desired))
		live, _ := expect(w, w.EnsureOpenBinding, w.binding("b"), kinds.EnsureUpdated)
		w.binds(live, "a", "b")
	}
}
