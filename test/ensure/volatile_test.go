package ensure

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

func TestVolatileValuesGoWithOtherChanges(t *testing.T) {
	for name, mutation := range map[string]string{"plain": ``, "mutated": `/spec/rules: [{host: injected}]`} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			desired := w.widget()
			desired.Labels, desired.Spec.Ports = map[string]string{"a": "1"}, []api.Port{{Port: 80}}
			w.admit(desired, mutation)
			expect(w, w.EnsureTickingWidget, desired, kinds.EnsureCreated)
			tick := func(now string, action kinds.EnsureAction, stored string) []string {
				t.Helper()
				desired.Annotations, desired.Spec.Ports[0].Note = map[string]string{"checked": now}, now
				_, diff := expect(w, w.EnsureTickingWidget, desired, action)
				w.has(desired, `/metadata/annotations/checked: `+stored+`, /spec/ports/0/note: `+stored+`, `+mutation)
				return diff
			}
			tick("a", kinds.EnsureUnchanged, "null")
			desired.Spec.Size = 5
			w.sameLines(tick("b", kinds.EnsureUpdated, "b"),
				`metadata.annotations[checked]: <unset> -> "b"`, "spec.size: 3 -> 5", `spec.ports[port=80,protocol=TCP].note: <unset> -> "b"`)

			w.restart()
			start := w.requests.Writes()
			if tick("c", kinds.EnsureUnchanged, "b"); w.requests.Writes() != start {
				t.Error("a restart made a dry run")
			}
			desired.Labels = nil
			tick("d", kinds.EnsureUpdated, "d")
			w.outside(desired, `/spec/size: 6`)
			tick("e", kinds.EnsureUpdated, "e")
		})
	}
}

func TestAVolatileValueCausesNoRecreation(t *testing.T) {
	w := newWorld(t)
	desired := w.widget()
	desired.Spec.Zone = "a"
	expect(w, w.EnsureTickingWidget, desired, kinds.EnsureCreated)
	desired.Spec.Zone, desired.Spec.Size = "b", 5
	expect(w, w.EnsureTickingWidget, desired, kinds.EnsureUpdated, recreate)
	w.has(desired, `/spec/zone: a, /spec/size: 5`)
}

func TestHeartbeatIsQuietAndFresh(t *testing.T) {
	w := newWorld(t)
	desired := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}}
	expect(w, w.EnsureNode, desired, kinds.EnsureCreated)
	beat := func(now int64, reason string, action kinds.EnsureAction, stored int64) {
		t.Helper()
		desired.Status.Conditions = []corev1.NodeCondition{{Type: "Ready", Status: "True", Reason: reason, LastHeartbeatTime: metav1.Unix(now, 0)}}
		live, _ := expect(w, w.EnsureNodeStatus, desired, action)
		if got := live.Status.Conditions[0].LastHeartbeatTime.Unix(); got != stored {
			t.Errorf("at %d the heartbeat is %d, want %d", now, got, stored)
		}
	}
	beat(1, "Up", kinds.EnsureUpdated, 1)
	beat(2, "Up", kinds.EnsureUnchanged, 1)
	w.restart()
	beat(3, "Up", kinds.EnsureUnchanged, 1)
	beat(4, "StillUp", kinds.EnsureUpdated, 4)
}

func TestVolatileStatusBesideARemovalAndAFieldThatIsNotStored(t *testing.T) {
	w := newWorld(t)
	desired := w.unlocked("o")
	desired.Status.Conditions = []metav1.Condition{{Type: "Ready", Status: "True", Reason: "Up"}, {Type: "Dropped", Status: "True", Reason: "Up"}}
	expect(w, w.EnsureTickingWidgetStatus, desired, kinds.EnsureUpdated)
	desired.Status.Conditions = desired.Status.Conditions[:1]
	desired.Status.Conditions[0].Message = "a"
	expect(w, w.EnsureTickingWidgetStatus, desired, kinds.EnsureUpdated)
	w.has(desired, `/status/conditions/0/message: a, /status/conditions/1: null`)

	desired.Status.Phase, desired.Status.Recent = "Ready", "lost"
	expect(w, w.EnsureTickingWidgetStatus, desired, kinds.EnsureUpdated)
	desired.Status.Conditions[0].Message = "b"
	expect(w, w.EnsureTickingWidgetStatus, desired, kinds.EnsureUnchanged)
}
