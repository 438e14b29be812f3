package ensure

import (
	"context"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

func TestPruneLeavesWhatIsNoChild(t *testing.T) {
	w := newNamedWorld(t)
	owner, other := w.owner("o"), w.owner("other")
	child, terminating, taken, replaced := w.account("child"), w.account("terminating"), w.account("taken"), w.account("replaced")
	w.pass(owner, child, terminating, taken, replaced)

	stored := w.stored(child)
	copied := metav1.ObjectMeta{
		Namespace: w.namespace, Name: "child", Labels: stored.GetLabels(), Annotations: stored.GetAnnotations(), OwnerReferences: stored.GetOwnerReferences(),
	}
	otherKind, otherName, mirrored := &corev1.Secret{ObjectMeta: copied}, &corev1.ServiceAccount{ObjectMeta: copied}, &corev1.ServiceAccount{ObjectMeta: copied}
	otherName.Name, mirrored.Namespace = "child-1", server.Namespace(t)
	referring := w.account("referring")
	referring.OwnerReferences = stored.GetOwnerReferences()
	strangers := []client.Object{otherKind, otherName, mirrored, referring}
	for _, obj := range strangers {
		w.must(server.Client.Create(w.ctx, obj.DeepCopyObject().(client.Object)))
	}
	w.outside(terminating, `/metadata/finalizers: [example.test/theirs]`)
	w.must(server.Client.Delete(w.ctx, terminating))
	w.outside(taken, `/metadata/ownerReferences/0/name: other, /metadata/ownerReferences/0/uid: `+string(other.UID))
	w.replace(replaced, `/metadata/labels/theirs: "1"`)

	start := w.requests.Writes()
	if w.sameLines(w.pass(owner), "ServiceAccount child"); w.requests.Writes() != start+1 {
		t.Errorf("sent %d writes, want the one delete", w.requests.Writes()-start)
	}
	w.writesNothing(func() { w.sameLines(w.pass(owner)) })
	w.exist(append(strangers, taken, replaced)...)

	w.pass(owner, replaced)
	w.restart()
	w.sameLines(w.pass(owner), "ServiceAccount replaced")
}

func TestPruneByKind(t *testing.T) {
	w := newNamedWorld(t)
	owner, claim, role := w.owner("o"), w.claim("1Gi"), &rbacv1.Role{ObjectMeta: w.meta()}
	w.pass(owner, claim, role, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.namespace + "-more"}})
	w.sameLines(w.pass(owner), "Namespace "+w.namespace+"-more")
	w.exist(claim, role)
	w.ownedBy(claim, "o!")
}

func TestPruneDryRun(t *testing.T) {
	w := newNamedWorld(t)
	owner, other, own, shared := w.owner("o"), w.owner("other"), w.account("own"), w.account("shared")
	w.pass(owner, own, shared)
	w.sharedPass(other, shared)
	start := w.requests.Stores()
	pruned, err := w.Children(owner).Prune(w.ctx, kinds.WithDryRun())
	w.must(err)
	w.sameLines(names(pruned), "ServiceAccount own")
	w.exist(own)
	w.ownedBy(shared, "o!", "other")
	if sent := w.requests.Stores() - start; sent != 1 { // a delete has its options in the body, and so counts
		t.Errorf("sent %d requests that may store", sent)
	}
}

// beforeDelete restarts the operator so that something happens between its read and its first delete.
func (w *world) beforeDelete(happen func()) {
	w.intercept(interceptor.Funcs{Delete: func(ctx context.Context, next client.WithWatch, obj client.Object, opts ...client.DeleteOption) error {
		options := new(client.DeleteOptions).ApplyOptions(opts)
		if *options.Preconditions.UID != obj.GetUID() || *options.PropagationPolicy != metav1.DeletePropagationBackground {
			w.Errorf("the options are %s", text(options))
		}
		if happen != nil {
			happen()
			happen = nil
		}
		return next.Delete(ctx, obj, opts...)
	}})
}

func TestPruneIsOvertaken(t *testing.T) {
	w := newNamedWorld(t)
	owner, other, child := w.owner("o"), w.owner("other"), w.account("a")
	w.pass(owner, child)
	w.beforeDelete(func() { w.outside(child, `/metadata/labels/theirs: "1"`) })
	w.sameLines(w.pass(owner), "ServiceAccount a")

	w.pass(owner, child)
	w.beforeDelete(func() { w.must(server.Client.Delete(w.ctx, child)) })
	w.sameLines(w.pass(owner))

	w.pass(owner, child)
	w.beforeDelete(func() {
		w.must(server.Client.Delete(w.ctx, child))
		w.must(server.Client.Create(w.ctx, child.DeepCopy()))
	})
	w.sameLines(w.pass(owner))
	w.exist(child)

	w.must(server.Client.Delete(w.ctx, child))
	w.pass(owner, child)
	w.beforeDelete(func() { w.sharedPass(other, child) })
	w.sameLines(w.pass(owner))
	w.ownedBy(child, "other")
}

func TestOneStuckChildHoldsUpNoOther(t *testing.T) {
	w := newNamedWorld(t)
	owner := w.owner("o")
	w.pass(owner, w.account("a"), w.account("b"))
	w.intercept(interceptor.Funcs{Delete: func(ctx context.Context, next client.WithWatch, obj client.Object, opts ...client.DeleteOption) error {
		if obj.GetName() == "a" {
			return apierrors.NewServiceUnavailable("try later")
		}
		return next.Delete(ctx, obj, opts...)
	}})
	pruned, err := w.Children(owner).Prune(w.ctx)
	if w.sameLines(names(pruned), "ServiceAccount b"); !apierrors.IsServiceUnavailable(err) || !strings.Contains(err.Error(), "/a") {
		t.Errorf("got %v", err)
	}
}

func TestANewOwnerDoesNotInherit(t *testing.T) {
	w := newNamedWorld(t)
	old, near, global := w.owner("o"), w.account("a"), w.clusterRole()
	w.pass(old, near, global)
	w.must(server.Client.Delete(w.ctx, old))
	anew := w.owner("o")
	w.sameLines(w.pass(anew))
	w.exist(near, global)

	w.pass(anew, global)
	w.sameLines(w.pass(old, near))
	w.sameLines(w.pass(anew), "ClusterRole "+w.namespace)
}

func TestAnOutdatedOwnerPrunesNothing(t *testing.T) {
	for _, edit := range []string{`/spec: {size: 9}`, `/metadata/annotations: {feature: "on"}`} {
		w := newNamedWorld(t)
		outdated, child := w.owner("o"), w.account("a")
		w.outside(outdated, edit)
		current := w.stored(outdated)
		w.pass(current, child)
		w.restart()
		if pruned, err := w.Children(outdated).Prune(w.ctx); pruned != nil || !apierrors.IsConflict(err) {
			t.Errorf("pruned %q with the error %v, want a conflict", names(pruned), err)
		}
		w.patchStatus(outdated, `{"phase": "Ready"}`)
		w.sameLines(w.pass(current), "ServiceAccount a")
	}
}

// TestAnOwnerWithoutAGeneration is also about any owner with the fake client.
func TestAnOwnerWithoutAGeneration(t *testing.T) {
	w := newNamedWorld(t)
	owner := w.service()
	w.must(server.Client.Create(w.ctx, owner))
	w.pass(owner, w.account("a"), w.account("b"))
	w.patchStatus(owner, `{"conditions": [{"type": "Ready", "status": "True", "reason": "Up", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}`)
	w.sameLines(w.pass(owner, w.account("a")), "ServiceAccount b")
	w.outside(owner, `/spec/selector/app: other`)
	if pruned, err := w.Children(owner).Prune(w.ctx); pruned != nil || !apierrors.IsConflict(err) {
		t.Errorf("pruned %q with the error %v, want a conflict", names(pruned), err)
	}
}

func TestOrphansStay(t *testing.T) {
	w := newNamedWorld(t)
	owner, near, global := w.owner("o"), w.account("a"), w.clusterRole()
	w.pass(owner, near, global)
	w.outside(owner, `/metadata/finalizers: [example.test/children]`)
	w.must(server.Client.Delete(w.ctx, owner, client.PropagationPolicy(metav1.DeletePropagationOrphan)))
	w.sameLines(w.pass(owner))

	// The garbage collector has done its part.
	w.outside(near, `/metadata/ownerReferences: null`)
	w.outside(owner, `/metadata/finalizers: [example.test/children]`)
	w.restart()
	w.sameLines(w.pass(w.stored(owner)))
	w.exist(near, global)
}
