package ensure

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

func TestSharedOwners(t *testing.T) {
	for name, method := range map[string]method[*kinds.ConfigMap]{
		"plain": (*kinds.Ensurer).EnsureConfigMap, "ignoring": (*kinds.Ensurer).EnsureLaxConfigMap,
	} {
		t.Run(name, func(t *testing.T) {
			w := newNamedWorld(t)
			desired := w.configMap()
			w.admit(desired, `/data/injected: "1"`)
			options := []kinds.EnsureOption{
				kinds.WithSharedOwner(w.owner("one")), kinds.WithOwner(w.owner("boss")), kinds.WithSharedOwner(w.owner("two")),
			}
			round := func(want ...kinds.EnsureAction) {
				for i, option := range options {
					_, result, err := method(w.Ensurer, w.ctx, desired, option)
					if err != nil || result.Action != want[i] || strings.Contains(text(result.Diff), "record") {
						t.Errorf("call %d gives %q and %v, want %s", i, result, err, want[i])
					}
				}
			}
			round(kinds.EnsureCreated, kinds.EnsureUpdated, kinds.EnsureUpdated)
			w.ownedBy(desired, "boss!", "one", "two")
			round(kinds.EnsureUnchanged, kinds.EnsureUnchanged, kinds.EnsureUnchanged)
			start := w.requests.Writes()
			if round(kinds.EnsureUnchanged, kinds.EnsureUnchanged, kinds.EnsureUnchanged); w.requests.Writes() != start {
				t.Errorf("sent %d writes and dry runs", w.requests.Writes()-start)
			}
			w.outside(desired, `/metadata/ownerReferences: null`)
			round(kinds.EnsureUpdated, kinds.EnsureUpdated, kinds.EnsureUpdated)
			w.ownedBy(desired, "boss!", "one", "two")
		})
	}
}

func TestAnOwnerChangesItsRole(t *testing.T) {
	w := newNamedWorld(t)
	owner, desired := w.owner("o"), w.configMap()
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureCreated, kinds.WithOwner(owner))
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureUpdated, kinds.WithSharedOwner(owner))
	w.ownedBy(desired, "o")
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureUnchanged)
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureUpdated, kinds.WithOwner(owner))
	w.ownedBy(desired, "o!")

	desired.Namespace = server.Namespace(t)
	if _, _, err := try(w, w.EnsureConfigMap, desired, 0, kinds.WithSharedOwner(owner)); err == nil {
		t.Error("a reference crossed namespaces")
	}
}

func TestTheLastOwnerDeletes(t *testing.T) {
	for _, bossFirst := range []bool{true, false} {
		w := newNamedWorld(t)
		boss, sharer, near, global := w.owner("boss"), w.owner("sharer"), w.account("a"), w.clusterRole()
		afar := newNamedWorld(t).owner("afar")
		passes := func() {
			w.sameLines(w.pass(boss, near, global))
			w.sameLines(w.sharedPass(sharer, near, global))
			w.sameLines(w.pass(afar, near))
		}
		passes()
		w.ownedBy(near, "boss!", "sharer")
		w.writesNothing(passes)

		first, last, left := boss, sharer, "sharer"
		if !bossFirst {
			first, last, left = sharer, boss, "boss!"
		}
		w.sameLines(w.pass(afar))
		w.sameLines(w.pass(first))
		w.ownedBy(near, left)
		w.writesNothing(func() { w.sameLines(w.pass(first)) })
		w.sameLines(w.pass(last), "ClusterRole "+w.namespace, "ServiceAccount a")
	}
}

func TestTheLastManagerDeletes(t *testing.T) {
	w := newNamedWorld(t)
	owner, child := w.owner("o"), w.account("a")
	for _, manager := range []string{"a", "b"} {
		w.restart(kinds.WithManager(manager))
		child.Labels, child.Finalizers = map[string]string{manager: "1", "both": "1"}, []string{"example.test/" + manager}
		w.pass(owner, child)
	}
	w.restart(kinds.WithManager("c"))
	w.sameLines(w.pass(owner))
	w.restart(kinds.WithManager("a"))
	w.sameLines(w.pass(owner))
	w.ownedBy(child, "o!")
	w.has(child, `/metadata/labels/a: null, /metadata/labels/b: "1", /metadata/labels/both: "1", /metadata/finalizers: [example.test/b]`)
	w.restart(kinds.WithManager("b"))
	w.sameLines(w.pass(owner), "ServiceAccount a")
}

func TestHoldersWithoutChildren(t *testing.T) {
	w := newNamedWorld(t)
	owner, other, managed, owned := w.owner("o"), w.owner("other"), w.account("managed"), w.account("owned")
	w.pass(owner, managed, owned)
	expect(w, w.EnsureServiceAccount, owned, kinds.EnsureUpdated, kinds.WithSharedOwner(other))
	managed.Labels = map[string]string{"theirs": "1"}
	expect(w, w.newEnsurer(w.client, kinds.WithManager("b")).EnsureServiceAccount, managed, kinds.EnsureUpdated)

	w.sameLines(w.pass(owner))
	w.ownedBy(managed)
	w.ownedBy(owned, "other")
	w.sameLines(slices.Collect(maps.Keys(w.stored(managed).GetLabels())), "theirs")
	w.writesNothing(func() { w.sameLines(w.pass(owner)) })
}

func TestADeletedOwnerHoldsNothing(t *testing.T) {
	for _, manager := range []string{"operator", "another"} {
		w := newNamedWorld(t)
		gone, stays, child := w.owner("gone"), w.owner("stays"), w.account("a")
		w.sharedPass(stays, child)
		w.restart(kinds.WithManager(manager))
		w.sharedPass(gone, child)
		w.outside(child, `/metadata/ownerReferences/1: null`) // as the garbage collector does
		w.restart()
		w.sameLines(w.pass(stays), "ServiceAccount a")
	}
}

func TestTagsOfDeletedOwnersDoNotPileUp(t *testing.T) {
	w := newNamedWorld(t)
	child := w.account("a")
	for _, owner := range []client.Object{w.owner("a"), w.owner("b"), w.owner("c")} {
		w.sharedPass(owner, child)
		w.outside(child, `/metadata/ownerReferences: null`)
	}
	if labels := w.stored(child).GetLabels(); len(labels) != 1 {
		t.Errorf("the labels are %q, want one", labels)
	}
}
