package ensure

import (
	"encoding/base64"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// turns has two managers ensure an object ten times each, and returns the writes that were stored, and the requests of the last turn.
func turns[P client.Object](w *world, ensure func(*kinds.Ensurer) ensureFunc[P], desired func(manager string) P) (stores, requests int) {
	managers := []*kinds.Ensurer{kinds.NewEnsurer(w.client, kinds.WithManager("a")), kinds.NewEnsurer(w.client, kinds.WithManager("b"))}
	start := w.requests.Stores()
	for range 10 {
		requests = 0
		for i, manager := range managers {
			requests += w.count(func() {
				if _, _, err := ensure(manager)(w.ctx, desired("ab"[i:i+1]), recreate); !forbidden(err) {
					w.must(err)
				}
			})
		}
	}
	return w.requests.Stores() - start, requests
}

func TestManagersSettle(t *testing.T) {
	secrets := func(e *kinds.Ensurer) ensureFunc[*corev1.Secret] { return e.EnsureSecret }
	for name, c := range map[string]struct {
		play   func(w *world) (stores, requests int)
		stores int
	}{
		"a key is added to an immutable Secret": {func(w *world) (int, int) {
			desired := &corev1.Secret{ObjectMeta: w.meta(), Immutable: new(true), StringData: map[string]string{"k": "one"}}
			w.admit(desired, `/data/extra: eA==`)
			return turns(w, secrets, func(string) *corev1.Secret { return desired })
		}, 1},
		"they disagree on an immutable Secret": {func(w *world) (int, int) {
			return turns(w, secrets, func(manager string) *corev1.Secret {
				return &corev1.Secret{ObjectMeta: w.meta(), Immutable: new(true), StringData: map[string]string{"k": manager}}
			})
		}, 1},
		"they disagree on a Job": {func(w *world) (int, int) {
			return turns(w, func(e *kinds.Ensurer) ensureFunc[*kinds.Job] { return e.EnsureJob }, func(manager string) *kinds.Job {
				desired := w.job()
				desired.Spec.Template.Spec.Containers[0].Image = manager
				return desired
			})
		}, 3},
		"every write of a Secret is stamped": {func(w *world) (int, int) {
			desired := &corev1.Secret{ObjectMeta: w.meta(), StringData: map[string]string{"k": "one"}}
			stamps := 0
			server.SetRule(desired, func(cases.Document, bool) cases.Edits {
				stamps++
				return cases.Edits{"/data/k": base64.StdEncoding.EncodeToString([]byte(strconv.Itoa(stamps)))}
			})
			return turns(w, secrets, func(string) *corev1.Secret { return desired })
		}, 4},
		"every write is stamped": {func(w *world) (int, int) {
			w.admit(w.deployment(), `/spec/template/spec/hostname: "h$fresh"`)
			return turns(w, func(e *kinds.Ensurer) ensureFunc[*kinds.Deployment] { return e.EnsureDeployment }, func(manager string) *kinds.Deployment {
				desired := w.deployment()
				desired.Labels, desired.Spec.Template.Spec.Hostname = map[string]string{manager: "1"}, "web"
				return desired
			})
		}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			if stores, requests := c.play(newWorld(t)); stores != c.stores || requests != 0 {
				t.Errorf("stored %d writes and ended with %d requests, want %d and 0", stores, requests, c.stores)
			}
		})
	}
}

// pair returns two managers that have both written a Deployment, each for a label of its own.
func (w *world) pair() (managers [2]*kinds.Ensurer, desired [2]*kinds.Deployment) {
	for i, action := range []kinds.EnsureAction{kinds.EnsureCreated, kinds.EnsureUpdated} {
		name := "ab"[i : i+1]
		managers[i], desired[i] = kinds.NewEnsurer(w.client, kinds.WithManager(name)), w.deployment()
		desired[i].Labels = map[string]string{name: "1"}
		expect(w, managers[i].EnsureDeployment, desired[i], action)
	}
	return managers, desired
}

func TestManagersSettleWithoutManagedFields(t *testing.T) {
	w := newWorld(t)
	managers, desired := w.pair()
	w.admit(desired[0], `/spec/template/spec/hostname: "h$fresh"`)
	for _, edits := range []string{`/metadata/managedFields: [{}]`, `/spec/minReadySeconds: 5`} {
		w.outside(desired[0], edits)
		for round := range 3 {
			start := w.requests.Writes()
			for i, manager := range managers {
				_, _, err := manager.EnsureDeployment(w.ctx, desired[i])
				w.must(err)
			}
			if sent := w.requests.Writes() - start; round == 2 && sent != 0 {
				t.Errorf("after %s, the third round sent %d writes", edits, sent)
			}
		}
	}
	w.has(desired[0], `/spec/minReadySeconds: null`)
}

func TestGainIsSentByOneManager(t *testing.T) {
	for name, edits := range map[string]string{
		"a list is dropped":    `/spec/template/spec/containers/0/env: null`,
		"an item is rewritten": `/spec/template/spec/containers/0/env: [{name: V, value: theirs}]`,
		"a value is dropped":   `/spec/template/spec/hostname: null`,
		"a value is rewritten": `/spec/template/spec/hostname: theirs`,
		"a value is stamped":   `/spec/template/spec/hostname: "h$fresh"`,
		"a key is dropped":     `/spec/template/spec/nodeSelector/zone: null`,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			managers, desired := w.pair()
			w.admit(desired[0], edits)
			for _, d := range desired {
				d.Spec.Template.Spec.Hostname = "web"
				d.Spec.Template.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "V", Value: "1"}}
				d.Spec.Template.Spec.NodeSelector = map[string]string{"zone": "a"}
			}
			expect(w, managers[0].EnsureDeployment, desired[0], kinds.EnsureUpdated)
			expect(w, managers[1].EnsureDeployment, desired[1], kinds.EnsureUnchanged)
			w.restart(kinds.WithManager("b"))
			expect(w, w.EnsureDeployment, desired[1], kinds.EnsureUnchanged)
		})
	}
}

func TestGainIsSentAgainOnceItWasWithdrawn(t *testing.T) {
	w := newWorld(t)
	managers, desired := w.pair()
	desired[0].Spec.Template.Spec.Hostname = "web"
	expect(w, managers[0].EnsureDeployment, desired[0], kinds.EnsureUpdated)
	expect(w, managers[1].EnsureDeployment, desired[1], kinds.EnsureUpdated) // the first one's digests still have it

	w.admitWhen(cases.AtCreation, desired[1], `/spec/template/spec/hostname: null`)
	desired[1].Spec.Template.Spec.Hostname = "web"
	expect(w, managers[1].EnsureDeployment, desired[1], kinds.EnsureUpdated)
	w.has(desired[1], `/spec/template/spec/hostname: web`)
}

func TestAdmissionDropsAPartInAWriteOfOthers(t *testing.T) {
	writers := map[string]func(*world, *kinds.Ensurer, *kinds.Deployment){
		"another manager": func(w *world, peer *kinds.Ensurer, desired *kinds.Deployment) {
			desired.Labels["b"] = "2"
			expect(w, peer.EnsureDeployment, desired, kinds.EnsureUpdated)
		},
		"another client": func(w *world, _ *kinds.Ensurer, desired *kinds.Deployment) {
			w.outside(desired, `/metadata/annotations/theirs: kept`)
		},
	}
	for writer, write := range writers {
		for part, edits := range map[string]string{
			"a map's only key":      `/spec/template/spec/nodeSelector/zone: null`,
			"a list":                `/spec/template/spec/containers/0/args: null`,
			"an atomic list's item": `/spec/template/spec/tolerations: [{key: a, operator: Exists}]`,
			"a field of that item":  `/spec/template/spec/tolerations/1/effect: null`,
			"a keyed list's item":   `/spec/template/spec/containers/0/env: [{name: A}]`,
		} {
			t.Run(writer+"/"+part, func(t *testing.T) {
				w := newWorld(t)
				managers, desired := w.pair()
				for _, d := range desired {
					pod := &d.Spec.Template.Spec
					pod.NodeSelector = map[string]string{"zone": "a"}
					pod.Tolerations = []corev1.Toleration{{Key: "a", Operator: "Exists"}, {Key: "b", Operator: "Exists", Effect: "NoSchedule"}}
					pod.Containers[0].Args, pod.Containers[0].Env = []string{"-v"}, []corev1.EnvVar{{Name: "A"}, {Name: "B"}}
				}
				expect(w, managers[0].EnsureDeployment, desired[0], kinds.EnsureUpdated)
				w.admit(desired[0], edits)
				write(w, managers[1], desired[1])
				expect(w, managers[0].EnsureDeployment, desired[0], kinds.EnsureUnchanged)
			})
		}
	}
}

func TestRemovalThatLeavesOurClaimIsRepaired(t *testing.T) {
	w := newWorld(t)
	desired := w.deployment()
	desired.Spec.Template.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "OURS"}}
	w.admitWhen(cases.AtCreation, desired, `/spec/template/spec/containers/0/env: null`)
	bare := w.deployment()
	expect(w, w.EnsureDeployment, bare, kinds.EnsureCreated)
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)

	w.outside(desired, `/spec/template/spec/containers/0/env: [{name: THEIRS}]`)
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
	w.has(desired, `/spec/template/spec/containers/0/env: [{name: OURS}]`)
}
